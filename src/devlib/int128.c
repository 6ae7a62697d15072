/* Division and float conversions of 128-bit integers, which the compiler calls by these names. */
#include "devlib/devlib.h"

typedef unsigned __int128 Unsigned;
typedef __int128 Signed;

static uint32_t leading_zeros(Unsigned value)
{
    uint64_t high = (uint64_t)(value >> 64), low = (uint64_t)value;
    return high ? (uint32_t)__builtin_clzll(high) : low ? 64 + (uint32_t)__builtin_clzll(low) : 128;
}

static Unsigned magnitude(Signed value)
{
    return value < 0 ? -(Unsigned)value : (Unsigned)value;
}

static Signed with_sign(Unsigned value, bool negative)
{
    return (Signed)(negative ? -value : value);
}

static Unsigned divide(Unsigned dividend, Unsigned divisor, Unsigned *remainder)
{
    Unsigned quotient = 0;
    if (divisor && divisor <= dividend) {
        uint32_t steps = leading_zeros(divisor) - leading_zeros(dividend);
        divisor <<= steps;
        do {
            bool fits = divisor <= dividend;
            dividend -= fits ? divisor : 0;
            quotient = quotient << 1 | fits;
            divisor >>= 1;
        } while (steps--);
    }
    *remainder = dividend;
    return quotient;
}

Unsigned __cupel_i128_udiv(Unsigned a, Unsigned b)
{
    return divide(a, b, &a);
}

Unsigned __cupel_i128_urem(Unsigned a, Unsigned b)
{
    divide(a, b, &a);
    return a;
}

Signed __cupel_i128_sdiv(Signed a, Signed b)
{
    return with_sign(__cupel_i128_udiv(magnitude(a), magnitude(b)), (a < 0) != (b < 0));
}

Signed __cupel_i128_srem(Signed a, Signed b)
{
    return with_sign(__cupel_i128_urem(magnitude(a), magnitude(b)), a < 0);
}

/* The top 64 bits, with any bit lost below them kept in the lowest, so that they round alike. */
static uint64_t leading_word(Unsigned value, uint32_t *exponent)
{
    uint32_t zeros = leading_zeros(value);
    *exponent = zeros < 64 ? 64 - zeros : 0;
    Unsigned kept = value >> *exponent;
    return (uint64_t)kept | (kept << *exponent != value);
}

float __cupel_i128_unsigned_to_f32(Unsigned value)
{
    uint32_t exponent;
    float word = (float)leading_word(value, &exponent);
    union {
        uint32_t bits;
        float number;
    } scale = {(127 + exponent) << 23};
    return word * scale.number;
}

double __cupel_i128_unsigned_to_f64(Unsigned value)
{
    uint32_t exponent;
    double word = (double)leading_word(value, &exponent);
    union {
        uint64_t bits;
        double number;
    } scale = {(uint64_t)(1023 + exponent) << 52};
    return word * scale.number;
}

float __cupel_i128_signed_to_f32(Signed value)
{
    float size = __cupel_i128_unsigned_to_f32(magnitude(value));
    return value < 0 ? -size : size;
}

double __cupel_i128_signed_to_f64(Signed value)
{
    double size = __cupel_i128_unsigned_to_f64(magnitude(value));
    return value < 0 ? -size : size;
}

/* Toward zero, and saturating. */
Unsigned __cupel_i128_unsigned_from_f64(double value)
{
    union {
        double number;
        uint64_t bits;
    } parts = {value};
    int32_t exponent = (int32_t)(parts.bits >> 52 & 0x7ff) - 1023;
    if (parts.bits >> 63 || exponent < 0)
        return 0;
    if (exponent > 127)
        return ~(Unsigned)0;
    return (Unsigned)(parts.bits << 11 | UINT64_C(1) << 63) << 64 >> (127 - exponent);
}

Signed __cupel_i128_signed_from_f64(double value)
{
    bool negative = __builtin_signbit(value);
    Unsigned size = __cupel_i128_unsigned_from_f64(__builtin_fabs(value)),
             limit = (~(Unsigned)0 >> 1) + negative;
    return with_sign(size < limit ? size : limit, negative);
}
