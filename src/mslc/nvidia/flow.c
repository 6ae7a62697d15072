#include "mslc/nvidia/flow.h"

#include "mslc/builtins.h"

static FlowBlock *find_or_add(Flow *flow, LLVMBasicBlockRef block, FlowBlocks *stack)
{
    FlowBlock *node = map_get(&flow->by_block, block);
    if (!node) {
        node = ARENA_NEW(flow->arena, FlowBlock, 1);
        node->block = block;
        map_put(&flow->by_block, block, node);
        LIST_PUSH(flow->arena, stack, node);
    }
    return node;
}

static void list_in_reverse_postorder(Flow *flow, LLVMValueRef function)
{
    FlowBlocks stack = {0}, finished = {0};
    find_or_add(flow, LLVMGetEntryBasicBlock(function), &stack);
    while (stack.count) {
        FlowBlock *node = stack.items[stack.count - 1];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        unsigned next = (unsigned)node->successors.count;
        if (next == LLVMGetNumSuccessors(branch)) {
            LIST_PUSH(flow->arena, &finished, stack.items[--stack.count]);
            continue;
        }
        FlowBlock *successor = find_or_add(flow, LLVMGetSuccessor(branch, next), &stack);
        LIST_PUSH(flow->arena, &node->successors, successor);
        LIST_PUSH(flow->arena, &successor->predecessors, node);
    }
    while (finished.count) {
        FlowBlock *node = finished.items[--finished.count];
        node->position = flow->blocks.count;
        LIST_PUSH(flow->arena, &flow->blocks, node);
    }
}

static FlowBlock *common_dominator(FlowBlock *left, FlowBlock *right)
{
    while (left != right) {
        if (left->position > right->position)
            left = left->dominator;
        else
            right = right->dominator;
    }
    return left;
}

/* Outer loops come first, so an inner one has the last word on its blocks. */
static void mark_loop(Flow *flow, FlowBlock *header)
{
    FlowBlocks pending = {0};
    header->loop = header;
    LIST_PUSH(flow->arena, &pending, header->latch);
    while (pending.count) {
        FlowBlock *node = pending.items[--pending.count];
        if (node->loop == header)
            continue;
        node->loop = header;
        FOR_EACH (predecessor, node->predecessors)
            LIST_PUSH(flow->arena, &pending, *predecessor);
    }
}

/* The graph is reducible, so one pass finds the dominators. */
static void find_structure(Flow *flow)
{
    FOR_EACH (entry, flow->blocks) {
        FlowBlock *node = *entry;
        FOR_EACH (predecessor, node->predecessors) {
            if ((*predecessor)->position >= node->position)
                node->latch = *predecessor;
            else if (node->dominator)
                node->dominator = common_dominator(node->dominator, *predecessor);
            else
                node->dominator = *predecessor;
        }
        node->base = node->dominator;
        if (node->latch)
            mark_loop(flow, node);
        else
            while (node->base && node->base->loop != node->loop)
                node->base = node->base->dominator;
    }
}

static void order_by_base(Flow *flow)
{
    size_t count = flow->blocks.count;
    FlowBlocks *children = ARENA_NEW(flow->arena, FlowBlocks, count), stack = {0};
    for (size_t i = count - 1; i > 0; i--) {
        FlowBlock *node = flow->blocks.items[i];
        LIST_PUSH(flow->arena, &children[node->base->position], node);
    }
    LIST_PUSH(flow->arena, &stack, flow->blocks.items[0]);
    for (size_t position = 0; stack.count; position++) {
        FlowBlock *node = stack.items[--stack.count];
        FOR_EACH (child, children[node->position])
            LIST_PUSH(flow->arena, &stack, *child);
        node->position = position;
        flow->blocks.items[position] = node;
    }
}

static bool may_poll(LLVMValueRef instruction)
{
    return LLVMIsAtomic(instruction) ||
           (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction));
}

static bool waits_for_others(const FlowBlock *node)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(node->block); at;
         at = LLVMGetNextInstruction(at)) {
        if (node->loop && may_poll(at))
            return true;
        MslcBuiltin builtin = mslc_builtin_called(at);
        MslcBuiltinKind kind = mslc_builtin_kind(builtin);
        if (kind == MSLC_KIND_SIMD || (kind == MSLC_KIND_ORDERING && builtin != MSLC_BUILTIN_FENCE))
            return true;
    }
    return false;
}

static void find_leaving(Flow *flow)
{
    FlowBlocks pending = {0};
    FOR_EACH (node, flow->blocks) {
        (*node)->leaving = true;
        if (waits_for_others(*node))
            LIST_PUSH(flow->arena, &pending, *node);
    }
    while (pending.count) {
        FlowBlock *node = pending.items[--pending.count];
        if (!node->leaving)
            continue;
        node->leaving = false;
        FOR_EACH (predecessor, node->predecessors)
            LIST_PUSH(flow->arena, &pending, *predecessor);
    }
}

/* The blocks whose branches decide the way from a block's base to it. Stretches that end in a
 * closed block decide nothing, and are stepped over. Marks every block met with the new visit. */
static FlowBlocks deciding_blocks(Flow *flow, FlowBlock *end)
{
    FlowBlocks pending = {0}, deciding = {0};
    size_t visit = ++flow->visits;
    LIST_PUSH(flow->arena, &pending, end);
    end->visit = visit;
    while (pending.count) {
        FlowBlock *node = pending.items[--pending.count];
        if (node == end->base)
            continue;
        if (node != end && node->closed) {
            if (node->base->visit != visit)
                LIST_PUSH(flow->arena, &pending, node->base);
            node->base->visit = visit;
            continue;
        }
        FOR_EACH (predecessor, node->predecessors) {
            LIST_PUSH(flow->arena, &deciding, *predecessor);
            if ((*predecessor)->visit != visit)
                LIST_PUSH(flow->arena, &pending, *predecessor);
            (*predecessor)->visit = visit;
        }
    }
    return deciding;
}

static bool is_closed(Flow *flow, FlowBlock *node)
{
    if (!node->base || node->latch || node->leaving)
        return false;
    FlowBlocks deciding = deciding_blocks(flow, node);
    FOR_EACH (block, deciding)
        FOR_EACH (successor, (*block)->successors)
            if ((*successor)->visit != flow->visits && !(*successor)->leaving)
                return false;
    return true;
}

bool flow_parts_before(Flow *flow, FlowBlock *block)
{
    FlowBlocks deciding = deciding_blocks(flow, block);
    FOR_EACH (node, deciding)
        if ((*node)->diverges)
            return true;
    return false;
}

Flow flow_analyze(Arena *arena, LLVMValueRef function)
{
    Flow flow = {.arena = arena, .by_block.arena = arena};
    list_in_reverse_postorder(&flow, function);
    find_structure(&flow);
    order_by_base(&flow);
    find_leaving(&flow);
    FOR_EACH (node, flow.blocks)
        (*node)->closed = is_closed(&flow, *node);
    return flow;
}
