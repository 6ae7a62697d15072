/* The gamma function, as the exponential of a logarithm that has bits to spare. */

/* Stirling's series, for an argument of at least 8. */
INLINE Pair large_log_gamma(real a)
{
    real inverse = 1 / a;
    Pair lead = pair_multiply(pair_plus(log_as_pair(a, true), -1), ordered_sum(a, -0.5F));
    if (lead.high == INFINITE)
        return (Pair){INFINITE, 0};
    return pair_plus(pair_add(lead, STIRLING_CONSTANT),
                     inverse * polynomial(inverse * inverse, STIRLING));
}

/* log |gamma(x)|, away from the poles. gamma(x + 1) = x gamma(x) brings a small argument into the
 * table, and gamma(-a) = -pi / (a sin(pi a) gamma(a)) reflects a negative one. The factors that
 * these bring are gathered under one logarithm. */
INLINE Pair log_gamma(real x)
{
    real a = fabs(x), reduced = a;
    bool small = a < 0.75F, reflected = x < -0x1p-60F;
    Pair product = {1, 0};
    while (reduced >= 2.75F && reduced < 8) {
        reduced -= 1;
        product = pair_times(product, reduced);
    }
    Pair argument = small ? ordered_sum(1, a) : (Pair){reduced, 0};
    Pair base = a < 8 ? piecewise(argument, LOG_GAMMA) : large_log_gamma(a);
    if (base.high == INFINITE)
        return base;

    if (reflected) {
        product = pair_times(pair_times(product, small ? 1 : a), fabs(NAME(sinpi)(a)));
        base = pair_add(LOG_PI, pair_negate_if(true, base));
    } else if (small) {
        product.high = a;
    }
    Pair factors = pair_negate_if(reflected || small, log_of_pair(product, true));
    return pair_normalize(pair_add(base, factors));
}

INLINE bool is_pole(real x)
{
    return x <= 0 && trunc(x) == x;
}

OUTLINED real NAME(lgamma)(real x)
{
    return is_nan(x) ? x : x == INFINITE || is_pole(x) ? INFINITE : log_gamma(x).high;
}

OUTLINED real NAME(tgamma)(real x)
{
    if (is_nan(x) || is_pole(x))
        return x == 0 ? copysign(INFINITE, x) : NOT_A_NUMBER;
    bool negative = x < 0 && trunc(x * 0.5F) * 2 == trunc(x);
    return negate_if(negative, exp_of_pair(log_gamma(at_most(x, 256))));
}
