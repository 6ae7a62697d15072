/* lower_variadics: a C-style variadic function takes a pointer to its further arguments instead.
 *
 * Requires: clang's unoptimised IR.
 */
#include "compiler/intrinsics.h"
#include "compiler/unit/passes.h"

#include <llvm-c/Support.h>
#include <pthread.h>

static void enable_llvm_pass(void)
{
    const char *const words[] = {"cupel", "-expand-variadics-override=lowering"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, "");
}

/* clang passes a structure member by member, without its padding, but va_arg copies it whole. */
static bool takes_structure(LLVMValueRef instruction)
{
    return intrinsic_of(instruction) == INTRINSIC_MEMCPY &&
           string_starts_with(ir_name(LLVMGetOperand(instruction, 1)), "argp.cur");
}

void lower_variadics(Compilation *compilation)
{
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (instruction, instructions)
        if (takes_structure(*instruction))
            diagnose_error(
                compilation->diagnostics, ir_location(compilation->scratch, *instruction),
                "va_arg of a structure is not supported in device code; pass its address");
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, enable_llvm_pass);
    compilation_run_llvm(compilation, "expand-variadics");
}
