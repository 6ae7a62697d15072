/* Functions whose results are exact: the parts of a number, and remainders. */

/* Neither zero, infinite nor NaN. */
INLINE bool is_ordinary(real x)
{
    return (Bits)((to_bits(x) & ~SIGN) - 1) < to_bits(INFINITE) - 1;
}

OUTLINED static real scale_at_edge(real x, int exponent)
{
    if (!is_ordinary(x))
        return x;
    Number number = unpack(FORMAT, to_bits(x));
    number.exponent += clamp_int(exponent, -4 * BIAS, 4 * BIAS);
    return from_bits((Bits)pack(FORMAT, number, ROUND_EVEN));
}

real NAME(ldexp)(real x, int n)
{
    unsigned field = (unsigned)exponent_field(FORMAT, to_bits(x)) + (unsigned)n;
    if (RARELY(!is_normal_bits(FORMAT, to_bits(x)) || field - 1 >= 2 * BIAS))
        return scale_at_edge(x, n);
    return from_bits(to_bits(x) + ((Bits)n << FRACTION_BITS));
}

real NAME(scalbn)(real x, int n)
{
    return NAME(ldexp)(x, n);
}

real NAME(scalbln)(real x, long n)
{
    return NAME(ldexp)(x, n < INT32_MIN ? INT32_MIN : n > INT32_MAX ? INT32_MAX : (int)n);
}

int NAME(ilogb)(real x)
{
    if (RARELY(!is_ordinary(x)))
        return fabs(x) == INFINITE ? INT32_MAX : INT32_MIN;
    return unpack(FORMAT, to_bits(x)).exponent;
}

real NAME(logb)(real x)
{
    return is_ordinary(x) ? (real)NAME(ilogb)(x) : x == 0 ? -INFINITE : fabs(x);
}

real NAME(frexp)(real x, int *exponent)
{
    *exponent = 0;
    if (RARELY(!is_ordinary(x)))
        return x;
    Number number = unpack(FORMAT, to_bits(x));
    *exponent = number.exponent + 1;
    number.exponent = -1;
    return from_bits((Bits)pack(FORMAT, number, ROUND_ZERO));
}

real NAME(modf)(real x, real *whole)
{
    real truncated = trunc(x);
    *whole = truncated;
    return copysign(x == truncated ? 0 : x - truncated, x);
}

real NAME(nextafter)(real x, real y)
{
    Bits from = to_bits(x), to = to_bits(y);
    if (is_nan(x) || is_nan(y))
        return x + y;
    if (from == to || ((from | to) & ~SIGN) == 0)
        return y;
    if ((from & ~SIGN) == 0)
        return from_bits((to & SIGN) | 1);
    return from_bits(((from ^ to) & SIGN) || from > to ? from - 1 : from + 1);
}

real NAME(fdim)(real x, real y)
{
    return x <= y ? 0 : x - y;
}

/* Saturates as PTX does. */
INLINE int64_t to_int64(real whole)
{
    return whole >= 0x1p63F ? INT64_MAX : whole > -0x1p63F ? (int64_t)whole : INT64_MIN;
}

long long NAME(llrint)(real x)
{
    return to_int64(rint(x));
}

long long NAME(llround)(real x)
{
    return to_int64(round(x));
}

long NAME(lrint)(real x)
{
    return NAME(llrint)(x);
}

long NAME(lround)(real x)
{
    return NAME(llround)(x);
}

typedef struct {
    real remainder;
    unsigned quotient; /* the low bits of its magnitude */
} Division;

/* Long division, with the quotient rounded toward zero or to the nearest even number. */
INLINE Division divide_exactly(real x, real y, bool nearest)
{
    if (!is_ordinary(x) || !is_ordinary(y))
        return (Division){is_finite(x) && (is_ordinary(y) || fabs(y) > 0) ? x : NOT_A_NUMBER, 0};
    Number dividend = unpack(FORMAT, to_bits(x)), divisor = unpack(FORMAT, to_bits(y));
    if (dividend.exponent < divisor.exponent - nearest)
        return (Division){x, 0};

    /* Each step doubles what is left, so the last leaves it in halves of the divisor's unit. */
    Bits left = (Bits)(dividend.significand >> (63 - FRACTION_BITS));
    Bits step = (Bits)(divisor.significand >> (63 - FRACTION_BITS));
    unsigned quotient = 0;
    for (int place = dividend.exponent; place >= divisor.exponent; place--) {
        bool fits = left >= step;
        quotient = quotient * 2 + fits;
        left = (fits ? left - step : left) * 2;
    }
    bool beyond = nearest && left + (quotient & 1) > step;
    if (left == 0)
        return (Division){copysign(0, x), quotient};
    Number rest = normalize(dividend.negative != beyond, beyond ? 2 * step - left : left,
                            divisor.exponent - FRACTION_BITS - 1);
    return (Division){from_bits((Bits)pack(FORMAT, rest, ROUND_ZERO)), quotient + beyond};
}

OUTLINED real NAME(fmod)(real x, real y)
{
    return divide_exactly(x, y, false).remainder;
}

OUTLINED real NAME(remainder)(real x, real y)
{
    return divide_exactly(x, y, true).remainder;
}

/* As in CUDA, only the three lowest bits are kept. */
OUTLINED static int nearest_quotient(real x, real y)
{
    int magnitude = (int)(divide_exactly(x, y, true).quotient & 7);
    return is_negative(x) != is_negative(y) ? -magnitude : magnitude;
}

real NAME(remquo)(real x, real y, int *quotient)
{
    *quotient = nearest_quotient(x, y);
    return NAME(remainder)(x, y);
}
