/* The 16-bit, 8-bit and tf32 formats of PTX's instructions, on bit patterns. */
#include "devlib/fp64/fp64.h"

/* Whatever NaN a float holds, it narrows to this one. */
enum { CANONICAL_NAN16 = 0x7fff, CANONICAL_NAN8 = 0x7f };

/* clang-format off */
#define CONVERSIONS(name, format) \
    uint16_t __cupel_##name##_from_f32(float x, Rounding rounding) \
    { return x != x ? CANONICAL_NAN16 : convert(format, BINARY32, float_to_bits(x), rounding); } \
    uint16_t __cupel_##name##_from_f64(double x, Rounding rounding) { return convert(format, BINARY64, double_to_bits(x), rounding); } \
    uint16_t __cupel_##name##_from_i64(int64_t x, Rounding rounding) { return from_signed(format, x, rounding); } \
    uint16_t __cupel_##name##_from_u64(uint64_t x, Rounding rounding) { return from_unsigned(format, x, rounding); }
CONVERSIONS(f16, BINARY16)
CONVERSIONS(bf16, BFLOAT16)
/* clang-format on */

/* A float sum is rounded to odd, so that rounding it again is the same as rounding once. */
uint16_t __cupel_bf16_fma(uint16_t a, uint16_t b, uint16_t c)
{
    float x = float_from_bits((uint32_t)a << 16), y = float_from_bits((uint32_t)b << 16);
    float z = float_from_bits((uint32_t)c << 16), product = x * y, sum = __builtin_fmaf(x, y, z);
    float error = __builtin_fabsf(product) > __builtin_fabsf(z) ? __builtin_fmaf(x, y, -sum) + z
                                                                : __builtin_fmaf(x, y, z - sum);
    uint32_t bits = float_to_bits(sum);
    if (__builtin_fabsf(error) > 0 && is_finite_bits(BINARY32, bits))
        bits = (bits - ((bits ^ float_to_bits(error)) >> 31)) | 1;
    return __cupel_bf16_from_f32(float_from_bits(bits), ROUND_EVEN);
}

/* Rounds to nearest, and saturates. e4m3 uses its top exponent for numbers too, so the format that
 * rounds it has one more exponent bit, and the value is scaled to make up for the bias. */
INLINE uint8_t to_fp8(float x, int fraction_bits, float largest, float rebias)
{
    uint32_t size = float_to_bits(__builtin_fminf(__builtin_fabsf(x), largest) * rebias);
    uint64_t magnitude = convert((Format){5, fraction_bits}, BINARY32, size, ROUND_EVEN);
    return x != x ? CANONICAL_NAN8 : (float_to_bits(x) >> 24 & 0x80) | magnitude;
}

uint8_t __cupel_e4m3_from_f32(float x)
{
    return to_fp8(x, 3, 448, 0x1p-8F);
}

uint8_t __cupel_e5m2_from_f32(float x)
{
    return to_fp8(x, 2, 57344, 1);
}

uint16_t __cupel_f16_from_e4m3(uint8_t code)
{
    uint32_t magnitude = code & 0x7f, sign = (code & 0x80U) << 8;
    if (magnitude == CANONICAL_NAN8)
        return CANONICAL_NAN16;
    if (magnitude >= 8)
        return sign | ((magnitude << 7) + (8 << 10));
    return sign | (magnitude ? pack(BINARY16, normalize(false, magnitude, -9), ROUND_ZERO) : 0);
}

uint32_t __cupel_tf32_from_f32(float x, Rounding rounding)
{
    uint32_t bits = float_to_bits(x);
    return x != x ? 0x7fffe000 : (uint32_t)round_off(bits, 13, bits >> 31, rounding) << 13;
}
