/* Logic, shifts and bit fields. Unlike LLVM's, PTX's shifts are defined for every count. */
#include "compiler/ptx/build.h"

LLVMValueRef ptx_and(Operation *op)
{
    return bit_and(op, op->in[0], op->in[1]);
}

LLVMValueRef ptx_or(Operation *op)
{
    return bit_or(op, op->in[0], op->in[1]);
}

LLVMValueRef ptx_xor(Operation *op)
{
    return bit_xor(op, op->in[0], op->in[1]);
}

LLVMValueRef ptx_not(Operation *op)
{
    return bit_not(op, op->in[0]);
}

LLVMValueRef ptx_is_zero(Operation *op)
{
    return resize(op, LLVMBuildIsNull(op->builder, op->in[0], ""), width_of(op->in[0]), false);
}

/* The function of `count` inputs that has the given truth table, the first input counting most:
 * f(a, ...) = f(0, ...) ^ (a & (f(0, ...) ^ f(1, ...))). */
static LLVMValueRef apply_table(Operation *op, unsigned table, const LLVMValueRef *inputs,
                                unsigned count)
{
    if (count == 0)
        return word(op, table ? ~0U : 0);
    unsigned half = 1U << (count - 1), low = table & ((1U << half) - 1), high = table >> half;
    LLVMValueRef if_clear = apply_table(op, low, inputs + 1, count - 1);
    if (low == high)
        return if_clear;
    return bit_xor(op, if_clear,
                   bit_and(op, inputs[0], apply_table(op, low ^ high, inputs + 1, count - 1)));
}

LLVMValueRef ptx_truth_table(Operation *op)
{
    unsigned table = ptx_immediate(op->lowering, &op->sources[3]) & 0xff;
    LLVMValueRef result = apply_table(op, table, op->in, 3);
    if (op->in[4]) {
        LLVMValueRef any = LLVMBuildIsNotNull(op->builder, result, "");
        op->second =
            ptx_require(op, "or and") ? bit_and(op, any, op->in[4]) : bit_or(op, any, op->in[4]);
    }
    return result;
}

static LLVMValueRef zero_if_too_far(Operation *op, LLVMValueRef shifted, LLVMValueRef count)
{
    return choose(op, compare(op, count, LLVMIntULT, word(op, width_of(shifted))), shifted,
                  number(shifted, 0));
}

static LLVMValueRef clamped_left(Operation *op, LLVMValueRef value, LLVMValueRef count)
{
    return zero_if_too_far(op, shift_left(op, value, resize(op, count, width_of(value), false)),
                           count);
}

static LLVMValueRef clamped_right(Operation *op, LLVMValueRef value, LLVMValueRef count)
{
    unsigned bits = width_of(value);
    if (!ptx_is_signed(op->type))
        return zero_if_too_far(op, shift_right(op, value, resize(op, count, bits, false), false),
                               count);
    return shift_right(
        op, value, resize(op, minimum(op, count, word(op, bits - 1), false), bits, false), true);
}

LLVMValueRef ptx_shift_left(Operation *op)
{
    return clamped_left(op, op->in[0], op->in[1]);
}

LLVMValueRef ptx_shift_right(Operation *op)
{
    return clamped_right(op, op->in[0], op->in[1]);
}

LLVMValueRef ptx_funnel_shift(Operation *op)
{
    LLVMValueRef low = op->in[0], high = op->in[1], count = op->in[2];
    LLVMValueRef wrapped = generic(op, op->detail, IR_ARGUMENTS(high, low, count));
    if (ptx_require(op, "clamp wrap"))
        return wrapped;
    return choose(op, compare(op, count, LLVMIntULT, word(op, 32)), wrapped,
                  string_equals(op->detail, "llvm.fshl") ? low : high);
}

LLVMValueRef ptx_count_ones(Operation *op)
{
    return resize(op, generic(op, "llvm.ctpop", op->in, 1), 32, false);
}

