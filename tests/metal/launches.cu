// 10,000 small launches, for counting what they cost in Metal calls.
#include <cstdio>

__global__ void add(unsigned *total, unsigned step)
{
    total[threadIdx.x] += step;
}

int main()
{
    unsigned *total, result = 0;
    cudaMalloc(&total, 32 * sizeof *total);
    cudaMemset(total, 0, 32 * sizeof *total);
    for (unsigned step = 1; step <= 10000; step++)
        add<<<1, 32>>>(total, step);
    cudaMemcpy(&result, total + 31, sizeof result, cudaMemcpyDeviceToHost);
    printf("%u\n", result);
    return result != 50005000;
}
