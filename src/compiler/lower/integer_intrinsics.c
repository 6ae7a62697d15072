/* expand_integer_intrinsics: writes out the integer intrinsics that MSL lacks, at any width, and
 * drops hints.
 *
 * Ensures: what remains is minimum and maximum on 32 or 64 bits, and bit counts and reversal on 32.
 */
#include "compiler/intrinsics.h"
#include "compiler/lower/passes.h"

typedef struct {
    Compilation *compilation;
    LLVMBuilderRef builder;
    LLVMTypeRef type;
    unsigned bits;
    LLVMValueRef a, b;
} Operation;

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef value)
{
    return LLVMBuildICmp(builder, LLVMIntSLT, value, ir_constant_like(value, 0), "");
}

static LLVMValueRef compare(const Operation *operation, LLVMIntPredicate predicate)
{
    return LLVMBuildICmp(operation->builder, predicate, operation->a, operation->b, "");
}

/* Gives the wrapped result, and tells whether it overflowed. */
static LLVMValueRef checked(const Operation *operation, LLVMOpcode opcode, bool is_signed,
                            LLVMValueRef *overflow)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef a = operation->a, b = operation->b,
                 result = LLVMBuildBinOp(builder, opcode, a, b, "");
    if (opcode == LLVMMul) {
        LLVMTypeRef wide =
            LLVMIntTypeInContext(operation->compilation->context, 2 * operation->bits);
        LLVMValueRef wide_a = LLVMBuildIntCast2(builder, a, wide, is_signed, "");
        LLVMValueRef exact =
            LLVMBuildMul(builder, wide_a, LLVMBuildIntCast2(builder, b, wide, is_signed, ""), "");
        *overflow = LLVMBuildICmp(builder, LLVMIntNE, exact,
                                  LLVMBuildIntCast2(builder, result, wide, is_signed, ""), "");
    } else if (is_signed) {
        LLVMValueRef changed = LLVMBuildXor(builder, result, a, "");
        LLVMValueRef other = LLVMBuildXor(builder, opcode == LLVMAdd ? result : a, b, "");
        *overflow = is_negative(builder, LLVMBuildAnd(builder, changed, other, ""));
    } else {
        *overflow = LLVMBuildICmp(builder, LLVMIntULT, opcode == LLVMAdd ? result : a, b, "");
    }
    return result;
}

static LLVMValueRef with_overflow(const Operation *operation, LLVMTypeRef pair_type,
                                  LLVMOpcode opcode, bool is_signed)
{
    LLVMValueRef overflow, result = checked(operation, opcode, is_signed, &overflow);
    LLVMValueRef pair =
        LLVMBuildInsertValue(operation->builder, LLVMGetPoison(pair_type), result, 0, "");
    return LLVMBuildInsertValue(operation->builder, pair, overflow, 1, "");
}

static LLVMValueRef saturating(const Operation *operation, LLVMOpcode opcode, bool is_signed)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef overflow, result = checked(operation, opcode, is_signed, &overflow);
    LLVMValueRef ones = LLVMConstAllOnes(operation->type);
    LLVMValueRef limit = opcode == LLVMAdd ? ones : LLVMConstNull(operation->type);
    if (is_signed) {
        LLVMValueRef largest = LLVMBuildLShr(builder, ones, ir_constant_like(ones, 1), "");
        limit = LLVMBuildSelect(builder, is_negative(builder, operation->a),
                                LLVMBuildNot(builder, largest, ""), largest, "");
    }
    return LLVMBuildSelect(builder, overflow, limit, result, "");
}

static LLVMValueRef extremum(const Operation *operation, LLVMIntPredicate predicate)
{
    if (operation->bits == 32 || operation->bits == 64)
        return NULL;
    return LLVMBuildSelect(operation->builder, compare(operation, predicate), operation->a,
                           operation->b, "");
}

static LLVMValueRef three_way(const Operation *operation, LLVMTypeRef type, bool is_signed)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef above =
        LLVMBuildZExt(builder, compare(operation, is_signed ? LLVMIntSGT : LLVMIntUGT), type, "");
    return LLVMBuildSelect(builder, compare(operation, is_signed ? LLVMIntSLT : LLVMIntULT),
                           LLVMConstAllOnes(type), above, "");
}