static LLVMValueRef leading_zeros(Operation *op, LLVMValueRef value)
{
    return resize(op,
                  generic(op, "llvm.ctlz", IR_ARGUMENTS(value, LLVMConstNull(integer_type(op, 1)))),
                  32, false);
}

LLVMValueRef ptx_leading_zeros(Operation *op)
{
    return leading_zeros(op, op->in[0]);
}

LLVMValueRef ptx_reverse_bits(Operation *op)
{
    return generic(op, "llvm.bitreverse", op->in, 1);
}

LLVMValueRef ptx_find_bit(Operation *op)
{
    LLVMValueRef value = op->in[0];
    unsigned top = width_of(value) - 1;
    if (ptx_is_signed(op->type))
        value = bit_xor(op, value, shift_right(op, value, number(value, top), true));
    LLVMValueRef zeros = leading_zeros(op, value);
    if (!ptx_take(op, "shiftamt"))
        return subtract(op, word(op, top), zeros);
    return choose(op, LLVMBuildIsNull(op->builder, value, ""), word(op, ~0U), zeros);
}

static LLVMValueRef low_ones(Operation *op, LLVMValueRef count)
{
    return bit_not(op, clamped_left(op, LLVMConstAllOnes(op->result_type), count));
}

/* The lowest `length` bits, extended as the instruction's type says. */
static LLVMValueRef keep_low(Operation *op, LLVMValueRef value, LLVMValueRef length)
{
    if (!ptx_is_signed(op->type))
        return bit_and(op, value, low_ones(op, length));
    LLVMValueRef bits = word(op, width_of(value));
    LLVMValueRef spare = subtract(op, bits, minimum(op, length, bits, false));
    return clamped_right(op, clamped_left(op, value, spare), spare);
}

static LLVMValueRef low_byte(Operation *op, LLVMValueRef value)
{
    return bit_and(op, value, word(op, 0xff));
}

LLVMValueRef ptx_extract_field(Operation *op)
{
    return keep_low(op, clamped_right(op, op->in[0], low_byte(op, op->in[1])),
                    low_byte(op, op->in[2]));
}

LLVMValueRef ptx_insert_field(Operation *op)
{
    LLVMValueRef position = low_byte(op, op->in[2]);
    LLVMValueRef mask = clamped_left(op, low_ones(op, low_byte(op, op->in[3])), position);
    LLVMValueRef field = bit_and(op, clamped_left(op, op->in[0], position), mask);
    return bit_or(op, field, bit_and(op, op->in[1], bit_not(op, mask)));
}

static LLVMValueRef wrap_if_asked(Operation *op, LLVMValueRef count)
{
    return ptx_require(op, "clamp wrap") ? bit_and(op, count, word(op, 31)) : count;
}

LLVMValueRef ptx_field_mask(Operation *op)
{
    LLVMValueRef ones = low_ones(op, wrap_if_asked(op, op->in[1]));
    return clamped_left(op, ones, wrap_if_asked(op, op->in[0]));
}

LLVMValueRef ptx_extend_field(Operation *op)
{
    return keep_low(op, op->in[0], wrap_if_asked(op, op->in[1]));
}

LLVMValueRef ptx_permute(Operation *op)
{
    /* Each mode is four selectors of the plain form, chosen by the two lowest bits of c. */
    static const uint64_t selectors[] = {0x6543543243213210, 0x0123701267015670,
                                         0x3333222211110000, 0x3333322232113210,
                                         0x3210221011100000, 0x3232101032321010};
    int mode = ptx_choose(op, "f4e b4e rc8 ecl ecr rc16");
    if (mode >= 0) {
        LLVMValueRef place = shift_left(op, bit_and(op, op->in[2], word(op, 3)), word(op, 4));
        LLVMValueRef all = LLVMConstInt(integer_type(op, 64), selectors[mode], false);
        op->in[2] =
            resize(op, shift_right(op, all, resize(op, place, 64, false), false), 32, false);
    }
    return ir_call(op->builder, "llvm.nvvm.prmt", op->result_type, op->in, 3);
}
