/* LLVM's time to unroll one loop by an unknown count grows with the function around it, so only so
 * many loops of a function are unrolled in that way: the most deeply nested. */
#include "mslc/nvidia/unrolling.h"

#include "compiler/analysis/cfg.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_UNROLLED_LOOPS = 32 };

typedef struct {
    const Node *header;
    unsigned depth;
} Candidate;

static int deepest_first(const void *left, const void *right)
{
    const Candidate *one = left, *other = right;
    if (one->depth != other->depth)
        return one->depth > other->depth ? -1 : 1;
    return (one->header->order > other->header->order) -
           (one->header->order < other->header->order);
}

/* A loop's hints are a node that names itself first. */
static void add_hint(Arena *arena, LLVMValueRef latch, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(latch));
    unsigned kind = LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    LLVMValueRef old = LLVMGetMetadata(latch, kind);
    unsigned count = old ? LLVMGetMDNodeNumOperands(old) : 1;
    LLVMMetadataRef *hints = ARENA_NEW(arena, LLVMMetadataRef, count + 1);
    LLVMMetadataRef label = LLVMMDStringInContext2(context, name, strlen(name));
    hints[0] = LLVMTemporaryMDNode(context, NULL, 0);
    for (unsigned i = 1; i < count; i++)
        hints[i] = LLVMValueAsMetadata(LLVMGetOperand(old, i));
    hints[count] = LLVMMDNodeInContext2(context, &label, 1);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, hints, count + 1);
    LLVMMetadataReplaceAllUsesWith(hints[0], node);
    LLVMSetMetadata(latch, kind, LLVMMetadataAsValue(context, node));
}

void nvidia_limit_unrolling(Arena *arena, LLVMValueRef function)
{
    Cfg cfg = cfg_build(arena, function);
    LIST(Candidate) loops = {0};
    FOR_EACH (node, cfg.nodes) {
        if (!(*node)->loop || (*node)->loop->header != *node)
            continue;
        Candidate candidate = {*node, 0};
        for (const Loop *loop = (*node)->loop; loop; loop = loop->parent)
            candidate.depth++;
        LIST_PUSH(arena, &loops, candidate);
    }
    if (loops.count <= MOST_UNROLLED_LOOPS)
        return;
    qsort(loops.items, loops.count, sizeof *loops.items, deepest_first);
    for (size_t i = MOST_UNROLLED_LOOPS; i < loops.count; i++)
        FOR_EACH (latch, loops.items[i].header->predecessors)
            if (loop_contains(loops.items[i].header->loop, *latch))
                add_hint(arena, LLVMGetBasicBlockTerminator((*latch)->block),
                         "llvm.loop.unroll.runtime.disable");
}
