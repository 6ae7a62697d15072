/* Exponentials and hyperbolic functions: e^x = 2^n e^r, with |r| at most half of ln 2. */

/* Past this many doublings, anything that a routine scales has overflowed or vanished. */
#define DOUBLINGS BY_PRECISION(160.0F, 1100.0)
#define EXP_LIMIT (DOUBLINGS * 0.6875F)

typedef struct {
    real significand;
    int exponent;
} Exponential;

/* For |x| up to EXP_LIMIT. */
INLINE Exponential exponential(real x)
{
    Whole n = nearest_to_product(x, LOG2_E.high);
    real r = fma(n.value, -LN2.low, fma(n.value, -LN2.high, x));
    return (Exponential){fma(fma(polynomial(r, EXP), r, 1), r, 1), n.integer};
}

/* For a result that is normal. */
INLINE real moderate_exp(real x)
{
    Exponential power = exponential(x);
    return BY_PRECISION(power.significand * power_of_two(power.exponent),
                        scale(power.significand, power.exponent));
}

ROUTINE real NAME(exp)(real x)
{
    Exponential power = exponential(clamp(x, -EXP_LIMIT, EXP_LIMIT));
    return scale(power.significand, power.exponent);
}

ROUTINE real NAME(exp2)(real x)
{
    x = clamp(x, -DOUBLINGS, DOUBLINGS);
    Whole n = nearest_to_product(x, 1);
    real r = x - n.value;
    return scale(fma(polynomial(r, EXP2), r, 1), n.integer);
}

ROUTINE real NAME(exp10)(real x)
{
    x = clamp(x, -DOUBLINGS * 0.3125F, DOUBLINGS * 0.3125F);
    Whole n = nearest_to_product(x, LOG2_10);
    real r = fma(n.value, -LOG10_2.low, fma(n.value, -LOG10_2.high, x));
    return scale(fma(polynomial(r, EXP10), r, 1), n.integer);
}

/* (1 + excess) * 2^exponent. */
typedef struct {
    Pair excess;
    int exponent;
} PreciseExponential;

/* For a normalised x of any size. */
INLINE PreciseExponential precise_exponential(Pair x)
{
    if (fabs(x.high) > EXP_LIMIT)
        x = (Pair){copysign(EXP_LIMIT, x.high), 0};
    Whole n = nearest_to_product(x.high, LOG2_E.high);
    real r = fma(n.value, -LN2.high, x.high), r_low = fma(n.value, -LN2.low, x.low);
    real tail = r * r * polynomial(r, EXP);
    return (PreciseExponential){{r, tail + fma(r_low, r + tail, r_low)}, n.integer};
}

/* offset + excess, where the offset is 0 or at least a half in size. */
INLINE Pair offset_excess(real offset, Pair excess)
{
    Pair sum = ordered_sum(offset, excess.high);
    return (Pair){sum.high, sum.low + excess.low};
}

INLINE real exp_of_pair(Pair x)
{
    PreciseExponential power = precise_exponential(x);
    return scale(pair_value(offset_excess(1, power.excess)), power.exponent);
}

/* factor * e^x, which may be in range when e^x is not. */
INLINE real times_exp(Pair factor, Pair x)
{
    PreciseExponential power = precise_exponential(x);
    Pair product = pair_multiply(offset_excess(1, power.excess), factor);
    return scale(pair_value(product), power.exponent);
}

ROUTINE real NAME(expm1)(real x)
{
    PreciseExponential power = precise_exponential((Pair){at_least(x, -48), 0});
    real offset = 1 - power_of_two(-clamp_int(power.exponent, -80, 80));
    return copysign(scale(pair_value(offset_excess(offset, power.excess)), power.exponent), x);
}

/* (e^a + e^-a) / 2 or (e^a - e^-a) / 2, for a positive a. */
ROUTINE static real hyperbolic(real a, bool difference)
{
    PreciseExponential power = precise_exponential((Pair){a, 0});
    Pair rising = pair_normalize(offset_excess(1, power.excess));
    real weight = negate_if(difference, power_of_two(-2 * clamp_int(power.exponent, 0, 40)));
    Pair falling = pair_divide((Pair){weight, 0}, rising);
    return scale(pair_value(pair_add(rising, falling)), power.exponent - 1);
}

real NAME(sinh)(real x)
{
    return fabs(x) < NEGLIGIBLE ? x : copysign(hyperbolic(fabs(x), true), x);
}

real NAME(cosh)(real x)
{
    return hyperbolic(fabs(x), false);
}

ROUTINE real NAME(tanh)(real x)
{
    real a = fabs(x), square = a * a;
    return copysign(a < TANH_LIMIT ? fma(a * square, polynomial(square, TANH), a)
                                   : fma(-2, 1 / (moderate_exp(2 * at_most(a, 20)) + 1), 1),
                    x);
}
