/* Correctly rounded binary64 addition, multiplication, division, square root and fma. */
#include "devlib/fp64/fp64.h"
#include "devlib/fp64/wide.h"

INLINE bool is_zero(uint64_t a)
{
    return f64_magnitude(a) == 0;
}

/* Infinite, NaN or zero: what `unpack` cannot take. */
INLINE bool is_special(uint64_t a)
{
    return f64_magnitude(a) - 1 >= F64_INFINITY - 1;
}

/* The result of an operation that has a NaN operand or is invalid. */
INLINE uint64_t nan_from(uint64_t preferred, uint64_t other)
{
    return f64_quiet(f64_is_nan(preferred) ? preferred : f64_is_nan(other) ? other : F64_INVALID);
}

/* The sum of two numbers that cancel. */
INLINE uint64_t cancelled(Rounding rounding)
{
    return rounding == ROUND_DOWN ? F64_SIGN : 0;
}

INLINE uint64_t add(uint64_t a, uint64_t b, Rounding rounding)
{
    bool swap = f64_magnitude(a) < f64_magnitude(b), subtract = (a ^ b) & F64_SIGN;
    uint64_t large = swap ? b : a, small = swap ? a : b;
    if (RARELY(!is_finite_bits(BINARY64, large)))
        return f64_is_nan(large) || (a ^ b) == F64_SIGN ? nan_from(b, a) : large;

    /* With subnormals in field 1, taking away all but one of the field leaves the significand. */
    int large_field = exponent_field(BINARY64, large),
        small_field = exponent_field(BINARY64, small);
    large_field = large_field > 1 ? large_field : 1;
    small_field = small_field > 1 ? small_field : 1;
    uint64_t augend = (large - ((uint64_t)(large_field - 1) << 52)) << 10;
    uint64_t addend = (small - ((uint64_t)(small_field - 1) << 52)) << 10;
    addend = shift_right_sticky(addend, large_field - small_field);

    uint64_t sum = subtract ? augend - addend : augend + addend;
    if (RARELY(sum == 0))
        return subtract ? cancelled(rounding) : a;
    return pack(BINARY64, normalize(large & F64_SIGN, sum, large_field - 1023 - 62), rounding);
}

/* The product where an operand is special. */
INLINE uint64_t special_product(uint64_t a, uint64_t b)
{
    bool zero = is_zero(a) || is_zero(b);
    bool finite = is_finite_bits(BINARY64, a) && is_finite_bits(BINARY64, b);
    if (f64_is_nan(a) || f64_is_nan(b) || (zero && !finite))
        return nan_from(b, a);
    return ((a ^ b) & F64_SIGN) | (zero ? 0 : F64_INFINITY);
}

INLINE uint64_t multiply(uint64_t a, uint64_t b, Rounding rounding)
{
    if (RARELY(is_special(a) || is_special(b)))
        return special_product(a, b);
    Number x = unpack(BINARY64, a), y = unpack(BINARY64, b);
    Wide product = wide_product(x.significand, y.significand);
    uint64_t top = product.high | (product.low != 0);
    int carry = (int)(top >> 63);
    Number result = {x.negative != y.negative, x.exponent + y.exponent + carry,
                     carry ? top : top << 1};
    return pack(BINARY64, result, rounding);
}

INLINE uint64_t special_fma(uint64_t a, uint64_t b, uint64_t c, Rounding rounding)
{
    if (f64_is_nan(a) || f64_is_nan(b) || f64_is_nan(c))
        return nan_from(b, nan_from(c, a));
    if (!is_special(a) && !is_special(b))
        return c;
    uint64_t product = special_product(a, b);
    if ((product ^ c) == F64_SIGN)
        return is_zero(c) ? cancelled(rounding) : F64_INVALID;
    return is_zero(product) ? c : product;
}

INLINE uint64_t fused_multiply_add(uint64_t a, uint64_t b, uint64_t c, Rounding rounding)
{
    if (RARELY(is_special(a) || is_special(b) || !is_finite_bits(BINARY64, c)))
        return special_fma(a, b, c, rounding);

    /* Both terms are below 2^126, which leaves room for a carry and a sign. Their low 20 bits are
     * clear, so alignment loses bits only where too little cancels for that to matter. */
    Number x = unpack(BINARY64, a), y = unpack(BINARY64, b);
    Wide product = wide_product(x.significand >> 1, y.significand >> 1);
    int product_exponent = x.exponent + y.exponent - 124;
    bool product_negative = x.negative != y.negative;
    Number z = is_zero(c) ? (Number){product_negative, product_exponent, 0} : unpack(BINARY64, c);
    Wide addend = {z.significand >> 2, 0};
    int addend_exponent = z.exponent - 125;

    int gap = product_exponent - addend_exponent;
    Wide large = gap >= 0 ? product : addend, small = gap >= 0 ? addend : product;
    small = wide_shift_right_sticky(small, gap >= 0 ? gap : -gap);
    Wide sum = wide_add(large, wide_negate_if(product_negative != z.negative, small));
    if (RARELY((sum.high | sum.low) == 0))
        return cancelled(rounding);

    bool flipped = sum.high >> 63;
    bool negative = (gap >= 0 ? product_negative : z.negative) != flipped;
    int exponent = gap >= 0 ? product_exponent : addend_exponent;
    return pack(BINARY64, wide_normalize(negative, wide_negate_if(flipped, sum), exponent),
                rounding);
}

