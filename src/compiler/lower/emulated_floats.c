/* emulate_floats: arithmetic in double calls the device library, and arithmetic that MSL lacks for
 * half and bfloat is done in float. Values keep their types, which then only name a size.
 *
 * Requires: scalar arithmetic.
 * Ensures:  all that is still done to a double is to move it, or to read or change its sign.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/passes.h"

static const char *const double_routines[] = {
    [INTRINSIC_FMA] = "fma",         [INTRINSIC_FMULADD] = "fma", [INTRINSIC_SQRT] = "sqrt",
    [INTRINSIC_MINNUM] = "min",      [INTRINSIC_MAXNUM] = "max",  [INTRINSIC_MINIMUMNUM] = "min",
    [INTRINSIC_MAXIMUMNUM] = "max",  [INTRINSIC_FLOOR] = "floor", [INTRINSIC_CEIL] = "ceil",
    [INTRINSIC_TRUNC] = "trunc",     [INTRINSIC_RINT] = "rint",   [INTRINSIC_NEARBYINT] = "rint",
    [INTRINSIC_ROUND_EVEN] = "rint", [INTRINSIC_ROUND] = "round",
};

/* Calls __cupel_f64_<name> on the operands' bits. */
static LLVMValueRef call_routine(Compilation *compilation, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *operands, unsigned count)
{
    LLVMBuilderRef builder = compilation->builder;
    for (unsigned i = 0; i < count; i++)
        operands[i] = ir_to_bits(builder, operands[i]);
    LLVMTypeRef bits = LLVMIntTypeInContext(compilation->context, ir_scalar_bits(result));
    LLVMValueRef call = ir_call(builder, arena_format(compilation->scratch, "__cupel_f64_%s", name),
                                bits, operands, count);
    return ir_from_bits(builder, call, result);
}

/* The bits of a predicate say which of equal, greater, less and unordered make it true. */
static LLVMValueRef compare_doubles(Compilation *compilation, LLVMRealPredicate predicate,
                                    LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = compilation->builder;
    if (__builtin_popcount(predicate) > 2)
        return LLVMBuildNot(
            builder, compare_doubles(compilation, predicate ^ LLVMRealPredicateTrue, a, b), "");
    static const char *const relations[] = {"equal", "less", "less", "unordered"};
    LLVMValueRef result = LLVMConstNull(compilation->i1);
    for (unsigned i = 0; i < COUNT_OF(relations); i++) {
        bool swapped = 1U << i == LLVMRealOGT;
        if (predicate >> i & 1)
            result = LLVMBuildOr(builder,
                                 call_routine(compilation, relations[i], compilation->i1,
                                              IR_ARGUMENTS(swapped ? b : a, swapped ? a : b)),
                                 result, "");
    }
    return result;
}

LLVMValueRef widen_to_float(Compilation *compilation, LLVMValueRef value)
{
    LLVMBuilderRef builder = compilation->builder;
    if (ir_kind(value) != LLVMBFloatTypeKind)
        return LLVMBuildFPCast(builder, value, compilation->f32, "");
    LLVMValueRef bits = LLVMBuildZExt(builder, ir_to_bits(builder, value), compilation->i32, "");
    return ir_from_bits(builder, LLVMBuildShl(builder, bits, constant_i32(compilation, 16), ""),
                        compilation->f32);
}

static LLVMValueRef narrow_from_float(Compilation *compilation, LLVMValueRef value,
                                      LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    if (LLVMGetTypeKind(type) != LLVMBFloatTypeKind)
        return LLVMBuildFPCast(builder, value, type, "");
    LLVMValueRef bits = ir_to_bits(builder, value), half_width = constant_i32(compilation, 16);
    LLVMValueRef odd = LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, half_width, ""),
                                    constant_i32(compilation, 1), "");
    LLVMValueRef rounded = LLVMBuildAdd(
        builder, bits, LLVMBuildAdd(builder, odd, constant_i32(compilation, 0x7fff), ""), "");
    LLVMValueRef is_nan = LLVMBuildFCmp(builder, LLVMRealUNO, value, value, "");
    rounded = LLVMBuildSelect(builder, is_nan, constant_i32(compilation, 0x7fff),
                              LLVMBuildLShr(builder, rounded, half_width, ""), "");
    return ir_from_bits(builder, LLVMBuildTrunc(builder, rounded, compilation->i16, ""), type);
}

