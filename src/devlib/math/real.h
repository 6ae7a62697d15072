/* The type `real`, which SINGLE makes float or double, and the tools of routines.inc. */
#ifndef CUPEL_DEVLIB_MATH_REAL_H
#define CUPEL_DEVLIB_MATH_REAL_H

#include "devlib/fp64/wide.h"
#include "devlib/math/library.h"

/* A ROUTINE is short in float, where it is inlined, and long in double, where it is not. */
#if SINGLE
typedef float real;
typedef uint32_t Bits;
#define BY_PRECISION(for_float, for_double) (for_float)
#define SUFFIXED(name) name##f
#define ROUTINE
#else
typedef double real;
typedef uint64_t Bits;
#define BY_PRECISION(for_float, for_double) (for_double)
#define SUFFIXED(name) name
#define ROUTINE OUTLINED
#endif

#define NAME(name) SUFFIXED(__nv_##name)
#define FORMAT BY_PRECISION(BINARY32, BINARY64)
#define FRACTION_BITS BY_PRECISION(23, 52)
#define BIAS BY_PRECISION(127, 1023)
#define SIGN ((Bits)sign_bit(FORMAT))
#define INFINITE SUFFIXED(__builtin_inf)()
#define NOT_A_NUMBER SUFFIXED(__builtin_nan)("")
/* Below this, x + x^3 rounds to x. */
#define NEGLIGIBLE BY_PRECISION(0x1p-13F, 0x1p-27)

#define to_bits BY_PRECISION(float_to_bits, double_to_bits)
#define from_bits BY_PRECISION(float_from_bits, double_from_bits)
#define copysign SUFFIXED(__builtin_copysign)
#define fabs SUFFIXED(__builtin_fabs)
#define fma SUFFIXED(__builtin_fma)
#define rint SUFFIXED(__builtin_rint)
#define round SUFFIXED(__builtin_round)
#define sqrt SUFFIXED(__builtin_sqrt)
#define trunc SUFFIXED(__builtin_trunc)

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#define UNROLLED_FOURFOLD _Pragma("clang loop unroll_count(4)")
#else
#define UNROLLED
#define UNROLLED_FOURFOLD
#endif

INLINE bool is_negative(real x)
{
    return to_bits(x) & SIGN;
}

INLINE bool is_nan(real x)
{
    return __builtin_isunordered(x, x);
}

INLINE bool is_finite(real x)
{
    return fabs(x) < INFINITE;
}

INLINE real negate_if(bool condition, real x)
{
    return from_bits(to_bits(x) ^ (condition ? SIGN : 0));
}

/* These three let a NaN in x through. */
INLINE real at_most(real x, real limit)
{
    return x > limit ? limit : x;
}

INLINE real at_least(real x, real limit)
{
    return x < limit ? limit : x;
}

INLINE real clamp(real x, real low, real high)
{
    return at_most(at_least(x, low), high);
}

INLINE int clamp_int(int n, int low, int high)
{
    return n < low ? low : n > high ? high : n;
}

/* For a result that is normal. */
INLINE real power_of_two(int exponent)
{
    return from_bits(((Bits)exponent + BIAS) << FRACTION_BITS);
}

/* x * 2^exponent, for an exponent within twice the normal range. */
INLINE real scale(real x, int exponent)
{
    return BY_PRECISION(x * power_of_two(exponent >> 1) * power_of_two(exponent - (exponent >> 1)),
                        NAME(ldexp)(x, exponent));
}

/* A whole number in both of its forms. */
typedef struct {
    real value;
    int integer;
} Whole;

/* The whole number nearest to a * b, which is below 2^22 (2^31 for double) in size. Adding a large
 * constant rounds it, and leaves it in the low bits. */
INLINE Whole nearest_to_product(real a, real b)
{
    const real shifter = BY_PRECISION(0x1.8p23F, 0x1.8p52);
    real shifted = fma(a, b, shifter);
    return (Whole){shifted - shifter, (int)(to_bits(shifted) - to_bits(shifter))};
}

/* The lowest coefficient comes first. */
INLINE real horner(real x, const real *coefficients, int count)
{
    real sum = coefficients[count - 1];
    UNROLLED
    for (int i = count - 2; i >= 0; i--)
        sum = fma(sum, x, coefficients[i]);
    return sum;
}
#define polynomial(x, coefficients) horner(x, coefficients, LENGTH(coefficients))

/* The sum high + low, which carries up to twice the precision of `real`. Nothing here expects
 * infinities. Results are not normalised: low is small, but may exceed half a unit of high. */
typedef struct {
    real high, low;
} Pair;

INLINE real pair_value(Pair a)
{
    return a.high + a.low;
}

INLINE Pair pair_negate_if(bool condition, Pair a)
{
    return (Pair){negate_if(condition, a.high), negate_if(condition, a.low)};
}

/* `factor` is a power of two. */
INLINE Pair pair_scale(Pair a, real factor)
{
    return (Pair){a.high * factor, a.low * factor};
}

/* Exact where `large` is zero, or has the larger exponent. */
INLINE Pair ordered_sum(real large, real small)
{
    real sum = large + small;
    return (Pair){sum, small - (sum - large)};
}

INLINE Pair exact_sum(real a, real b)
{
    real sum = a + b, b_part = sum - a;
    return (Pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

INLINE Pair exact_product(real a, real b)
{
    real product = a * b;
    return (Pair){product, fma(a, b, -product)};
}

INLINE Pair pair_normalize(Pair a)
{
    return ordered_sum(a.high, a.low);
}

INLINE Pair pair_plus(Pair a, real b)
{
    Pair sum = exact_sum(a.high, b);
    return (Pair){sum.high, sum.low + a.low};
}

INLINE Pair pair_add(Pair a, Pair b)
{
    return pair_plus((Pair){a.high, a.low + b.low}, b.high);
}

INLINE Pair pair_times(Pair a, real b)
{
    Pair product = exact_product(a.high, b);
    return (Pair){product.high, fma(a.low, b, product.low)};
}

INLINE Pair pair_multiply(Pair a, Pair b)
{
    Pair product = pair_times(a, b.high);
    return (Pair){product.high, fma(a.high, b.low, product.low)};
}

INLINE Pair pair_divide(Pair a, Pair b)
{
    real inverse = 1 / b.high, quotient = a.high * inverse;
    return (Pair){quotient,
                  fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low) * inverse};
}

/* For a positive argument. */
INLINE Pair pair_sqrt(Pair a)
{
    real root = sqrt(a.high);
    return (Pair){root, (fma(-root, root, a.high) + a.low) / (root + root)};
}

/* A function that has a polynomial for each of several intervals. A row of the table holds where
 * its interval starts, a point in it (high, low), the function's value there, and the polynomial in
 * the distance from that point. The point is a zero of the function wherever one is near, which
 * keeps the relative error small. */
INLINE Pair evaluate_piecewise(Pair x, const real *table, int row_count, int width)
{
    int start = 0;
    UNROLLED
    for (int i = width; i < row_count * width; i += width)
        start = x.high >= table[i] ? i : start;
    const real *row = table + start;
    real distance = (x.high - row[1]) + (x.low - row[2]);
    return exact_sum(row[3], horner(distance, row + 4, width - 4));
}
#define piecewise(x, table) \
    evaluate_piecewise(x, (const real *)(table), LENGTH(table), LENGTH(*(table)))

#endif
