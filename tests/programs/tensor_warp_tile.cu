// A warp_tile GEMM in both element types, and the wmma types that have eight rows.
#include <cstdio>
#include <mma.h>
#include <mvcc/tile.cuh>

using namespace nvcuda;
constexpr int Size = 64;

template <class T, int M, int N, int K> __global__ void gemm(const T *a, const T *b, float *c)
{
    int top = threadIdx.y * M, left = blockIdx.x * N;
    mvcc::warp_tile<M, N, K, T> tile;
    tile.zero();
    for (int k = 0; k < Size; k += K)
        tile.mma(a + top * Size + k, Size, b + left * Size + k, Size);
    tile.foreach_c(
        [&](int row, int column, float &sum) { c[(top + row) * Size + left + column] = sum; });
}

template <class T, int K, class In, class Sum>
__global__ void eight_rows(const In *a, const In *b, Sum *c)
{
    wmma::fragment<wmma::matrix_a, 8, 8, K, T, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 8, 8, K, T, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, 8, 8, K, Sum> sum;
    wmma::fill_fragment(sum, 3);
    wmma::load_matrix_sync(left, a, 2 * K);
    wmma::load_matrix_sync(right, b, K);
    if constexpr (K == 128)
        wmma::bmma_sync(sum, left, right, sum);
    else
        wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(c, sum, 8, wmma::mem_col_major);
}

template <class In, class Out>
static void run(const char *label, void (*kernel)(const In *, const In *, Out *), int blocks,
                int warps, int count)
{
    In *operands;
    Out *product;
    cudaMallocManaged(&operands, 2 * Size * Size * sizeof(In));
    cudaMallocManaged(&product, count * sizeof(Out));
    for (int i = 0; i < 2 * Size * Size; i++)
        operands[i] = In(i * i % 1009 % 127 - 63);
    kernel<<<blocks, dim3(32, warps)>>>(operands, operands + Size * Size, product);
    cudaError_t status = cudaDeviceSynchronize();
    double checksum = 0;
    for (int i = 0; i < count; i++)
        checksum += product[i] * (1.0 + i % 101);
    printf("%s: %s, first %.0f, checksum %.0f\n", label, cudaGetErrorName(status),
           double(product[0]), checksum);
}

int main()
{
    run("half 32x32x32", gemm<__half, 32, 32, 32>, 2, 2, Size * Size);
    run("bfloat16 16x8x16", gemm<__nv_bfloat16, 16, 8, 16>, 8, 4, Size * Size);
    run("double", eight_rows<double, 4, double, double>, 1, 1, 64);
    run("s4", eight_rows<wmma::experimental::precision::s4, 32, char, int>, 1, 1, 64);
    run("u4", eight_rows<wmma::experimental::precision::u4, 32, char, int>, 1, 1, 64);
    run("b1", eight_rows<wmma::experimental::precision::b1, 128, char, int>, 1, 1, 64);
}
