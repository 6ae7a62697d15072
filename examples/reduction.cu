// Sums an array with warp shuffles, shared memory and one atomic for each block.
#include "check.h"

constexpr int count = 1 << 22, threads = 256;

__device__ unsigned warp_sum(unsigned value)
{
    for (int step = warpSize / 2; step; step /= 2)
        value += __shfl_down_sync(~0u, value, step);
    return value;
}

__global__ void sum(const unsigned *values, unsigned *total)
{
    __shared__ unsigned of_warps[threads / 32];
    unsigned own = 0;
    for (int i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
        own += values[i];
    own = warp_sum(own);
    if (threadIdx.x % 32 == 0)
        of_warps[threadIdx.x / 32] = own;
    __syncthreads();
    if (threadIdx.x < 32) {
        own = warp_sum(threadIdx.x < threads / 32 ? of_warps[threadIdx.x] : 0);
        if (threadIdx.x == 0)
            atomicAdd(total, own);
    }
}

int main()
{
    unsigned *values, expected = 0;
    CHECK(cudaMallocManaged(&values, (count + 1) * sizeof *values));
    for (int i = 0; i < count; i++)
        expected += values[i] = i % 1009;
    unsigned *total = &values[count];
    *total = 0;
    sum<<<256, threads>>>(values, total);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    printf("%d values add up to %u, and should to %u\n", count, *total, expected);
    bool wrong = *total != expected;
    CHECK(cudaFree(values));
    return wrong;
}
