/* Where the lanes of a simdgroup part and meet again in a kernel's control flow. */
#ifndef CUPEL_MSLC_NVIDIA_FLOW_H
#define CUPEL_MSLC_NVIDIA_FLOW_H

#include "mslc/builtins.h"
#include "mslc/ir.h"
#include "support/map.h"

/* Gives a function the form that flow_analyze requires. */
#define FLOW_PASSES \
    "function(lower-switch,break-crit-edges,fix-irreducible,loop-simplify,break-crit-edges,lcssa)"

typedef struct FlowBlock FlowBlock;
typedef LIST(FlowBlock *) FlowBlocks;

struct FlowBlock {
    LLVMBasicBlockRef block;
    FlowBlocks predecessors, successors;
    size_t position; /* in Flow.blocks */
    FlowBlock *dominator;
    FlowBlock *loop;  /* the header of the innermost loop around it; a header's is itself */
    FlowBlock *latch; /* of a header */
    /* The nearest dominator in the same loop; for a header, its preheader. */
    FlowBlock *base;
    /* Nothing that waits for other threads lies ahead. NVIDIA's hardware takes a lane out of
     * every mask when it exits, so a lane that gets here counts as gone already. */
    bool leaving;
    bool closed;   /* every lane that passes the base comes here, or leaves */
    bool diverges; /* its branch may send the lanes that stay different ways */
    size_t visit;
};

typedef struct {
    Arena *arena;
    /* The reachable blocks. Only back edges lead to an earlier one, and the blocks that descend
     * from one base follow it directly. */
    FlowBlocks blocks;
    Map by_block;
    Map varying; /* the values that may differ between lanes */
    size_t visits;
} Flow;

Flow flow_analyze(Arena *arena, LLVMValueRef function);
/* Sets `diverges` and `varying`. `threads` is the threadgroup's shape. */
void flow_find_divergence(Flow *flow, const uint32_t *threads);
/* Whether lanes that pass the block's base together may reach it at different times, or only in
 * part. */
bool flow_parts_before(Flow *flow, FlowBlock *block);

/* Whether the built-in involves the active lanes. */
bool flow_takes_mask(MslcBuiltin builtin);
/* Maps each call of such a built-in to the mask of those lanes, and adds the code for the masks. */
Map flow_compute_masks(Flow *flow);

#endif
