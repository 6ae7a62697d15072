/* IEEE binary formats in integer code: taking a number apart, and rounding one into a format.
 *
 * Formats and rounding modes are constants at nearly every call, so these fold to straight code.
 */
#ifndef CUPEL_DEVLIB_FP64_FORMAT_H
#define CUPEL_DEVLIB_FP64_FORMAT_H

#include "devlib/devlib.h"

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

typedef enum { ROUND_EVEN, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY } Rounding;

typedef struct {
    int exponent_bits, fraction_bits;
} Format;

#define BINARY16 ((Format){5, 10})
#define BFLOAT16 ((Format){8, 7})
#define BINARY32 ((Format){8, 23})
#define BINARY64 ((Format){11, 52})

/* A finite number other than zero: significand * 2^(exponent - 63), with bit 63 set. Where lower
 * bits were dropped, some bit well below the rounding position is set in their place. */
typedef struct {
    bool negative;
    int exponent;
    uint64_t significand;
} Number;

INLINE int exponent_bias(Format format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

INLINE uint64_t sign_bit(Format format)
{
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

INLINE uint64_t infinity_bits(Format format)
{
    return sign_bit(format) - (UINT64_C(1) << format.fraction_bits);
}

INLINE uint64_t quiet_bit(Format format)
{
    return UINT64_C(1) << (format.fraction_bits - 1);
}

INLINE int exponent_field(Format format, uint64_t bits)
{
    return (int)(bits >> format.fraction_bits) & ((1 << format.exponent_bits) - 1);
}

INLINE bool is_finite_bits(Format format, uint64_t bits)
{
    return exponent_field(format, bits) <= 2 * exponent_bias(format);
}

INLINE bool is_normal_bits(Format format, uint64_t bits)
{
    return (unsigned)exponent_field(format, bits) - 1 < 2U * exponent_bias(format);
}

/* Shifts right by any distance, and sets bit 0 if a set bit is lost. */
INLINE uint64_t shift_right_sticky(uint64_t bits, int distance)
{
    distance = distance < 63 ? distance : 63;
    uint64_t kept = bits >> distance;
    return kept | (kept << distance != bits);
}

/* The number magnitude * 2^exponent, for a magnitude other than 0. */
INLINE Number normalize(bool negative, uint64_t magnitude, int exponent)
{
    int zeros = __builtin_clzll(magnitude);
    return (Number){negative, exponent + 63 - zeros, magnitude << zeros};
}

/* `bits` is finite and not zero. */
INLINE Number unpack(Format format, uint64_t bits)
{
    bool negative = bits & sign_bit(format);
    int field = exponent_field(format, bits);
    uint64_t aligned = bits << (63 - format.fraction_bits);
    if (RARELY(field == 0))
        return normalize(negative, aligned, -62 - exponent_bias(format));
    return (Number){negative, field - exponent_bias(format), aligned | UINT64_C(1) << 63};
}

INLINE bool rounds_outward(Rounding rounding, bool negative)
{
    return rounding == (negative ? ROUND_DOWN : ROUND_UP);
}

/* Drops the low `count` bits of a magnitude, from 1 to 63 of them. */
INLINE uint64_t round_off(uint64_t magnitude, int count, bool negative, Rounding rounding)
{
    uint64_t mask = (UINT64_C(1) << count) - 1, kept = magnitude >> count;
    uint64_t bias = rounding == ROUND_EVEN               ? (mask >> 1) + (kept & 1)
                    : rounding == ROUND_AWAY             ? (mask >> 1) + 1
                    : rounds_outward(rounding, negative) ? mask
                                                         : 0;
    return kept + (((magnitude & mask) + bias) >> count);
}

INLINE uint64_t pack(Format format, Number number, Rounding rounding)
{
    uint64_t sign = number.negative ? sign_bit(format) : 0;
    /* One less than the field, because the significand's leading bit is added to it. */
    int field = number.exponent + exponent_bias(format) - 1;
    if (RARELY((unsigned)field >= 2U * exponent_bias(format))) {
        if (field > 0) {
            bool overflows = rounding == ROUND_EVEN || rounds_outward(rounding, number.negative);
            return sign | (infinity_bits(format) - !overflows);
        }
        number.significand = shift_right_sticky(number.significand, -field);
        field = 0;
    }
    return (sign | (uint64_t)field << format.fraction_bits) +
           round_off(number.significand, 63 - format.fraction_bits, number.negative, rounding);
}

/* Between formats. A NaN becomes quiet, and keeps its sign and the top of its payload. */
INLINE uint64_t convert(Format to, Format from, uint64_t bits, Rounding rounding)
{
    uint64_t sign = bits & sign_bit(from) ? sign_bit(to) : 0;
    uint64_t magnitude = bits & (sign_bit(from) - 1);
    if (RARELY(!is_finite_bits(from, bits))) {
        uint64_t payload = bits << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
        return sign | infinity_bits(to) |
               (magnitude > infinity_bits(from) ? payload | quiet_bit(to) : 0);
    }
    return magnitude == 0 ? sign : pack(to, unpack(from, bits), rounding);
}

INLINE uint64_t from_unsigned(Format format, uint64_t value, Rounding rounding)
{
    return value == 0 ? 0 : pack(format, normalize(false, value, 0), rounding);
}

INLINE uint64_t from_signed(Format format, int64_t value, Rounding rounding)
{
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return value == 0 ? 0 : pack(format, normalize(value < 0, magnitude, 0), rounding);
}

INLINE uint32_t float_to_bits(float value)
{
    union {
        float value;
        uint32_t bits;
    } both = {.value = value};
    return both.bits;
}

INLINE float float_from_bits(uint32_t bits)
{
    union {
        float value;
        uint32_t bits;
    } both = {.bits = bits};
    return both.value;
}

INLINE uint64_t double_to_bits(double value)
{
    union {
        double value;
        uint64_t bits;
    } both = {.value = value};
    return both.bits;
}

INLINE double double_from_bits(uint64_t bits)
{
    union {
        double value;
        uint64_t bits;
    } both = {.bits = bits};
    return both.value;
}

#endif