/* The library converts to 32 or 64 bits; a narrower saturating conversion clamps afterwards. */
static LLVMValueRef double_to_integer(Compilation *compilation, LLVMValueRef value,
                                      LLVMTypeRef type, bool is_signed)
{
    LLVMBuilderRef builder = compilation->builder;
    unsigned bits = ir_scalar_bits(type), full = bits <= 32 ? 32 : 64;
    LLVMTypeRef wide = LLVMIntTypeInContext(compilation->context, full);
    LLVMValueRef result = call_routine(
        compilation, arena_format(compilation->scratch, "to_%c%u", is_signed ? 'i' : 'u', full),
        wide, IR_ARGUMENTS(value));
    if (bits == full)
        return result;
    uint64_t largest = (UINT64_C(1) << (bits - is_signed)) - 1;
    result = ir_call_intrinsic(builder, is_signed ? "llvm.smin" : "llvm.umin", wide,
                               IR_ARGUMENTS(result, ir_constant_like(result, largest)));
    if (is_signed)
        result = ir_call_intrinsic(builder, "llvm.smax", wide,
                                   IR_ARGUMENTS(result, ir_constant_like(result, ~largest)));
    return LLVMBuildTrunc(builder, result, type, "");
}

static LLVMValueRef integer_to_double(Compilation *compilation, LLVMValueRef value,
                                      LLVMTypeRef type, bool is_signed)
{
    unsigned full = ir_scalar_bits(LLVMTypeOf(value)) <= 32 ? 32 : 64;
    value = LLVMBuildIntCast2(compilation->builder, value,
                              LLVMIntTypeInContext(compilation->context, full), is_signed, "");
    return call_routine(
        compilation, arena_format(compilation->scratch, "from_%c%u", is_signed ? 'i' : 'u', full),
        type, IR_ARGUMENTS(value));
}

static LLVMValueRef emulate_double_call(Compilation *compilation, LLVMValueRef call)
{
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic == INTRINSIC_TO_SIGNED || intrinsic == INTRINSIC_TO_UNSIGNED)
        return double_to_integer(compilation, LLVMGetOperand(call, 0), LLVMTypeOf(call),
                                 intrinsic == INTRINSIC_TO_SIGNED);
    if (intrinsic >= COUNT_OF(double_routines) || !double_routines[intrinsic])
        return NULL;
    LLVMValueRef operands[3];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMGetOperand(call, i);
    return call_routine(compilation, double_routines[intrinsic], LLVMTypeOf(call), operands, count);
}

static LLVMValueRef emulate_double(Compilation *compilation, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    LLVMValueRef b = LLVMGetNumOperands(instruction) > 1 ? LLVMGetOperand(instruction, 1) : NULL;
    switch (opcode) {
    case LLVMFAdd: return call_routine(compilation, "add", type, IR_ARGUMENTS(a, b));
    case LLVMFSub:
        return call_routine(compilation, "add", type,
                            IR_ARGUMENTS(a, LLVMBuildFNeg(compilation->builder, b, "")));
    case LLVMFMul: return call_routine(compilation, "mul", type, IR_ARGUMENTS(a, b));
    case LLVMFDiv: return call_routine(compilation, "div", type, IR_ARGUMENTS(a, b));
    case LLVMFRem: return ir_call(compilation->builder, "__nv_fmod", type, IR_ARGUMENTS(a, b));
    case LLVMFCmp: return compare_doubles(compilation, LLVMGetFCmpPredicate(instruction), a, b);
    case LLVMFPExt:
        return call_routine(compilation, "from_f32", type,
                            IR_ARGUMENTS(widen_to_float(compilation, a)));
    case LLVMFPTrunc:
        return call_routine(compilation,
                            type == compilation->f32                    ? "to_f32"
                            : LLVMGetTypeKind(type) == LLVMHalfTypeKind ? "to_f16"
                                                                        : "to_bf16",
                            type, IR_ARGUMENTS(a));
    case LLVMFPToSI:
    case LLVMFPToUI: return double_to_integer(compilation, a, type, opcode == LLVMFPToSI);
    case LLVMSIToFP:
    case LLVMUIToFP: return integer_to_double(compilation, a, type, opcode == LLVMSIToFP);
    case LLVMCall: return emulate_double_call(compilation, instruction);
    default: return NULL;
    }
}

