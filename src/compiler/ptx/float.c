/* Floating-point arithmetic. An .f16 is LLVM's half, and a .bf16 is its 16 bits. */
#include "compiler/ptx/build.h"

#include <string.h>

const char *const ptx_rounding_names[] = {"rn", "rz", "rm", "rp"};

static bool is_narrow(PtxType type)
{
    return type == PTX_F16 || type == PTX_BF16;
}

static LLVMValueRef sign_bit(LLVMValueRef bits)
{
    return number(bits, UINT64_C(1) << (width_of(bits) - 1));
}

static LLVMValueRef constant_bits(Operation *op, PtxType type, uint64_t bits)
{
    return LLVMConstBitCast(LLVMConstInt(integer_type(op, ptx_types[type].bits), bits, false),
                            ptx_llvm_type(op->lowering, type));
}

static LLVMValueRef canonical_nan(Operation *op, PtxType type)
{
    return constant_bits(op, type, UINT64_MAX >> (65 - ptx_types[type].bits));
}

LLVMValueRef ptx_widen(Operation *op, LLVMValueRef value, PtxType type)
{
    LLVMTypeRef single = ptx_llvm_type(op->lowering, PTX_F32);
    if (type == PTX_F16)
        return LLVMBuildFPExt(op->builder, value, single, "");
    if (type == PTX_BF16)
        return ir_from_bits(op->builder, shift_left(op, resize(op, value, 32, false), word(op, 16)),
                            single);
    return value;
}

LLVMValueRef ptx_narrow(Operation *op, LLVMValueRef value, PtxType from, PtxType to,
                        PtxRounding rounding)
{
    LLVMTypeRef type = ptx_llvm_type(op->lowering, to);
    if (from == PTX_F32 && to == PTX_F16 && rounding == ROUND_NEAREST)
        return LLVMBuildFPTrunc(op->builder, value, type, "");
    const char *name = arena_format(op->lowering->arena, "__cupel_%s_from_%s", ptx_types[to].name,
                                    from == PTX_S64 ? "i64" : ptx_types[from].name);
    return ir_from_bits(
        op->builder,
        ir_call(op->builder, name, integer_type(op, 16), IR_ARGUMENTS(value, word(op, rounding))),
        type);
}

LLVMValueRef ptx_flush(Operation *op, LLVMValueRef value, PtxType type)
{
    uint32_t exponent = type == PTX_F32    ? 0x7f800000
                        : type == PTX_F16  ? 0x7c00
                        : type == PTX_BF16 ? 0x7f80
                                           : 0;
    if (!exponent || !ptx_take(op, "ftz"))
        return value;
    LLVMValueRef bits = ir_to_bits(op->builder, value);
    LLVMValueRef is_tiny =
        LLVMBuildIsNull(op->builder, bit_and(op, bits, number(bits, exponent)), "");
    return ir_from_bits(op->builder, choose(op, is_tiny, bit_and(op, bits, sign_bit(bits)), bits),
                        LLVMTypeOf(value));
}

static LLVMValueRef compare_with(Operation *op, LLVMValueRef value, LLVMRealPredicate predicate,
                                 double limit)
{
    return LLVMBuildFCmp(op->builder, predicate, value, LLVMConstReal(LLVMTypeOf(value), limit),
                         "");
}

LLVMValueRef ptx_clamp_float(Operation *op, LLVMValueRef value, PtxType type)
{
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(value));
    if (ptx_take(op, "relu"))
        return choose(op, compare_with(op, ptx_widen(op, value, type), LLVMRealOLE, 0), zero,
                      value);
    if (type == PTX_BF16 || !ptx_take(op, "sat"))
        return value;
    value = choose(op, compare_with(op, value, LLVMRealOGT, 0), value, zero);
    return choose(op, compare_with(op, value, LLVMRealOLT, 1), value,
                  LLVMConstReal(LLVMTypeOf(value), 1));
}

static void flush_sources(Operation *op)
{
    for (size_t i = 0; i < op->source_count; i++)
        op->in[i] = ptx_flush(op, op->in[i], op->type);
}

static void widen_sources(Operation *op)
{
    for (size_t i = 0; i < op->source_count; i++)
        op->in[i] = ptx_widen(op, op->in[i], op->type);
}

static LLVMValueRef narrow_result(Operation *op, LLVMValueRef value)
{
    return is_narrow(op->type) ? ptx_narrow(op, value, PTX_F32, op->type, ROUND_NEAREST) : value;
}

static LLVMValueRef round_to_nearest(Operation *op, const char *name)
{
    LLVMValueRef a = op->in[0], b = op->in[1];
    if (string_equals(name, "add"))
        return LLVMBuildFAdd(op->builder, a, b, "");
    if (string_equals(name, "sub"))
        return LLVMBuildFSub(op->builder, a, b, "");
    if (string_equals(name, "mul"))
        return LLVMBuildFMul(op->builder, a, b, "");
    if (string_equals(name, "div"))
        return LLVMBuildFDiv(op->builder, a, b, "");
    if (string_equals(name, "rcp"))
        return LLVMBuildFDiv(op->builder, LLVMConstReal(LLVMTypeOf(a), 1), a, "");
    return generic(op, string_equals(name, "fma") ? "llvm.fma" : "llvm.sqrt", op->in,
                   (unsigned)op->source_count);
}

