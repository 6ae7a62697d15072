#include "compiler/analysis/block_uniform.h"

#include "compiler/intrinsics.h"

static bool varies(const BlockUniform *found, LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction)) {
        Intrinsic intrinsic = intrinsic_of(instruction);
        if (intrinsic >= INTRINSIC_BLOCK_SIZE_X && intrinsic <= INTRINSIC_WARP_SIZE)
            return false;
        if (!ir_callee(instruction) || !LLVMGetNumArgOperands(instruction) ||
            !ir_has_attribute(ir_callee(instruction), "speculatable"))
            return true;
    }
    LLVMValueRef address = ir_accessed_address(instruction);
    if (LLVMIsAAllocaInst(instruction) ||
        (address && (!LLVMIsALoadInst(instruction) ||
                     (ir_space(address) != NVPTX_CONSTANT && ir_space(address) != NVPTX_GLOBAL))))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (map_get(&found->varying, LLVMGetOperand(instruction, (unsigned)i)))
            return true;
    return false;
}

static void mark_phis(BlockUniform *found, const Node *node)
{
    for (LLVMValueRef phi = LLVMGetFirstInstruction(node->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi))
        map_put(&found->varying, phi, phi);
}

static void split_at(Arena *arena, const Cfg *cfg, BlockUniform *found, const Node *branch)
{
    bool *seen = ARENA_NEW(arena, bool, cfg->nodes.count);
    FOR_EACH (successor, branch->successors) {
        NodeList apart = cfg_reach(arena, *successor, branch->post_dominator, NULL, seen);
        FOR_EACH (node, apart) {
            found->partial[(*node)->order] = true;
            mark_phis(found, *node);
        }
    }
    if (branch->post_dominator)
        mark_phis(found, branch->post_dominator);
}

BlockUniform block_uniform_find(Arena *arena, const Cfg *cfg)
{
    BlockUniform found = {{.arena = arena}, ARENA_NEW(arena, bool, cfg->nodes.count)};
    ValueList instructions = cfg_instructions(arena, cfg);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (instruction, instructions) {
            if (map_get(&found.varying, *instruction) || !varies(&found, *instruction))
                continue;
            map_put(&found.varying, *instruction, *instruction);
            changed = true;
            if (LLVMIsATerminatorInst(*instruction))
                split_at(arena, cfg, &found, cfg_node_of(cfg, *instruction));
        }
    }
    return found;
}
