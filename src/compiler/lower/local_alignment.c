/* align_locals: aligns each local variable as NVIDIA's compiler does, to the largest power of two
 * up to 16 that divides its size. Programs read such arrays through wider types.
 */
#include "compiler/lower/passes.h"

void align_locals(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (variable, instructions) {
        if (!LLVMIsAAllocaInst(*variable) || !LLVMIsAConstantInt(LLVMGetOperand(*variable, 0)))
            continue;
        unsigned alignment = ir_alignment_at(ir_object_size(compilation->module, *variable));
        if (alignment > LLVMGetAlignment(*variable))
            LLVMSetAlignment(*variable, alignment);
    }
}
