// Goes the whole way, from CUDA to the device: prints what is wrong, and exits with 1 if anything
// is.
#include <cstdio>

constexpr unsigned blocks = 8, threads = 96;

struct Results {
    unsigned sum, wrong_flags, wrong_quotients;
    unsigned long long wide_count;
    double third;
};

__global__ void exercise(Results *results, unsigned three)
{
    extern __shared__ unsigned flag[];
    for (unsigned round = 1; round <= three; round++) {
        if (threadIdx.x == 0)
            flag[0] = round;
        __syncthreads();
        unsigned seen = flag[0];
        __syncthreads();
        if (seen != round)
            atomicAdd(&results->wrong_flags, 1);
    }

    unsigned sum = threadIdx.x;
    for (int distance = 16; distance; distance /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&results->sum, sum);

    if (4294967294u % three != 2 || 4294967294u / three != 1431655764u)
        atomicAdd(&results->wrong_quotients, 1);
    atomicAdd(&results->wide_count, 0x80000000ull);
    if (blockIdx.x + threadIdx.x == 0)
        results->third = 1.0 / three;
}

static bool holds(bool condition, const char *what)
{
    if (!condition)
        printf("%s went wrong\n", what);
    return condition;
}

int main()
{
    Results results = {}, *on_device = nullptr;
    cudaMalloc(&on_device, sizeof results);
    cudaMemset(on_device, 0, sizeof results);
    exercise<<<blocks, threads, sizeof(unsigned)>>>(on_device, 3);
    cudaMemcpy(&results, on_device, sizeof results, cudaMemcpyDeviceToHost);
    cudaFree(on_device);
    if (cudaError_t error = cudaGetLastError()) {
        printf("%s\n", cudaGetErrorString(error));
        return 1;
    }
    bool right = holds(results.wrong_flags == 0, "dynamic shared memory across a barrier");
    right &= holds(results.sum == blocks * threads * (threads - 1) / 2, "a sum by shuffles");
    right &= holds(results.wrong_quotients == 0, "unsigned division");
    right &= holds(results.wide_count == 0x80000000ull * blocks * threads, "a 64-bit atomic");
    right &= holds(results.third == 1.0 / 3, "a division of doubles");
    return !right;
}
