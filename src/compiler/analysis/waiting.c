#include "compiler/analysis/waiting.h"

#include "compiler/analysis/divergence.h"
#include "compiler/intrinsics.h"

/* Each operation in a region saves every live value, so the text grows with their product. */
enum { MOST_MEETING_OPERATIONS = 256 };

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    Divergence divergence;
    Waiting result;
} Analysis;

static bool *new_marks(const Analysis *analysis)
{
    return ARENA_NEW(analysis->arena, bool, analysis->cfg->nodes.count);
}

static LLVMValueRef operation_in(const Node *node)
{
    return LLVMGetFirstInstruction(node->block);
}

static bool changes_in(const Analysis *analysis, const Loop *loop, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !loop_contains(loop, cfg_node_of(analysis->cfg, value)))
        return false;
    if (LLVMIsAPHINode(value) || ir_accessed_address(value))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (changes_in(analysis, loop, LLVMGetOperand(value, (unsigned)i)))
            return true;
    return false;
}

/* A loop that retries with what it saw, probes the next cell or draws the next ticket makes
 * progress by itself. */
static bool polls(const Analysis *analysis, const Loop *loop, LLVMValueRef access)
{
    if (LLVMIsALoadInst(access))
        return LLVMGetVolatile(access) || LLVMIsAtomic(access);
    if (!LLVMIsAtomic(access) || changes_in(analysis, loop, LLVMGetOperand(access, 0)))
        return false;
    LLVMValueRef operand = LLVMGetOperand(access, 1);
    if (LLVMIsAAtomicCmpXchgInst(access))
        return !changes_in(analysis, loop, operand);
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(access);
    bool counts = operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub ||
                  operation == LLVMAtomicRMWBinOpUIncWrap ||
                  operation == LLVMAtomicRMWBinOpUDecWrap;
    return !counts || ir_is_zero(operand);
}

/* Follows what the loop's exits depend on. Gives whether any of it is polled. */
static bool is_spin_loop(Analysis *analysis, const Loop *loop, bool *exits_split)
{
    ValueList work = {0};
    FOR_EACH (node, analysis->cfg->nodes)
        FOR_EACH (successor, (*node)->successors)
            if (loop_contains(loop, *node) && !loop_contains(loop, *successor)) {
                LIST_PUSH(analysis->arena, &work, LLVMGetBasicBlockTerminator((*node)->block));
                *exits_split |= analysis->divergence.splits[(*node)->order];
            }
    Map seen = {.arena = analysis->arena};
    bool spins = false;
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        Node *node = LLVMIsAInstruction(value) ? cfg_node_of(analysis->cfg, value) : NULL;
        if (!node || !loop_contains(loop, node) || map_get(&seen, value))
            continue;
        map_put(&seen, value, value);
        if (ir_accessed_address(value)) {
            if (polls(analysis, loop, value)) {
                spins = true;
                analysis->result.waits_on_blocks |=
                    ir_space(ir_pointer_base(ir_accessed_address(value))) != NVPTX_SHARED;
            }
            continue;
        }
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LIST_PUSH(analysis->arena, &work, LLVMGetOperand(value, (unsigned)i));
        if (LLVMIsAPHINode(value))
            FOR_EACH (predecessor, node->predecessors)
                for (Node *before = *predecessor;
                     before != node->dominator->dominator && loop_contains(loop, before);
                     before = before->dominator)
                    LIST_PUSH(analysis->arena, &work, LLVMGetBasicBlockTerminator(before->block));
    }
    return spins;
}

static LLVMValueRef constant_mask(LLVMValueRef operation)
{
    return LLVMIsAConstantInt(LLVMGetOperand(operation, (unsigned)warp_mask_argument(operation)));
}

/* No lane passes it before all have come, so nothing after it can end a wait before it. */
static bool gathers_warp(const Node *node)
{
    LLVMValueRef operation = operation_in(node);
    if (warp_mask_argument(operation) < 0)
        return is_block_barrier(operation);
    return constant_mask(operation) && LLVMConstIntGetSExtValue(constant_mask(operation)) == -1;
}

static bool writes_for_others(const Node *node)
{
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        LLVMValueRef address =
            LLVMIsALoadInst(instruction) ? NULL : ir_accessed_address(instruction);
        if (address && !LLVMIsAAllocaInst(ir_pointer_base(address)))
            return true;
    }
    return false;
}

static bool may_end_a_wait(const Analysis *analysis, Node *start)
{
    bool *seen = new_marks(analysis);
    FOR_EACH (node, analysis->cfg->nodes)
        seen[(*node)->order] = gathers_warp(*node);
    NodeList reached = cfg_reach(analysis->arena, start, NULL, NULL, seen);
    FOR_EACH (node, reached)
        if (writes_for_others(*node))
            return true;
    return false;
}

static bool *members(const Analysis *analysis, Region region)
{
    bool *inside = new_marks(analysis);
    cfg_reach(analysis->arena, region.entry, region.exit, NULL, inside);
    return inside;
}

