/* The exact values of the functions that MPFR lacks. Each takes its arguments as an array. */
#ifndef CUPEL_TESTS_MATH_REFERENCE_H
#define CUPEL_TESTS_MATH_REFERENCE_H

#include <mpfr.h>

enum { REFERENCE_BITS = 128 };

typedef void Reference(mpfr_t result, mpfr_t *arguments);

Reference exact_cyl_bessel_i0, exact_cyl_bessel_i1, exact_erfcinv, exact_erfcx, exact_erfinv,
    exact_lgamma, exact_norm3d, exact_norm4d, exact_normcdf, exact_normcdfinv, exact_rcbrt,
    exact_rhypot, exact_rnorm3d, exact_rnorm4d, exact_rsqrt;

#endif
