// A branch that seems to split a warp and does not, with ROUNDS shuffles on each side.
#include <cstdio>

__global__ void mix(const int *sides, unsigned *out)
{
    unsigned value = threadIdx.x;
    if (sides[threadIdx.x]) {
#pragma unroll
        for (int i = 0; i < ROUNDS; i++)
            value += 3 * __shfl_sync(~0u, value, i % 32);
    } else {
#pragma unroll
        for (int i = 0; i < ROUNDS; i++)
            value ^= 5 + __shfl_sync(~0u, value, 31 - i % 32);
    }
    out[threadIdx.x] = value;
}

int main()
{
    int *sides, wrong = 0;
    unsigned *out, wanted[64];
    cudaMallocManaged(&sides, 64 * sizeof *sides);
    cudaMallocManaged(&out, sizeof wanted);
    for (int i = 0; i < 64; i++)
        sides[i] = i < 32, wanted[i] = i;
    mix<<<1, 64>>>(sides, out);
    for (int i = 0; i < ROUNDS; i++) {
        unsigned first = wanted[i % 32], second = wanted[63 - i % 32];
        for (int lane = 0; lane < 32; lane++)
            wanted[lane] += 3 * first, wanted[32 + lane] ^= 5 + second;
    }
    cudaError_t status = cudaDeviceSynchronize();
    for (int i = 0; i < 64; i++)
        wrong += out[i] != wanted[i];
    printf("%d wrong\n", wrong);
    return status != cudaSuccess || wrong;
}
