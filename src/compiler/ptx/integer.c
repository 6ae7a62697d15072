/* Integer arithmetic, and the carry flag. */
#include "compiler/ptx/build.h"

LLVMValueRef ptx_saturate(Operation *op, LLVMValueRef value, bool from_signed, unsigned bits,
                          bool to_signed)
{
    unsigned width = width_of(value), magnitude = bits - to_signed;
    if (from_signed && !to_signed)
        value = maximum(op, value, number(value, 0), true);
    else if (from_signed && bits < width)
        value =
            maximum(op, value, bit_not(op, number(value, (UINT64_C(1) << magnitude) - 1)), true);
    if (magnitude < width - from_signed)
        value = minimum(op, value, number(value, (UINT64_C(1) << magnitude) - 1), from_signed);
    return value;
}

static LLVMValueRef carry_flag(Operation *op)
{
    PtxLowering *lowering = op->lowering;
    if (!lowering->carry)
        lowering->carry = ir_entry_alloca(lowering->function, integer_type(op, 1));
    return lowering->carry;
}

/* a + b or a - b, with the carry in and out that the instruction asks for. As in the hardware,
 * the flag after a subtraction is the opposite of the borrow. */
static LLVMValueRef combine(Operation *op, LLVMValueRef a, LLVMValueRef b, bool subtracts)
{
    if (op->type == PTX_S32 && !*op->detail && ptx_take(op, "sat"))
        return generic(op, subtracts ? "llvm.ssub.sat" : "llvm.sadd.sat", IR_ARGUMENTS(a, b));
    LLVMValueRef result = subtracts ? subtract(op, a, b) : add(op, a, b);
    bool carries_out = width_of(a) > 16 && ptx_take(op, "cc");
    LLVMValueRef overflow = NULL;
    if (carries_out)
        overflow = subtracts ? compare(op, a, LLVMIntULT, b) : compare(op, result, LLVMIntULT, a);

    if (string_equals(op->detail, "carry")) {
        LLVMValueRef flag = LLVMBuildLoad2(op->builder, integer_type(op, 1), carry_flag(op), "");
        LLVMValueRef unit = resize(op, subtracts ? bit_not(op, flag) : flag, width_of(a), false);
        LLVMValueRef partial = result;
        result = subtracts ? subtract(op, partial, unit) : add(op, partial, unit);
        if (carries_out)
            overflow =
                bit_or(op, overflow, compare(op, subtracts ? partial : result, LLVMIntULT, unit));
    }
    if (carries_out)
        LLVMBuildStore(op->builder, subtracts ? bit_not(op, overflow) : overflow, carry_flag(op));
    return result;
}

LLVMValueRef ptx_add(Operation *op)
{
    return combine(op, op->in[0], op->in[1], false);
}

LLVMValueRef ptx_subtract(Operation *op)
{
    return combine(op, op->in[0], op->in[1], true);
}

static LLVMValueRef wide_product(Operation *op, LLVMValueRef a, LLVMValueRef b, unsigned bits)
{
    bool is_signed = ptx_is_signed(op->type);
    return multiply(op, resize(op, a, bits, is_signed), resize(op, b, bits, is_signed));
}

static LLVMValueRef high_product(Operation *op, LLVMValueRef a, LLVMValueRef b)
{
    unsigned bits = width_of(a);
    if (bits < 64)
        return piece(op, wide_product(op, a, b, 2 * bits), 1, bits);
    return ir_call(op->builder,
                   ptx_is_signed(op->type) ? "llvm.nvvm.mulhi.ll" : "llvm.nvvm.mulhi.ull",
                   LLVMTypeOf(a), IR_ARGUMENTS(a, b));
}

LLVMValueRef ptx_multiply(Operation *op)
{
    LLVMValueRef product = ptx_require(op, "lo hi") ? high_product(op, op->in[0], op->in[1])
                                                    : multiply(op, op->in[0], op->in[1]);
    return op->in[2] ? combine(op, product, op->in[2], false) : product;
}

LLVMValueRef ptx_multiply_wide(Operation *op)
{
    LLVMValueRef product = wide_product(op, op->in[0], op->in[1], 2 * width_of(op->in[0]));
    return op->in[2] ? add(op, product, op->in[2]) : product;
}

static LLVMValueRef low_24_bits(Operation *op, LLVMValueRef value)
{
    return shift_right(op, shift_left(op, value, word(op, 8)), word(op, 8),
                       ptx_is_signed(op->type));
}

LLVMValueRef ptx_multiply_24(Operation *op)
{
    LLVMValueRef product =
        wide_product(op, low_24_bits(op, op->in[0]), low_24_bits(op, op->in[1]), 64);
    if (ptx_require(op, "lo hi"))
        product = shift_right(op, product, number(product, 16), false);
    product = resize(op, product, 32, false);
    return op->in[2] ? combine(op, product, op->in[2], false) : product;
}

LLVMValueRef ptx_divide(Operation *op)
{
    return LLVMBuildBinOp(op->builder, ptx_is_signed(op->type) ? LLVMSDiv : LLVMUDiv, op->in[0],
                          op->in[1], "");
}

LLVMValueRef ptx_remainder(Operation *op)
{
    return LLVMBuildBinOp(op->builder, ptx_is_signed(op->type) ? LLVMSRem : LLVMURem, op->in[0],
                          op->in[1], "");
}

LLVMValueRef ptx_absolute(Operation *op)
{
    return generic(op, "llvm.abs", IR_ARGUMENTS(op->in[0], LLVMConstNull(integer_type(op, 1))));
}

LLVMValueRef ptx_negate(Operation *op)
{
    return LLVMBuildNeg(op->builder, op->in[0], "");
}

LLVMValueRef ptx_extreme(Operation *op)
{
    bool is_signed = ptx_is_signed(op->type);
    LLVMValueRef result = string_equals(op->detail, "min")
                              ? minimum(op, op->in[0], op->in[1], is_signed)
                              : maximum(op, op->in[0], op->in[1], is_signed);
    return is_signed && ptx_take(op, "relu") ? maximum(op, result, number(result, 0), true)
                                             : result;
}

LLVMValueRef ptx_sum_of_difference(Operation *op)
{
    bool is_signed = ptx_is_signed(op->type);
    LLVMValueRef larger = maximum(op, op->in[0], op->in[1], is_signed);
    return add(op, subtract(op, larger, minimum(op, op->in[0], op->in[1], is_signed)), op->in[2]);
}

LLVMValueRef ptx_dot_product(Operation *op)
{
    if (op->types[1] != PTX_U32 && op->types[1] != PTX_S32) {
        ptx_fail(op->lowering, "the second type is .u32 or .s32");
        return NULL;
    }
    const char *name = arena_format(op->lowering->arena, "llvm.nvvm.idp%sa.%c.%c", op->detail,
                                    *ptx_types[op->types[0]].name, *ptx_types[op->types[1]].name);
    if (string_equals(op->detail, "4"))
        return ir_call(op->builder, name, op->result_type, op->in, 3);
    LLVMValueRef is_high =
        LLVMConstInt(integer_type(op, 1), (uint64_t)ptx_require(op, "lo hi"), false);
    return ir_call(op->builder, name, op->result_type,
                   IR_ARGUMENTS(op->in[0], op->in[1], is_high, op->in[2]));
}
