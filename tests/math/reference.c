#include "reference.h"

#include <math.h>
#include <stdbool.h>

#define N MPFR_RNDN
#define TEMPORARY(name) MPFR_DECL_INIT(name, REFERENCE_BITS)

static void modified_bessel(mpfr_t result, mpfr_t x, unsigned long order)
{
    if (mpfr_nan_p(x) || mpfr_cmpabs_ui(x, 720) > 0) {
        mpfr_mul_d(result, x, INFINITY, N);
        mpfr_setsign(result, result, order && mpfr_signbit(x), N);
        return;
    }
    TEMPORARY(term);
    TEMPORARY(square);
    mpfr_div_ui(term, x, 2, N);
    mpfr_sqr(square, term, N);
    mpfr_pow_ui(term, term, order, N);
    mpfr_set(result, term, N);
    for (unsigned long k = 1; !mpfr_zero_p(term) && mpfr_get_exp(result) - mpfr_get_exp(term) < 90;
         k++) {
        mpfr_mul(term, term, square, N);
        mpfr_div_ui(term, term, k * (k + order), N);
        mpfr_add(result, result, term, N);
    }
}

void exact_cyl_bessel_i0(mpfr_t result, mpfr_t *arguments)
{
    modified_bessel(result, arguments[0], 0);
}

void exact_cyl_bessel_i1(mpfr_t result, mpfr_t *arguments)
{
    modified_bessel(result, arguments[0], 1);
}

static void divide_by_root_pi(mpfr_t x)
{
    TEMPORARY(root_pi);
    mpfr_const_pi(root_pi, N);
    mpfr_sqrt(root_pi, root_pi, N);
    mpfr_div(x, x, root_pi, N);
}

void exact_erfcx(mpfr_t result, mpfr_t *arguments)
{
    TEMPORARY(factor);
    if (mpfr_cmp_ui(arguments[0], 8) > 0) {
        mpfr_set(result, arguments[0], N);
        for (unsigned long k = 40; k > 0; k--) { /* Laplace's continued fraction */
            mpfr_d_div(result, (double)k / 2, result, N);
            mpfr_add(result, result, arguments[0], N);
        }
        mpfr_ui_div(result, 1, result, N);
        divide_by_root_pi(result);
        return;
    }
    mpfr_sqr(factor, arguments[0], N);
    mpfr_exp(factor, factor, N);
    mpfr_erfc(result, arguments[0], N);
    mpfr_mul(result, result, factor, N);
}

void exact_normcdf(mpfr_t result, mpfr_t *arguments)
{
    mpfr_sqrt_ui(result, 2, N);
    mpfr_div(result, arguments[0], result, N);
    mpfr_neg(result, result, N);
    mpfr_erfc(result, result, N);
    mpfr_div_ui(result, result, 2, N);
}

/* Solves erfc(root) = y or erf(root) = y, for y in (0, 1/2], by Newton's method. It finds the
 * neighbourhood with the C library, which is much faster. */
static void invert(mpfr_t root, mpfr_t y, bool complement)
{
    double target = mpfr_get_d(y, N), guess = complement ? sqrt(-log(target)) : target;
    for (int i = 0; i < 8 && guess < 26; i++) {
        double value = complement ? erfc(guess) : erf(guess);
        guess +=
            log(value / target) * value * exp(guess * guess) * (complement ? 1 : -1) / M_2_SQRTPI;
    }
    mpfr_set_d(root, guess, N);

    TEMPORARY(value);
    TEMPORARY(slope);
    TEMPORARY(step);
    do { /* on the logarithm of the function, which is nearly a parabola in the tail */
        (complement ? mpfr_erfc : mpfr_erf)(value, root, N);
        mpfr_sqr(slope, root, N);
        mpfr_neg(slope, slope, N);
        mpfr_exp(slope, slope, N);
        mpfr_mul_si(slope, slope, complement ? -2 : 2, N);
        divide_by_root_pi(slope);
        mpfr_div(step, value, y, N);
        mpfr_log(step, step, N);
        mpfr_mul(step, step, value, N);
        mpfr_div(step, step, slope, N);
        mpfr_sub(root, root, step, N);
    } while (mpfr_regular_p(step) && mpfr_get_exp(root) - mpfr_get_exp(step) < 45);
}

/* erfinv(x), given also y = 1 - |x|. */
static void inverse_error(mpfr_t result, mpfr_t x, mpfr_t y)
{
    TEMPORARY(size);
    mpfr_abs(size, x, N);
    if (mpfr_nan_p(y) || mpfr_sgn(y) < 0)
        mpfr_set_nan(result);
    else if (mpfr_zero_p(x) || mpfr_zero_p(y))
        mpfr_div(result, size, y, N);
    else if (mpfr_cmp_d(y, 0.5) < 0)
        invert(result, y, true);
    else
        invert(result, size, false);
    mpfr_copysign(result, result, x, N);
}

void exact_erfinv(mpfr_t result, mpfr_t *arguments)
{
    TEMPORARY(y);
    mpfr_abs(y, arguments[0], N);
    mpfr_ui_sub(y, 1, y, N);
    inverse_error(result, arguments[0], y);
}

void exact_erfcinv(mpfr_t result, mpfr_t *arguments)
{
    TEMPORARY(x);
    TEMPORARY(y);
    mpfr_ui_sub(x, 1, arguments[0], N);
    mpfr_ui_sub(y, 2, arguments[0], N);
    mpfr_min(y, y, arguments[0], N);
    inverse_error(result, x, y);
}

void exact_normcdfinv(mpfr_t result, mpfr_t *arguments)
{
    TEMPORARY(factor);
    mpfr_mul_ui(factor, arguments[0], 2, N);
    exact_erfcinv(result, &factor);
    mpfr_sqrt_ui(factor, 2, N);
    mpfr_mul(result, result, factor, N);
    mpfr_ui_sub(result, 0, result, N);
    if (mpfr_zero_p(result))
        mpfr_set_zero(result, 1);
}

void exact_lgamma(mpfr_t result, mpfr_t *arguments)
{
    int sign;
    mpfr_lgamma(result, &sign, arguments[0], N);
}

static void length(mpfr_t result, mpfr_t *arguments, int count, bool reciprocal)
{
    mpfr_set(result, arguments[0], N);
    for (int i = 1; i < count; i++)
        mpfr_hypot(result, result, arguments[i], N);
    if (reciprocal)
        mpfr_ui_div(result, 1, result, N);
}

void exact_norm3d(mpfr_t result, mpfr_t *arguments)
{
    length(result, arguments, 3, false);
}

void exact_norm4d(mpfr_t result, mpfr_t *arguments)
{
    length(result, arguments, 4, false);
}

void exact_rhypot(mpfr_t result, mpfr_t *arguments)
{
    length(result, arguments, 2, true);
}

void exact_rnorm3d(mpfr_t result, mpfr_t *arguments)
{
    length(result, arguments, 3, true);
}

void exact_rnorm4d(mpfr_t result, mpfr_t *arguments)
{
    length(result, arguments, 4, true);
}

void exact_rcbrt(mpfr_t result, mpfr_t *arguments)
{
    mpfr_cbrt(result, arguments[0], N);
    mpfr_ui_div(result, 1, result, N);
}

/* Unlike MPFR's own, this keeps the sign of zero. */
void exact_rsqrt(mpfr_t result, mpfr_t *arguments)
{
    mpfr_sqrt(result, arguments[0], N);
    mpfr_ui_div(result, 1, result, N);
}
