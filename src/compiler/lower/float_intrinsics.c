/* expand_float_intrinsics: writes out sign operations, classification and saturating conversions
 * in terms that MSL has.
 *
 * Requires: emulate_floats has run.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/passes.h"

static uint64_t sign_bit(LLVMValueRef value)
{
    return UINT64_C(1) << (ir_scalar_bits(LLVMTypeOf(value)) - 1);
}

static LLVMValueRef masked_bits(LLVMBuilderRef builder, LLVMValueRef value, uint64_t mask)
{
    LLVMValueRef bits = ir_to_bits(builder, value);
    return LLVMBuildAnd(builder, bits, ir_constant_like(bits, mask), "");
}

static unsigned fraction_bits(LLVMValueRef value)
{
    switch (ir_kind(value)) {
    case LLVMBFloatTypeKind: return 7;
    case LLVMHalfTypeKind: return 10;
    case LLVMFloatTypeKind: return 23;
    default: return 52;
    }
}

/* Each of llvm.is.fpclass's ten classes is a range of bit patterns. */
static LLVMValueRef classify(Compilation *compilation, LLVMValueRef value, uint64_t classes)
{
    LLVMBuilderRef builder = compilation->builder;
    uint64_t sign = sign_bit(value), normal = UINT64_C(1) << fraction_bits(value);
    uint64_t infinity = sign - normal, quiet = infinity + normal / 2;
    const struct {
        uint64_t first, count;
    } ranges[] = {
        {infinity + 1, normal / 2 - 1},
        {quiet, normal / 2},
        {sign + infinity, 1},
        {sign + normal, infinity - normal},
        {sign + 1, normal - 1},
        {sign, 1},
        {0, 1},
        {1, normal - 1},
        {normal, infinity - normal},
        {infinity, 1},
    };
    LLVMValueRef result = LLVMConstNull(compilation->i1);
    for (unsigned i = 0; i < COUNT_OF(ranges); i++) {
        if (!(classes >> i & 1))
            continue;
        LLVMValueRef bits = masked_bits(builder, value, i < 2 ? ~sign : UINT64_MAX);
        LLVMValueRef place =
            LLVMBuildSub(builder, bits, ir_constant_like(bits, ranges[i].first), "");
        result = LLVMBuildOr(
            builder,
            LLVMBuildICmp(builder, LLVMIntULT, place, ir_constant_like(bits, ranges[i].count), ""),
            result, "");
    }
    return result;
}

/* As PTX's cvt, where NaN gives 0, or the sign bit alone in a 64-bit result. */
static LLVMValueRef saturate(Compilation *compilation, LLVMValueRef value, LLVMTypeRef type,
                             bool is_signed)
{
    LLVMBuilderRef builder = compilation->builder;
    unsigned bits = ir_scalar_bits(type);
    uint64_t largest = UINT64_MAX >> (64 - bits + is_signed);
    double beyond = 2 * (double)((largest >> 1) + 1);
    value = widen_to_float(compilation, value);

    LLVMValueRef floor = LLVMConstReal(compilation->f32, is_signed ? -beyond : 0);
    LLVMValueRef raised =
        ir_call_intrinsic(builder, "llvm.maxnum", compilation->f32, IR_ARGUMENTS(value, floor));
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    LLVMValueRef too_large =
        LLVMBuildFCmp(builder, LLVMRealOGE, value, LLVMConstReal(compilation->f32, beyond), "");
    result = LLVMBuildSelect(builder, too_large, ir_constant_like(result, largest), result, "");
    if (is_signed == (bits == 64))
        return result;
    LLVMValueRef for_nan = ir_constant_like(result, bits == 64 ? UINT64_C(1) << 63 : 0);
    return LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, value, value, ""), for_nan,
                           result, "");
}

static LLVMValueRef expand(Compilation *compilation, LLVMValueRef instruction)
{
    LLVMBuilderRef builder = compilation->builder;
    Intrinsic intrinsic = intrinsic_of(instruction);
    if (!intrinsic && ir_opcode(instruction) != LLVMFNeg)
        return NULL;
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMValueRef value = LLVMGetOperand(instruction, 0);
    switch (intrinsic) {
    case INTRINSIC_NONE: {
        if (type == compilation->f32 || ir_kind(value) == LLVMHalfTypeKind)
            return NULL;
        LLVMValueRef bits = ir_to_bits(builder, value);
        return ir_from_bits(
            builder, LLVMBuildXor(builder, bits, ir_constant_like(bits, sign_bit(value)), ""),
            type);
    }
    case INTRINSIC_FABS:
        return type == compilation->f32
                   ? NULL
                   : ir_from_bits(builder, masked_bits(builder, value, ~sign_bit(value)), type);
    case INTRINSIC_COPYSIGN: {
        if (type == compilation->f32)
            return NULL;
        LLVMValueRef sign = masked_bits(builder, LLVMGetOperand(instruction, 1), sign_bit(value));
        return ir_from_bits(
            builder, LLVMBuildOr(builder, masked_bits(builder, value, ~sign_bit(value)), sign, ""),
            type);
    }
    case INTRINSIC_CANONICALIZE: return value;
    case INTRINSIC_IS_CLASS:
        return classify(compilation, value,
                        LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1)));
    case INTRINSIC_TO_SIGNED:
    case INTRINSIC_TO_UNSIGNED:
        return saturate(compilation, value, type, intrinsic == INTRINSIC_TO_SIGNED);
    default: return NULL;
    }
}

void expand_float_intrinsics(Compilation *compilation)
{
    replace_instructions(compilation, expand);
}
