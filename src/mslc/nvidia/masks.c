/* On Apple's GPUs, the lanes that reach a block in the same turn of each loop run it together.
 * NVIDIA's promise no such thing, and ask for the lanes by name. A block's mask is its base's
 * unless lanes may part in between; then the base's lanes vote on who gets there. */
#include "mslc/builtins.h"
#include "mslc/nvidia/flow.h"

typedef struct {
    bool needed;
    LLVMValueRef start; /* the first instruction after the phis, before any vote was added */
    LLVMValueRef mask;
} BlockMask;

typedef struct {
    Flow *flow;
    BlockMask *blocks; /* by position */
    LLVMBuilderRef builder;
    LLVMTypeRef word, flag;
} Masker;

static BlockMask *state(const Masker *masker, const FlowBlock *block)
{
    return &masker->blocks[block->position];
}

bool flow_takes_mask(MslcBuiltin builtin)
{
    return mslc_builtin_kind(builtin) == MSLC_KIND_SIMD ||
           builtin == MSLC_BUILTIN_SIMDGROUP_BARRIER;
}

static void require(Masker *masker, const FlowBlock *block)
{
    for (; block && !state(masker, block)->needed; block = block->base) {
        state(masker, block)->needed = true;
        if (block->latch)
            require(masker, block->latch);
    }
}

static LLVMValueRef vote(const Masker *masker, LLVMValueRef before, LLVMValueRef voters,
                         LLVMValueRef choice)
{
    LLVMPositionBuilderBefore(masker->builder, before);
    return mslc_build_intrinsic(masker->builder, "llvm.nvvm.vote.ballot.sync", NULL,
                                (LLVMValueRef[]){voters, choice});
}

static LLVMValueRef vote_at_branch(const Masker *masker, const FlowBlock *block)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->base->block);
    LLVMValueRef choice = LLVMGetCondition(branch);
    LLVMPositionBuilderBefore(masker->builder, branch);
    if (block->base->successors.items[0] != block)
        choice = LLVMBuildNot(masker->builder, choice, "");
    return vote(masker, branch, state(masker, block->base)->mask, choice);
}

/* A lane votes no on the edge that takes it past the block in the order of the flow, so all lanes
 * meet their votes in one order. Votes of one mask meet even if they stand in different places. */
static LLVMValueRef vote_on_the_way(const Masker *masker, const FlowBlock *block)
{
    LLVMValueRef voters = state(masker, block->base)->mask;
    for (size_t i = block->base->position; i < block->position; i++) {
        const FlowBlock *from = masker->flow->blocks.items[i];
        FOR_EACH (to, from->successors) {
            if ((*to)->position <= block->position || (*to)->leaving)
                continue;
            LLVMValueRef edge = from->successors.count == 1
                                    ? LLVMGetBasicBlockTerminator(from->block)
                                    : state(masker, *to)->start;
            vote(masker, edge, voters, LLVMConstNull(masker->flag));
        }
    }
    return vote(masker, state(masker, block)->start, voters, LLVMConstAllOnes(masker->flag));
}

static LLVMValueRef build_mask(const Masker *masker, FlowBlock *block)
{
    if (!block->base)
        return LLVMConstAllOnes(masker->word);
    if (block->latch) {
        LLVMPositionBuilderBefore(masker->builder, LLVMGetFirstInstruction(block->block));
        return LLVMBuildPhi(masker->builder, masker->word, "");
    }
    if (block->closed || !flow_parts_before(masker->flow, block))
        return state(masker, block->base)->mask;
    if (block->predecessors.count == 1 && block->predecessors.items[0] == block->base)
        return vote_at_branch(masker, block);
    return vote_on_the_way(masker, block);
}

static void survey(Masker *masker, const FlowBlock *block)
{
    LLVMValueRef at = LLVMGetFirstInstruction(block->block);
    while (LLVMIsAPHINode(at))
        at = LLVMGetNextInstruction(at);
    state(masker, block)->start = at;
    for (; at; at = LLVMGetNextInstruction(at))
        if (flow_takes_mask(mslc_builtin_called(at)))
            require(masker, block);
}

static void finish(const Masker *masker, const FlowBlock *block, Map *masks)
{
    const BlockMask *own = state(masker, block);
    if (own->needed && block->latch)
        FOR_EACH (from, block->predecessors)
            LLVMAddIncoming(own->mask, &state(masker, *from)->mask, &(*from)->block, 1);
    for (LLVMValueRef at = own->start; at; at = LLVMGetNextInstruction(at))
        if (flow_takes_mask(mslc_builtin_called(at)))
            map_put(masks, at, own->mask);
}

Map flow_compute_masks(Flow *flow)
{
    LLVMContextRef context =
        LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(flow->blocks.items[0]->block)));
    Masker masker = {.flow = flow,
                     .blocks = ARENA_NEW(flow->arena, BlockMask, flow->blocks.count),
                     .builder = LLVMCreateBuilderInContext(context),
                     .word = LLVMInt32TypeInContext(context),
                     .flag = LLVMInt1TypeInContext(context)};
    FOR_EACH (block, flow->blocks)
        survey(&masker, *block);
    FOR_EACH (block, flow->blocks)
        if (state(&masker, *block)->needed)
            state(&masker, *block)->mask = build_mask(&masker, *block);
    Map masks = {.arena = flow->arena};
    FOR_EACH (block, flow->blocks)
        finish(&masker, *block, &masks);
    LLVMDisposeBuilder(masker.builder);
    return masks;
}