static LLVMValueRef funnel_shift(const Operation *operation, LLVMValueRef amount, bool left)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMValueRef width = ir_constant_like(amount, operation->bits),
                 last = ir_constant_like(amount, operation->bits - 1);
    bool power_of_two = !(operation->bits & (operation->bits - 1));
    LLVMOpcode toward = left ? LLVMShl : LLVMLShr, away = left ? LLVMLShr : LLVMShl;
    LLVMValueRef kept = left ? operation->a : operation->b,
                 entering = left ? operation->b : operation->a;

    amount = power_of_two ? LLVMBuildAnd(builder, amount, last, "")
                          : LLVMBuildURem(builder, amount, width, "");
    if (ir_is_zero(amount))
        return kept;
    if (LLVMIsAConstantInt(amount)) {
        entering =
            LLVMBuildBinOp(builder, away, entering, LLVMBuildSub(builder, width, amount, ""), "");
    } else {
        /* In two steps, so that neither is by the whole width. */
        entering = LLVMBuildBinOp(builder, away, entering, ir_constant_like(amount, 1), "");
        entering = LLVMBuildBinOp(
            builder, away, entering,
            LLVMBuildBinOp(builder, power_of_two ? LLVMXor : LLVMSub, last, amount, ""), "");
    }
    return LLVMBuildOr(builder, LLVMBuildBinOp(builder, toward, kept, amount, ""), entering, "");
}

/* The bits of the first operand from `start`, as the given type. */
static LLVMValueRef piece(const Operation *operation, unsigned start, LLVMTypeRef type)
{
    LLVMValueRef shifted =
        LLVMBuildLShr(operation->builder, operation->a, ir_constant_like(operation->a, start), "");
    return LLVMBuildIntCast2(operation->builder, shifted, type, false, "");
}

/* Reverses the order of bytes, or of 32-bit words whose own bits are reversed. */
static LLVMValueRef reverse(const Operation *operation, bool bytes)
{
    LLVMBuilderRef builder = operation->builder;
    LLVMTypeRef unit = bytes ? operation->compilation->i8 : operation->compilation->i32;
    unsigned step = ir_scalar_bits(unit), padded = (unsigned)align_up(operation->bits, step);
    LLVMTypeRef wide = LLVMIntTypeInContext(operation->compilation->context, padded);
    LLVMValueRef result = LLVMConstNull(wide);
    for (unsigned start = 0; start < padded; start += step) {
        LLVMValueRef part = piece(operation, start, unit);
        if (!bytes)
            part = ir_call_intrinsic(builder, "llvm.bitreverse", unit, IR_ARGUMENTS(part));
        part = LLVMBuildShl(builder, LLVMBuildZExt(builder, part, wide, ""),
                            ir_constant_like(result, padded - step - start), "");
        result = LLVMBuildOr(builder, part, result, "");
    }
    result = LLVMBuildLShr(builder, result, ir_constant_like(result, padded - operation->bits), "");
    return LLVMBuildTrunc(builder, result, operation->type, "");
}

static LLVMValueRef count_bits(const Operation *operation, Intrinsic intrinsic)
{
    LLVMBuilderRef builder = operation->builder;
    Compilation *compilation = operation->compilation;
    LLVMValueRef count =
        constant_i32(compilation, intrinsic == INTRINSIC_POPULATION ? 0 : operation->bits);
    unsigned words = (operation->bits + 31) / 32;
    for (unsigned i = 0; i < words; i++) {
        /* The last word that is not zero decides. */
        unsigned start = 32 * (intrinsic == INTRINSIC_TRAILING_ZEROS ? words - 1 - i : i);
        LLVMValueRef word = piece(operation, start, compilation->i32);
        if (intrinsic == INTRINSIC_POPULATION) {
            count = LLVMBuildAdd(
                builder,
                ir_call_intrinsic(builder, "llvm.ctpop", compilation->i32, IR_ARGUMENTS(word)),
                count, "");
            continue;
        }
        bool leading = intrinsic == INTRINSIC_LEADING_ZEROS;
        LLVMValueRef zeros =
            ir_call_intrinsic(builder, leading ? "llvm.ctlz" : "llvm.cttz", compilation->i32,
                              IR_ARGUMENTS(word, LLVMConstNull(compilation->i1)));
        zeros = LLVMBuildAdd(
            builder, zeros,
            constant_i32(compilation, leading ? operation->bits - start - 32 : start), "");
        count = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, word, ""), count, zeros, "");
    }
    return LLVMBuildIntCast2(builder, count, operation->type, false, "");
}

