/* What matrix instructions need beyond Metal's matrix hardware: small elements as halves, sparse
 * operands, and the products that only shuffles can do. compiler/tensor/slices.h has the layout. */
#include "devlib/devlib.h"

typedef int32_t Integers __attribute__((ext_vector_type(2)));
typedef double Doubles __attribute__((ext_vector_type(2)));

uint16_t __cupel_f16_from_e4m3(uint8_t code);

static uint32_t half_bits(int32_t number)
{
    return __builtin_bit_cast(uint16_t, (_Float16)(float)number);
}

/* Elements 2 * part and 2 * part + 1 of a register. `as_half` converts the `field` that is one. */
#define DEFINE_HALVES(name, bits, as_half)                                                \
    static uint32_t half_of_##name(uint32_t field)                                        \
    {                                                                                     \
        return as_half;                                                                   \
    }                                                                                     \
    uint32_t __cupel_halves_from_##name(uint32_t word, uint32_t part)                     \
    {                                                                                     \
        uint32_t pair = word >> 2 * (bits) * part, mask = (1U << (bits)) - 1;             \
        return half_of_##name(pair & mask) | half_of_##name(pair >> (bits) & mask) << 16; \
    }

DEFINE_HALVES(e4m3, 8, __cupel_f16_from_e4m3((uint8_t)field))
DEFINE_HALVES(e5m2, 8, field << 8)
DEFINE_HALVES(s8, 8, half_bits((int8_t)field))
DEFINE_HALVES(u8, 8, half_bits((int32_t)field))
DEFINE_HALVES(s4, 4, half_bits((int32_t)(field ^ 8) - 8))
DEFINE_HALVES(u4, 4, half_bits((int32_t)field))

/* The lanes that hold a quarter of this lane's row of A, and of its first or second column of B. */
static uint32_t row_lane(uint32_t quarter)
{
    return (__msl_lane() & ~3U) + quarter;
}

static uint32_t column_lane(uint32_t column, uint32_t quarter)
{
    return (__msl_lane() % 4 * 2 + column) * 4 + quarter;
}

#define DEFINE_BIT_PRODUCT(name, operator)                                                  \
    Integers __cupel_mma_b1_##name(uint32_t a, uint32_t b, Integers c)                      \
    {                                                                                       \
        for (uint32_t quarter = 0; quarter < 4; quarter++) {                                \
            uint32_t x = __msl_shuffle(a, row_lane(quarter));                               \
            c.x = (uint32_t)c.x +                                                           \
                  __builtin_popcount(x operator __msl_shuffle(b, column_lane(0, quarter))); \
            c.y = (uint32_t)c.y +                                                           \
                  __builtin_popcount(x operator __msl_shuffle(b, column_lane(1, quarter))); \
        }                                                                                   \
        return c;                                                                           \
    }

DEFINE_BIT_PRODUCT(and, &)
DEFINE_BIT_PRODUCT(xor, ^)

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
    return __builtin_bit_cast(_Float16, (uint16_t)((i < 2 ? low : high) >> i % 2 * 16));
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
