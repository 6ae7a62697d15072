/* The Metal primitives that the math library needs, for running it natively. The fast ones are as
 * wrong as Apple allows, either way, so that nothing can lean on a device that does better. */
#include "devlib/fp64/format.h"

#include <math.h>

/* The float that is farthest from `exact`, on a side that `input` picks, within `ulps`. */
static float degrade(double exact, int ulps, float input)
{
    float result = (float)exact;
    if (!isnormal(result))
        return result;
    float direction = float_to_bits(input) * 0x9e3779b9U >> 31 ? INFINITY : -INFINITY;
    /* At a power of two, the smaller unit counts. */
    double limit = ldexp(ulps, ilogb(exact * (1 - 0x1p-20)) - 23);
    while (fabs(nextafterf(result, direction) - exact) <= limit)
        result = nextafterf(result, direction);
    return result;
}

float __msl_fast_divide(float x, float y)
{
    return degrade((double)x / y, x == 1 ? 1 : 2, y);
}

float __msl_fast_rsqrt(float x)
{
    return degrade(1 / sqrt((double)x), 2, x);
}

float __msl_fast_log2(float x)
{
    return degrade(log2((double)x), 2, x);
}

float __msl_fast_exp2(float x)
{
    return degrade(exp2((double)x), 3, x);
}

float __msl_rsqrt(float x)
{
    return (float)(1 / sqrt((double)x));
}
