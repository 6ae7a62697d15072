/* Emulated binary64 equals this machine's hardware bit for bit, in every rounding mode.
 *
 * Usage: test_fp64 [operands per operation and mode]. Processors differ in which NaN they give, so
 * any NaN matches here; tests/programs/math_nan_bits.cu has the bits.
 */
#include "devlib/fp64/fp64.h"
#include "unit.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static long operand_count = 300000;

/* Long runs of ones and zeros provoke ties, carries and cancellation. */
static uint64_t random_pattern(uint64_t *seed)
{
    uint64_t choice = next_random(seed), bits = next_random(seed);
    uint64_t first = UINT64_MAX >> (choice >> 8 & 63), second = UINT64_MAX >> (choice >> 16 & 63);
    switch (choice & 7) {
    case 0: return first ^ second;
    case 1: return ~(first ^ second);
    case 2: return bits & ~first;
    case 3: return bits | first;
    case 4: return choice & 8 ? bits & first : (choice >> 4 & 7) - 4;
    default: return bits;
    }
}

/* Exponents gather near `related`'s, and at the edges of every format and integer type. */
static uint64_t random_operand(uint64_t *seed, uint64_t related)
{
    static const int edges[] = {-1023, -1022, -970, -511, -149, -133, -126, -24,  -14, 0,
                                0,     15,    31,   52,   63,   127,  512,  1023, 1024};
    uint64_t choice = next_random(seed), fraction = random_pattern(seed) & ((1ULL << 52) - 1);
    int field = exponent_field(BINARY64, related), near = (int)(choice >> 8 & 0xffff);
    switch (choice & 7) {
    case 0: field = near; break;
    case 1: field += near % 221 - 110; break;
    case 2: field += near % 5 - 2; break;
    case 3: return (related + near % 5 - 2) ^ (choice & F64_SIGN);
    case 4: field = 1023 + near % 131 - 65; break;
    default: field = 1023 + edges[near % (sizeof edges / sizeof *edges)] + (near >> 8) % 3 - 1;
    }
    return (choice & F64_SIGN) | (uint64_t)(field & 0x7ff) << 52 | fraction;
}

typedef struct {
    uint64_t a, b, c, n;
    /* Volatile keeps the hardware's operations behind the change of mode. */
    volatile double x, y, z;
} Operands;

static Operands random_operands(uint64_t *seed)
{
    uint64_t a = random_operand(seed, F64_ONE), b = random_operand(seed, a);
    double x = double_from_bits(a), y = double_from_bits(b);
    uint64_t c = random_operand(seed, double_to_bits(x * y));
    return (Operands){a, b, c, random_pattern(seed), x, y, double_from_bits(c)};
}

static void check_integer(const char *name, const Operands *in, uint64_t actual, uint64_t expected)
{
    if (actual != expected)
        fail_msg("%s with a=%a b=%a c=%a n=%" PRIx64 " in mode %d: %" PRIx64 ", not %" PRIx64, name,
                 in->x, in->y, in->z, in->n, fegetround(), actual, expected);
}

static void check_real(const char *name, const Operands *in, uint64_t actual, double expected)
{
    if (!f64_is_nan(actual) || !isnan(expected))
        check_integer(name, in, actual, double_to_bits(expected));
}

#define REAL(actual, expected) check_real(#actual, &in, actual, expected)
#define INTEGER(actual, expected) check_integer(#actual, &in, actual, expected)

static uint64_t from_float(uint64_t bits)
{
    return double_to_bits(float_from_bits((uint32_t)bits));
}

static void arithmetic_rounds_to_nearest(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (long i = 0; i < operand_count; i++) {
        Operands in = random_operands(&seed);
        REAL(__cupel_f64_add(in.a, in.b), in.x + in.y);
        REAL(__cupel_f64_mul(in.a, in.b), in.x * in.y);
        REAL(__cupel_f64_div(in.a, in.b), in.x / in.y);
        REAL(__cupel_f64_fma(in.a, in.b, in.c), fma(in.x, in.y, in.z));
        REAL(__cupel_f64_sqrt(in.a), sqrt(in.x));
        REAL(__cupel_f64_sqrt(double_to_bits(in.x * in.x)), sqrt(in.x * in.x));
    }
}

