/* The warp's matrix instructions, exactly, on shuffles.
 *
 * All shapes of mma.sync lay their fragments out alike. Lane 4g + t holds, in one register, the
 * t-th quarter of a slice of row g of A, and likewise of column g of B; and it receives columns
 * 2t and 2t + 1 of row g of the result. So each shape is a sum of 8 x 8 products of one slice,
 * which is one register of A and one of B. __cupel_mma_<a>_<b> adds one such product. */
#include "devlib/devlib.h"

typedef float Floats __attribute__((ext_vector_type(2)));
typedef int32_t Integers __attribute__((ext_vector_type(2)));
typedef double Doubles __attribute__((ext_vector_type(2)));

uint16_t __cupel_f16_from_e4m3(uint8_t code);

static float from_f32(uint32_t bits)
{
    union {
        uint32_t bits;
        float value;
    } number = {bits};
    return number.value;
}

static float from_f16(uint16_t bits)
{
    union {
        uint16_t bits;
        _Float16 value;
    } number = {bits};
    return number.value;
}

/* Element `i` of a register. The low bits of a .tf32 are ignored, not rounded. */
static float f16(uint32_t word, int i)
{
    return from_f16(word >> 16 * i);
}
static float bf16(uint32_t word, int i)
{
    return from_f32(word >> 16 * i << 16);
}
static float tf32(uint32_t word, int i)
{
    return from_f32(word >> 32 * i & 0xffffe000);
}
static float e4m3(uint32_t word, int i)
{
    return from_f16(__cupel_f16_from_e4m3(word >> 8 * i));
}
static float e5m2(uint32_t word, int i)
{
    return from_f16(word >> 8 * i << 8);
}
static int32_t s8(uint32_t word, int i)
{
    return (int32_t)(word << (24 - 8 * i)) >> 24;
}
static int32_t u8(uint32_t word, int i)
{
    return word >> 8 * i & 0xff;
}
static int32_t s4(uint32_t word, int i)
{
    return (int32_t)(word << (28 - 4 * i)) >> 28;
}
static int32_t u4(uint32_t word, int i)
{
    return word >> 4 * i & 0xf;
}

/* The lanes that hold a quarter of this lane's row of A, and of its first or second column of B. */
static uint32_t row_lane(uint32_t quarter)
{
    return (__msl_lane() & ~3U) + quarter;
}

static uint32_t column_lane(uint32_t column, uint32_t quarter)
{
    return (__msl_lane() % 4 * 2 + column) * 4 + quarter;
}

#define UNROLLED _Pragma("clang loop unroll(full)")

/* `step` gives the new `sum` from element `i` of the registers `x` and `y`. */
#define DEFINE_PRODUCT(name, Pair, elements, step)                           \
    Pair __cupel_mma_##name(uint32_t a, uint32_t b, Pair c)                  \
    {                                                                        \
        UNROLLED for (uint32_t quarter = 0; quarter < 4; quarter++)          \
        {                                                                    \
            uint32_t x = __msl_shuffle(a, row_lane(quarter));                \
            UNROLLED for (uint32_t column = 0; column < 2; column++)         \
            {                                                                \
                uint32_t y = __msl_shuffle(b, column_lane(column, quarter)); \
                UNROLLED for (int i = 0; i < (elements); i++)                \
                {                                                            \
                    __typeof__(c.x) sum = c[column];                         \
                    c[column] = step;                                        \
                }                                                            \
            }                                                                \
        }                                                                    \
        return c;                                                            \
    }
