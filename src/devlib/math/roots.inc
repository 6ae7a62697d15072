/* Reciprocal square roots, cube roots and the lengths of vectors. */

ROUTINE real NAME(rsqrt)(real x)
{
    /* Apple and CUDA both promise 2 units in the last place for the first. */
    return BY_PRECISION(__msl_fast_rsqrt((float)x), 1 / sqrt(x));
}

/* m^(-1/3) for m in [1/2, 4), to float's precision. Dividing the bits by -3 is within 4 percent,
 * and Newton's method does the rest. */
INLINE float estimate_inverse_cube_root(float m)
{
    float y = float_from_bits(0x54a23000 - float_to_bits(m) / 3);
    for (int step = 0; step < 3; step++)
        y = __builtin_fmaf(y / 4, __builtin_fmaf(-m * y, y * y, 1) * (4 / 3.0F), y);
    return y;
}

OUTLINED static real cube_root(real x, bool reciprocal)
{
    if (!is_ordinary(x))
        return reciprocal ? 1 / x : x;
    int exponent;
    real m = NAME(frexp)(fabs(x), &exponent);
    int thirds = (exponent + 3 * BIAS) / 3 - BIAS;
    m *= power_of_two(exponent - 3 * thirds);

    /* (1 - e)^(-1/3) = 1 + e / 3 + 2 e^2 / 9 + ... */
    real y = estimate_inverse_cube_root((float)m);
    Pair unit = pair_multiply(exact_product(y, y), exact_product(m, y));
    real third = ((1 - unit.high) - unit.low) * (TWO_THIRDS.high / 2);
    Pair inverse = ordered_sum(y, y * fma(2 * third, third, third));
    Pair root = reciprocal ? inverse : pair_times(pair_multiply(inverse, inverse), m);
    return copysign(pair_value(root) * power_of_two(reciprocal ? -thirds : thirds), x);
}

real NAME(cbrt)(real x)
{
    return cube_root(x, false);
}

real NAME(rcbrt)(real x)
{
    return cube_root(x, true);
}

/* Scaled by the largest element, so that no square overflows. An infinity outweighs a NaN. */
INLINE real length(int count, const real *values, bool reciprocal)
{
    real largest = 0;
    UNROLLED_FOURFOLD
    for (int i = 0; i < count; i++)
        largest = at_least(largest, fabs(values[i]));
    int exponent = clamp_int(exponent_field(FORMAT, to_bits(largest)) - BIAS, 1 - BIAS, BIAS - 1);

    /* Only the reciprocal has to be so accurate that it needs the rounding errors. */
    Pair sum = {0, 0};
    UNROLLED_FOURFOLD
    for (int i = 0; i < count; i++) {
        real scaled = values[i] * power_of_two(-exponent);
        sum = reciprocal ? pair_add(sum, exact_product(scaled, scaled))
                         : (Pair){fma(scaled, scaled, sum.high), 0};
    }
    if (!reciprocal)
        return largest == INFINITE ? largest : sqrt(sum.high) * power_of_two(exponent);
    if (largest == INFINITE || sum.high == 0)
        return 1 / largest;
    return pair_value(pair_divide((Pair){1, 0}, pair_sqrt(sum))) * power_of_two(-exponent);
}

ROUTINE real NAME(hypot)(real x, real y)
{
    return length(2, (const real[]){x, y}, false);
}

ROUTINE real NAME(norm3d)(real x, real y, real z)
{
    return length(3, (const real[]){x, y, z}, false);
}

ROUTINE real NAME(norm4d)(real x, real y, real z, real w)
{
    return length(4, (const real[]){x, y, z, w}, false);
}

real NAME(norm)(int count, const real *values)
{
    return length(count, values, false);
}

ROUTINE real NAME(rhypot)(real x, real y)
{
    return length(2, (const real[]){x, y}, true);
}

ROUTINE real NAME(rnorm3d)(real x, real y, real z)
{
    return length(3, (const real[]){x, y, z}, true);
}

ROUTINE real NAME(rnorm4d)(real x, real y, real z, real w)
{
    return length(4, (const real[]){x, y, z, w}, true);
}

real NAME(rnorm)(int count, const real *values)
{
    return length(count, values, true);
}
