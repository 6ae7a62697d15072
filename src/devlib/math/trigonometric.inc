/* Trigonometric functions and their inverses. */

/* An angle as a number of quarter turns, and a remainder of up to pi / 4 either way. */
typedef struct {
    Pair remainder;
    int quadrant;
} Angle;

/* A word of zeros, and then the fraction of 1 / (2 pi). */
static const uint64_t TURNS_PER_RADIAN[] = {
#include "devlib/math/constants_turns.inc"
};

INLINE uint64_t turns_window(int start)
{
    const uint64_t *words = TURNS_PER_RADIAN + start / 64;
    return wide_top((Wide){words[0], words[1]}, start % 64);
}

/* Payne and Hanek's reduction of a finite angle above 1. The bits of 1 / (2 pi) that would only
 * add whole turns are skipped. */
INLINE Angle reduce_large_angle(real a)
{
    Number number = unpack(FORMAT, to_bits(a));
    uint64_t digits = number.significand >> (63 - FRACTION_BITS);
    int start = 64 + number.exponent - FRACTION_BITS;
    Wide turns = wide_product(digits, turns_window(start + 64));
    Wide outer = {digits * turns_window(start),
                  wide_product(digits, turns_window(start + 128)).high};
    turns = wide_add(turns, outer);

    Wide quarters = {wide_top(turns, 2), turns.low << 2};
    bool negative = quarters.high >> 63;
    Number rest = wide_normalize(negative, wide_negate_if(negative, quarters), -128);
    uint64_t leading = rest.significand & ~(UINT64_MAX >> (FRACTION_BITS + 1));
    Pair fraction = {(real)leading, (real)(rest.significand - leading)};
    fraction = pair_scale(fraction, negate_if(negative, power_of_two(rest.exponent - 63)));
    return (Angle){pair_normalize(pair_multiply(fraction, HALF_PI)),
                   (int)(turns.high >> 62) + negative};
}

/* A function of the MSL returns one scalar, so each part of that angle takes a call. */
OUTLINED static int large_quadrant(real a)
{
    return reduce_large_angle(a).quadrant;
}

OUTLINED static real large_remainder(real a, bool low_part)
{
    Pair remainder = reduce_large_angle(a).remainder;
    return a == INFINITE ? NOT_A_NUMBER : low_part ? remainder.low : remainder.high;
}

/* For a positive angle. The remainder has a low part only if `precise`. */
INLINE Angle reduce_angle(real a, bool precise)
{
    Whole n = nearest_to_product(a, TWO_OVER_PI);
    real first = fma(n.value, -HALF_PI.high, a); /* exact */
    Angle angle = {{fma(n.value, -HALF_PI_REST, fma(n.value, -HALF_PI.low, first)), 0}, n.integer};
    if (precise) {
        Pair second = pair_times((Pair){HALF_PI.low, HALF_PI_REST}, -n.value);
        angle.remainder = pair_normalize(pair_plus(second, first));
    }
    if (RARELY(a > BY_PRECISION(0x1p16F, 0x1p30))) {
        angle.remainder = (Pair){large_remainder(a, false), precise ? large_remainder(a, true) : 0};
        angle.quadrant = large_quadrant(at_most(a, from_bits(to_bits(INFINITE) - 1)));
    }
    return angle;
}

/* The sine of r plus some quarter turns. Lanes in different quadrants share one polynomial. */
ROUTINE static real sine_in_quadrant(real r, int quadrant)
{
    bool cosine = quadrant & 1;
    real z = r * r, sum = cosine ? COS[LENGTH(COS) - 1] : SIN[LENGTH(SIN) - 1];
    UNROLLED
    for (int i = LENGTH(COS) - 2; i >= 0; i--)
        sum = fma(sum, z, cosine ? COS[i] : SIN[i]);
    real first = cosine ? 1 : r;
    return negate_if(quadrant & 2, fma(sum, z * first, first));
}

ROUTINE real NAME(sin)(real x)
{
    Angle angle = reduce_angle(fabs(x), false);
    return negate_if(is_negative(x), sine_in_quadrant(angle.remainder.high, angle.quadrant));
}

ROUTINE real NAME(cos)(real x)
{
    Angle angle = reduce_angle(fabs(x), false);
    return sine_in_quadrant(angle.remainder.high, (angle.quadrant & 3) + 1);
}

