/* Bessel functions. Orders 0 and 1 come from tables below 8, and from Hankel's expansion above. */

/* With P and Q the expansion's two series, and c the phase a - (2 order + 1) pi / 4,
 *     J = (P cos c - Q sin c) sqrt(2 / (pi a)),    Y = (P sin c + Q cos c) sqrt(2 / (pi a)).
 * So Y is J a quarter turn back, as each order is from the one before. */
OUTLINED static real hankel(real a, int order, bool second_kind)
{
    if (a == INFINITE)
        return 0;
    real inverse = 1 / a, z = inverse * inverse;
    real p = order ? polynomial(z, P1) : polynomial(z, P0);
    real q = inverse * (order ? polynomial(z, Q1) : polynomial(z, Q0));
    Angle angle = reduce_angle(a, false);
    int quadrant = (angle.quadrant & 3) + 4 - order - second_kind;
    real sine = sine_in_quadrant(angle.remainder.high, quadrant);
    real cosine = sine_in_quadrant(angle.remainder.high, quadrant + 1);
    return fma(p, cosine + sine, q * (cosine - sine)) / sqrt(a);
}

OUTLINED real NAME(j0)(real x)
{
    Pair a = {fabs(x), 0};
    return a.high < 8 ? piecewise(a, J0).high : hankel(a.high, 0, false);
}

OUTLINED real NAME(j1)(real x)
{
    Pair a = {fabs(x), 0};
    return negate_if(is_negative(x), a.high < 8 ? piecewise(a, J1).high : hankel(a.high, 1, false));
}

OUTLINED real NAME(y0)(real x)
{
    if (x < 0.5F)
        return fma(TWO_OVER_PI * NAME(log)(x), NAME(j0)(x),
                   x == 0 ? 0 : polynomial(x * x, Y0_REGULAR));
    Pair a = {x, 0};
    return x < 8 ? piecewise(a, Y0).high : hankel(x, 0, true);
}

OUTLINED real NAME(y1)(real x)
{
    if (x == 0)
        return -INFINITE;
    if (x < 0.5F)
        return fma(TWO_OVER_PI * NAME(log)(x), NAME(j1)(x), x * polynomial(x * x, Y1_REGULAR)) -
               TWO_OVER_PI / x;
    Pair a = {x, 0};
    return x < 8 ? piecewise(a, Y1).high : hankel(x, 1, true);
}

/* Order n from orders 0 and 1. This is stable for Y, and for J while n is below a. */
INLINE real recur_upward(int n, real a, real previous, real current)
{
    for (int k = 1; k < n && is_finite(current); k++) {
        real next = fma(2 * (real)k / a, current, -previous);
        previous = current;
        current = next;
    }
    return n == 0 ? previous : current;
}

OUTLINED real NAME(jn)(int n, real x)
{
    real a = fabs(x);
    if (n < 0 || is_nan(x))
        return NOT_A_NUMBER;
    int stable = a < (real)n ? (int)a : n;
    real result = recur_upward(stable, a, NAME(j0)(a), NAME(j1)(a));
    if (stable < n) {
        /* Higher orders fall, and the ratio of each to the last is a continued fraction. */
        real ratio = 0;
        for (int64_t k = (int64_t)n + 16 + (int)sqrt(40 * (real)n); k > stable && result != 0;
             k--) {
            ratio = a / fma(-a, ratio, 2 * (real)k);
            result *= k <= n ? ratio : 1;
        }
    }
    return negate_if(is_negative(x) && (n & 1), result);
}

OUTLINED real NAME(yn)(int n, real x)
{
    return n < 0 ? NOT_A_NUMBER : recur_upward(n, x, NAME(y0)(x), NAME(y1)(x));
}

/* Above 4, I(a) is e^a / sqrt(a) times a slowly changing function of 1 / a. */
OUTLINED static real modified_bessel(real a, int order)
{
    if (a < 4)
        return order ? a * polynomial(a * a, I1) : polynomial(a * a, I0);
    a = at_most(a, EXP_LIMIT);
    Pair inverse = {1 / a, 0};
    Pair scaled = order ? piecewise(inverse, I1_SCALED) : piecewise(inverse, I0_SCALED);
    return times_exp(pair_divide(scaled, (Pair){sqrt(a), 0}), (Pair){a, 0});
}

real NAME(cyl_bessel_i0)(real x)
{
    return modified_bessel(fabs(x), 0);
}

real NAME(cyl_bessel_i1)(real x)
{
    return copysign(modified_bessel(fabs(x), 1), x);
}
