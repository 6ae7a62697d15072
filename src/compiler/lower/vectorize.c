/* vectorize_accesses: joins neighbouring loads, and stores, while their alignment is still known.
 * In MSL an access is only as aligned as its type, so the device's compiler could not.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

/* The vectoriser leaves gaps only within one aligned vector, which it is safe to read whole. */
static LLVMValueRef unmask(Compilation *compilation, LLVMValueRef call)
{
    if (!string_starts_with(ir_callee_name(call), "llvm.masked.load."))
        return NULL;
    LLVMValueRef load =
        LLVMBuildLoad2(compilation->builder, LLVMTypeOf(call), LLVMGetOperand(call, 0), "");
    LLVMSetAlignment(load, (unsigned)ir_size_of(compilation->module, LLVMTypeOf(call)));
    return load;
}

void vectorize_accesses(Compilation *compilation)
{
    /* Arguments are preloaded into registers, so joining them gains nothing. */
    ValueList spared = {0},
              instructions = ir_instructions(compilation->scratch, compilation->kernel);
    LLVMValueRef arguments = LLVMGetNamedGlobal(compilation->module, ARGUMENTS_GLOBAL);
    FOR_EACH (load, instructions) {
        if (LLVMIsALoadInst(*load) && ir_pointer_base(LLVMGetOperand(*load, 0)) == arguments) {
            LLVMSetVolatile(*load, true);
            LIST_PUSH(compilation->scratch, &spared, *load);
        }
    }
    compilation_run_llvm(compilation, "function(infer-alignment,load-store-vectorizer)");
    FOR_EACH (load, spared)
        LLVMSetVolatile(*load, false);
    replace_instructions(compilation, unmask);
}
