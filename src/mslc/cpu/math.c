/* The PURE built-ins, as scalar arithmetic without branches, so that they widen like any code. */
#include "mslc/cpu/backend.h"

#include <math.h>

enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };

static LLVMValueRef real(const Backend *backend, double number)
{
    return LLVMConstReal(backend->f32, number);
}

static LLVMValueRef apply(const Backend *backend, const char *intrinsic, LLVMValueRef x)
{
    return ir_call_intrinsic(backend->builder, intrinsic, LLVMTypeOf(x), &x, 1);
}

static LLVMValueRef multiply_add(const Backend *backend, LLVMValueRef x, LLVMValueRef y,
                                 LLVMValueRef z)
{
    return ir_call_intrinsic(backend->builder, "llvm.fma", LLVMTypeOf(x), IR_ARGUMENTS(x, y, z));
}

/* The coefficients start with the highest power's. */
static LLVMValueRef polynomial(const Backend *backend, LLVMValueRef x, const double *coefficients,
                               size_t count)
{
    LLVMValueRef sum = real(backend, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        sum = multiply_add(backend, sum, x, real(backend, coefficients[i]));
    return sum;
}

/* `chosen` where x compares so with the limit. */
static LLVMValueRef where(const Backend *backend, LLVMValueRef x, LLVMRealPredicate predicate,
                          double limit, LLVMValueRef chosen, LLVMValueRef otherwise)
{
    LLVMValueRef holds = LLVMBuildFCmp(backend->builder, predicate, x, real(backend, limit), "");
    return LLVMBuildSelect(backend->builder, holds, chosen, otherwise, "");
}

static LLVMValueRef inverse_root(const Backend *backend, LLVMValueRef x)
{
    return LLVMBuildFDiv(backend->builder, LLVMConstReal(LLVMTypeOf(x), 1),
                         apply(backend, "llvm.sqrt", x), "");
}

static LLVMValueRef rounded_inverse_root(const Backend *backend, LLVMValueRef x)
{
    LLVMValueRef wide = LLVMBuildFPExt(backend->builder, x, backend->f64, "");
    return LLVMBuildFPTrunc(backend->builder, inverse_root(backend, wide), backend->f32, "");
}

static LLVMValueRef power_of_two(const Backend *backend, LLVMValueRef exponent)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef biased = LLVMBuildAdd(builder, exponent, cpu_int32(backend, EXPONENT_BIAS), "");
    return ir_from_bits(builder,
                        LLVMBuildShl(builder, biased, cpu_int32(backend, FRACTION_BITS), ""),
                        backend->f32);
}

static LLVMValueRef exponential(const Backend *backend, LLVMValueRef x)
{
    /* Taylor's series of 2^f, for |f| <= 1/2. */
    static const double series[] = {
        1.525273380405984e-5, 1.540353039338161e-4, 1.333355814642844e-3, 9.618129107628477e-3,
        5.550410866482158e-2, 2.402265069591007e-1, 6.931471805599453e-1, 1};
    LLVMBuilderRef builder = backend->builder;
    x = where(backend, x, LLVMRealOGT, 200, real(backend, 200), x);
    x = where(backend, x, LLVMRealOLT, -200, real(backend, -200), x);
    LLVMValueRef whole = apply(backend, "llvm.rint", x);
    LLVMValueRef result =
        polynomial(backend, LLVMBuildFSub(builder, x, whole, ""), series, COUNT_OF(series));
    /* Two factors reach the subnormals and infinity. For NaN any exponent will do. */
    LLVMValueRef exponent =
        LLVMBuildFreeze(builder, LLVMBuildFPToSI(builder, whole, backend->i32, ""), "");
    LLVMValueRef half = LLVMBuildAShr(builder, exponent, cpu_int32(backend, 1), "");
    result = LLVMBuildFMul(builder, result, power_of_two(backend, half), "");
    return LLVMBuildFMul(builder, result,
                         power_of_two(backend, LLVMBuildSub(builder, exponent, half, "")), "");
}

/* With x = 2^e * m, m near 1, and s = (m - 1) / (m + 1), log2 x = e + 2 / ln 2 * atanh s. */
static LLVMValueRef logarithm(const Backend *backend, LLVMValueRef x)
{
    static const double series[] = {2 * M_LOG2E / 11, 2 * M_LOG2E / 9, 2 * M_LOG2E / 7,
                                    2 * M_LOG2E / 5, 2 * M_LOG2E / 3};
    static const uint32_t root_of_half = 0x3f3504f3;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef normal = where(backend, x, LLVMRealOLT, 0x1p-126,
                                LLVMBuildFMul(builder, x, real(backend, 0x1p24), ""), x);
    LLVMValueRef bits = ir_to_bits(builder, normal), shift = cpu_int32(backend, FRACTION_BITS);
    LLVMValueRef exponent = LLVMBuildAShr(
        builder, LLVMBuildSub(builder, bits, cpu_int32(backend, root_of_half), ""), shift, "");
    bits = LLVMBuildSub(builder, bits, LLVMBuildShl(builder, exponent, shift, ""), "");
    LLVMValueRef whole = LLVMBuildSIToFP(builder, exponent, backend->f32, "");
    whole = where(backend, x, LLVMRealOLT, 0x1p-126,
                  LLVMBuildFSub(builder, whole, real(backend, 24), ""), whole);

    LLVMValueRef m = ir_from_bits(builder, bits, backend->f32), one = real(backend, 1);
    LLVMValueRef below = LLVMBuildFSub(builder, m, one, "");
    LLVMValueRef s = LLVMBuildFDiv(builder, below, LLVMBuildFAdd(builder, m, one, ""), "");
    LLVMValueRef square = LLVMBuildFMul(builder, s, s, "");
    LLVMValueRef factor =
        multiply_add(backend, polynomial(backend, square, series, COUNT_OF(series)), square,
                     real(backend, 2 * M_LOG2E));
    LLVMValueRef result = multiply_add(backend, s, factor, whole);
    result = where(backend, x, LLVMRealOEQ, INFINITY, x, result);
    result = where(backend, x, LLVMRealOEQ, 0, real(backend, -INFINITY), result);
    return where(backend, x, LLVMRealULT, 0, real(backend, NAN), result);
}