/* Moves one end outwards if the region has a side entrance or lacks a wanted node. */
static bool widen(const Analysis *analysis, Region *region, const bool *wanted)
{
    bool *inside = members(analysis, *region);
    Node *entry = region->entry;
    bool lacks = region->exit && !node_post_dominates(region->exit, entry->post_dominator);
    FOR_EACH (node, analysis->cfg->nodes) {
        if (wanted[(*node)->order] || inside[(*node)->order])
            entry = common_dominator(entry, *node);
        lacks |= wanted[(*node)->order] && !inside[(*node)->order];
        FOR_EACH (predecessor, (*node)->predecessors)
            if (inside[(*node)->order] && *node != region->entry && !inside[(*predecessor)->order])
                entry = common_dominator(entry, *predecessor), lacks = true;
    }
    if (entry == region->entry && (!lacks || !region->exit))
        return false;
    if (entry == region->entry)
        region->exit = region->exit->post_dominator;
    region->entry = entry;
    return true;
}

static void add_region(Analysis *analysis, Region region)
{
    bool *wanted = members(analysis, region);
    while (widen(analysis, &region, wanted))
        continue;
    bool *inside = members(analysis, region);
    FOR_EACH (other, analysis->result.regions) {
        bool *theirs = members(analysis, *other), overlaps = false;
        for (size_t i = 0; i < analysis->cfg->nodes.count; i++) {
            overlaps |= inside[i] && theirs[i];
            theirs[i] |= inside[i];
        }
        if (!overlaps)
            continue;
        *other = analysis->result.regions.items[--analysis->result.regions.count];
        while (widen(analysis, &region, theirs))
            continue;
        add_region(analysis, region);
        return;
    }
    LIST_PUSH(analysis->arena, &analysis->result.regions, region);
}

/* The lanes that could end the wait are those that have left the loop, and those that a branch
 * before it sent elsewhere. */
static void cover_spin_loop(Analysis *analysis, Node *header, bool exits_split)
{
    Node *entry = header;
    for (Node *before = header->dominator; before && !gathers_warp(before);
         before = before->dominator) {
        Node *rejoin = before->post_dominator;
        if (analysis->divergence.splits[before->order] &&
            !(rejoin && node_dominates(rejoin, header)))
            entry = before;
    }
    if ((entry == header && !exits_split) || !may_end_a_wait(analysis, entry))
        return;
    Node *exit = entry->post_dominator;
    while (exit && (loop_contains(header->loop, exit) || may_end_a_wait(analysis, exit)))
        exit = exit->post_dominator;
    add_region(analysis, (Region){entry, exit});
}

static bool could_meet(LLVMValueRef left, LLVMValueRef right)
{
    if (left == right || ir_callee(left) != ir_callee(right))
        return false;
    return !constant_mask(left) || !constant_mask(right) ||
           constant_mask(left) == constant_mask(right);
}

/* The warp operations on one side of a branch, up to the first barrier of the block. */
static ValueList operations_on_side(const Analysis *analysis, Node *branch, size_t side)
{
    bool *seen = new_marks(analysis);
    FOR_EACH (node, analysis->cfg->nodes)
        seen[(*node)->order] = is_block_barrier(operation_in(*node));
    NodeList reached = cfg_reach(analysis->arena, branch->successors.items[side],
                                 branch->post_dominator, branch, seen);
    ValueList operations = {0};
    FOR_EACH (node, reached)
        if (warp_mask_argument(operation_in(*node)) >= 0)
            LIST_PUSH(analysis->arena, &operations, operation_in(*node));
    return operations;
}

static bool contains(ValueList list, LLVMValueRef value)
{
    FOR_EACH (item, list)
        if (*item == value)
            return true;
    return false;
}

/* Where both sides can reach both operations, the lanes have met again before either. */
static bool sides_meet(const Analysis *analysis, Node *branch)
{
    ValueList first = operations_on_side(analysis, branch, 0),
              second = operations_on_side(analysis, branch, 1);
    FOR_EACH (left, first)
        FOR_EACH (right, second)
            if (could_meet(*left, *right) && !(contains(second, *left) && contains(first, *right)))
                return true;
    return false;
}

static void cover_meetings(Analysis *analysis)
{
    FOR_EACH (node, analysis->cfg->nodes)
        if (analysis->divergence.splits[(*node)->order] && sides_meet(analysis, *node))
            add_region(analysis, (Region){*node, (*node)->post_dominator});
    size_t kept = 0;
    FOR_EACH (region, analysis->result.regions) {
        bool *inside = members(analysis, *region);
        size_t operations = 0;
        FOR_EACH (node, analysis->cfg->nodes)
            operations += inside[(*node)->order] && warp_mask_argument(operation_in(*node)) >= 0;
        if (operations > MOST_MEETING_OPERATIONS)
            analysis->result.assumes_lockstep = true;
        else
            analysis->result.regions.items[kept++] = *region;
    }
    analysis->result.regions.count = kept;
}

Waiting waiting_find(Arena *arena, const Cfg *cfg, Variant variant)
{
    Analysis analysis = {
        .arena = arena, .cfg = cfg, .divergence = divergence_find(arena, cfg, variant)};
    cover_meetings(&analysis);
    FOR_EACH (each, cfg->nodes) {
        Node *node = *each;
        bool exits_split = false;
        if (node->loop && node->loop->header == node &&
            is_spin_loop(&analysis, node->loop, &exits_split)) {
            LIST_PUSH(arena, &analysis.result.spin_headers, node);
            cover_spin_loop(&analysis, node, exits_split);
        }
    }
    return analysis.result;
}
