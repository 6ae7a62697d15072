// One warp's product over several tiles. Its operands pass through shared memory, and the loop
// carries each lane's address.
#include <cstdio>
#include <cupel/tile.cuh>

constexpr int Rows = 16, Columns = 32, Depth = 64;

extern "C" __global__ void product(const half *a, const half *b, float *c, int depth)
{
    __shared__ __align__(16) half staged[Columns * Depth];
    cupel::warp_tile<Rows, Columns, 16, half> tile;
    tile.zero();
    for (int i = threadIdx.x; i < Columns * Depth; i += blockDim.x)
        staged[i] = b[i];
    __syncthreads();
    if (threadIdx.x >= 32)
        return;
    const half *right = staged + threadIdx.x / 4 % 2 * 2;
#pragma unroll 1
    for (int k = 0; k < depth; k += 16) {
        __syncwarp();
        tile.mma(a + k, Depth, right - threadIdx.x / 4 % 2 * 2, Depth);
        right += 16;
    }
    tile.foreach_c([&](int row, int column, float &sum) { c[row * Columns + column] = sum; });
}

int main(int, char **arguments)
{
    half *a, *b;
    float *c;
    cudaMallocManaged(&a, Rows * Depth * sizeof *a);
    cudaMallocManaged(&b, Columns * Depth * sizeof *b);
    cudaMallocManaged(&c, Rows * Columns * sizeof *c);
    for (int i = 0; i < Columns * Depth; i++)
        a[i % (Rows * Depth)] = i * i % 13 - 6, b[i] = i * 7 % 11 - 5;
    product<<<1, atoi(arguments[1])>>>(a, b, c, Depth);
    int wrong = cudaDeviceSynchronize();
    for (int i = 0; i < Rows * Columns; i++) {
        float sum = 0;
        for (int k = 0; k < Depth; k++)
            sum += float(a[i / Columns * Depth + k]) * float(b[i % Columns * Depth + k]);
        wrong += sum != c[i];
    }
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
