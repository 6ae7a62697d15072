/* contract_floats: fuses a multiplication into the addition that uses it, where nvcc would. The
 * MSL turns contraction off, so every device then rounds alike.
 *
 * Requires: scalar arithmetic.
 */
#include "compiler/lower/passes.h"

static bool may_contract(LLVMValueRef instruction)
{
    return LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowContract;
}

/* How many uses a fusible product has, or SIZE_MAX if the value is none. */
static size_t product_uses(LLVMValueRef value)
{
    if (ir_opcode(value) != LLVMFMul || !may_contract(value))
        return SIZE_MAX;
    size_t count = 0;
    FOR_EACH_USE (use, value)
        count++;
    return count;
}

static void contract(Compilation *compilation, LLVMValueRef sum)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef left = LLVMGetOperand(sum, 0), right = LLVMGetOperand(sum, 1);
    size_t left_uses = product_uses(left), right_uses = product_uses(right);
    if (left == right || (left_uses == SIZE_MAX && right_uses == SIZE_MAX))
        return;
    /* The product with fewer uses is the likelier to disappear. */
    bool on_left = left_uses <= right_uses;
    LLVMValueRef product = on_left ? left : right, addend = on_left ? right : left;
    LLVMValueRef factor = LLVMGetOperand(product, 0);
    ir_position(builder, sum);
    if (ir_opcode(sum) == LLVMFSub && on_left)
        addend = LLVMBuildFNeg(builder, addend, "");
    else if (ir_opcode(sum) == LLVMFSub)
        factor = LLVMBuildFNeg(builder, factor, "");
    ir_replace(sum, ir_call_intrinsic(builder, "llvm.fma", LLVMTypeOf(sum),
                                      IR_ARGUMENTS(factor, LLVMGetOperand(product, 1), addend)));
}

void contract_floats(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions) {
        LLVMOpcode opcode = ir_opcode(*instruction);
        if ((opcode == LLVMFAdd || opcode == LLVMFSub) && may_contract(*instruction))
            contract(compilation, *instruction);
    }
}
