// Multiplies matrices of halves on the tensor cores. `cupel explain` says what that becomes.
#include "check.h"

#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int side = 256, tile = 16;

// A warp computes two tiles that lie side by side. B lies by columns.
__global__ void multiply(const half *a, const half *b, float *product)
{
    int row = blockIdx.y * tile, column = blockIdx.x * 2 * tile;
    wmma::fragment<wmma::matrix_a, tile, tile, tile, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, tile, tile, tile, half, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, tile, tile, tile, float> sums[2];
    for (auto &each : sums)
        wmma::fill_fragment(each, 0.f);
    for (int k = 0; k < side; k += tile) {
        wmma::load_matrix_sync(left, a + row * side + k, side);
        for (int j = 0; j < 2; j++) {
            wmma::load_matrix_sync(right, b + (column + j * tile) * side + k, side);
            wmma::mma_sync(sums[j], left, right, sums[j]);
        }
    }
    for (int j = 0; j < 2; j++)
        wmma::store_matrix_sync(product + row * side + column + j * tile, sums[j], side,
                                wmma::mem_row_major);
}

// Small whole numbers keep every sum exact.
static int element_of_a(int i)
{
    return i % 13 - 6;
}

static int element_of_b(int i)
{
    return i % 7 - 3;
}

int main()
{
    half *a, *b;
    float *product;
    CHECK(cudaMallocManaged(&a, side * side * sizeof *a));
    CHECK(cudaMallocManaged(&b, side * side * sizeof *b));
    CHECK(cudaMallocManaged(&product, side * side * sizeof *product));
    for (int i = 0; i < side * side; i++) {
        a[i] = __int2half_rn(element_of_a(i));
        b[i] = __int2half_rn(element_of_b(i));
    }
    multiply<<<dim3(side / tile / 2, side / tile), 32>>>(a, b, product);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());

    int wrong = 0;
    for (int i = 0; i < side * side; i++) {
        int expected = 0;
        for (int k = 0; k < side; k++)
            expected += element_of_a(i / side * side + k) * element_of_b(i % side * side + k);
        wrong += product[i] != expected;
    }
    printf("%d x %d product of halves, %d elements wrong\n", side, side, wrong);
    for (void *matrix : {(void *)a, (void *)b, (void *)product})
        CHECK(cudaFree(matrix));
    return wrong != 0;
}
