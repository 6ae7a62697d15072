/* Integer intrinsics. */
#ifndef CUPEL_INTEGER_H
#define CUPEL_INTEGER_H

#include "../vector_types.h"

__CUPEL_DEVICE__ unsigned __brev(unsigned x)
{
    return __builtin_bitreverse32(x);
}
__CUPEL_DEVICE__ unsigned long long __brevll(unsigned long long x)
{
    return __builtin_bitreverse64(x);
}
__CUPEL_DEVICE__ int __clz(int x)
{
    return __builtin_clzg((unsigned)x, 32);
}
__CUPEL_DEVICE__ int __clzll(long long x)
{
    return __builtin_clzg((unsigned long long)x, 64);
}
__CUPEL_DEVICE__ int __ffs(int x)
{
    return __builtin_ffs(x);
}
__CUPEL_DEVICE__ int __ffsll(long long x)
{
    return __builtin_ffsll(x);
}
__CUPEL_DEVICE__ int __popc(unsigned x)
{
    return __builtin_popcount(x);
}
__CUPEL_DEVICE__ int __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}
__CUPEL_DEVICE__ unsigned __fns(unsigned mask, unsigned base, int offset)
{
    return __nvvm_fns(mask, base, offset);
}
__CUPEL_DEVICE__ unsigned __byte_perm(unsigned x, unsigned y, unsigned selector)
{
    return __nvvm_prmt(x, y, selector & 0x7777);
}
__CUPEL_BOTH__ unsigned short __nv_bswap16(unsigned short x)
{
    return __builtin_bswap16(x);
}
__CUPEL_BOTH__ unsigned __nv_bswap32(unsigned x)
{
    return __builtin_bswap32(x);
}
__CUPEL_BOTH__ unsigned long long __nv_bswap64(unsigned long long x)
{
    return __builtin_bswap64(x);
}

__CUPEL_DEVICE__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return __builtin_elementwise_fshl(high, low, shift);
}
__CUPEL_DEVICE__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return __builtin_elementwise_fshr(high, low, shift);
}
__CUPEL_DEVICE__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift)
{
    return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__CUPEL_DEVICE__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

__CUPEL_DEVICE__ int __hadd(int x, int y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__CUPEL_DEVICE__ int __rhadd(int x, int y)
{
    return (x | y) - ((x ^ y) >> 1);
}
__CUPEL_DEVICE__ unsigned __uhadd(unsigned x, unsigned y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__CUPEL_DEVICE__ unsigned __urhadd(unsigned x, unsigned y)
{
    return (x | y) - ((x ^ y) >> 1);
}
__CUPEL_DEVICE__ unsigned __sad(int x, int y, unsigned sum)
{
    return __nvvm_sad_i(x, y, sum);
}
__CUPEL_DEVICE__ unsigned __usad(unsigned x, unsigned y, unsigned sum)
{
    return __nvvm_sad_ui(x, y, sum);
}

__CUPEL_DEVICE__ int __mul24(int x, int y)
{
    return __nvvm_mul24_i(x, y);
}
__CUPEL_DEVICE__ unsigned __umul24(unsigned x, unsigned y)
{
    return __nvvm_mul24_ui(x, y);
}
__CUPEL_DEVICE__ int __mulhi(int x, int y)
{
    return (int)((long long)x * y >> 32);
}
__CUPEL_DEVICE__ unsigned __umulhi(unsigned x, unsigned y)
{
    return (unsigned)((unsigned long long)x * y >> 32);
}
__CUPEL_DEVICE__ long long __mul64hi(long long x, long long y)
{
    return __nvvm_mulhi_ll(x, y);
}
__CUPEL_DEVICE__ unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    return __nvvm_mulhi_ull(x, y);
}

/* clang has no built-ins for the dot products, so their intrinsics are declared by name. */
#define __CUPEL_DOT_PRODUCTS(sign, T, Bytes, Shorts)                                      \
    __device__ T __cupel_dp4a(T, T, T) __asm__("llvm.nvvm.idp4a." #sign "." #sign);       \
    __device__ T __cupel_dp2a(T, T, bool, T) __asm__("llvm.nvvm.idp2a." #sign "." #sign); \
    __CUPEL_DEVICE__ T __dp4a(T a, T b, T sum)                                            \
    {                                                                                     \
        return __cupel_dp4a(a, b, sum);                                                   \
    }                                                                                     \
    __CUPEL_DEVICE__ T __dp2a_lo(T a, T b, T sum)                                         \
    {                                                                                     \
        return __cupel_dp2a(a, b, false, sum);                                            \
    }                                                                                     \
    __CUPEL_DEVICE__ T __dp2a_hi(T a, T b, T sum)                                         \
    {                                                                                     \
        return __cupel_dp2a(a, b, true, sum);                                             \
    }                                                                                     \
    __CUPEL_DEVICE__ T __dp4a(Bytes a, Bytes b, T sum)                                    \
    {                                                                                     \
        return __dp4a(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);           \
    }                                                                                     \
    __CUPEL_DEVICE__ T __dp2a_lo(Shorts a, Bytes b, T sum)                                \
    {                                                                                     \
        return __dp2a_lo(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);        \
    }                                                                                     \
    __CUPEL_DEVICE__ T __dp2a_hi(Shorts a, Bytes b, T sum)                                \
    {                                                                                     \
        return __dp2a_hi(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);        \
    }

__CUPEL_DOT_PRODUCTS(s, int, char4, short2)
__CUPEL_DOT_PRODUCTS(u, unsigned, uchar4, ushort2)
#undef __CUPEL_DOT_PRODUCTS

#endif
