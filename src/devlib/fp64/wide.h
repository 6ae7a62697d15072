/* 128-bit integers, from the 32-bit multiplier that a GPU has. */
#ifndef CUPEL_DEVLIB_FP64_WIDE_H
#define CUPEL_DEVLIB_FP64_WIDE_H

#include "devlib/fp64/format.h"

typedef struct {
    uint64_t high, low;
} Wide;

INLINE Wide wide_product(uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t low = a0 * b0;
    uint64_t first = a1 * b0 + (low >> 32);
    uint64_t second = a0 * b1 + (uint32_t)first;
    return (Wide){a1 * b1 + (first >> 32) + (second >> 32), second << 32 | (uint32_t)low};
}

INLINE Wide wide_add(Wide a, Wide b)
{
    uint64_t low = a.low + b.low;
    return (Wide){a.high + b.high + (low < a.low), low};
}

INLINE Wide wide_negate_if(bool condition, Wide a)
{
    return (Wide){condition ? ~a.high + (a.low == 0) : a.high, condition ? -a.low : a.low};
}

/* The top word of a << distance, for a distance below 64. */
INLINE uint64_t wide_top(Wide a, int distance)
{
    return a.high << distance | a.low >> 1 >> (63 - distance);
}

/* Shifts right by any distance, and sets bit 0 if a set bit is lost. */
INLINE Wide wide_shift_right_sticky(Wide a, int distance)
{
    if (distance >= 64)
        return (Wide){0, shift_right_sticky(a.high, distance - 64) | (a.low != 0)};
    return (Wide){a.high >> distance,
                  a.high << 1 << (63 - distance) | shift_right_sticky(a.low, distance)};
}

/* The number magnitude * 2^exponent, for a magnitude other than 0. */
INLINE Number wide_normalize(bool negative, Wide magnitude, int exponent)
{
    if (RARELY(magnitude.high == 0))
        return normalize(negative, magnitude.low, exponent);
    int zeros = __builtin_clzll(magnitude.high);
    return (Number){negative, exponent + 127 - zeros,
                    wide_top(magnitude, zeros) | (magnitude.low << zeros != 0)};
}

#endif
