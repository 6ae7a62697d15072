/* The error function, its relatives and their inverses. */

ROUTINE real NAME(erf)(real x)
{
    real a = fabs(x);
    return copysign(a < 1 ? fma(a, polynomial(a * a, ERF), a)
                          : 1 - moderate_exp(polynomial(at_most(a, ERF_LIMIT) - 1, LOG_ERFC)),
                    x);
}

/* exp(a^2) erfc(a), for a positive a. Times 1 + 2a it stays near 1, and is a short polynomial once
 * the half line is mapped onto [-1, 1]. */
OUTLINED static real scaled_tail(real a)
{
    bool huge = a > 0x1p60F;
    real near = at_most(a, 0x1p60F);
    real q = pair_value(pair_divide(exact_sum(near, -ERFCX_PIVOT), exact_sum(near, ERFCX_PIVOT)));
    Pair product = ordered_sum(1, polynomial(q, ERFCX));
    return huge ? 0.5F * product.high / a : pair_value(pair_divide(product, exact_sum(2 * a, 1)));
}

/* weight * erfc(x), given x^2 apart from x, since the result is far more sensitive to that. */
INLINE real weighted_erfc(real weight, real x, Pair square)
{
    real tail = times_exp((Pair){weight * scaled_tail(fabs(x)), 0}, pair_negate_if(true, square));
    return x < 0 ? 2 * weight - tail : tail;
}

ROUTINE real NAME(erfc)(real x)
{
    return weighted_erfc(1, x, exact_product(x, x));
}

ROUTINE real NAME(normcdf)(real x)
{
    return weighted_erfc(0.5F, -x * SQRT_HALF.high, exact_product(x, 0.5F * x));
}

ROUTINE real NAME(erfcx)(real x)
{
    real tail = scaled_tail(fabs(x));
    return x < 0 ? fma(2, exp_of_pair(exact_product(x, x)), -tail) : tail;
}

/* factor * erfinv(x), given also y = 1 - |x|: whichever is the smaller is exact. As Giles found,
 * erfinv(x) / x is nearly linear in w = -log(1 - x^2) at first, and in the root of w further out.
 */
OUTLINED static real inverse_error(real x, real y, real factor_high, real factor_low)
{
    if (!(y > 0))
        return y == 0 ? copysign(INFINITE, x) : NOT_A_NUMBER;
    Pair complement =
        y < 0.5F ? pair_times(ordered_sum(2, -y), y) : pair_plus(exact_product(-x, x), 1);
    Pair w = pair_normalize(pair_negate_if(true, log_of_pair(complement, false)));
    Pair ratio = w.high < 4 ? piecewise(w, ERFINV_CENTRE) : piecewise(pair_sqrt(w), ERFINV_TAIL);
    ratio = pair_multiply(ratio, (Pair){factor_high, factor_low});
    return copysign(fma(x, ratio.high, x * ratio.low), x);
}

real NAME(erfinv)(real x)
{
    return inverse_error(x, 1 - fabs(x), 1, 0);
}

real NAME(erfcinv)(real x)
{
    return inverse_error(1 - x, x > 1 ? 2 - x : x, 1, 0);
}

real NAME(normcdfinv)(real x)
{
    real y = 2 * (x > 0.5F ? 1 - x : x);
    return inverse_error(fma(2, x, -1), y, 2 * SQRT_HALF.high, 2 * SQRT_HALF.low);
}
