// Multiplies matrices through tiles of shared memory, times that with events, and checks the
// result.
#include "check.h"

constexpr int side = 512, tile = 16;

__global__ void multiply(const float *a, const float *b, float *product)
{
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * tile + x, row = blockIdx.y * tile + y;
    float sum = 0;
    for (int start = 0; start < side; start += tile) {
        a_tile[y][x] = a[row * side + start + x];
        b_tile[y][x] = b[(start + y) * side + column];
        __syncthreads();
        for (int k = 0; k < tile; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    product[row * side + column] = sum;
}

static float time_multiply(const float *a, const float *b, float *product)
{
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    multiply<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(a, b, product);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaDeviceSynchronize());
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return milliseconds;
}

int main()
{
    float *a, *b, *product;
    for (float **matrix : {&a, &b, &product})
        CHECK(cudaMallocManaged(matrix, side * side * sizeof(float)));
    // Small whole numbers keep every sum exact.
    for (int i = 0; i < side * side; i++) {
        a[i] = i % 13 - 6;
        b[i] = i % 7 - 3;
    }

    time_multiply(a, b, product); // The first launch compiles the kernel.
    float milliseconds = time_multiply(a, b, product);

    int wrong = 0;
    for (int row = 0; row < side; row++) {
        float expected[side] = {};
        for (int k = 0; k < side; k++)
            for (int column = 0; column < side; column++)
                expected[column] += a[row * side + k] * b[k * side + column];
        for (int column = 0; column < side; column++)
            wrong += product[row * side + column] != expected[column];
    }
    printf("%d x %d product in %.2f ms (%.1f GFLOP/s), %d elements wrong\n", side, side,
           milliseconds, 2e-6 * side * side * side / milliseconds, wrong);
    for (float *matrix : {a, b, product})
        CHECK(cudaFree(matrix));
    return wrong != 0;
}
