/* clear_shared_variables: zeroes, when a block starts, the shared variables that the device
 * library declares with an initialiser. CUDA's own have none.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"

/* The block's threads take a word each, in turn. Leaves the builder after the loop. */
static void build_clearing_loop(Compilation *compilation, LLVMValueRef variable,
                                LLVMBasicBlockRef rest)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef thread =
        build_primitive(compilation, "__msl_thread_index", compilation->i32, NULL, 0);
    LLVMValueRef threads =
        build_primitive(compilation, "__msl_block_threads", compilation->i32, NULL, 0);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), test = ir_block_before(rest);
    LLVMBasicBlockRef body = ir_block_before(rest), after = ir_block_before(rest);
    LLVMBuildBr(builder, test);

    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef index = LLVMBuildPhi(builder, compilation->i32, "");
    LLVMValueRef words = constant_i32(
        compilation, (uint32_t)align_up(ir_object_size(compilation->module, variable), 4) / 4);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, index, words, ""), body, after);

    LLVMPositionBuilderAtEnd(builder, body);
    LLVMBuildStore(builder, constant_i32(compilation, 0),
                   LLVMBuildGEP2(builder, compilation->i32, variable, &index, 1, ""));
    ir_add_incoming(index, thread, before);
    ir_add_incoming(index, LLVMBuildAdd(builder, index, threads, ""), body);
    LLVMBuildBr(builder, test);
    LLVMPositionBuilderAtEnd(builder, after);
}

void clear_shared_variables(Compilation *compilation)
{
    LLVMBasicBlockRef rest = NULL;
    FOR_EACH_GLOBAL (variable, compilation->module) {
        if (ir_space(variable) != NVPTX_SHARED || LLVMIsDeclaration(variable) ||
            !LLVMIsNull(LLVMGetInitializer(variable)) || !ir_is_used(variable) ||
            !ir_object_size(compilation->module, variable))
            continue;
        if (!rest) {
            rest = LLVMGetEntryBasicBlock(compilation->kernel);
            LLVMPositionBuilderAtEnd(compilation->builder, ir_block_before(rest));
        }
        build_clearing_loop(compilation, variable, rest);
    }
    if (!rest)
        return;
    build_convergent(compilation, "__msl_threadgroup_barrier", compilation->void_type, NULL, 0);
    LLVMBuildBr(compilation->builder, rest);
}
