/* The options that decide floating-point results. They are applied to each unit, because units
 * built with different options may be linked together. */
#include "compiler/intrinsics.h"
#include "compiler/library.h"
#include "compiler/unit/passes.h"

#include <string.h>

static void allow_approximation(LLVMValueRef instruction)
{
    if (ir_kind(instruction) == LLVMFloatTypeKind)
        LLVMSetFastMathFlags(instruction,
                             LLVMGetFastMathFlags(instruction) | LLVMFastMathApproxFunc);
}

/* C++ leaves a conversion out of range undefined, but CUDA programs count on the hardware, which
 * saturates to 32 or 64 bits. */
static void saturate(Compilation *compilation, LLVMValueRef conversion)
{
    LLVMValueRef operand = LLVMGetOperand(conversion, 0);
    LLVMTypeRef type = LLVMTypeOf(conversion);
    if (ir_kind(conversion) != LLVMIntegerTypeKind || ir_scalar_bits(type) > 64)
        return;
    const char *name = ir_opcode(conversion) == LLVMFPToSI ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
    LLVMTypeRef overloads[] = {ir_scalar_bits(type) <= 32 ? compilation->i32 : compilation->i64,
                               LLVMTypeOf(operand)};
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        compilation->module, LLVMLookupIntrinsicID(name, strlen(name)), overloads, 2);
    LLVMBuilderRef builder = compilation->builder;
    ir_position(builder, conversion);
    LLVMValueRef result =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, &operand, 1, "");
    ir_replace(conversion, LLVMBuildTrunc(builder, result, type, ""));
}

void apply_float_options(Compilation *compilation)
{
    const UnitOptions *options = compilation->options;
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions) {
        LLVMOpcode opcode = ir_opcode(*instruction);
        if (opcode == LLVMFPToSI || opcode == LLVMFPToUI)
            saturate(compilation, *instruction);
        else if (opcode == LLVMFDiv
                     ? options->approximate_division
                     : options->approximate_sqrt && intrinsic_of(*instruction) == INTRINSIC_SQRT)
            allow_approximation(*instruction);
    }
}

static bool is_double_arithmetic(LLVMValueRef instruction)
{
    if (ir_kind(instruction) != LLVMDoubleTypeKind)
        return false;
    switch (ir_opcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem: return true;
    default: break;
    }
    Intrinsic intrinsic = intrinsic_of(instruction);
    return intrinsic == INTRINSIC_FMA || intrinsic == INTRINSIC_FMULADD ||
           intrinsic == INTRINSIC_SQRT || string_starts_with(ir_callee_name(instruction), "__nv_");
}

/* The same operation in float, or NULL where there is none. */
static LLVMValueRef demote(Compilation *compilation, LLVMModuleRef library,
                           LLVMValueRef instruction)
{
    LLVMBuilderRef builder = compilation->builder;
    const char *callee = ir_callee_name(instruction);
    const char *twin = arena_format(compilation->scratch, "%sf", callee);
    bool from_library = *callee && !intrinsic_of(instruction);
    unsigned count = *callee ? LLVMGetNumArgOperands(instruction) : 2;
    if (from_library && !library_find(library, twin))
        return NULL;

    LLVMValueRef *operands = ARENA_NEW(compilation->scratch, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        operands[i] = LLVMGetOperand(instruction, i);
        if (ir_kind(operands[i]) == LLVMPointerTypeKind)
            return NULL;
        if (ir_kind(operands[i]) == LLVMDoubleTypeKind)
            operands[i] = LLVMBuildFPTrunc(builder, operands[i], compilation->f32, "");
    }
    if (from_library)
        return ir_call(builder, twin, compilation->f32, operands, count);
    if (*callee)
        return ir_call_intrinsic(builder, count == 1 ? "llvm.sqrt" : "llvm.fma", compilation->f32,
                                 operands, count);
    return LLVMBuildBinOp(builder, ir_opcode(instruction), operands[0], operands[1], "");
}

/* A demoted double still takes eight bytes, so that the host can read it. */
static void demote_doubles(Compilation *compilation)
{
    LLVMModuleRef library = library_open(compilation);
    if (!library)
        return;
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions) {
        if (!is_double_arithmetic(*instruction))
            continue;
        ir_position(compilation->builder, *instruction);
        LLVMValueRef narrow = demote(compilation, library, *instruction);
        if (narrow)
            ir_replace(*instruction,
                       LLVMBuildFPExt(compilation->builder, narrow, LLVMTypeOf(*instruction), ""));
    }
    LLVMDisposeModule(library);
}

static void warn_of_doubles(Compilation *compilation, LLVMValueRef function)
{
    ValueList instructions = ir_instructions(compilation->scratch, function);
    FOR_EACH (instruction, instructions) {
        if (!is_double_arithmetic(*instruction))
            continue;
        diagnose_warning(
            compilation->diagnostics, ir_location(compilation->scratch, *instruction),
            "'%s' computes in double, which Apple GPUs emulate slowly; use float, or --fp64=demote",
            compiler_demangle(compilation->scratch, ir_name(function)));
        return;
    }
}

void apply_fp64_mode(Compilation *compilation)
{
    if (compilation->options->fp64 == FP64_DEMOTE)
        demote_doubles(compilation);
    if (compilation->options->fp64 == FP64_WARN)
        FOR_EACH_FUNCTION (function, compilation->module)
            warn_of_doubles(compilation, function);
}
