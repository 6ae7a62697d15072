#include "mslc/cpu/shape.h"

#include <string.h>

static uint64_t low_bits(uint64_t number, unsigned count)
{
    return count < ALL_BITS ? number & ((UINT64_C(1) << count) - 1) : number;
}

static int64_t sign_extend(uint64_t number, unsigned width)
{
    return width ? (int64_t)(number << (ALL_BITS - width)) >> (ALL_BITS - width) : 0;
}

/* The longest rows, up to the given length, in which the numbers agree from that bit upwards. */
static unsigned agreeing_lanes(const int64_t *numbers, unsigned row, unsigned bit)
{
    for (unsigned lane = 1; lane < CPU_LANES; lane++)
        if (numbers[lane] >> bit != numbers[lane - 1] >> bit)
            row = smaller(row, lane & -lane);
    return row;
}

static Shape normalise(Shape shape, unsigned width)
{
    if (width && shape.zeros >= width) {
        shape.row = CPU_LANES;
        shape.zeros = shape.exact_bits = ALL_BITS;
    }
    if (shape.row < SHORTEST_ROW)
        shape.row = 1;
    if (shape.row == 1 || shape.exact_bits >= width)
        shape.exact_bits = ALL_BITS;
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        shape.offsets[lane] = sign_extend((uint64_t)shape.offsets[lane], width);
    return shape;
}

unsigned shape_width(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return space_is_local(LLVMGetPointerAddressSpace(type)) ? 32 : 64;
    unsigned width = LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return width > 1 && width <= ALL_BITS ? width : 0;
}

Shape shape_uniform(void)
{
    return (Shape){.row = CPU_LANES, .exact_bits = ALL_BITS};
}

Shape shape_varying(void)
{
    return (Shape){.row = 1, .exact_bits = ALL_BITS};
}

Shape shape_constant(uint64_t number, unsigned width)
{
    Shape shape = shape_linear(ALL_BITS, 0);
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        shape.offsets[lane] = sign_extend(number, width);
    return shape;
}

Shape shape_linear(unsigned zeros, int64_t stride)
{
    Shape shape = {.row = CPU_LANES, .zeros = zeros, .exact_bits = ALL_BITS};
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        shape.offsets[lane] = stride * lane;
    return shape;
}

Shape shape_of_rows(unsigned row, unsigned width)
{
    bool usable = row == CPU_LANES || (width && row >= SHORTEST_ROW);
    return (Shape){.row = usable ? row : 1, .exact_bits = ALL_BITS};
}

bool shape_equals(const Shape *left, const Shape *right)
{
    return left->row == right->row && left->zeros == right->zeros &&
           left->exact_bits == right->exact_bits &&
           memcmp(left->offsets, right->offsets, sizeof left->offsets) == 0;
}

bool shape_is_varying(const Shape *shape)
{
    return shape->row == 1;
}

bool shape_is_uniform(const Shape *shape)
{
    return shape_equal_lanes(shape) == CPU_LANES;
}

bool shape_is_known(const Shape *shape)
{
    return shape->zeros == ALL_BITS;
}

bool shape_is_guess(const Shape *shape)
{
    return shape->exact_bits < ALL_BITS;
}

unsigned shape_equal_lanes(const Shape *shape)
{
    return shape_is_guess(shape) ? 1 : agreeing_lanes(shape->offsets, shape->row, 0);
}

unsigned shape_low_zeros(const Shape *shape)
{
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        bits |= (uint64_t)shape->offsets[lane];
    return smaller(shape->zeros, low_bit(bits));
}

int64_t shape_distance(const Shape *shape, unsigned lane, unsigned row, unsigned width)
{
    return sign_extend((uint64_t)shape->offsets[lane] - (uint64_t)shape->offsets[lane & -row],
                       width);
}

static Shape add(const Shape *left, const Shape *right, uint64_t sign, unsigned width)
{
    Shape sum = {.row = smaller(left->row, right->row),
                 .zeros = smaller(left->zeros, right->zeros),
                 .exact_bits = smaller(left->exact_bits, right->exact_bits)};
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        sum.offsets[lane] =
            (int64_t)((uint64_t)left->offsets[lane] + sign * (uint64_t)right->offsets[lane]);
    return normalise(sum, width);
}

Shape shape_meet(const Shape *left, const Shape *right, bool lanes_mix, unsigned width)
{
    Shape difference = add(left, right, UINT64_MAX, width), meet = *left;
    meet.row = lanes_mix ? 1 : agreeing_lanes(difference.offsets, difference.row, 0);
    meet.zeros = shape_low_zeros(&difference);
    meet.exact_bits = difference.exact_bits;
    return normalise(meet, width);
}

