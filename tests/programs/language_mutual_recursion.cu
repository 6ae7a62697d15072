// Eight functions that each call several others. Inlined into one another, they would make
// thousands of recursive calls.
#include <cstdio>

template <int n> __host__ __device__ unsigned visit(unsigned value, int depth)
{
    if (depth == 0)
        return value + n;
    unsigned left = visit<(n + 1) % 8>(value * 3, depth - 1);
    if (left & 1)
        left += visit<(n + 1) % 8>(value + left, depth - 1);
    if (left & 2)
        left ^= visit<(n + 1) % 8>(value ^ n, depth - 1);
    return left + (value & 4 ? visit<(n + 3) % 8>(left, depth / 2) : 0);
}

__global__ void start(unsigned *results)
{
    results[threadIdx.x] = visit<0>(threadIdx.x, 9);
}

int main()
{
    unsigned *results, wrong = 0;
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    cudaMallocManaged(&results, 40 * sizeof *results);
    start<<<1, 40>>>(results);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (unsigned i = 0; i < 40; i++)
        wrong += results[i] != visit<0>(i, 9);
    printf("%u wrong\n", wrong);
}