static void arithmetic_rounds_in_each_direction(void **state)
{
    (void)state;
    static const int modes[] = {
        [ROUND_ZERO] = FE_TOWARDZERO, [ROUND_DOWN] = FE_DOWNWARD, [ROUND_UP] = FE_UPWARD};
    uint64_t seed = 2;
    for (Rounding r = ROUND_ZERO; r <= ROUND_UP; r++)
        for (long i = 0; i < operand_count; i++) {
            Operands in = random_operands(&seed);
            volatile uint64_t n = in.n;
            /* These two use the float unit, which on a GPU always rounds to nearest. */
            uint64_t quotient = __cupel_f64_div_rounded(in.a, in.b, r);
            uint64_t root = __cupel_f64_sqrt_rounded(in.a, r);
            fesetround(modes[r]);
            REAL(quotient, in.x / in.y);
            REAL(root, sqrt(in.x));
            REAL(__cupel_f64_add_rounded(in.a, in.b, r), in.x + in.y);
            REAL(__cupel_f64_mul_rounded(in.a, in.b, r), in.x * in.y);
            REAL(__cupel_f64_fma_rounded(in.a, in.b, in.c, r), fma(in.x, in.y, in.z));
            REAL(from_float(convert(BINARY32, BINARY64, in.a, r)), (float)in.x);
            REAL(from_signed(BINARY64, (int64_t)n, r), (double)(int64_t)n);
            REAL(from_float(from_signed(BINARY32, (int64_t)n, r)), (float)(int64_t)n);
            REAL(from_unsigned(BINARY64, n, r), (double)(long double)n);
            fesetround(FE_TONEAREST);
        }
}

static void comparisons_agree(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (long i = 0; i < operand_count; i++) {
        Operands in = random_operands(&seed);
        INTEGER(__cupel_f64_less(in.a, in.b), in.x < in.y);
        INTEGER(__cupel_f64_equal(in.a, in.b), in.x == in.y);
        INTEGER(__cupel_f64_unordered(in.a, in.b), isunordered(in.x, in.y));
        bool below = in.x < in.y || (in.x == in.y && signbit(in.x));
        REAL(__cupel_f64_min(in.a, in.b), isnan(in.y) || below ? in.x : in.y);
        REAL(__cupel_f64_max(in.a, in.b), isnan(in.x) || below ? in.y : in.x);
    }
}

static uint64_t saturate(double x, int width, bool is_signed)
{
    uint64_t top_bit = 1ULL << (width - 1);
    if (isnan(x))
        return top_bit;
    if (x >= ldexp(1, width - is_signed))
        return is_signed ? top_bit - 1 : top_bit * 2 - 1;
    if (!is_signed)
        return x < 0 ? 0 : (uint64_t)x;
    return x < -(double)top_bit ? top_bit : (uint64_t)(int64_t)x & (top_bit * 2 - 1);
}

/* The nearest number of a narrow format. */
static double nearest_in(Format format, double x)
{
    int bias = exponent_bias(format), exponent = isnormal(x) ? ilogb(x) : -bias;
    double unit = ldexp(1, (exponent > -bias ? exponent : 1 - bias) - format.fraction_bits);
    double nearest = rint(x / unit) * unit;
    return fabs(nearest) >= ldexp(2, bias) ? copysign(INFINITY, x) : nearest;
}

static void conversions_agree(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (long i = 0; i < operand_count; i++) {
        Operands in = random_operands(&seed);
        REAL(__cupel_f64_floor(in.a), floor(in.x));
        REAL(__cupel_f64_ceil(in.a), ceil(in.x));
        REAL(__cupel_f64_trunc(in.a), trunc(in.x));
        REAL(__cupel_f64_rint(in.a), rint(in.x));
        REAL(__cupel_f64_round(in.a), round(in.x));
        REAL(__cupel_f64_from_f32((uint32_t)in.n), float_from_bits((uint32_t)in.n));
        REAL(__cupel_f64_from_i32((int32_t)in.n), (int32_t)in.n);
        REAL(__cupel_f64_from_u32((uint32_t)in.n), (uint32_t)in.n);
        REAL(__cupel_f64_from_i64((int64_t)in.n), (double)(int64_t)in.n);
        REAL(__cupel_f64_from_u64(in.n), (double)in.n);
        REAL(from_float(__cupel_f64_to_f32(in.a)), (float)in.x);
        REAL(from_float((uint64_t)__cupel_f64_to_bf16(in.a) << 16), nearest_in(BFLOAT16, in.x));
        REAL(convert(BINARY64, BINARY16, __cupel_f64_to_f16(in.a), ROUND_ZERO),
             nearest_in(BINARY16, in.x));
        INTEGER((uint32_t)__cupel_f64_to_i32(in.a), saturate(in.x, 32, true));
        INTEGER(__cupel_f64_to_u32(in.a), saturate(in.x, 32, false));
        INTEGER(__cupel_f64_to_i64(in.a), saturate(in.x, 64, true));
        INTEGER(__cupel_f64_to_u64(in.a), saturate(in.x, 64, false));
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        operand_count = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_rounds_to_nearest),
        cmocka_unit_test(arithmetic_rounds_in_each_direction),
        cmocka_unit_test(comparisons_agree),
        cmocka_unit_test(conversions_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