static Shape scale(const Shape *shape, uint64_t factor, unsigned width)
{
    Shape product = *shape;
    product.zeros = smaller(shape->zeros + low_bit(factor), ALL_BITS);
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        product.offsets[lane] = (int64_t)((uint64_t)shape->offsets[lane] * factor);
    return normalise(product, width);
}

static Shape unknown_function(const Shape *left, const Shape *right, unsigned zeros, unsigned width)
{
    Shape result = shape_of_rows(smaller(shape_equal_lanes(left), shape_equal_lanes(right)), width);
    result.zeros = zeros;
    return normalise(result, width);
}

/* The same value with the lanes' constants confined to the low `bits` bits, which the bases leave
 * free. Where the constants carry into the bases, rows get shorter. */
static Shape separate(const Shape *shape, unsigned bits)
{
    Shape parts = {.zeros = bits, .exact_bits = ALL_BITS};
    parts.row = shape_is_guess(shape) ? 1 : agreeing_lanes(shape->offsets, shape->row, bits);
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        parts.offsets[lane] = (int64_t)low_bits((uint64_t)shape->offsets[lane], bits);
    return parts;
}

static bool is_number(const Shape *shape)
{
    return shape_is_known(shape) && shape_is_uniform(shape);
}

static Shape bitwise(LLVMOpcode opcode, const Shape *left, const Shape *right, unsigned width)
{
    unsigned bits = smaller(smaller(left->zeros, right->zeros), width - 1);
    Shape result = separate(left, bits), other = separate(right, bits);
    result.row = smaller(result.row, other.row);
    for (unsigned lane = 0; lane < CPU_LANES; lane++) {
        int64_t a = result.offsets[lane], b = other.offsets[lane];
        result.offsets[lane] = opcode == LLVMAnd ? a & b : opcode == LLVMOr ? a | b : a ^ b;
    }
    if (opcode == LLVMAnd && is_number(right)) {
        uint64_t high = low_bits((uint64_t)right->offsets[0], width) >> bits;
        result.zeros = smaller(bits + low_bit(high), ALL_BITS);
    }
    return normalise(result, width);
}

static Shape shift_right(const Shape *shape, unsigned count, unsigned width)
{
    unsigned bits = smaller(shape->zeros, width - 1);
    Shape result = separate(shape, bits);
    if (result.row < SHORTEST_ROW)
        result = separate(shape, bits = smaller(bits, count));
    result.zeros = bits > count ? bits - count : 0;
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        result.offsets[lane] >>= count;
    return normalise(result, width);
}

/* Low bits that the divisor lacks pass into the remainder, and do not change the quotient. */
static Shape divide(LLVMOpcode opcode, const Shape *shape, uint64_t divisor, unsigned width)
{
    Shape parts = separate(shape, smaller(shape->zeros, low_bit(divisor)));
    return opcode == LLVMURem ? normalise(parts, width) : shape_of_rows(parts.row, width);
}

Shape shape_binary(LLVMOpcode opcode, const Shape *left, const Shape *right, unsigned width)
{
    uint64_t number = low_bits((uint64_t)right->offsets[0], width);
    switch (opcode) {
    case LLVMAdd: return add(left, right, 1, width);
    case LLVMSub: return add(left, right, UINT64_MAX, width);
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return bitwise(opcode, left, right, width);
    case LLVMMul:
        if (is_number(right))
            return scale(left, number, width);
        return unknown_function(left, right, shape_low_zeros(left) + shape_low_zeros(right), width);
    case LLVMShl:
        if (is_number(right) && number < width)
            return scale(left, UINT64_C(1) << number, width);
        return unknown_function(left, right, shape_low_zeros(left), width);
    case LLVMLShr:
    case LLVMAShr:
        if (is_number(right) && number < width)
            return shift_right(left, (unsigned)number, width);
        break;
    case LLVMUDiv:
    case LLVMURem:
        if (is_number(right) && number != 0)
            return divide(opcode, left, number, width);
        break;
    default: break;
    }
    return unknown_function(left, right, 0, width);
}

Shape shape_resize(const Shape *shape, unsigned from, unsigned to, bool is_signed)
{
    Shape result = *shape;
    if (to <= from)
        return normalise(result, to);
    if (shape_is_known(shape)) {
        for (unsigned lane = 0; !is_signed && lane < CPU_LANES; lane++)
            result.offsets[lane] = (int64_t)low_bits((uint64_t)shape->offsets[lane], from);
        return normalise(result, to);
    }
    Shape exact = separate(shape, shape->zeros);
    if (exact.row == shape->row || shape_is_guess(shape) ||
        shape_equal_lanes(shape) >= SHORTEST_ROW)
        return normalise(exact, to);

    result.exact_bits = from;
    for (unsigned lane = 0; lane < CPU_LANES; lane++)
        result.offsets[lane] =
            shape->offsets[lane & -shape->row] + shape_distance(shape, lane, shape->row, from);
    return normalise(result, to);
}
