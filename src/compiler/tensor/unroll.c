/* unroll_fragment_loops: unrolls the loops that keep arrays out of registers, where their length
 * is known. NVIDIA's compiler does so unasked, and kernels with matrix instructions count on it. */
#include "compiler/analysis/cfg.h"
#include "compiler/tensor/tensor.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void ask_for_unrolling(Compilation *compilation, const Loop *loop)
{
    static const char request[] = "llvm.loop.unroll.full";
    LLVMContextRef context = compilation->context;
    unsigned kind = LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    LLVMMetadataRef word = LLVMMDStringInContext2(context, request, strlen(request));
    /* A loop's metadata starts with a reference to itself. */
    LLVMMetadataRef fields[] = {LLVMTemporaryMDNode(context, NULL, 0),
                                LLVMMDNodeInContext2(context, &word, 1)};
    LLVMMetadataRef hints = LLVMMDNodeInContext2(context, fields, COUNT_OF(fields));
    LLVMMetadataReplaceAllUsesWith(fields[0], hints);
    FOR_EACH (latch, loop->header->predecessors)
        if (loop_contains(loop, *latch))
            LLVMSetMetadata(LLVMGetBasicBlockTerminator((*latch)->block), kind,
                            LLVMMetadataAsValue(context, hints));
}

static bool ask_where_needed(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    Cfg cfg = cfg_build(arena, compilation->kernel);
    ValueList instructions = cfg_instructions(arena, &cfg), work = {0};
    FOR_EACH (instruction, instructions)
        if (LLVMIsAGetElementPtrInst(*instruction) &&
            LLVMIsAAllocaInst(ir_pointer_base(*instruction)))
            LIST_PUSH(arena, &work, *instruction);

    Map seen = scratch_map(compilation);
    bool asked = false;
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (map_get(&seen, value) || !LLVMIsAInstruction(value) || LLVMIsALoadInst(value) ||
            LLVMIsACallInst(value))
            continue;
        map_put(&seen, value, value);
        const Node *node = cfg_node_of(&cfg, value);
        if (LLVMIsAPHINode(value) && node && node->loop && node->loop->header == node) {
            ask_for_unrolling(compilation, node->loop);
            asked = true;
        }
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LIST_PUSH(arena, &work, LLVMGetOperand(value, (unsigned)i));
    }
    return asked;
}

void unroll_fragment_loops(Compilation *compilation)
{
    if (ask_where_needed(compilation))
        compilation_run_llvm_on(compilation, compilation->kernel,
                                "loop-unroll<O3;no-partial;no-runtime;no-peeling>," INSTCOMBINE
                                ",simplifycfg,sroa," INSTCOMBINE ",gvn,loop-mssa(licm),simplifycfg,"
                                "infer-address-spaces," SCALARIZE);
}
