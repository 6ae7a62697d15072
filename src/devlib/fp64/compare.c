/* The order of binary64 numbers. */
#include "devlib/fp64/fp64.h"

/* An integer that orders as the number does, with -0 below +0. */
INLINE int64_t rank(uint64_t a)
{
    return (int64_t)(a ^ (uint64_t)((int64_t)a >> 63) >> 1);
}

bool __cupel_f64_unordered(uint64_t a, uint64_t b)
{
    return f64_is_nan(a) || f64_is_nan(b);
}

bool __cupel_f64_equal(uint64_t a, uint64_t b)
{
    return (a == b && !f64_is_nan(a)) || f64_magnitude(a | b) == 0;
}

bool __cupel_f64_less(uint64_t a, uint64_t b)
{
    return rank(a) < rank(b) && f64_magnitude(a | b) != 0 && !__cupel_f64_unordered(a, b);
}

INLINE uint64_t choose_number(uint64_t a, uint64_t b, bool prefer_a)
{
    if (f64_is_nan(b))
        return f64_is_nan(a) ? f64_quiet(b) : a;
    return prefer_a && !f64_is_nan(a) ? a : b;
}

uint64_t __cupel_f64_min(uint64_t a, uint64_t b)
{
    return choose_number(a, b, rank(a) < rank(b));
}

uint64_t __cupel_f64_max(uint64_t a, uint64_t b)
{
    return choose_number(a, b, rank(a) > rank(b));
}