static LLVMValueRef call_in_float(Compilation *compilation, LLVMValueRef call, bool is_half)
{
    Intrinsic intrinsic = intrinsic_of(call);
    bool fused = intrinsic == INTRINSIC_FMA || intrinsic == INTRINSIC_FMULADD;
    if (intrinsic >= COUNT_OF(double_routines) || !double_routines[intrinsic] || (fused && is_half))
        return NULL;
    LLVMValueRef operands[3];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        operands[i] = widen_to_float(compilation, LLVMGetOperand(call, i));
    size_t length;
    const char *name = LLVMIntrinsicGetName(LLVMGetIntrinsicID(ir_callee(call)), &length);
    LLVMValueRef result =
        ir_call_intrinsic(compilation->builder, arena_copy(compilation->scratch, name, length),
                          compilation->f32, operands, count);
    return narrow_from_float(compilation, result, LLVMTypeOf(call));
}

/* Float has more than twice their precision, so rounding twice gives the right result. */
static LLVMValueRef emulate_narrow(Compilation *compilation, LLVMValueRef instruction, bool is_half)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef a = LLVMGetOperand(instruction, 0);
    if (opcode == LLVMCall)
        return call_in_float(compilation, instruction, is_half);
    if (opcode == LLVMSIToFP || opcode == LLVMUIToFP)
        return narrow_from_float(compilation,
                                 LLVMBuildCast(builder, opcode, a, compilation->f32, ""), type);
    if (is_half && opcode != LLVMFDiv && opcode != LLVMFRem)
        return NULL;
    if (opcode == LLVMFPExt || opcode == LLVMFPTrunc)
        return narrow_from_float(compilation, widen_to_float(compilation, a), type);
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
        return LLVMBuildCast(builder, opcode, widen_to_float(compilation, a), type, "");
    if (opcode != LLVMFCmp && !LLVMIsABinaryOperator(instruction))
        return NULL;
    a = widen_to_float(compilation, a);
    LLVMValueRef b = widen_to_float(compilation, LLVMGetOperand(instruction, 1));
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), a, b, "");
    if (opcode == LLVMFRem)
        return narrow_from_float(
            compilation, ir_call(builder, "__nv_fmodf", compilation->f32, IR_ARGUMENTS(a, b)),
            type);
    return narrow_from_float(compilation, LLVMBuildBinOp(builder, opcode, a, b, ""), type);
}

static bool involves(LLVMValueRef instruction, LLVMTypeKind kind)
{
    return LLVMGetNumOperands(instruction) &&
           (ir_kind(instruction) == kind || ir_kind(LLVMGetOperand(instruction, 0)) == kind);
}

static LLVMValueRef emulate(Compilation *compilation, LLVMValueRef instruction)
{
    if (involves(instruction, LLVMDoubleTypeKind))
        return emulate_double(compilation, instruction);
    if (involves(instruction, LLVMBFloatTypeKind))
        return emulate_narrow(compilation, instruction, false);
    if (involves(instruction, LLVMHalfTypeKind) || ir_opcode(instruction) == LLVMFRem)
        return emulate_narrow(compilation, instruction, true);
    return NULL;
}

/* llvm.minimum is llvm.minnum that also passes on a NaN. */
static LLVMValueRef expand_minimum(Compilation *compilation, LLVMValueRef call)
{
    LLVMBuilderRef builder = compilation->builder;
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic != INTRINSIC_MINIMUM && intrinsic != INTRINSIC_MAXIMUM)
        return NULL;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef number =
        ir_call_intrinsic(builder, intrinsic == INTRINSIC_MINIMUM ? "llvm.minnum" : "llvm.maxnum",
                          LLVMTypeOf(call), IR_ARGUMENTS(a, b));
    LLVMValueRef nan = LLVMConstReal(LLVMTypeOf(call), __builtin_nan(""));
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, a, b, ""), nan, number, "");
}

void emulate_floats(Compilation *compilation)
{
    replace_instructions(compilation, expand_minimum);
    replace_instructions(compilation, emulate);
}
