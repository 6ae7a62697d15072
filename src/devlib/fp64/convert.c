/* Binary64 to and from integers and narrower formats, and rounding to whole numbers. */
#include "devlib/fp64/fp64.h"

INLINE uint64_t round_to_whole(uint64_t a, Rounding rounding)
{
    int exponent = exponent_field(BINARY64, a) - 1023;
    uint64_t sign = a & F64_SIGN, magnitude = f64_magnitude(a);
    if (exponent >= 52)
        return f64_is_nan(a) ? f64_quiet(a) : a;
    if (exponent < 0) {
        uint64_t half = F64_ONE - (UINT64_C(1) << 52);
        uint64_t quarters = (magnitude != 0) + (magnitude >= half) + (magnitude > half);
        return sign | (round_off(quarters, 2, sign, rounding) ? F64_ONE : 0);
    }
    /* A carry runs on into the exponent. In [1, 2) its last bit is set, as an odd number's is. */
    return round_off(a, 52 - exponent, sign, rounding) << (52 - exponent);
}

OUTLINED uint64_t __cupel_f64_floor(uint64_t a)
{
    return round_to_whole(a, ROUND_DOWN);
}

OUTLINED uint64_t __cupel_f64_ceil(uint64_t a)
{
    return round_to_whole(a, ROUND_UP);
}

OUTLINED uint64_t __cupel_f64_trunc(uint64_t a)
{
    return round_to_whole(a, ROUND_ZERO);
}

OUTLINED uint64_t __cupel_f64_rint(uint64_t a)
{
    return round_to_whole(a, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_round(uint64_t a)
{
    return round_to_whole(a, ROUND_AWAY);
}

OUTLINED uint64_t __cupel_f64_from_f32(uint32_t bits)
{
    if (RARELY(!is_normal_bits(BINARY32, bits)))
        return convert(BINARY64, BINARY32, bits, ROUND_ZERO);
    uint32_t high = (bits & 0x80000000) | ((bits << 1 >> 4) + ((1023 - 127) << 20));
    return (uint64_t)high << 32 | bits << 29;
}

OUTLINED uint32_t __cupel_f64_to_f32(uint64_t a)
{
    return (uint32_t)convert(BINARY32, BINARY64, a, ROUND_EVEN);
}

OUTLINED uint16_t __cupel_f64_to_f16(uint64_t a)
{
    return (uint16_t)convert(BINARY16, BINARY64, a, ROUND_EVEN);
}

OUTLINED uint16_t __cupel_f64_to_bf16(uint64_t a)
{
    return (uint16_t)convert(BFLOAT16, BINARY64, a, ROUND_EVEN);
}

uint64_t __cupel_f64_from_i32(int32_t value)
{
    return from_signed(BINARY64, value, ROUND_ZERO);
}

uint64_t __cupel_f64_from_u32(uint32_t value)
{
    return from_unsigned(BINARY64, value, ROUND_ZERO);
}

OUTLINED uint64_t __cupel_f64_from_i64(int64_t value)
{
    return from_signed(BINARY64, value, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_from_u64(uint64_t value)
{
    return from_unsigned(BINARY64, value, ROUND_EVEN);
}

/* The result's bits, for an integer type of `width` bits. */
INLINE uint64_t to_integer(uint64_t a, int width, bool is_signed)
{
    uint64_t top_bit = UINT64_C(1) << (width - 1);
    int exponent = exponent_field(BINARY64, a) - 1023;
    bool negative = a & F64_SIGN;
    if (f64_is_nan(a))
        return top_bit;
    if (exponent < 0 || (negative && !is_signed))
        return 0;
    if (exponent >= width - is_signed)
        return is_signed ? top_bit - !negative : UINT64_MAX;
    uint64_t magnitude = (a << 11 | F64_SIGN) >> (63 - exponent);
    return negative ? -magnitude : magnitude;
}

OUTLINED int32_t __cupel_f64_to_i32(uint64_t a)
{
    return (int32_t)to_integer(a, 32, true);
}

OUTLINED uint32_t __cupel_f64_to_u32(uint64_t a)
{
    return (uint32_t)to_integer(a, 32, false);
}

OUTLINED int64_t __cupel_f64_to_i64(uint64_t a)
{
    return (int64_t)to_integer(a, 64, true);
}

OUTLINED uint64_t __cupel_f64_to_u64(uint64_t a)
{
    return to_integer(a, 64, false);
}
