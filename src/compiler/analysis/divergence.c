#include "compiler/analysis/divergence.h"

#include "compiler/intrinsics.h"

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    bool ragged_rows;
    Divergence result;
} Analysis;

static bool varies(const Analysis *analysis, LLVMValueRef value)
{
    return map_get(&analysis->result.varying, value);
}

static uint64_t constant_operand(LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef constant = LLVMIsAConstantInt(LLVMGetOperand(instruction, index));
    return constant && ir_scalar_bits(LLVMTypeOf(constant)) <= 64
               ? LLVMConstIntGetZExtValue(constant)
               : 1;
}

/* threadIdx.x / 32 and its kin. */
static bool is_warp_number(LLVMValueRef instruction)
{
    if (LLVMGetNumOperands(instruction) != 2 ||
        intrinsic_of(LLVMGetOperand(instruction, 0)) != INTRINSIC_THREAD_X)
        return false;
    uint64_t constant = constant_operand(instruction, 1);
    switch (ir_opcode(instruction)) {
    case LLVMLShr: return constant >= 5;
    case LLVMAnd:
    case LLVMUDiv: return constant % WARP_SIZE == 0;
    case LLVMICmp: {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
        bool below = predicate == LLVMIntULT || predicate == LLVMIntSLT,
             above = predicate == LLVMIntUGT || predicate == LLVMIntSGT;
        return (below || above) && (constant + above) % WARP_SIZE == 0;
    }
    default: return false;
    }
}

static bool operands_vary(const Analysis *analysis, LLVMValueRef instruction, int skipped)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (i != skipped && varies(analysis, LLVMGetOperand(instruction, (unsigned)i)))
            return true;
    return false;
}

static bool call_varies(const Analysis *analysis, LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    Intrinsic intrinsic = intrinsic_of(call);
    if (intrinsic == INTRINSIC_LANE ||
        (intrinsic >= INTRINSIC_THREAD_X && intrinsic <= INTRINSIC_THREAD_Z))
        return true;
    if (intrinsic || !LLVMIsDeclaration(ir_callee(call)))
        return operands_vary(analysis, call, -1);
    /* A broadcast within the whole warp. */
    if (string_starts_with(name, "llvm.nvvm.shfl.sync.idx."))
        return operands_vary(analysis, call, 1) || constant_operand(call, 3) != WARP_SIZE - 1;
    if (string_starts_with(name, "llvm.nvvm.vote.") || string_starts_with(name, "llvm.nvvm.redux."))
        return warp_mask_argument(call) < 0 ||
               varies(analysis, LLVMGetOperand(call, (unsigned)warp_mask_argument(call)));
    return !is_block_barrier(call);
}

static bool computes_varying(const Analysis *analysis, LLVMValueRef instruction)
{
    if (LLVMIsAAllocaInst(instruction) || LLVMIsAtomic(instruction) ||
        (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction)))
        return true;
    if (ir_callee(instruction))
        return call_varies(analysis, instruction);
    return (analysis->ragged_rows || !is_warp_number(instruction)) &&
           operands_vary(analysis, instruction, -1);
}

static void mark_phis(Analysis *analysis, const Node *node)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(node->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        map_put(&analysis->result.varying, phi, phi);
}

/* Lanes that took different ways differ where those ways meet, and wherever they leave a loop. */
static void split_at(Analysis *analysis, Node *branch)
{
    analysis->result.splits[branch->order] = true;
    size_t count = analysis->cfg->nodes.count;
    bool *first = ARENA_NEW(analysis->arena, bool, 2 * count), *second = first + count;
    cfg_reach(analysis->arena, branch->successors.items[0], branch->post_dominator, branch, first);
    cfg_reach(analysis->arena, branch->successors.items[1], branch->post_dominator, branch, second);
    FOR_EACH (each, analysis->cfg->nodes) {
        const Node *node = *each;
        bool from_first = first[node->order], from_second = second[node->order];
        if (node == branch->post_dominator || (from_first && from_second) ||
            ((from_first || from_second) && !loop_contains(branch->loop, node)))
            mark_phis(analysis, node);
    }
}

Divergence divergence_find(Arena *arena, const Cfg *cfg, Variant variant)
{
    Analysis analysis = {
        arena,
        cfg,
        variant.flags & VARIANT_RAGGED_ROWS,
        {.varying.arena = arena, .splits = ARENA_NEW(arena, bool, cfg->nodes.count)}};
    ValueList instructions = cfg_instructions(arena, cfg);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (instruction, instructions) {
            if (varies(&analysis, *instruction) || !computes_varying(&analysis, *instruction))
                continue;
            map_put(&analysis.result.varying, *instruction, *instruction);
            changed = true;
            if (LLVMIsABranchInst(*instruction))
                split_at(&analysis, cfg_node_of(cfg, *instruction));
        }
    }
    return analysis.result;
}
