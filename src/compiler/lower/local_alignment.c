/* align_locals: aligns each local variable as NVIDIA's compiler does, to the largest power of two
 * up to 16 that divides its size. Programs read such arrays through wider types.
 */
#include "compiler/lower/passes.h"

enum { WIDEST_ACCESS = 16 };

void align_locals(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (variable, instructions) {
        if (!LLVMIsAAllocaInst(*variable) || !LLVMIsAConstantInt(LLVMGetOperand(*variable, 0)))
            continue;
        uint64_t size = ir_object_size(compilation->module, *variable);
        unsigned alignment = 1U << __builtin_ctzll(size | WIDEST_ACCESS);
        if (alignment > LLVMGetAlignment(*variable))
            LLVMSetAlignment(*variable, alignment);
    }
}