#define FLOAT_PRODUCT(a, b, elements) \
    DEFINE_PRODUCT(a##_##b, Floats, elements, __builtin_fmaf(a(x, i), b(y, i), sum))
#define INTEGER_PRODUCT(a, b, elements) \
    DEFINE_PRODUCT(a##_##b, Integers, elements, (uint32_t)sum + (uint32_t)(a(x, i) * b(y, i)))

FLOAT_PRODUCT(f16, f16, 2)
FLOAT_PRODUCT(bf16, bf16, 2)
FLOAT_PRODUCT(tf32, tf32, 1)
FLOAT_PRODUCT(e4m3, e4m3, 4)
FLOAT_PRODUCT(e4m3, e5m2, 4)
FLOAT_PRODUCT(e5m2, e4m3, 4)
FLOAT_PRODUCT(e5m2, e5m2, 4)
INTEGER_PRODUCT(s8, s8, 4)
INTEGER_PRODUCT(s8, u8, 4)
INTEGER_PRODUCT(u8, s8, 4)
INTEGER_PRODUCT(u8, u8, 4)
INTEGER_PRODUCT(s4, s4, 8)
INTEGER_PRODUCT(s4, u4, 8)
INTEGER_PRODUCT(u4, s4, 8)
INTEGER_PRODUCT(u4, u4, 8)
DEFINE_PRODUCT(b1_and, Integers, 1, (uint32_t)sum + __builtin_popcount(x & y))
DEFINE_PRODUCT(b1_xor, Integers, 1, (uint32_t)sum + __builtin_popcount(x ^ y))

static double shuffle_double(double value, uint32_t lane)
{
    union {
        double value;
        uint32_t words[2];
    } number = {value};
    number.words[0] = __msl_shuffle(number.words[0], lane);
    number.words[1] = __msl_shuffle(number.words[1], lane);
    return number.value;
}

Doubles __cupel_mma_f64_f64(double a, double b, Doubles c)
{
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        double x = shuffle_double(a, row_lane(quarter));
        c.x = __builtin_fma(x, shuffle_double(b, column_lane(0, quarter)), c.x);
        c.y = __builtin_fma(x, shuffle_double(b, column_lane(1, quarter)), c.y);
    }
    return c;
}

/* One 8 x 8 matrix of 16-bit elements, in which lane 4g + t has columns 2t and 2t + 1 of row g. */
uint32_t __cupel_matrix_transpose(uint32_t pair)
{
    uint32_t group = __msl_lane() / 4, shift = group % 2 * 16;
    uint32_t low = __msl_shuffle(pair, column_lane(0, group / 2)) >> shift;
    uint32_t high = __msl_shuffle(pair, column_lane(1, group / 2)) >> shift;
    return (low & 0xffff) | high << 16;
}

typedef __attribute__((address_space(3))) uint8_t *SharedBytes;
typedef __attribute__((address_space(3))) uint16_t *SharedHalves;
typedef __attribute__((address_space(3))) uint32_t *SharedWords;

/* Lane 8m + r gives the address of row r of matrix m. */
static SharedBytes row_address(SharedBytes given, uint32_t matrix, uint32_t row)
{
    uint32_t offset = (uint32_t)(uintptr_t)given;
    return (SharedBytes)(uintptr_t)__msl_shuffle(offset, 8 * matrix + row);
}

uint32_t __cupel_matrix_load(SharedBytes given, uint32_t matrix)
{
    return ((SharedWords)row_address(given, matrix, __msl_lane() / 4))[__msl_lane() % 4];
}

uint32_t __cupel_matrix_load_transposed(SharedBytes given, uint32_t matrix)
{
    uint32_t row = __msl_lane() % 4 * 2, column = __msl_lane() / 4;
    uint32_t low = ((SharedHalves)row_address(given, matrix, row))[column];
    uint32_t high = ((SharedHalves)row_address(given, matrix, row + 1))[column];
    return low | high << 16;
}

void __cupel_matrix_store(SharedBytes given, uint32_t matrix, uint32_t pair)
{
    ((SharedWords)row_address(given, matrix, __msl_lane() / 4))[__msl_lane() % 4] = pair;
}

/* mma.sp keeps half of A: two units of every four, a unit being 16 bits or else 8. `indices` has
 * two bits for each kept unit of this lane's row. Returns one of the two dense slices that the
 * sparse one stands for. */
uint32_t __cupel_matrix_densify(uint32_t sparse, uint32_t indices, uint32_t unit_bits,
                                uint32_t slice)
{
    uint32_t units = 32 / unit_bits, quarter = 2 * slice + __msl_lane() % 4 / 2;
    uint32_t kept = __msl_shuffle(sparse, row_lane(quarter));
    uint64_t dense = 0;
    for (uint32_t i = 0; i < units; i++) {
        uint32_t place = i / 2 * 4 + (indices >> 2 * (quarter * units + i) & 3);
        dense |= (uint64_t)(kept >> i * unit_bits & ((1U << unit_bits) - 1)) << place * unit_bits;
    }
    return dense >> __msl_lane() % 2 * 32;
}

/* The `indices` of the upper or lower eight rows, which the selector says what lanes hold. */
uint32_t __cupel_matrix_indices(uint32_t metadata, uint32_t unit_bits, uint32_t first_lane,
                                uint32_t slice, uint32_t is_lower)
{
    if (unit_bits == 16)
        return __msl_shuffle(metadata, row_lane(first_lane + slice)) >> 16 * is_lower;
    return __msl_shuffle(metadata, row_lane(first_lane + 2 * slice + is_lower));
}

/* m8n8k4 on .f16 is four products, each by lanes 4q to 4q + 3 and the four that are 16 above.
 * Returns element k of row `line` of A, or of column `line` of B. */
static float quad_element(uint64_t fragment, bool holds_line, uint32_t line, uint32_t k)
{
    uint32_t lane = (__msl_lane() & 12) + line / 4 * 16 + (holds_line ? line % 4 : k);
    uint32_t i = holds_line ? k : line % 4;
    uint32_t low = __msl_shuffle(fragment, lane), high = __msl_shuffle(fragment >> 32, lane);
    return f16(i < 2 ? low : high, i % 2);
}

/* Element `i` of the result, whose place depends on whether its type is .f32 or .f16. */
float __cupel_mma_quad(uint64_t a, bool a_by_rows, uint64_t b, bool b_by_columns, float c,
                       uint32_t i, bool is_f32)
{
    uint32_t lane = __msl_lane();
    uint32_t row = lane / 16 * 4 + (is_f32 ? (lane & 1) + (i & 2) : lane % 4);
    uint32_t column = is_f32 ? (i & 5) + (lane & 2) : i;
    for (uint32_t k = 0; k < 4; k++)
        c = __builtin_fmaf(quad_element(a, a_by_rows, row, k),
                           quad_element(b, b_by_columns, column, k), c);
    return c;
}
