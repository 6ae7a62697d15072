/* nvcuda::wmma: a warp multiplies small matrices.
 *
 * CUDA leaves open which thread holds which element of a fragment. Here the layout is that of
 * mma.sync: the matrix is cut into groups of eight lines (rows of A, columns of B) and into slices
 * of four registers along k, and lane 4g + t holds register t of line g of each. */
#ifndef CUPEL_MMA_H
#define CUPEL_MMA_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__cplusplus) && defined(__CUDACC__)

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

namespace __detail
{

#define __CUPEL_WMMA__ __device__ __forceinline__

template <class T> using pair = T __attribute__((ext_vector_type(2)));

/* `stored` is what memory holds, `word` what a lane gives to one product, and `sum` its result. */
template <class Element, class Stored, int Bits, class Sum, class Word = unsigned>
struct described {
    typedef Element element;
    typedef Stored stored;
    typedef Sum sum;
    typedef Word word;
    static const int bits = Bits;
    static const int per_word = 8 * sizeof(Word) / Bits;
    static const int per_stored = 8 * sizeof(Stored) / Bits;
};

template <class T> struct traits;
template <> struct traits<__half> : described<__half, __half, 16, float> {
};
template <> struct traits<__nv_bfloat16> : described<__nv_bfloat16, __nv_bfloat16, 16, float> {
};
template <> struct traits<precision::tf32> : described<float, float, 32, float> {
};
template <> struct traits<float> : described<float, float, 32, float> {
};
template <> struct traits<double> : described<double, double, 64, double, double> {
};
template <> struct traits<int> : described<int, int, 32, int> {
};
template <> struct traits<signed char> : described<signed char, signed char, 8, int> {
};
template <> struct traits<unsigned char> : described<unsigned char, unsigned char, 8, int> {
};
template <> struct traits<experimental::precision::s4> : described<int, int, 4, int> {
};
template <> struct traits<experimental::precision::u4> : described<unsigned, unsigned, 4, int> {
};
template <> struct traits<experimental::precision::b1> : described<unsigned, unsigned, 1, int> {
};

template <class T, int Elements> struct storage {
    typedef typename traits<T>::element element_type;
    typedef typename traits<T>::stored storage_element_type;
    enum { num_elements = Elements, num_storage_elements = Elements / traits<T>::per_stored };
    alignas(4) alignas(storage_element_type) storage_element_type x[num_storage_elements];
};

template <class A, class B> struct is_same {
    static const bool value = false;
};
template <class A> struct is_same<A, A> {
    static const bool value = true;
};

/* One 8 x 8 product of one slice, from the device library. */
#define __CUPEL_WMMA_PRODUCT__(name, Tag, Word, Sum)                           \
    extern "C" __device__ pair<Sum> __cupel_mma_##name(Word, Word, pair<Sum>); \
    __CUPEL_WMMA__ pair<Sum> product(Tag *, Word a, Word b, pair<Sum> c)       \
    {                                                                          \
        return __cupel_mma_##name(a, b, c);                                    \
    }
struct and_of_bits;
__CUPEL_WMMA_PRODUCT__(f16_f16, __half, unsigned, float)
__CUPEL_WMMA_PRODUCT__(bf16_bf16, __nv_bfloat16, unsigned, float)
__CUPEL_WMMA_PRODUCT__(tf32_tf32, precision::tf32, unsigned, float)
__CUPEL_WMMA_PRODUCT__(f64_f64, double, double, double)
__CUPEL_WMMA_PRODUCT__(s8_s8, signed char, unsigned, int)
__CUPEL_WMMA_PRODUCT__(u8_u8, unsigned char, unsigned, int)
__CUPEL_WMMA_PRODUCT__(s4_s4, experimental::precision::s4, unsigned, int)
__CUPEL_WMMA_PRODUCT__(u4_u4, experimental::precision::u4, unsigned, int)
__CUPEL_WMMA_PRODUCT__(b1_xor, experimental::precision::b1, unsigned, int)
__CUPEL_WMMA_PRODUCT__(b1_and, and_of_bits, unsigned, int)
#undef __CUPEL_WMMA_PRODUCT__

__CUPEL_WMMA__ unsigned lane()
{
    return __nvvm_read_ptx_sreg_laneid();
}

extern "C" __device__ unsigned __cupel_matrix_transpose(unsigned pair);

/* CUDA asks for a matrix on 32 bytes, with lines that are multiples of 16 bytes apart. */
__CUPEL_WMMA__ unsigned word_in(const void *memory, size_t index)
{
    typedef unsigned __attribute__((may_alias)) Word;
    return static_cast<const Word *>(memory)[index];
}

/* `along_k` says that memory holds each line of the operand in one piece. */
template <class T, int K, int Count>
__CUPEL_WMMA__ void load_operand(typename traits<T>::stored (&x)[Count], const void *memory,
                                 unsigned stride, bool along_k)
{
    const int per_word = traits<T>::per_word, per_stored = traits<T>::per_stored,
              slices = K / (4 * per_word);
    /* Words that lie across the lines are loaded whole, and the compiler undoes the transposition.
     */
    if (per_word == 2 && !along_k) {
#pragma unroll
        for (int word = 0; word < Count / 2; word++) {
            const size_t k = word % slices * 8 + lane() / 4,
                         line = word / slices * 8 + lane() % 4 * 2;
            const unsigned turned =
                __cupel_matrix_transpose(word_in(memory, (k * stride + line) / 2));
            __builtin_memcpy(static_cast<void *>(&x[2 * word]), &turned, sizeof turned);
        }
        return;
    }
    if (along_k && sizeof(typename traits<T>::word) == 4) {
#pragma unroll
        for (int word = 0; word < Count * per_stored / per_word; word++) {
            const size_t line = word / slices * 8 + lane() / 4;
            const unsigned loaded =
                word_in(memory, line * (stride / per_word) + word % slices * 4 + lane() % 4);
            __builtin_memcpy(reinterpret_cast<char *>(x) + 4 * word, &loaded, sizeof loaded);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < Count; i++) {
        const int word = i * per_stored / per_word;
        const size_t line = word / slices * 8 + lane() / 4;
        const size_t k = (word % slices * 4 + lane() % 4) * per_word + i * per_stored % per_word;
        x[i] = static_cast<const typename traits<T>::stored *>(
            memory)[(along_k ? line * stride + k : k * stride + line) / per_stored];
    }
}

template <int N> __CUPEL_WMMA__ size_t sum_offset(int i, unsigned stride, layout_t layout)
{
    const size_t row = i / 2 / (N / 8) * 8 + lane() / 4,
                 column = i / 2 % (N / 8) * 8 + lane() % 4 * 2 + i % 2;
    return layout == mem_row_major ? row * stride + column : column * stride + row;
}

template <class T> __CUPEL_WMMA__ typename traits<T>::word word_at(const void *elements, int index)
{
    typename traits<T>::word word;
    __builtin_memcpy(&word, static_cast<const char *>(elements) + index * sizeof word, sizeof word);
    return word;
}

__CUPEL_WMMA__ float widen(__half value)
{
    return __half2float(value);
}
template <class T> __CUPEL_WMMA__ T widen(T value)
{
    return value;
}

/* With `finite`, a float sum becomes the nearest finite number, and NaN becomes zero. */
__CUPEL_WMMA__ float limit(float sum, float greatest, bool finite)
{
    return !finite      ? sum
           : sum != sum ? 0.0f
                        : __builtin_fminf(__builtin_fmaxf(sum, -greatest), greatest);
}
__CUPEL_WMMA__ void narrow(__half &to, float sum, bool finite)
{
    to = __float2half_rn(limit(sum, 65504.0f, finite));
}
__CUPEL_WMMA__ void narrow(float &to, float sum, bool finite)
{
    to = limit(sum, __FLT_MAX__, finite);
}
template <class T> __CUPEL_WMMA__ void narrow(T &to, T sum, bool)
{
    to = sum;
}

template <class T> __CUPEL_WMMA__ T add_saturating(T a, T b)
{
    return a + b;
}
__CUPEL_WMMA__ int add_saturating(int a, int b)
{
    return __builtin_elementwise_add_sat(a, b);
}

template <class Tag, class T, int M, int N, int K, class D, class C>
__CUPEL_WMMA__ void multiply(D *d, const void *a, const void *b, const C *c, bool saturates)
{
    typedef typename traits<T>::sum Sum;
    const int slices = K / (4 * traits<T>::per_word);
    const bool adds_last = saturates && is_same<Sum, int>::value;
#pragma unroll
    for (int tile = 0; tile < M * N / 64; tile++) {
        const pair<Sum> before = {widen(c[2 * tile]), widen(c[2 * tile + 1])};
        pair<Sum> sums = adds_last ? pair<Sum>{0, 0} : before;
#pragma unroll
        for (int slice = 0; slice < slices; slice++)
            sums = product(static_cast<Tag *>(0), word_at<T>(a, tile / (N / 8) * slices + slice),
                           word_at<T>(b, tile % (N / 8) * slices + slice), sums);
#pragma unroll
        for (int i = 0; i < 2; i++)
            narrow(d[2 * tile + i],
                   adds_last ? add_saturating(Sum(before[i]), Sum(sums[i])) : Sum(sums[i]),
                   saturates);
    }
}

} // namespace __detail

template <class Use, int M, int N, int K, class T, class Layout = void> class fragment;

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_a, M, N, K, T, Layout> : public __detail::storage<T, M * K / 32>
{
};

template <int M, int N, int K, class T, class Layout>
class fragment<matrix_b, M, N, K, T, Layout> : public __detail::storage<T, N * K / 32>
{
};

template <int M, int N, int K, class T>
class fragment<accumulator, M, N, K, T, void> : public __detail::storage<T, M * N / 32>
{
};

template <class T, int Elements>
__CUPEL_WMMA__ void fill_fragment(__detail::storage<T, Elements> &fragment,
                                  const typename __detail::traits<T>::element &value)
{
    const int per_stored = __detail::traits<T>::per_stored;
    typename __detail::traits<T>::stored stored = value;
    if (per_stored > 1) {
        const unsigned mask = (1u << 32 / per_stored % 32) - 1;
        const unsigned repeated = (__detail::word_at<int>(&value, 0) & mask) * (~0u / (mask | 1));
        __builtin_memcpy(static_cast<void *>(&stored), &repeated,
                         sizeof stored < 4 ? sizeof stored : 4);
    }
#pragma unroll
    for (int i = 0; i < Elements / per_stored; i++)
        fragment.x[i] = stored;
}

template <int M, int N, int K, class T, class Layout>
__CUPEL_WMMA__ void load_matrix_sync(fragment<matrix_a, M, N, K, T, Layout> &a, const void *memory,
                                     unsigned stride)
{
    __detail::load_operand<T, K>(a.x, memory, stride, __detail::is_same<Layout, row_major>::value);
}

template <int M, int N, int K, class T, class Layout>
__CUPEL_WMMA__ void load_matrix_sync(fragment<matrix_b, M, N, K, T, Layout> &b, const void *memory,
                                     unsigned stride)
{
    __detail::load_operand<T, K>(b.x, memory, stride, __detail::is_same<Layout, col_major>::value);
}

template <int M, int N, int K, class T>
__CUPEL_WMMA__ void load_matrix_sync(fragment<accumulator, M, N, K, T> &c, const T *memory,
                                     unsigned stride, layout_t layout)
{
#pragma unroll
    for (int i = 0; i < M * N / 32; i++)
        c.x[i] = memory[__detail::sum_offset<N>(i, stride, layout)];
}

template <int M, int N, int K, class T>
__CUPEL_WMMA__ void store_matrix_sync(T *memory, const fragment<accumulator, M, N, K, T> &d,
                                      unsigned stride, layout_t layout)
{
#pragma unroll
    for (int i = 0; i < M * N / 32; i++)
        memory[__detail::sum_offset<N>(i, stride, layout)] = d.x[i];
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class D, class C>
__CUPEL_WMMA__ void mma_sync(fragment<accumulator, M, N, K, D> &d,
                             const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                             const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                             const fragment<accumulator, M, N, K, C> &c, bool saturates = false)
{
    __detail::multiply<T, T, M, N, K>(d.x, a.x, b.x, c.x, saturates);
}

__CUPEL_WMMA__ void
bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
          const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, 8, 8, 128, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    typedef experimental::precision::b1 Bit;
    if (operation == experimental::bmmaBitOpXOR)
        __detail::multiply<Bit, Bit, 8, 8, 128>(d.x, a.x, b.x, c.x, false);
    else
        __detail::multiply<__detail::and_of_bits, Bit, 8, 8, 128>(d.x, a.x, b.x, c.x, false);
}

__CUPEL_WMMA__ float __float_to_tf32(float value)
{
    asm("cvt.rna.tf32.f32 %0, %0;" : "+f"(value));
    return value;
}

#undef __CUPEL_WMMA__

} // namespace wmma
} // namespace nvcuda

#endif
#endif
