/* cupel::warp_tile: a warp's tile of a matrix product, for cupel and for NVIDIA's nvcc (sm_80 on).
 *
 *     cupel::warp_tile<32, 32, 64, __half> tile;
 *     tile.zero();
 *     for (int k = 0; k < depth; k += 64)
 *         tile.mma(a + k, lda, b + k, ldb);
 *     tile.foreach_c([&](int row, int column, float &sum) { c[row * ldc + column] = sum; });
 *
 * All 32 lanes call each function together. The product is written as mma.sync, with the
 * instructions that share a left operand together, which is the form that becomes matmul2d. */
#ifndef CUPEL_TILE_CUH
#define CUPEL_TILE_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cupel
{
template <class T> struct tile_sum {
    typedef float type;
};
template <> struct tile_sum<signed char> {
    typedef int type;
};

/* T is __half or __nv_bfloat16, whose sums are floats, or int8_t, whose sums are ints. */
template <int M, int N, int K, class T> class warp_tile
{
    /* The elements in a register, and in the depth of one instruction. */
    static constexpr int word = 4 / sizeof(T), step = 8 * word;
    static_assert(M > 0 && N > 0 && K > 0 && M % 16 == 0 && N % 8 == 0 && K % step == 0,
                  "M is a multiple of 16, N of 8, and K of 32 bytes");

  public:
    typedef typename tile_sum<T>::type sum_type;
    __device__ __forceinline__ void zero()
    {
        foreach_c([](int, int, sum_type &sum) { sum = 0; });
    }

    /* Adds A times the transpose of B. A is M x K and B is N x K; their rows start `lda` and `ldb`
     * elements apart, on multiples of 4 bytes. A 16-bit operand may lie by columns instead. */
    template <bool AByColumns = false, bool BByColumns = false>
    __device__ __forceinline__ void mma(const T *a, int lda, const T *b, int ldb)
    {
#pragma unroll
        for (int k = 0; k < K; k += step) {
            uint2 right[N / 8];
#pragma unroll
            for (int j = 0; j < N / 8; j++)
                right[j] = load_rows<BByColumns>(b, 8 * j, k, ldb);
#pragma unroll
            for (int i = 0; i < M / 16; i++) {
                uint2 upper = load_rows<AByColumns>(a, 16 * i, k, lda),
                      lower = load_rows<AByColumns>(a, 16 * i + 8, k, lda);
#pragma unroll
                for (int j = 0; j < N / 8; j++)
                    multiply(a, sums[i][j], upper, lower, right[j]);
            }
        }
    }

    /* Calls visit(row, column, sum) for each of this lane's sums, which it may change. */
    template <class Visit> __device__ __forceinline__ void foreach_c(Visit &&visit)
    {
#pragma unroll
        for (int slot = 0; slot < M * N / 32; slot++) {
            int i = slot / 4 / (N / 8), j = slot / 4 % (N / 8), place = slot % 4;
            visit(16 * i + place / 2 * 8 + lane() / 4, 8 * j + lane() % 4 * 2 + place % 2,
                  sums[i][j][place]);
        }
    }

  private:
    sum_type sums[M / 16][N / 8][4];

    static __device__ __forceinline__ int lane()
    {
        unsigned index;
        asm("mov.u32 %0, %%laneid;" : "=r"(index));
        return index % 32;
    }

    /* This lane's two words from 8 rows of 32 bytes. */
    template <bool ByColumns>
    static __device__ __forceinline__ uint2 load_rows(const T *matrix, int first_row, int k,
                                                      int stride)
    {
        static_assert(!ByColumns || sizeof(T) == 2, "only 16-bit operands may lie by columns");
        long long row = first_row + lane() / 4, column = k + lane() % 4 * word;
        if (ByColumns) {
            const unsigned short *bits = (const unsigned short *)matrix + column * stride + row;
            return make_uint2(bits[0] | (unsigned)bits[stride] << 16,
                              bits[8 * stride] | (unsigned)bits[9 * stride] << 16);
        }
        const T *first = matrix + row * stride + column;
        uint2 words;
        memcpy(&words.x, __builtin_assume_aligned(first, 4), 4);
        memcpy(&words.y, __builtin_assume_aligned(first + step / 2, 4), 4);
        return words;
    }

#define CUPEL_TILE_MULTIPLY(Element, Sum, constraint, form)                                        \
    static __device__ __forceinline__ void multiply(const Element *, Sum *sum, uint2 upper,        \
                                                    uint2 lower, uint2 right)                      \
    {                                                                                              \
        asm volatile(                                                                              \
            "mma.sync.aligned." form                                                               \
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                     \
            : constraint(sum[0]), constraint(sum[1]), constraint(sum[2]), constraint(sum[3])       \
            : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(right.x), "r"(right.y)); \
    }
    CUPEL_TILE_MULTIPLY(__half, float, "+f", "m16n8k16.row.col.f32.f16.f16.f32")
    CUPEL_TILE_MULTIPLY(__nv_bfloat16, float, "+f", "m16n8k16.row.col.f32.bf16.bf16.f32")
    CUPEL_TILE_MULTIPLY(signed char, int, "+r", "m16n8k32.row.col.s32.s8.s8.s32")
#undef CUPEL_TILE_MULTIPLY
};
} // namespace cupel

#endif