/* Division and square root take about 18 bits at a time from the float unit. Each digit is signed
 * and off by less than one, and the remainder, exact modulo 2^64, corrects it in the next step. */
INLINE uint64_t digit(uint64_t remainder, int shift, float scale)
{
    float leading = (float)(int32_t)((int64_t)remainder >> shift);
    return (uint64_t)(int64_t)(int32_t)__builtin_rintf(leading * scale);
}

/* A result in [1, 2) from its estimate with 54 fraction bits, and that estimate's remainder. */
INLINE uint64_t settle(uint64_t estimate, uint64_t remainder)
{
    return (estimate - (remainder >> 63)) << 9 | (remainder != 0);
}

INLINE uint64_t divide(uint64_t a, uint64_t b, Rounding rounding)
{
    if (RARELY(is_special(a) || is_special(b))) {
        if (f64_is_nan(a) || f64_is_nan(b) || f64_magnitude(a) == f64_magnitude(b))
            return nan_from(a, b);
        return ((a ^ b) & F64_SIGN) | (f64_magnitude(a) < f64_magnitude(b) ? 0 : F64_INFINITY);
    }
    Number x = unpack(BINARY64, a), y = unpack(BINARY64, b);
    int borrow = x.significand < y.significand;
    uint64_t remainder = x.significand >> (11 - borrow), divisor = y.significand >> 11;
    uint64_t quotient = 0;
    float scale = 0x1p18F * __msl_fast_divide(1, (float)(int32_t)(divisor >> 24));
    for (int step = 0; step < 3; step++) {
        uint64_t next = digit(remainder, 24, scale);
        quotient = (quotient << 18) + next;
        remainder = (remainder << 18) - next * divisor;
    }
    Number result = {x.negative != y.negative, x.exponent - y.exponent - borrow,
                     settle(quotient, remainder)};
    return pack(BINARY64, result, rounding);
}

INLINE uint64_t square_root(uint64_t a, Rounding rounding)
{
    if (RARELY(a - 1 >= F64_INFINITY - 1))
        return is_zero(a) || a == F64_INFINITY ? a : nan_from(a, a);
    Number x = unpack(BINARY64, a);
    /* The square is in [1, 4), with 52 fraction bits. The root has 20, then 37, then 54. */
    uint64_t square = x.significand >> (11 - (x.exponent & 1));
    float inverse = __msl_fast_rsqrt((float)(int32_t)(square >> 24) * 0x1p-28F);
    uint64_t root = digit(square, 24, inverse * 0x1p-8F) << 17;
    root += digit((square << 22) - root * root, 27, inverse * 0x1p-11F);
    root = (root << 17) + digit((square << 22) - root * root, 10, inverse * 0x1p-11F);
    Number result = {false, x.exponent >> 1, settle(root, (square << 56) - root * root)};
    return pack(BINARY64, result, rounding);
}

OUTLINED uint64_t __cupel_f64_add(uint64_t a, uint64_t b)
{
    return add(a, b, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_mul(uint64_t a, uint64_t b)
{
    return multiply(a, b, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_div(uint64_t a, uint64_t b)
{
    return divide(a, b, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_fma(uint64_t a, uint64_t b, uint64_t c)
{
    return fused_multiply_add(a, b, c, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_sqrt(uint64_t a)
{
    return square_root(a, ROUND_EVEN);
}

OUTLINED uint64_t __cupel_f64_add_rounded(uint64_t a, uint64_t b, Rounding rounding)
{
    return add(a, b, rounding);
}

OUTLINED uint64_t __cupel_f64_mul_rounded(uint64_t a, uint64_t b, Rounding rounding)
{
    return multiply(a, b, rounding);
}

OUTLINED uint64_t __cupel_f64_div_rounded(uint64_t a, uint64_t b, Rounding rounding)
{
    return divide(a, b, rounding);
}

OUTLINED uint64_t __cupel_f64_fma_rounded(uint64_t a, uint64_t b, uint64_t c, Rounding rounding)
{
    return fused_multiply_add(a, b, c, rounding);
}

OUTLINED uint64_t __cupel_f64_sqrt_rounded(uint64_t a, Rounding rounding)
{
    return square_root(a, rounding);
}
