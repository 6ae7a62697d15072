/* Gives the kernel a first block that holds what is the same for a whole threadgroup, and nothing
 * else: its parameters, its position, and arithmetic on those. That block ends up outside the loop
 * over warps, and its values need no place in a warp's frame. */
#include "mslc/cpu/backend.h"

/* Whether the load lies within the type that a `constant` parameter refers to. */
static bool loads_parameter(const Backend *backend, LLVMValueRef load)
{
    LLVMValueRef address = LLVMGetOperand(load, 0);
    int64_t offset = 0;
    for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
        ElementAddress sum = ir_element_address(backend->arena, backend->module, address);
        if (sum.terms.count > 0)
            return false;
        offset += sum.offset;
    }
    uint64_t end = (uint64_t)offset + ir_size_of(backend->module, LLVMTypeOf(load));
    for (unsigned i = 0; i < backend->kernel->parameters.count; i++) {
        const MslcParameter *parameter = &backend->kernel->parameters.items[i];
        if (address == LLVMGetParam(backend->kernel->function, i))
            return parameter->space == MSLC_CONSTANT && parameter->reference && offset >= 0 &&
                   end <= parameter->size;
    }
    return false;
}

/* Widening makes even a division safe to run anywhere. */
static bool is_fixed_by_operands(const Backend *backend, LLVMValueRef instruction)
{
    MslcBuiltin builtin = mslc_builtin_called(instruction);
    if (builtin != MSLC_NOT_BUILTIN)
        return builtin >= MSLC_BUILTIN_GROUP_X && builtin <= MSLC_BUILTIN_GROUPS_Z;
    LLVMValueRef callee = ir_callee(instruction);
    if (callee)
        return LLVMGetIntrinsicID(callee) ? ir_has_attribute(callee, "speculatable")
                                          : string_equals(ir_name(callee), MEMBER_NAME);
    if (LLVMIsALoadInst(instruction))
        return loads_parameter(backend, instruction);
    return !LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction) &&
           !ir_accessed_address(instruction);
}

static bool has_operands_in(LLVMValueRef instruction, LLVMBasicBlockRef block)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAInstruction(operand) && LLVMGetInstructionParent(operand) != block)
            return false;
    }
    return true;
}

void cpu_hoist(Backend *backend)
{
    LLVMBasicBlockRef body = LLVMGetEntryBasicBlock(backend->kernel->function);
    ValueList instructions = ir_instructions(backend->arena, backend->kernel->function);
    LLVMBasicBlockRef first = ir_block_before(body);
    LLVMPositionBuilderAtEnd(backend->builder, first);
    FOR_EACH (instruction, instructions) {
        if (has_operands_in(*instruction, first) && is_fixed_by_operands(backend, *instruction)) {
            LLVMInstructionRemoveFromParent(*instruction);
            LLVMInsertIntoBuilder(backend->builder, *instruction);
        }
    }
    LLVMBuildBr(backend->builder, body);
}
