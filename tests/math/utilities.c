/* The math functions that functions.def cannot describe: those with integer or pointer arguments,
 * and the intrinsics, whose bounds are absolute or depend on the argument. */
#include "devlib/fp64/format.h"
#include "devlib/math/library.h"
#include "unit.h"

#include <math.h>
#include <mpfr.h>

enum { SAMPLES = 100000 };

static void assert_same(double actual, double expected)
{
    if (!isnan(actual) || !isnan(expected))
        assert_int_equal(double_to_bits(actual), double_to_bits(expected));
}

/* Often zero, subnormal, infinite or near one. */
static uint64_t random_bits(uint64_t *seed, Format format)
{
    uint64_t choice = next_random(seed), bias = (uint64_t)exponent_bias(format);
    uint64_t fields[] = {0, 1, 2 * bias + 1, bias + (choice >> 8) % 70 - 4,
                         (choice >> 8) % (2 * bias)};
    uint64_t fraction =
        next_random(seed) >> (64 - format.fraction_bits) >> (choice >> 32 & 1 ? choice >> 58 : 0);
    return (choice & 128 ? sign_bit(format) : 0) | fields[choice % 5] << format.fraction_bits |
           fraction;
}

/* clang-format off */
#define AGREES_WITH_THE_C_LIBRARY(T, f, format) \
    static void exact_##T##_functions_agree_with_the_c_library(void **state) \
    { \
        (void)state; \
        uint64_t seed = 1; \
        for (int i = 0; i < SAMPLES; i++) { \
            T x = T##_from_bits(random_bits(&seed, format)), y = T##_from_bits(random_bits(&seed, format)); \
            T our_whole, their_whole; \
            int n = (int)next_random(&seed) >> i % 32, ours, theirs; \
            assert_same(__nv_ldexp##f(x, n), ldexp##f(x, n)); \
            assert_same(__nv_scalbln##f(x, n * 5L), scalbln##f(x, n * 5L)); \
            assert_same(__nv_logb##f(x), logb##f(x)); \
            assert_same(__nv_nextafter##f(x, y), nextafter##f(x, y)); \
            assert_same(__nv_modf##f(x, &our_whole), modf##f(x, &their_whole)); \
            assert_same(our_whole, their_whole); \
            assert_same(__nv_frexp##f(x, &ours), frexp##f(x, &theirs)); \
            assert_int_equal(ours, isfinite(x) ? theirs : 0); \
            assert_same(__nv_remquo##f(x, y, &ours), remquo##f(x, y, &theirs)); \
            if (isfinite(x) && isfinite(y) && y != 0) \
                assert_int_equal(ours, theirs % 8); \
            if (fabs##f(x) < 0x1p62F) { \
                assert_int_equal(__nv_llrint##f(x), llrint##f(x)); \
                assert_int_equal(__nv_lround##f(x), lround##f(x)); \
            } \
            T sine, cosine; \
            __nv_sincos##f(x, &sine, &cosine); \
            assert_same(sine, __nv_sin##f(x)); \
            assert_same(cosine, __nv_cos##f(x)); \
            assert_same(__nv_norm##f(2, (T[]){x, y}), __nv_hypot##f(x, y)); \
            assert_same(__nv_rnorm##f(2, (T[]){x, y}), __nv_rhypot##f(x, y)); \
        } \
    }
AGREES_WITH_THE_C_LIBRARY(float, f, BINARY32)
AGREES_WITH_THE_C_LIBRARY(double, , BINARY64)
/* clang-format on */

static double between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(next_random(seed) >> 11) * 0x1p-53;
}

static double exact_bessel(int (*function)(mpfr_ptr, long, mpfr_srcptr, mpfr_rnd_t), int n,
                           double x)
{
    MPFR_DECL_INIT(value, 53);
    mpfr_set_d(value, x, MPFR_RNDN);
    function(value, n, value, MPFR_RNDN);
    return mpfr_get_d(value, MPFR_RNDN);
}

static void assert_near(double actual, double expected, double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%a is further than %g from %a", actual, tolerance, expected);
}

static double float_ulp(double x)
{
    return ldexp(1, ilogb(x) - 23);
}

/* CUDA states an absolute error where these oscillate, and 2 + 2.5 n units for ynf below that.
 * jn is held to the latter too. */
static void bessel_functions_of_any_order_keep_their_bounds(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        int n = i % 5 ? 2 + i % 23 : 128;
        float x = (float)between(&seed, 0, i % 2 ? 1.5 * n : 400);
        double j = exact_bessel(mpfr_jn, n, x), y = exact_bessel(mpfr_yn, n, x),
               units = 2 + 2.5 * n;
        bool falling = x < (float)n;
        assert_near(__nv_jn(n, x), j, falling ? units * float_ulp(j) * 0x1p-29 + 0x1p-1022 : 5e-12);
        assert_near(__nv_jnf(n, x), j, falling ? units * float_ulp(j) + 0x1p-126 : 2.2e-6);
        if (fabs(y) < 1e37) {
            assert_near(__nv_yn(n, x), y, falling ? units * float_ulp(y) * 0x1p-29 : 5e-12);
            assert_near(__nv_ynf(n, x), y, falling ? ceil(units) * float_ulp(y) : 2.2e-6);
        }
    }
    assert_same(__nv_jn(3, -2), -__nv_jn(3, 2));
    assert_same(__nv_jn(3, 0), 0);
    assert_same(__nv_jn(3, INFINITY), 0);
    assert_same(__nv_yn(3, 0), -INFINITY);
    assert_same(__nv_yn(-1, 1), NAN);
}

static void intrinsics_keep_their_bounds(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES; i++) {
        float angle = (float)between(&seed, -M_PI, M_PI), x = (float)exp2(between(&seed, -20, 20));
        assert_near(__nv_fast_sinf(angle), sin((double)angle), exp2(-21.41));
        assert_near(__nv_fast_cosf(angle), cos((double)angle), exp2(-21.19));
        assert_true(fabsf(__nv_fast_sinf(x * x)) <= 1);
        assert_near(__nv_fast_fdividef(angle, x), angle / x, 2 * float_ulp(angle / x));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_float_functions_agree_with_the_c_library),
        cmocka_unit_test(exact_double_functions_agree_with_the_c_library),
        cmocka_unit_test(bessel_functions_of_any_order_keep_their_bounds),
        cmocka_unit_test(intrinsics_keep_their_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
