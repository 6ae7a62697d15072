// What test_profile.py profiles. The argument chooses the part.
#include <csignal>
#include <cstdio>
#include <cstring>
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>
#include <thread>

template <typename T> __global__ void scale(T *x)
{
    x[threadIdx.x] *= x[32];
}
__global__ void wave(float *x)
{
    x[threadIdx.x] = sinf(x[threadIdx.x]);
    atomicAdd((int *)x + 40, 1);
}
__global__ void sum(float *x)
{
    atomicAdd(x, 1.f);
}
__global__ void count(unsigned long long *x)
{
    atomicAdd(x, 1);
}

__global__ void tile(float *x)
{
    extern __shared__ float staged[];
    staged[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = staged[31 - threadIdx.x];
}

__global__ void spin(volatile int *flag)
{
    while (!*flag) {
    }
}

struct Solver {
    static constexpr const char *name = "solver";
};

struct Setup {
    static constexpr const wchar_t *name = L"set\u00fcp \U0001f600";
    static constexpr uint32_t id = 7;
};

static void step(float *x, cudaStream_t stream)
{
    NVTX3_FUNC_RANGE_IN(Solver);
    scale<<<2, 32, 0, stream>>>(x);
    cudaStreamSynchronize(stream);
}

static void timeline(float *x)
{
    float host[64] = {};
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    nvtxNameCudaStreamA(stream, "worker");
    {
        nvtx3::scoped_range_in<Solver> range{"upload",
                                             nvtx3::named_category_in<Solver>::get<Setup>(),
                                             nvtx3::payload{-3}, nvtx3::rgb{1, 2, 3}};
        cudaMemset(x, 0, 512);
        cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    }
    nvtx3::unique_range crossing{"crossing"};
    int outer = nvtxRangePushA("steps"), inner = nvtxRangePushW(L"inner");
    printf("%d %d %d", outer, inner, nvtxRangePop());
    for (int i = 0; i < 3; i++)
        step(x, stream);
    std::thread([&] { nvtx3::unique_range ends_here = std::move(crossing); }).join();
    printf(" %d", nvtxRangePop());
    printf(" %d\n", nvtxRangePop());

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    wave<<<1, 32, 0, stream>>>(x);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    for (int i = 0; i < 20; i++)
        cudaGraphLaunch(executable, stream);
    cudaMemcpy(x + 64, x, 64, cudaMemcpyDeviceToDevice);
    cudaMemcpy(host, x, 16, cudaMemcpyDeviceToHost);
    nvtx3::mark(nvtx3::registered_string("\"quoted\\\n\xff\xed\xa0\x80"));
    nvtxRangePushA("left open");
    nvtxRangeStartA("never ended");
}

static void costs(float *x)
{
    scale<<<1, 32>>>(x);
    wave<<<1, 32>>>(x);
    scale<<<1, 32>>>((double *)x);
    sum<<<1, 32>>>(x);
    count<<<1, 32>>>((unsigned long long *)x);
    tile<<<1, 32, 40000>>>(x);
}

static void range(float *x)
{
    wave<<<1, 32>>>(x);
    cudaProfilerStart();
    scale<<<2, 32>>>(x);
    cudaProfilerStop();
    wave<<<1, 32>>>(x);
}

// Launches must not wait for the device, or the flag would never be set.
static void waiting(float *x)
{
    int *flag;
    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    spin<<<1, 1>>>(flag);
    for (int i = 0; i < 30; i++)
        wave<<<1, 32>>>(x);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    *(volatile int *)flag = 1;
}

static void crash(float *x)
{
    wave<<<1, 32>>>(x);
    cudaDeviceSynchronize();
    raise(SIGKILL);
}

int main(int, char **arguments)
{
    const struct {
        const char *name;
        void (*run)(float *);
    } parts[] = {{"timeline", timeline},
                 {"costs", costs},
                 {"range", range},
                 {"waiting", waiting},
                 {"crash", crash}};
    float *x;
    cudaMalloc(&x, 1024);
    for (const auto &part : parts)
        if (!strcmp(part.name, arguments[1]))
            part.run(x);
    return cudaDeviceSynchronize();
}
