// Barriers that count, barriers for part of a block, arrive-and-wait barriers, and the clock.
#include <cstdio>
#include <cuda_pipeline.h>

__device__ int results[6];

__global__ void count_after_exits()
{
    if (threadIdx.x < 40)
        return;
    int count = __syncthreads_count(threadIdx.x % 2), all = __syncthreads_and(threadIdx.x >= 40),
        any = __syncthreads_or(threadIdx.x < 40);
    atomicAdd(&results[0], count * 100 + all * 10 + any);
}

// Each half of the block passes values round on a barrier of its own, a different number of times.
__global__ void halves()
{
    __shared__ int cells[2][64];
    int half = threadIdx.x / 64, rank = threadIdx.x % 64, value = rank;
    for (int round = 0; round < 20 + half; round++) {
        cells[half][rank] = value;
        __barrier_sync_count(1 + half, 64);
        value = cells[half][(rank + 33) % 64];
        __barrier_sync_count(1 + half, 64);
    }
    if (rank == 0)
        results[1 + half] = value;
}

__global__ void stage(const int4 *in)
{
    __shared__ __mbarrier_t barrier;
    __shared__ int4 staged[64];
    if (threadIdx.x == 0)
        __mbarrier_init(&barrier, 64);
    __syncthreads();
    __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], 16, threadIdx.x % 2 * 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    int4 value = staged[63 - threadIdx.x];
    atomicAdd(&results[3], (value.x != 0) + 100 * (value.w != 0));
}

__global__ void wait_for_clocks()
{
    long long start = clock64();
    while (clock64() - start < 100000)
        __nanosleep(10);
    clock_t before = clock();
    results[4] = clock() > before;
    auto index = blockDim;
    dim3 copy = index;
    results[5] = index.x + copy.y;
}

int main()
{
    int4 *in;
    cudaMalloc(&in, 64 * sizeof *in);
    cudaMemset(in, 1, 64 * sizeof *in);
    count_after_exits<<<1, 100>>>();
    halves<<<1, 128>>>();
    stage<<<1, 64>>>(in);
    wait_for_clocks<<<1, dim3(3, 2)>>>();
    int host[6];
    printf("%s\n", cudaGetErrorName(cudaMemcpyFromSymbol(host, results, sizeof host)));
    printf("counted %d\nhalves %d %d\nstaged %d\nclock advances %d\ncopied shape %d\n", host[0],
           host[1], host[2], host[3], host[4], host[5]);
}
