/* IEEE binary64 on bit patterns: what operations.h has, in any of the four IEEE rounding modes. */
#ifndef CUPEL_DEVLIB_FP64_FP64_H
#define CUPEL_DEVLIB_FP64_FP64_H

#include "devlib/fp64/format.h"
#include "devlib/operations.h"

#define F64_SIGN sign_bit(BINARY64)
#define F64_INFINITY infinity_bits(BINARY64)
#define F64_ONE UINT64_C(0x3ff0000000000000)
/* What NVIDIA's hardware gives for an invalid operation. */
#define F64_INVALID UINT64_C(0xfff8000000000000)

INLINE uint64_t f64_magnitude(uint64_t a)
{
    return a & ~F64_SIGN;
}

INLINE bool f64_is_nan(uint64_t a)
{
    return f64_magnitude(a) > F64_INFINITY;
}

INLINE uint64_t f64_quiet(uint64_t a)
{
    return a | quiet_bit(BINARY64);
}

uint64_t __cupel_f64_add_rounded(uint64_t a, uint64_t b, Rounding rounding);
uint64_t __cupel_f64_mul_rounded(uint64_t a, uint64_t b, Rounding rounding);
uint64_t __cupel_f64_div_rounded(uint64_t a, uint64_t b, Rounding rounding);
uint64_t __cupel_f64_fma_rounded(uint64_t a, uint64_t b, uint64_t c, Rounding rounding);
uint64_t __cupel_f64_sqrt_rounded(uint64_t a, Rounding rounding);

#endif
