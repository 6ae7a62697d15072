// 16-bit values through atomics, shuffles, cache hints and compound operators.
#include <cstdio>
#include <cuda_bf16.h>

template <class T, class Pair> __global__ void exercise(T *sums, Pair *pairs, float *out)
{
    __shared__ T shared_sums[2];
    int lane = threadIdx.x;
    if (lane < 2)
        shared_sums[lane] = T(0);
    __syncthreads();
    atomicAdd(&shared_sums[lane % 2], T(1 + lane % 2));
    atomicAdd(&sums[lane % 3], T(2));
    atomicAdd(pairs, Pair(T(1), T(-2)));
    __syncthreads();

    T value = __shfl_up_sync(~0u, T(lane), 2) + __shfl_sync(~0u, T(lane), 1, 8);
    Pair pair = __shfl_down_sync(~0u, Pair(value, T(lane)), 3);
    value++;
    --pair;
    pair *= Pair(T(2), T(0.5f));
    value /= T(4);
    if (lane == 12) {
        __stcs(&pairs[1], pair);
        __stwb(&sums[3], value);
        float total = 0.25f;
        total += float(shared_sums[0]);
        out[0] = total;
        out[1] = shared_sums[1];
    }
}

template <class T, class Pair> __global__ void gather(const T *sums, const Pair *pairs, float *out)
{
    for (int i = 0; i < 4; i++)
        out[i] = __ldg(&sums[i]);
    for (int i = 0; i < 2; i++) {
        out[4 + 2 * i] = __low2float(__ldcg(&pairs[i]));
        out[5 + 2 * i] = __high2float(__ldcv(&pairs[i]));
    }
}

template <class T, class Pair> void run(const char *name)
{
    struct Memory {
        T sums[4];
        Pair pairs[2];
        float out[10];
    } host, *device;
    cudaMalloc(&device, sizeof host);
    cudaMemset(device, 0, sizeof host);
    exercise<<<1, 32>>>(device->sums, device->pairs, device->out);
    gather<<<1, 1>>>(device->sums, device->pairs, device->out + 2);
    cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s:", name);
    for (float value : host.out)
        printf(" %g", value);
    printf(" %s\n", cudaGetErrorName(cudaFree(device)));
}

int main()
{
    run<half, half2>("half");
    run<nv_bfloat16, nv_bfloat162>("bfloat16");
}
