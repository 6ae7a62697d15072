/* Logarithms, powers and inverse hyperbolic functions: x = 2^n (1 + f), with 1 + f within a factor
 * of the square root of 2 from 1. */

typedef struct {
    real doublings, fraction;
} LogReduction;

INLINE LogReduction reduce_for_log(real x)
{
    bool subnormal = x < power_of_two(1 - BIAS);
    Bits bits = to_bits(subnormal ? x * 0x1p60F : x);
    /* The offset carries into the exponent from the square root of 2 upward. */
    int n = exponent_field(FORMAT, bits + (to_bits(1) - to_bits(SQRT_HALF.high))) - BIAS;
    return (LogReduction){(real)(subnormal ? n - 60 : n),
                          from_bits(bits - ((Bits)n << FRACTION_BITS)) - 1};
}

/* The logarithm of a positive, finite x, from log(1 + f) = 2 atanh(s) with s = f / (2 + f). It has
 * 5 bits more than `real`, or 11 if `precise`; only then is it normalised. */
INLINE Pair log_as_pair(real x, bool precise)
{
    LogReduction reduced = reduce_for_log(x);
    real f = reduced.fraction, inverse = 1 / (2 + f), ratio = f * inverse;
    Pair s = {ratio, fma(-ratio, f, fma(-2, ratio, f)) * inverse};
    real z = ratio * ratio, series = polynomial(z, LOG);

    Pair near_one;
    if (precise) {
        Pair square = pair_multiply(s, s);
        Pair third = ordered_sum(TWO_THIRDS.high, fma(pair_value(square), series, TWO_THIRDS.low));
        Pair tail = pair_multiply(pair_multiply(square, s), third);
        near_one = ordered_sum(2 * s.high, tail.high);
        near_one.low += fma(2, s.low, tail.low);
    } else {
        near_one = (Pair){2 * s.high, fma(ratio * z, fma(z, series, TWO_THIRDS.high), 2 * s.low)};
    }
    Pair sum = ordered_sum(reduced.doublings * SHORT_LN2.high, near_one.high);
    sum.low += fma(reduced.doublings, SHORT_LN2.low, near_one.low);
    return precise ? pair_normalize(sum) : sum;
}

INLINE Pair log_of_pair(Pair x, bool precise)
{
    Pair result = log_as_pair(x.high, precise);
    return (Pair){result.high, result.low + x.low / x.high};
}

/* Replaces a logarithm of x by the right one, where x is not positive and finite. */
INLINE real with_log_edges(real x, real result)
{
    real edge = x == 0 ? -INFINITE : x < 0 ? NOT_A_NUMBER : x;
    return x > 0 && x < INFINITE ? result : edge;
}

ROUTINE real NAME(log)(real x)
{
#if SINGLE
    /* At this precision a longer polynomial is cheaper than a division. */
    LogReduction reduced = reduce_for_log(x);
    real f = reduced.fraction, near_one = fma(polynomial(f, LOG_DIRECT) * f, f, f);
    return with_log_edges(x, fma(reduced.doublings, LN2.high, near_one));
#else
    return with_log_edges(x, pair_value(log_as_pair(x, false)));
#endif
}

ROUTINE real NAME(log2)(real x)
{
    return with_log_edges(x, pair_value(pair_multiply(log_as_pair(x, false), LOG2_E)));
}

ROUTINE real NAME(log10)(real x)
{
    return with_log_edges(x, pair_value(pair_multiply(log_as_pair(x, false), LOG10_E)));
}

ROUTINE real NAME(log1p)(real x)
{
    Pair sum = exact_sum(1, x);
    return with_log_edges(sum.high, copysign(pair_value(log_of_pair(sum, false)), x));
}

/* Where x is zero, infinite or NaN, or y is not finite. */
INLINE real edge_power(real a, real y)
{
    if (a == 1 && !is_nan(y))
        return 1;
    return is_nan(a) || is_nan(y) ? a + y : (a > 1) == (y > 0) ? INFINITE : 0;
}

ROUTINE real NAME(pow)(real x, real y)
{
    real a = fabs(x);
    real size = exp_of_pair(pair_times(log_as_pair(a, true), y));
    bool whole = trunc(y) == y, odd = whole && trunc(y * 0.5F) * 2 != y;
    if (RARELY(!(a > 0 && a < INFINITE && is_finite(y))))
        size = edge_power(a, y);
    else if (x < 0 && !whole)
        size = NOT_A_NUMBER;
    return y == 0 || x == 1 ? 1 : negate_if(odd && is_negative(x), size);
}

/* log(a + sqrt(a^2 + offset)), for a positive a and an offset of 1 or -1. */
OUTLINED static real inverse_hyperbolic(real a, real offset)
{
    bool large = a > 1 / NEGLIGIBLE;
    Pair radicand = pair_normalize(pair_plus(exact_product(a, a), offset));
    Pair result = log_of_pair(large ? (Pair){a, 0} : pair_plus(pair_sqrt(radicand), a), false);
    return a < INFINITE ? pair_value(large ? pair_add(result, LN2) : result) : a;
}

real NAME(asinh)(real x)
{
    return fabs(x) < NEGLIGIBLE ? x : copysign(inverse_hyperbolic(fabs(x), 1), x);
}

real NAME(acosh)(real x)
{
    return x > 1 ? inverse_hyperbolic(x, -1) : x == 1 ? 0 : NOT_A_NUMBER;
}

OUTLINED real NAME(atanh)(real x)
{
    real a = fabs(x);
    if (!(a < 1))
        return a == 1 ? copysign(INFINITE, x) : NOT_A_NUMBER;
    Pair ratio = pair_divide(ordered_sum(1, a), ordered_sum(1, -a));
    return a < NEGLIGIBLE ? x : copysign(0.5F * pair_value(log_of_pair(ratio, false)), x);
}
