/* cvt: between integers, floats and the packed formats. */
#include "compiler/ptx/build.h"

static LLVMValueRef unsupported(Operation *op)
{
    ptx_fail(op->lowering, "there is no conversion from .%s to .%s", ptx_types[op->types[1]].name,
             ptx_types[op->types[0]].name);
    return LLVMConstNull(ptx_llvm_type(op->lowering, ptx_types[op->type].element));
}

static PtxRounding required_rounding(Operation *op)
{
    return (PtxRounding)ptx_require(op, "rn rz rm rp");
}

/* Calls llvm.nvvm.<from>2<to>.<rounding>. */
static LLVMValueRef call_conversion(Operation *op, LLVMValueRef value, PtxType from, PtxType to,
                                    PtxRounding rounding)
{
    static const char *const letters[PTX_TYPE_COUNT] = {[PTX_S32] = "i",  [PTX_U32] = "ui",
                                                        [PTX_S64] = "ll", [PTX_U64] = "ull",
                                                        [PTX_F32] = "f",  [PTX_F64] = "d"};
    const char *name = arena_format(op->lowering->arena, "llvm.nvvm.%s2%s.%s", letters[from],
                                    letters[to], ptx_rounding_names[rounding]);
    return ir_call(op->builder, name, ptx_llvm_type(op->lowering, to), &value, 1);
}

static PtxType integer_like(PtxType type, unsigned bits)
{
    if (bits == 64)
        return ptx_is_signed(type) ? PTX_S64 : PTX_U64;
    return ptx_is_signed(type) ? PTX_S32 : PTX_U32;
}

static LLVMValueRef integer_to_integer(Operation *op, LLVMValueRef value, PtxType from, PtxType to)
{
    if (ptx_take(op, "sat"))
        value = ptx_saturate(op, value, ptx_is_signed(from), ptx_types[to].bits, ptx_is_signed(to));
    return resize(op, value, ptx_types[to].bits, ptx_is_signed(from));
}

static LLVMValueRef integer_to_float(Operation *op, LLVMValueRef value, PtxType from, PtxType to)
{
    bool is_signed = ptx_is_signed(from);
    unsigned bits = ptx_types[from].bits;
    PtxRounding rounding = required_rounding(op);
    ptx_take(op, "ftz");
    if (ptx_take(op, "sat"))
        value = ptx_saturate(op, value, is_signed, 1, false);
    if (to == PTX_F16 || to == PTX_BF16)
        return ptx_narrow(op, resize(op, value, 64, is_signed), integer_like(from, 64), to,
                          rounding);
    if (to != PTX_F32 && to != PTX_F64)
        return unsupported(op);
    bool is_exact = bits <= (to == PTX_F32 ? 16 : 32);
    if (rounding == ROUND_NEAREST || is_exact)
        return LLVMBuildCast(op->builder, is_signed ? LLVMSIToFP : LLVMUIToFP, value,
                             ptx_llvm_type(op->lowering, to), "");
    return call_conversion(op, value, from, to, rounding);
}

/* `from` is .f32 or .f64 here, and below. */
static LLVMValueRef float_to_integer(Operation *op, LLVMValueRef value, PtxType from, PtxType to)
{
    unsigned bits = ptx_types[to].bits;
    ptx_take(op, "sat");
    LLVMValueRef result = call_conversion(op, value, from, integer_like(to, bits),
                                          (PtxRounding)ptx_require(op, "rni rzi rmi rpi"));
    result = resize(op, ptx_saturate(op, result, ptx_is_signed(to), bits, ptx_is_signed(to)), bits,
                    false);
    if (from != PTX_F64 || bits >= 32)
        return result;
    /* A double's NaN gives the top bit alone, at every width. */
    return choose(op, LLVMBuildFCmp(op->builder, LLVMRealUNO, value, value, ""),
                  number(result, 1U << (bits - 1)), result);
}

/* Infinity becomes the greatest finite number, if the instruction has .satfinite. */
static LLVMValueRef keep_finite(Operation *op, LLVMValueRef value, uint32_t infinity, uint32_t step)
{
    if (!ptx_take(op, "satfinite"))
        return value;
    LLVMValueRef bits = ir_to_bits(op->builder, value);
    LLVMValueRef size = bit_and(op, bits, number(bits, (UINT64_C(1) << (width_of(bits) - 1)) - 1));
    return choose(op, compare(op, size, LLVMIntEQ, number(bits, infinity)),
                  subtract(op, bits, number(bits, step)), bits);
}

static LLVMValueRef to_tensor_float(Operation *op, LLVMValueRef value)
{
    PtxRounding rounding = ptx_take(op, "rna") ? ROUND_AWAY : (PtxRounding)ptx_require(op, "rn rz");
    value = ir_call(op->builder, "__cupel_tf32_from_f32", integer_type(op, 32),
                    IR_ARGUMENTS(value, word(op, rounding)));
    return keep_finite(op, value, 0x7f800000, 1 << 13);
}