static LLVMValueRef expand_arithmetic(Compilation *compilation, LLVMValueRef call,
                                      Intrinsic intrinsic)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef a = LLVMGetOperand(call, 0);
    LLVMTypeRef result = LLVMTypeOf(call);
    Operation operation = {compilation,
                           builder,
                           LLVMTypeOf(a),
                           ir_scalar_bits(LLVMTypeOf(a)),
                           a,
                           LLVMGetOperand(call, 1)};
    switch (intrinsic) {
    case INTRINSIC_SADD_OVERFLOW: return with_overflow(&operation, result, LLVMAdd, true);
    case INTRINSIC_UADD_OVERFLOW: return with_overflow(&operation, result, LLVMAdd, false);
    case INTRINSIC_SSUB_OVERFLOW: return with_overflow(&operation, result, LLVMSub, true);
    case INTRINSIC_USUB_OVERFLOW: return with_overflow(&operation, result, LLVMSub, false);
    case INTRINSIC_SMUL_OVERFLOW: return with_overflow(&operation, result, LLVMMul, true);
    case INTRINSIC_UMUL_OVERFLOW: return with_overflow(&operation, result, LLVMMul, false);
    case INTRINSIC_SADD_SATURATE: return saturating(&operation, LLVMAdd, true);
    case INTRINSIC_UADD_SATURATE: return saturating(&operation, LLVMAdd, false);
    case INTRINSIC_SSUB_SATURATE: return saturating(&operation, LLVMSub, true);
    case INTRINSIC_USUB_SATURATE: return saturating(&operation, LLVMSub, false);
    case INTRINSIC_SMIN: return extremum(&operation, LLVMIntSLT);
    case INTRINSIC_SMAX: return extremum(&operation, LLVMIntSGT);
    case INTRINSIC_UMIN: return extremum(&operation, LLVMIntULT);
    case INTRINSIC_UMAX: return extremum(&operation, LLVMIntUGT);
    case INTRINSIC_SCMP: return three_way(&operation, result, true);
    case INTRINSIC_UCMP: return three_way(&operation, result, false);
    case INTRINSIC_ABS:
        return LLVMBuildSelect(builder, is_negative(builder, a), LLVMBuildNeg(builder, a, ""), a,
                               "");
    case INTRINSIC_FUNNEL_LEFT: return funnel_shift(&operation, LLVMGetOperand(call, 2), true);
    case INTRINSIC_FUNNEL_RIGHT: return funnel_shift(&operation, LLVMGetOperand(call, 2), false);
    case INTRINSIC_BYTE_SWAP: return reverse(&operation, true);
    case INTRINSIC_BIT_REVERSE: return operation.bits == 32 ? NULL : reverse(&operation, false);
    default: return operation.bits == 32 ? NULL : count_bits(&operation, intrinsic);
    }
}

static LLVMValueRef expand(Compilation *compilation, LLVMValueRef call)
{
    LLVMBuilderRef builder = compilation->builder;
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic >= INTRINSIC_LIFETIME && intrinsic <= INTRINSIC_VARIABLE_ANNOTATION)
        return LLVMGetPoison(compilation->pointer);
    if (intrinsic == INTRINSIC_POINTER_MASK) {
        /* As a step back from the pointer, which keeps its address space plain to see. */
        LLVMValueRef pointer = LLVMGetOperand(call, 0),
                     cleared = LLVMBuildNot(builder, LLVMGetOperand(call, 1), "");
        LLVMValueRef excess = LLVMBuildAnd(builder, ir_to_bits(builder, pointer), cleared, "");
        return ir_offset(builder, pointer, LLVMBuildNeg(builder, excess, ""));
    }
    if (intrinsic >= INTRINSIC_SADD_OVERFLOW && intrinsic <= INTRINSIC_TRAILING_ZEROS)
        return expand_arithmetic(compilation, call, intrinsic);
    return NULL;
}

void expand_integer_intrinsics(Compilation *compilation)
{
    replace_instructions(compilation, expand);
}
