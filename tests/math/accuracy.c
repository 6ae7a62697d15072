/* Every math function keeps CUDA's error bound against MPFR, and agrees with it on special values.
 * The float ones do so also where subnormals flush to zero, as on Metal.
 *
 * Usage: test_math_accuracy [arguments per function and type [function]]
 */
#include "devlib/fp64/format.h"
#include "devlib/math/library.h"
#include "reference.h"
#include "unit.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { MAX_ARITY = 4 };
typedef enum { NONE, OSCILLATING, NEGATIVE_ZEROS } Exception;

typedef struct {
    const char *name;
    int arity;
    float (*in_float)(const float *arguments);
    double (*in_double)(const double *arguments);
    Reference *reference;
    int float_bound, double_bound;
    double range;
    Exception exception;
} Function;

/* clang-format off */
#define ARGUMENTS_1 x[0]
#define ARGUMENTS_2 x[0], x[1]
#define ARGUMENTS_3 x[0], x[1], x[2]
#define ARGUMENTS_4 x[0], x[1], x[2], x[3]
#define MPFR_1(name) 1, FROM_MPFR, mpfr_##name
#define MPFR_2(name) 2, FROM_MPFR, mpfr_##name
#define OWN_1 1, FROM_OWN,
#define OWN_2 2, FROM_OWN,
#define OWN_3 3, FROM_OWN,
#define OWN_4 4, FROM_OWN,
#define FROM_OWN(name, mpfr, ...)
#define FROM_MPFR(name, mpfr, ...) static void exact_##name(mpfr_t result, mpfr_t *x) { mpfr(result, __VA_ARGS__, MPFR_RNDN); }
#define DEFINE(name, arity, source, mpfr, ...) \
    source(name, mpfr, ARGUMENTS_##arity) \
    static float name##_in_float(const float *x) { return __nv_##name##f(ARGUMENTS_##arity); } \
    static double name##_in_double(const double *x) { return __nv_##name(ARGUMENTS_##arity); } \
    static Function name##_function = {#name, arity, name##_in_float, name##_in_double, exact_##name, __VA_ARGS__};
#define FUNCTION(...) DEFINE(__VA_ARGS__)
#include "functions.def"
#undef FUNCTION
/* clang-format on */

static long argument_count = 4000;

static double uniform(uint64_t *seed)
{
    return (double)(next_random(seed) >> 11) * 0x1p-53;
}

/* Any number at all, ordinary ones at every scale, and the neighbours of those where a function
 * has a zero or a pole, or where a routine changes its method. */
static double random_argument(uint64_t *seed, double range, bool single)
{
    static const double landmarks[] = {0.8935769662791675,
                                       2.197141326031017,
                                       2.404825557695773,
                                       3.831705970207512,
                                       3.957678419314858,
                                       5.429681040794135,
                                       5.520078110286311,
                                       7.015586669815619,
                                       7.086051060301773,
                                       M_SQRT2,
                                       M_SQRT1_2,
                                       M_LN2 / 2,
                                       0x1p16,
                                       0x1p30,
                                       1,
                                       1};
    uint64_t choice = next_random(seed), bits = next_random(seed);
    double sign = choice >> 62 ? 1 : -1, size = range * exp2(-(log2(range) + 3) * uniform(seed));
    double nearly_one = 1 + ldexp(uniform(seed) - 0.5, -(int)(bits % (single ? 26 : 55)));
    switch (choice & 15) {
    case 0:
    case 1: return single ? float_from_bits((uint32_t)bits) : double_from_bits(bits);
    case 2: return sign * exp2(uniform(seed) * 100 - 60);
    case 3: return sign * landmarks[(choice >> 8) % LENGTH(landmarks)] * nearly_one;
    case 4: return sign * rint(size * 4) / 4 * nearly_one;
    case 5: return sign * rint(size) * M_PI_2;
    case 6: return sign * rint(size * 2) / 2;
    case 7:
    case 8: return sign * range * uniform(seed);
    default: return sign * size;
    }
}

static int64_t rank(double x, bool single)
{
    int64_t size = (int64_t)(single ? float_to_bits((float)fabs(x)) : double_to_bits(fabs(x)));
    return signbit(x) ? -size : size;
}

/* An absolute error that is accepted however many units it is. */
static double allowed_error(const Function *function, double x, bool single)
{
    if (function->exception == OSCILLATING && fabs(x) >= 8)
        return single ? 2.2e-6 : 5e-12;
    /* The guide gives no bound among the zeros of lgamma. */
    if (function->exception == NEGATIVE_ZEROS && x < -2.2637 && x > (single ? -10.001 : -23.0001))
        return single ? 1e-6 : 2e-15;
    return 0;
}

static float call_flushing(const Function *function, const float *arguments)
{
    fenv_t saved, flushing;
    fegetenv(&saved);
    flushing = saved;
#if defined(__x86_64__)
    flushing.__mxcsr |= 0x8040;
#else
    flushing.__fpcr |= 1U << 24;
#endif
    fesetenv(&flushing);
    float result = function->in_float(arguments);
    fesetenv(&saved);
    return result;
}

/* Returns the error in units, or 0 where an absolute bound holds instead. */
static int64_t judge(const Function *function, const double *x, bool single, double actual,
                     double expected)
{
    if (isnan(actual) && isnan(expected))
        return 0;
    if (fabs(actual - expected) < allowed_error(function, x[0], single))
        return 0;
    bool comparable = !isnan(actual) && !isnan(expected) && !signbit(actual) == !signbit(expected);
    int64_t error = comparable ? llabs(rank(actual, single) - rank(expected, single)) : INT64_MAX;
    if (error > (single ? function->float_bound : function->double_bound))
        fail_msg("%s%s(%a, %a ...) is %a, not %a", function->name, single ? "f" : "", x[0], x[1],
                 actual, expected);
    return error;
}

static int64_t check(const Function *function, double *x, bool single)
{
    float narrow[MAX_ARITY];
    bool all_normal = true;
    mpfr_t arguments[MAX_ARITY];
    for (int i = 0; i < function->arity; i++) {
        narrow[i] = (float)x[i];
        x[i] = single ? narrow[i] : x[i];
        all_normal &= fpclassify(narrow[i]) != FP_SUBNORMAL;
        mpfr_init2(arguments[i], 53);
        mpfr_set_d(arguments[i], x[i], MPFR_RNDN);
    }
    MPFR_DECL_INIT(exact, REFERENCE_BITS);
    function->reference(exact, arguments);
    for (int i = 0; i < function->arity; i++)
        mpfr_clear(arguments[i]);

    if (!single)
        return judge(function, x, false, function->in_double(x), mpfr_get_d(exact, MPFR_RNDN));
    float expected = mpfr_get_flt(exact, MPFR_RNDN);
    if (all_normal && (expected == 0 || !(fabsf(expected) < 2 * FLT_MIN)))
        judge(function, x, true, call_flushing(function, narrow), expected);
    return judge(function, x, true, function->in_float(narrow), expected);
}

static int64_t worst_error(const Function *function, bool single)
{
    double least = single ? FLT_MIN : DBL_MIN, most = single ? FLT_MAX : DBL_MAX;
    double tiniest = single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double special[] = {0, tiniest, least, 0.5, 1, 2, 3, most, INFINITY, NAN};
    const long special_count = 2 * LENGTH(special);
    long combinations = function->arity == 1 ? special_count : special_count * special_count;

    uint64_t seed = 1;
    int64_t worst = 0;
    for (long i = 0; i < combinations + argument_count; i++) {
        double x[MAX_ARITY] = {0};
        for (int k = 0; k < function->arity; k++) {
            long which = (k & 1 ? i / special_count : i) % special_count;
            x[k] = i < combinations ? copysign(special[which / 2], which & 1 ? -1 : 1)
                                    : random_argument(&seed, function->range, single);
        }
        int64_t error = check(function, x, single);
        worst = error > worst ? error : worst;
    }
    return worst;
}

static void keeps_its_bounds(void **state)
{
    const Function *function = *state;
    int in_float = (int)worst_error(function, true), in_double = (int)worst_error(function, false);
    print_message("%s: float %d of %d, double %d of %d\n", function->name, in_float,
                  function->float_bound, in_double, function->double_bound);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        argument_count = strtol(argv[1], NULL, 10);
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const struct CMUnitTest tests[] = {
#define FUNCTION(name, ...) {#name, keeps_its_bounds, NULL, NULL, &name##_function},
#include "functions.def"
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
