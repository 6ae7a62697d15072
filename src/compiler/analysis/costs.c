#include "compiler/analysis/costs.h"

#include "compiler/ir.h"

/* Moving a double is free, and a float that printf widens is not worth a remark. */
static bool computes_with_doubles(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction) &&
        string_starts_with(ir_callee_name(instruction), "__cupel_f64_"))
        return true;
    bool computes = LLVMIsABinaryOperator(instruction) || LLVMIsAFCmpInst(instruction) ||
                    (LLVMIsAIntrinsicInst(instruction) && LLVMGetNumArgOperands(instruction));
    return computes && ir_kind(LLVMGetOperand(instruction, 0)) == LLVMDoubleTypeKind;
}

static uint32_t cost_of(Compilation *compilation, LLVMValueRef instruction)
{
    bool updates = LLVMIsAAtomicRMWInst(instruction);
    if (!updates && !LLVMIsAAtomicCmpXchgInst(instruction))
        return computes_with_doubles(instruction) ? KERNEL_USES_DOUBLES : 0;
    LLVMValueRef operand = LLVMGetOperand(instruction, 1);
    if (ir_size_of(compilation->module, LLVMTypeOf(operand)) > sizeof(uint32_t))
        return KERNEL_USES_WIDE_ATOMICS;
    return updates && ir_kind(operand) != LLVMIntegerTypeKind &&
                   LLVMGetAtomicRMWBinOp(instruction) != LLVMAtomicRMWBinOpXchg
               ? KERNEL_USES_FLOAT_ATOMICS
               : 0;
}

void note_costs(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions)
        compilation->translation.features |= cost_of(compilation, *instruction);
}