void NAME(sincos)(real x, real *sine, real *cosine)
{
    Angle angle = reduce_angle(fabs(x), false);
    *sine = negate_if(is_negative(x), sine_in_quadrant(angle.remainder.high, angle.quadrant));
    *cosine = sine_in_quadrant(angle.remainder.high, (angle.quadrant & 3) + 1);
}

INLINE Pair precise_sine(Angle angle)
{
    Pair r = angle.remainder, z = pair_multiply(r, r), result;
    if (angle.quadrant & 1) {
        real rest = z.high * horner(z.high, COS + 1, LENGTH(COS) - 1) + (COS[0] + 0.5F);
        result = ordered_sum(1, -0.5F * z.high);
        result.low += fma(z.high, rest, -0.5F * z.low);
    } else {
        real slope = fma(-0.5F, z.high, 1);
        result = (Pair){r.high, fma(r.high * z.high, polynomial(z.high, SIN), r.low * slope)};
    }
    return pair_negate_if(angle.quadrant & 2, pair_normalize(result));
}

ROUTINE real NAME(tan)(real x)
{
    Angle angle = reduce_angle(fabs(x), true);
    Pair sine = precise_sine((Angle){angle.remainder, 0});
    Pair cosine = precise_sine((Angle){angle.remainder, 1});
    bool odd = angle.quadrant & 1;
    real size = pair_value(pair_divide(odd ? cosine : sine, odd ? sine : cosine));
    return fabs(x) < NEGLIGIBLE ? x : negate_if(odd != is_negative(x), size);
}

/* sin(pi a), a number of quarter turns further on, for a positive a. A zero is positive. */
ROUTINE static real sine_of_half_turns(real a, int quadrants)
{
    a = fma(-2, rint(a * 0.5F), a);
    Whole n = nearest_to_product(a, 2);
    Pair remainder = pair_times(HALF_PI, fma(2, a, -n.value));
    return precise_sine((Angle){remainder, (n.integer & 3) + quadrants}).high + 0;
}

real NAME(sinpi)(real x)
{
    return negate_if(is_negative(x), sine_of_half_turns(fabs(x), 0));
}

real NAME(cospi)(real x)
{
    return sine_of_half_turns(fabs(x), 1);
}

void NAME(sincospi)(real x, real *sine, real *cosine)
{
    *sine = NAME(sinpi)(x);
    *cosine = NAME(cospi)(x);
}

/* quadrants * pi / 2 + factor * (s + s z series), where the factor is a power of two. */
INLINE real assemble_angle(real quadrants, real factor, real s, real z, real series)
{
    real lead = factor * s;
    return fma(quadrants, HALF_PI.high, lead) + fma(lead * z, series, quadrants * HALF_PI.low);
}

/* Above a half, asin(a) = pi / 2 - 2 asin(sqrt((1 - a) / 2)). */
ROUTINE real NAME(asin)(real x)
{
    real a = fabs(x);
    bool folded = a > 0.5F;
    real z = folded ? fma(a, -0.5F, 0.5F) : a * a, s = folded ? sqrt(z) : a;
    return copysign(assemble_angle(folded ? 1 : 0, folded ? -2 : 1, s, z, polynomial(z, ASIN)), x);
}

ROUTINE real NAME(acos)(real x)
{
    real a = fabs(x);
    bool folded = a > 0.5F;
    real z = folded ? fma(a, -0.5F, 0.5F) : a * a, s = folded ? sqrt(z) : a;
    real quadrants = !folded ? 1 : x < 0 ? 2 : 0;
    return assemble_angle(quadrants, negate_if(x < 0, folded ? 2 : -1), s, z, polynomial(z, ASIN));
}

ROUTINE real NAME(atan2)(real y, real x)
{
    real rise = fabs(y), run = fabs(x);
    bool steep = rise > run, backward = is_negative(x);
    real slope = (steep ? run : rise) / (steep ? rise : run);
    if (rise == run)
        slope = run == 0 ? 0 : 1;
    real z = slope * slope, quadrants = steep ? 1 : backward ? 2 : 0;
    real factor = steep != backward ? -1 : 1;
    return copysign(assemble_angle(quadrants, factor, slope, z, polynomial(z, ATAN)), y);
}

real NAME(atan)(real x)
{
    return NAME(atan2)(x, 1);
}
