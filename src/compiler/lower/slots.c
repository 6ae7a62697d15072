#include "compiler/lower/slots.h"

#include "compiler/intrinsics.h"

LLVMValueRef gather_allocas(Compilation *compilation, LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMPositionBuilderAtEnd(compilation->builder, ir_block_before(entry));
    for (LLVMValueRef variable = LLVMGetFirstInstruction(entry), next; variable; variable = next) {
        next = LLVMGetNextInstruction(variable);
        if (LLVMIsAAllocaInst(variable) && LLVMIsAConstantInt(LLVMGetOperand(variable, 0))) {
            LLVMInstructionRemoveFromParent(variable);
            LLVMInsertIntoBuilder(compilation->builder, variable);
        }
    }
    return LLVMBuildBr(compilation->builder, entry);
}

static void split_with_branch(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    ir_split_before(builder, instruction);
    LLVMBuildBr(builder, LLVMGetInstructionParent(instruction));
}

void isolate_instruction(Compilation *compilation, LLVMValueRef instruction)
{
    split_with_branch(compilation->builder, instruction);
    split_with_branch(compilation->builder, LLVMGetNextInstruction(instruction));
}

ValueList demote_to_slots(Compilation *compilation, LLVMValueRef function)
{
    Map earlier = scratch_map(compilation);
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            map_put(&earlier, instruction, instruction);
    compilation_run_llvm_on(compilation, function, "reg2mem");
    ValueList slots = {0};
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction) && !map_get(&earlier, instruction))
            LIST_PUSH(compilation->scratch, &slots, instruction);
    return slots;
}

static bool reads_before_writing(LLVMBasicBlockRef block, LLVMValueRef slot)
{
    FOR_EACH_INSTRUCTION (instruction, block)
        if (ir_accessed_address(instruction) == slot)
            return LLVMIsALoadInst(instruction);
    return false;
}

/* What is known of each node about the slot in hand. */
typedef struct {
    LLVMValueRef written, live_in, live_out;
} Liveness;

static void trace_slot(Arena *arena, const Cfg *cfg, LLVMValueRef slot, Liveness *facts)
{
    NodeList work = {0};
    FOR_EACH_USE (use, slot) {
        Node *node = cfg_node_of(cfg, LLVMGetUser(use));
        if (node && LLVMIsAStoreInst(LLVMGetUser(use)))
            facts[node->order].written = slot;
    }
    FOR_EACH_USE (use, slot) {
        Node *node = cfg_node_of(cfg, LLVMGetUser(use));
        if (node && LLVMIsALoadInst(LLVMGetUser(use)) &&
            (facts[node->order].written != slot || reads_before_writing(node->block, slot)))
            LIST_PUSH(arena, &work, node);
    }
    while (work.count) {
        Node *node = work.items[--work.count];
        if (facts[node->order].live_in == slot)
            continue;
        facts[node->order].live_in = slot;
        FOR_EACH (predecessor, node->predecessors) {
            facts[(*predecessor)->order].live_out = slot;
            if (facts[(*predecessor)->order].written != slot)
                LIST_PUSH(arena, &work, *predecessor);
        }
    }
}

ValueList *slots_live_after(Arena *arena, LLVMValueRef function, ValueList slots,
                            ValueList instructions)
{
    Cfg cfg = cfg_build(arena, function);
    Liveness *facts = ARENA_NEW(arena, Liveness, cfg.nodes.count);
    ValueList *live = ARENA_NEW(arena, ValueList, instructions.count);
    FOR_EACH (slot, slots) {
        trace_slot(arena, &cfg, *slot, facts);
        for (size_t i = 0; i < instructions.count; i++) {
            Node *node = cfg_node_of(&cfg, instructions.items[i]);
            if (node && facts[node->order].live_out == *slot && facts[node->order].written != *slot)
                LIST_PUSH(arena, &live[i], *slot);
        }
    }
    return live;
}

/* Gives the slot's offset, and moves `end` past it. */
static LLVMValueRef next_offset(Compilation *compilation, LLVMValueRef slot, uint64_t *end)
{
    uint64_t offset = align_up(*end, LLVMGetAlignment(slot));
    *end = offset + ir_object_size(compilation->module, slot);
    return constant_i64(compilation, offset);
}

uint64_t slots_size(Compilation *compilation, ValueList slots)
{
    uint64_t end = 0;
    FOR_EACH (slot, slots)
        next_offset(compilation, *slot, &end);
    return end;
}

static void copy_slots(Compilation *compilation, ValueList slots, LLVMValueRef memory, bool save)
{
    LLVMBuilderRef builder = compilation->builder;
    uint64_t end = 0;
    FOR_EACH (slot, slots) {
        LLVMValueRef place = ir_offset(builder, memory, next_offset(compilation, *slot, &end));
        LLVMBuildStore(
            builder, LLVMBuildLoad2(builder, LLVMGetAllocatedType(*slot), save ? *slot : place, ""),
            save ? place : *slot);
    }
}

void build_slots_save(Compilation *compilation, ValueList slots, LLVMValueRef memory)
{
    copy_slots(compilation, slots, memory, true);
}

void build_slots_restore(Compilation *compilation, ValueList slots, LLVMValueRef memory)
{
    copy_slots(compilation, slots, memory, false);
}

void drop_lifetime_markers(Arena *arena, LLVMValueRef variable)
{
    ValueList users = ir_users(arena, variable);
    FOR_EACH (user, users)
        if (intrinsic_of(*user) == INTRINSIC_LIFETIME)
            LLVMInstructionEraseFromParent(*user);
}
