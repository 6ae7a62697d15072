/* Intrinsics on the two halves or four bytes of a word, and the three-way minima and maxima. */
#ifndef CUPEL_SIMD_H
#define CUPEL_SIMD_H

#include "../host_defines.h"

#define __CUPEL_SIMD(name, ...)                                               \
    __device__ unsigned __v##name##2(__VA_ARGS__) __asm__("__nv_v" #name "2") \
        __attribute__((const));                                               \
    __device__ unsigned __v##name##4(__VA_ARGS__) __asm__("__nv_v" #name "4") \
        __attribute__((const));
#define __CUPEL_SIMD_UNARY(name, ...) __CUPEL_SIMD(name, unsigned a)
#define __CUPEL_SIMD_BINARY(name, ...) __CUPEL_SIMD(name, unsigned a, unsigned b)
#define __CUPEL_SIMD_SUM __CUPEL_SIMD_BINARY
#include "simd.def"
#undef __CUPEL_SIMD

__CUPEL_BOTH__ int __cupel_low_half(unsigned word, bool is_signed)
{
    return is_signed ? (int)(short)word : (int)(word & 0xffff);
}
__CUPEL_BOTH__ int __cupel_high_half(unsigned word, bool is_signed)
{
    return __cupel_low_half(word >> 16, is_signed);
}
__CUPEL_BOTH__ unsigned __cupel_add_halves(unsigned a, unsigned b)
{
    return ((a + b) & 0xffff) | ((a & 0xffff0000) + (b & 0xffff0000));
}
__CUPEL_BOTH__ unsigned __cupel_add_words(unsigned a, unsigned b)
{
    return a + b;
}

/* __vibmax also tells whether `a` wins. The others are built on it. */
#define __CUPEL_CHOOSE_WORD(name, T, wins)               \
    __CUPEL_BOTH__ T __vib##name(T a, T b, bool *a_wins) \
    {                                                    \
        return (*a_wins = a wins b) ? a : b;             \
    }                                                    \
    __CUPEL_BOTH__ T __cupel_##name(T a, T b)            \
    {                                                    \
        return a wins b ? a : b;                         \
    }
#define __CUPEL_CHOOSE_HALVES(name, is_signed, wins)                                   \
    __CUPEL_BOTH__ unsigned __vib##name(unsigned a, unsigned b, bool *high, bool *low) \
    {                                                                                  \
        *high = __cupel_high_half(a, is_signed) wins __cupel_high_half(b, is_signed);  \
        *low = __cupel_low_half(a, is_signed) wins __cupel_low_half(b, is_signed);     \
        return ((*high ? a : b) & 0xffff0000) | ((*low ? a : b) & 0xffff);             \
    }                                                                                  \
    __CUPEL_BOTH__ unsigned __cupel_##name(unsigned a, unsigned b)                     \
    {                                                                                  \
        bool high, low;                                                                \
        return __vib##name(a, b, &high, &low);                                         \
    }
#define __CUPEL_THREE_WAY(op, type, T, add)                           \
    __CUPEL_BOTH__ T __vi##op##3_##type(T a, T b, T c)                \
    {                                                                 \
        return __cupel_##op##_##type(__cupel_##op##_##type(a, b), c); \
    }                                                                 \
    __CUPEL_BOTH__ T __viadd##op##_##type(T a, T b, T c)              \
    {                                                                 \
        return __cupel_##op##_##type(add(a, b), c);                   \
    }
#define __CUPEL_RELU(op, type, T)                                    \
    __CUPEL_BOTH__ T __vi##op##_##type##_relu(T a, T b)              \
    {                                                                \
        return __cupel_max_##type(__cupel_##op##_##type(a, b), 0);   \
    }                                                                \
    __CUPEL_BOTH__ T __vi##op##3_##type##_relu(T a, T b, T c)        \
    {                                                                \
        return __cupel_max_##type(__vi##op##3_##type(a, b, c), 0);   \
    }                                                                \
    __CUPEL_BOTH__ T __viadd##op##_##type##_relu(T a, T b, T c)      \
    {                                                                \
        return __cupel_max_##type(__viadd##op##_##type(a, b, c), 0); \
    }
#define __CUPEL_EXTREMES(op, wins)                             \
    __CUPEL_CHOOSE_WORD(op##_s32, int, wins)                   \
    __CUPEL_CHOOSE_WORD(op##_u32, unsigned, wins)              \
    __CUPEL_CHOOSE_HALVES(op##_s16x2, true, wins)              \
    __CUPEL_CHOOSE_HALVES(op##_u16x2, false, wins)             \
    __CUPEL_THREE_WAY(op, s32, int, __cupel_add_words)         \
    __CUPEL_THREE_WAY(op, u32, unsigned, __cupel_add_words)    \
    __CUPEL_THREE_WAY(op, s16x2, unsigned, __cupel_add_halves) \
    __CUPEL_THREE_WAY(op, u16x2, unsigned, __cupel_add_halves) \
    __CUPEL_RELU(op, s32, int)                                 \
    __CUPEL_RELU(op, s16x2, unsigned)

__CUPEL_EXTREMES(max, >=)
__CUPEL_EXTREMES(min, <=)

#undef __CUPEL_CHOOSE_WORD
#undef __CUPEL_CHOOSE_HALVES
#undef __CUPEL_THREE_WAY
#undef __CUPEL_RELU
#undef __CUPEL_EXTREMES

#endif
