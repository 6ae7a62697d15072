/* Rounding to and from the formats that are narrower than float, on the host and on the device.
 *
 * Doubles and integers first become a float that is rounded to odd. That keeps enough of them for
 * a second rounding to give what a single one would. */
#ifndef CUPEL_SMALL_FLOAT_H
#define CUPEL_SMALL_FLOAT_H

#include "../device_types.h"
#include "../vector_functions.h"

#define __CUPEL_SMALL __host__ __device__ __CUPEL_INLINE__

namespace __cupel
{
template <class To, class From> __CUPEL_SMALL To same_bits(const From &from)
{
#ifdef __CUDACC__
    return __builtin_bit_cast(To, from);
#else
    To to;
    __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
#endif
}

__CUPEL_SMALL float rounded_to_odd(float x)
{
    return x;
}

__CUPEL_SMALL float rounded_to_odd(double x)
{
    float nearest = float(x);
    if (!__builtin_islessgreater(double(nearest), x))
        return nearest;
    bool outward = __builtin_fabs(double(nearest)) > __builtin_fabs(x);
    return same_bits<float>((same_bits<unsigned>(nearest) - outward) | 1);
}

template <class Integer> __CUPEL_SMALL float rounded_to_odd(Integer x)
{
    bool negative = x < Integer(1) && x != Integer(0);
    unsigned long long size = negative ? 0ULL - (unsigned long long)x : (unsigned long long)x;
    unsigned long long lost = size >> 24 ? ~0ULL >> 24 >> __builtin_clzll(size) : 0;
    size = (size | ((size & lost) + lost)) & ~lost;
    float result = sizeof x > 4 ? float(size) : float(unsigned(size));
    return negative ? -result : result;
}

/* NaN gives 0, or the top bit alone in 64 bits. What is out of range saturates. */
template <class Integer> __CUPEL_SMALL Integer saturate_to(float x)
{
    const bool is_signed = Integer(-1) < Integer(1);
    const unsigned long long top_bit = 1ULL << (8 * sizeof(Integer) - 1);
    const Integer least = Integer(is_signed ? top_bit : 0);
    if (x != x)
        return Integer(sizeof(Integer) == 8 ? top_bit : 0);
    if (x >= float(top_bit) * (is_signed ? 1 : 2))
        return Integer(~least);
    return x <= float(least) ? least : Integer(x);
}

/* A sign, an exponent and a fraction. `largest` is the code of the largest finite number, and the
 * next code stands for anything above it, if the format has a next one. */
template <int exponent_bits, int fraction_bits, unsigned largest> struct SmallFormat {
    static const int bias = (1 << (exponent_bits - 1)) - 1;
    static const unsigned sign = 1U << (exponent_bits + fraction_bits), nan = sign - 1;

    static __CUPEL_SMALL unsigned encode(float x, cudaRoundMode mode, bool saturate)
    {
        unsigned bits = same_bits<unsigned>(x), size = bits & 0x7fffffff;
        bool outward = mode == (bits >> 31 ? cudaRoundMinInf : cudaRoundPosInf);
        int field = size >> 23 ? int(size >> 23) : 1, rebiased = field - 127 + bias;
        int below_normal = rebiased > 0 ? 0 : 1 - rebiased;

        unsigned digits = size - (unsigned(field - rebiased - below_normal) << 23);
        int dropped = 23 - fraction_bits + below_normal;
        dropped = dropped < 26 ? dropped : 26;
        unsigned mask = (1U << dropped) - 1, half = (mask >> 1) + (digits >> dropped & 1);
        unsigned code = (digits + (mode == cudaRoundNearest ? half
                                   : outward                ? mask
                                                            : 0)) >>
                        dropped;

        bool overflows = !saturate && (mode == cudaRoundNearest || outward || size == 0x7f800000);
        code = code > largest ? largest + overflows : code;
        return size > 0x7f800000 ? nan : code | (bits >> 31) * sign;
    }

    static __CUPEL_SMALL float decode(unsigned code)
    {
        unsigned size = code & (sign - 1),
                 bits = (size << (23 - fraction_bits)) + ((127 - bias) << 23);
        if (size > largest && (size == nan || size > largest + 1))
            return same_bits<float>(0x7fffffff);
        float value = size > largest          ? __builtin_inff()
                      : size >> fraction_bits ? same_bits<float>(bits)
                                              : float(size) / (1 << (bias - 1 + fraction_bits));
        return code & sign ? -value : value;
    }
};
} // namespace __cupel

#endif
