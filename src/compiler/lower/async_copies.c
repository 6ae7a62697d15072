/* schedule_copies: Metal has no cp.async, so a copy is a load and a store. The load stays where
 * the copy starts. The store is put off as far as is simple, to just before the next wait or
 * barrier, so that the work between them hides the time that the load takes.
 *
 * Ensures: no asynchronous copy or wait is left.
 */
#include "compiler/analysis/cfg.h"
#include "compiler/intrinsics.h"
#include "compiler/lower/passes.h"

typedef struct {
    LLVMValueRef destination, words;
} Store;

typedef LIST(Store) StoreList;

static Store start_copy(Compilation *compilation, LLVMValueRef copy)
{
    unsigned size = async_copy_size(copy);
    compilation->translation.features |= KERNEL_STAGES_COPIES;
    ir_position(compilation->builder, copy);
    Store store = {LLVMGetOperand(copy, 0),
                   ir_call(compilation->builder,
                           arena_format(compilation->scratch, "__cupel_copy_fetch_%u", size),
                           LLVMVectorType(compilation->i32, size / 4),
                           IR_ARGUMENTS(LLVMGetOperand(copy, 1), LLVMGetOperand(copy, 2)))};
    LLVMInstructionEraseFromParent(copy);
    return store;
}

static void build_stores(Compilation *compilation, StoreList *stores)
{
    FOR_EACH (store, *stores)
        LLVMSetAlignment(LLVMBuildStore(compilation->builder, store->words, store->destination),
                         (unsigned)ir_size_of(compilation->module, LLVMTypeOf(store->words)));
    stores->count = 0;
}

static bool ends_copies(LLVMValueRef instruction)
{
    return intrinsic_of(instruction) == INTRINSIC_COPY_WAIT || is_block_barrier(instruction) ||
           LLVMIsATerminatorInst(instruction);
}

/* Where copies that are made under a condition can end, in the block that follows: NULL unless
 * there is a product to run meanwhile. */
static LLVMValueRef end_after_join(LLVMBasicBlockRef block, const Cfg *cfg)
{
    const Node *node = cfg_node(cfg, block);
    const Node *join = node && node->successors.count == 1 ? node->successors.items[0] : NULL;
    if (!join || join->loop != node->loop || join->order <= node->order)
        return NULL;
    bool multiplies = false;
    LLVMValueRef end = LLVMGetFirstInstruction(join->block);
    for (; !ends_copies(end); end = LLVMGetNextInstruction(end))
        multiplies |= is_matrix_primitive(ir_callee_name(end));
    return multiplies ? end : NULL;
}

static LLVMValueRef carry(Compilation *compilation, const Node *from, LLVMValueRef value,
                          LLVMValueRef otherwise)
{
    const Node *join = from->successors.items[0];
    ir_position(compilation->builder, LLVMGetFirstInstruction(join->block));
    LLVMValueRef phi = LLVMBuildPhi(compilation->builder, LLVMTypeOf(value), "");
    FOR_EACH (predecessor, join->predecessors)
        ir_add_incoming(phi, *predecessor == from ? value : otherwise, (*predecessor)->block);
    return phi;
}

/* Stores that wait in a later block, if their own has run. */
typedef struct {
    LLVMValueRef end, started;
    StoreList stores;
} Deferred;

static Deferred defer(Compilation *compilation, const Node *from, LLVMValueRef end,
                      StoreList stores)
{
    FOR_EACH (store, stores) {
        store->destination = carry(compilation, from, store->destination,
                                   LLVMGetUndef(LLVMTypeOf(store->destination)));
        store->words =
            carry(compilation, from, store->words, LLVMGetUndef(LLVMTypeOf(store->words)));
    }
    LLVMValueRef started =
        carry(compilation, from, LLVMConstAllOnes(compilation->i1), LLVMConstNull(compilation->i1));
    return (Deferred){end, started, stores};
}

static void finish_deferred(Compilation *compilation, Deferred *deferred)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(deferred->end);
    ir_split_before(builder, deferred->end);
    LLVMBasicBlockRef storing = ir_block_before(rest);
    LLVMBuildCondBr(builder, deferred->started, storing, rest);
    LLVMPositionBuilderAtEnd(builder, storing);
    build_stores(compilation, &deferred->stores);
    LLVMBuildBr(builder, rest);
}

void schedule_copies(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    Cfg cfg = cfg_build(arena, compilation->kernel);
    LIST(Deferred) deferred = {0};
    StoreList stores = {0};
    ValueList instructions = ir_instructions(arena, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        if (async_copy_size(*instruction)) {
            LIST_PUSH(arena, &stores, start_copy(compilation, *instruction));
            continue;
        }
        if (!stores.count || !ends_copies(*instruction))
            continue;
        LLVMBasicBlockRef block = LLVMGetInstructionParent(*instruction);
        LLVMValueRef end = LLVMIsATerminatorInst(*instruction) ? end_after_join(block, &cfg) : NULL;
        if (end) {
            LIST_PUSH(arena, &deferred, defer(compilation, cfg_node(&cfg, block), end, stores));
            stores = (StoreList){0};
        }
        ir_position(compilation->builder, *instruction);
        build_stores(compilation, &stores);
    }
    FOR_EACH (each, deferred)
        finish_deferred(compilation, each);
    ValueList waits = ir_calls_to(arena, compilation->module, "__cupel_copy_wait");
    FOR_EACH (wait, waits)
        LLVMInstructionEraseFromParent(*wait);
}