static LLVMValueRef to_eight_bits(Operation *op, LLVMValueRef value, PtxType to)
{
    ptx_require(op, "rn");
    ptx_require(op, "satfinite");
    return ir_call(op->builder, to == PTX_E4M3 ? "__cupel_e4m3_from_f32" : "__cupel_e5m2_from_f32",
                   integer_type(op, 8), &value, 1);
}

static LLVMValueRef float_to_float(Operation *op, LLVMValueRef value, PtxType from, PtxType to)
{
    static const char *const to_whole[] = {"llvm.rint", "llvm.trunc", "llvm.floor", "llvm.ceil"};
    int whole = ptx_choose(op, "rni rzi rmi rpi");
    if (whole >= 0)
        value = generic(op, to_whole[whole], &value, 1);
    value = ptx_clamp_float(op, value, from);
    if (to == PTX_TF32 || to == PTX_E4M3 || to == PTX_E5M2) {
        if (from != PTX_F32)
            return unsupported(op);
        return to == PTX_TF32 ? to_tensor_float(op, value) : to_eight_bits(op, value, to);
    }

    bool loses_bits = ptx_types[to].bits < ptx_types[ptx_types[op->types[1]].element].bits;
    int chosen = loses_bits ? (int)required_rounding(op) : ptx_choose(op, "rn rz rm rp");
    PtxRounding rounding = chosen < 0 ? ROUND_NEAREST : (PtxRounding)chosen;
    if (to == PTX_F16 || to == PTX_BF16)
        return keep_finite(op, ptx_narrow(op, value, from, to, rounding),
                           to == PTX_F16 ? 0x7c00 : 0x7f80, 1);
    if (loses_bits && rounding != ROUND_NEAREST)
        value = call_conversion(op, value, from, to, rounding);
    else
        value = LLVMBuildFPCast(op->builder, value, ptx_llvm_type(op->lowering, to), "");
    return loses_bits ? ptx_flush(op, value, to) : value;
}

static LLVMValueRef from_eight_bits(Operation *op, LLVMValueRef value, PtxType from)
{
    LLVMValueRef bits = from == PTX_E4M3 ? ir_call(op->builder, "__cupel_f16_from_e4m3",
                                                   integer_type(op, 16), &value, 1)
                                         : join(op, IR_ARGUMENTS(number(value, 0), value));
    return ir_from_bits(op->builder, bits, ptx_llvm_type(op->lowering, PTX_F16));
}

static LLVMValueRef convert_scalar(Operation *op, LLVMValueRef value, PtxType from, PtxType to)
{
    if (from == PTX_E4M3 || from == PTX_E5M2) {
        value = from_eight_bits(op, value, from);
        from = PTX_F16;
    }
    if (ptx_types[from].kind == KIND_BITS || ptx_types[from].bits < 8 || from == PTX_TF32)
        return unsupported(op);
    if (!ptx_is_float(from))
        return ptx_is_float(to) ? integer_to_float(op, value, from, to)
                                : integer_to_integer(op, value, from, to);

    /* Only .f32 values are flushed. */
    value = from == PTX_F32 ? ptx_flush(op, value, from) : ptx_widen(op, value, from);
    ptx_take(op, "ftz");
    from = from == PTX_F64 ? PTX_F64 : PTX_F32;
    return ptx_is_float(to) ? float_to_float(op, value, from, to)
                            : float_to_integer(op, value, from, to);
}

LLVMValueRef ptx_convert(Operation *op)
{
    PtxType from = ptx_types[op->types[1]].element, to = ptx_types[op->type].element;
    unsigned count = ptx_is_packed(op->type) ? 2 : 1;
    if (op->source_count * (ptx_is_packed(op->types[1]) ? 2 : 1) != count) {
        ptx_fail(op->lowering, "the sources do not fill the destination");
        return NULL;
    }
    if (count == 1)
        return convert_scalar(op, op->in[0], from, to);

    LLVMValueRef halves[2];
    for (unsigned i = 0; i < 2; i++) {
        /* Of two sources, the first goes to the upper half. */
        LLVMValueRef source =
            op->in[1] ? op->in[1 - i]
                      : ir_from_bits(op->builder, piece(op, op->in[0], i, ptx_types[from].bits),
                                     ptx_llvm_type(op->lowering, from));
        halves[i] = convert_scalar(op, source, from, to);
    }
    return join(op, halves, 2);
}

LLVMValueRef ptx_pack(Operation *op)
{
    unsigned bits = ptx_types[op->type].bits;
    if (op->types[1] != PTX_S32 || bits > 16 || ptx_is_float(op->type) ||
        ptx_types[op->type].kind == KIND_BITS || (bits < 16) != (op->in[2] != NULL)) {
        ptx_fail(op->lowering,
                 "packs two .s32 into 16-bit integers or, with a third source, narrower ones");
        return NULL;
    }
    LLVMValueRef result = op->in[2] ? op->in[2] : word(op, 0);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef part = ptx_saturate(op, op->in[i], true, bits, ptx_is_signed(op->type));
        result = bit_or(op, shift_left(op, result, word(op, bits)),
                        bit_and(op, part, word(op, (1U << bits) - 1)));
    }
    return result;
}