static LLVMValueRef round_directed(Operation *op, const char *name, PtxRounding rounding)
{
    if (string_equals(name, "sub")) {
        name = "add";
        op->in[1] = LLVMBuildFNeg(op->builder, op->in[1], "");
    }
    name = arena_format(op->lowering->arena, "llvm.nvvm.%s.%s.%c", name,
                        ptx_rounding_names[rounding], op->type == PTX_F32 ? 'f' : 'd');
    return ir_call(op->builder, name, op->result_type, op->in, (unsigned)op->source_count);
}

/* A float has over twice the digits, so rounding a sum or product a second time does no harm. */
static LLVMValueRef bfloat_arithmetic(Operation *op)
{
    if (string_equals(op->detail, "fma"))
        return ir_call(op->builder, "__cupel_bf16_fma", op->result_type, op->in, 3);
    widen_sources(op);
    return narrow_result(op, round_to_nearest(op, op->detail));
}

LLVMValueRef ptx_arithmetic(Operation *op)
{
    int rounding = ptx_choose(op, is_narrow(op->type) ? "rn" : "rn rz rm rp");
    flush_sources(op);
    LLVMValueRef result;
    if (op->type == PTX_BF16) {
        result = bfloat_arithmetic(op);
    } else if (rounding > ROUND_NEAREST) {
        result = round_directed(op, op->detail, (PtxRounding)rounding);
    } else {
        result = round_to_nearest(op, op->detail);
        /* Without a rounding mode, a product and a sum may be fused. */
        if (rounding < 0 && LLVMIsABinaryOperator(result))
            LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
    }
    return ptx_clamp_float(op, ptx_flush(op, result, op->type), op->type);
}

/* The function's name has a '$' where its .ftz form differs. */
LLVMValueRef ptx_approximate(Operation *op)
{
    const char *name = op->detail, *mark = strchr(name, '$');
    if (mark)
        name = arena_format(op->lowering->arena, "%.*s%s%s", (int)(mark - name), name,
                            ptx_take(op, "ftz") ? ".ftz" : "", mark + 1);
    widen_sources(op);
    return narrow_result(
        op, ir_call(op->builder, name, LLVMTypeOf(op->in[0]), op->in, (unsigned)op->source_count));
}

static LLVMValueRef absolute(Operation *op, LLVMValueRef value)
{
    return op->type == PTX_BF16 ? bit_and(op, value, number(value, 0x7fff))
                                : generic(op, "llvm.fabs", &value, 1);
}

LLVMValueRef ptx_float_sign(Operation *op)
{
    flush_sources(op);
    LLVMValueRef value = op->in[0];
    if (string_equals(op->detail, "abs"))
        return absolute(op, value);
    return op->type == PTX_BF16 ? bit_xor(op, value, sign_bit(value))
                                : LLVMBuildFNeg(op->builder, value, "");
}

LLVMValueRef ptx_copy_sign(Operation *op)
{
    return generic(op, "llvm.copysign", IR_ARGUMENTS(op->in[1], op->in[0]));
}

/* Minus zero counts as less than zero, which neither LLVM nor Metal promises. */
static LLVMValueRef ordered_extreme(Operation *op, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef merged =
        LLVMBuildBinOp(op->builder, string_equals(op->detail, "llvm.minnum") ? LLVMOr : LLVMAnd,
                       ir_to_bits(op->builder, a), ir_to_bits(op->builder, b), "");
    return choose(op, LLVMBuildFCmp(op->builder, LLVMRealOEQ, a, b, ""),
                  ir_from_bits(op->builder, merged, LLVMTypeOf(a)),
                  generic(op, op->detail, IR_ARGUMENTS(a, b)));
}

LLVMValueRef ptx_float_extreme(Operation *op)
{
    flush_sources(op);
    LLVMValueRef signs = NULL;
    if (ptx_take(op, "xorsign") && ptx_take(op, "abs")) {
        signs = bit_xor(op, ir_to_bits(op->builder, op->in[0]), ir_to_bits(op->builder, op->in[1]));
        op->in[0] = absolute(op, op->in[0]);
        op->in[1] = absolute(op, op->in[1]);
    }
    if (op->type == PTX_BF16)
        widen_sources(op);
    LLVMValueRef result = ordered_extreme(op, op->in[0], op->in[1]);
    LLVMValueRef is_nan = NULL;
    if (ptx_take(op, "NaN"))
        is_nan = LLVMBuildFCmp(op->builder, LLVMRealUNO, op->in[0], op->in[1], "");
    else if (signs)
        is_nan = LLVMBuildFCmp(op->builder, LLVMRealUNO, result, result, "");
    if (op->type == PTX_BF16)
        result = piece(op, result, 1, 16);
    if (signs)
        result = ir_from_bits(
            op->builder,
            bit_or(op, ir_to_bits(op->builder, result), bit_and(op, signs, sign_bit(signs))),
            op->result_type);
    return is_nan ? choose(op, is_nan, canonical_nan(op, op->type), result) : result;
}