/* sin (x + phase * pi). Taking off n half turns leaves |r| <= pi / 2 and a sign of (-1)^n. */
static LLVMValueRef shifted_sine(const Backend *backend, LLVMValueRef x, double phase)
{
    static const double series[] = {
        1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef n = apply(backend, "llvm.rint",
                           multiply_add(backend, x, real(backend, M_1_PI), real(backend, phase)));
    LLVMValueRef turns = LLVMBuildFSub(builder, n, real(backend, phase), "");
    LLVMValueRef r = multiply_add(backend, turns, real(backend, -(float)M_PI), x);
    r = multiply_add(backend, turns, real(backend, (float)M_PI - M_PI), r);
    r = where(backend, r, LLVMRealOGT, 2, real(backend, 2), r);
    r = where(backend, r, LLVMRealOLT, -2, real(backend, -2), r);
    LLVMValueRef factor =
        polynomial(backend, LLVMBuildFMul(builder, r, r, ""), series, COUNT_OF(series));
    LLVMValueRef result = LLVMBuildFMul(builder, r, factor, "");
    LLVMValueRef half = LLVMBuildFMul(builder, n, real(backend, 0.5), "");
    return where(backend, LLVMBuildFSub(builder, half, apply(backend, "llvm.floor", half), ""),
                 LLVMRealOEQ, 0, result, LLVMBuildFNeg(builder, result, ""));
}

static LLVMValueRef sine(const Backend *backend, LLVMValueRef x)
{
    return where(backend, x, LLVMRealOEQ, 0, x, shifted_sine(backend, x, 0));
}

static LLVMValueRef cosine(const Backend *backend, LLVMValueRef x)
{
    return shifted_sine(backend, x, 0.5);
}

LLVMValueRef cpu_round_to_odd(Backend *backend, LLVMValueRef value)
{
    /* Bits that a float cannot hold go into its last one. */
    static const uint64_t dropped = (UINT64_C(1) << 29) - 1;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef bits = ir_to_bits(builder, value), low = ir_constant_like(bits, dropped);
    LLVMValueRef sticky = LLVMBuildAdd(builder, LLVMBuildAnd(builder, bits, low, ""), low, "");
    bits = LLVMBuildAnd(builder, LLVMBuildOr(builder, bits, sticky, ""),
                        LLVMBuildNot(builder, low, ""), "");
    return LLVMBuildFPTrunc(builder, ir_from_bits(builder, bits, backend->f64), backend->f32, "");
}

/* LLVM would call a library function for each lane. A double holds the product exactly. */
static LLVMValueRef fuse_halves(Backend *backend, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = LLVMBuildFPExt(builder, operands[i], backend->f64, "");
    LLVMValueRef sum = multiply_add(backend, wide[0], wide[1], wide[2]);
    return LLVMBuildFPTrunc(builder, cpu_round_to_odd(backend, sum), LLVMTypeOf(operands[0]), "");
}

static void expand_half_fma(Backend *backend, LLVMValueRef call)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMPositionBuilderBefore(builder, call);
    bool is_vector = ir_kind(call) == LLVMVectorTypeKind;
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < (is_vector ? LLVMGetVectorSize(LLVMTypeOf(call)) : 1); i++) {
        LLVMValueRef operands[3], index = cpu_int32(backend, i);
        for (unsigned j = 0; j < 3; j++)
            operands[j] = is_vector
                              ? LLVMBuildExtractElement(builder, LLVMGetOperand(call, j), index, "")
                              : LLVMGetOperand(call, j);
        LLVMValueRef element = fuse_halves(backend, operands);
        result = is_vector ? LLVMBuildInsertElement(builder, result, element, index, "") : element;
    }
    ir_replace(call, result);
}

void cpu_expand_math(Backend *backend)
{
    static const struct {
        MslcBuiltin builtin;
        LLVMValueRef (*compute)(const Backend *backend, LLVMValueRef x);
    } functions[] = {
        {MSLC_BUILTIN_RSQRT, rounded_inverse_root},
        {MSLC_BUILTIN_FAST_RSQRT, inverse_root},
        {MSLC_BUILTIN_FAST_EXP2, exponential},
        {MSLC_BUILTIN_FAST_LOG2, logarithm},
        {MSLC_BUILTIN_FAST_SIN, sine},
        {MSLC_BUILTIN_FAST_COS, cosine},
    };
    ValueList instructions = ir_module_instructions(backend->arena, backend->module);
    FOR_EACH (instruction, instructions) {
        const char *callee = ir_callee_name(*instruction);
        if (string_starts_with(callee, "llvm.fma.") && string_ends_with(callee, "f16")) {
            expand_half_fma(backend, *instruction);
            continue;
        }
        MslcBuiltin builtin = mslc_builtin_called(*instruction);
        for (size_t i = 0; i < COUNT_OF(functions); i++) {
            if (functions[i].builtin != builtin)
                continue;
            LLVMPositionBuilderBefore(backend->builder, *instruction);
            ir_replace(*instruction,
                       functions[i].compute(backend, LLVMGetOperand(*instruction, 0)));
        }
    }
}
