/* hoist_loads: moves a load of device memory above the stores that `__restrict__` says it cannot
 * see. The MSL keeps no such promise, so the device would wait out each load of an unrolled loop
 * before it starts the next.
 *
 * A load moves only to a place that is always followed by its old one.
 */
#include "compiler/analysis/cfg.h"
#include "compiler/lower/passes.h"

/* What is loaded early takes registers meanwhile. */
enum { MOST_BYTES_OVER_A_STORE = 64, FARTHEST_MOVE = 256 };

typedef struct {
    Compilation *compilation;
    Map *bytes_over; /* by store */
    LLVMValueRef load;
    Map needed;                /* the values that its address comes from */
    ValueList carried, passed; /* of those, the ones that move too; and the stores, latest first */
    /* The best place so far, and how much of both lists it takes. */
    LLVMValueRef place;
    size_t carried_count, passed_count;
} Climb;

static bool has_operand(LLVMValueRef list, LLVMValueRef wanted)
{
    for (int i = 0; i < LLVMGetNumOperands(list); i++)
        if (LLVMGetOperand(list, (unsigned)i) == wanted)
            return true;
    return false;
}

static bool excludes_domain(LLVMValueRef excluded, LLVMValueRef scopes, LLVMValueRef domain)
{
    for (int i = 0; i < LLVMGetNumOperands(scopes); i++) {
        LLVMValueRef scope = LLVMGetOperand(scopes, (unsigned)i);
        if (LLVMGetOperand(scope, 1) == domain && !has_operand(excluded, scope))
            return false;
    }
    return true;
}

/* Whether one access disowns all the scopes that the other has in some domain. */
static bool excludes(LLVMValueRef access, LLVMValueRef other)
{
    LLVMValueRef excluded = ir_metadata(access, "noalias"),
                 scopes = ir_metadata(other, "alias.scope");
    for (int i = 0; excluded && scopes && i < LLVMGetNumOperands(scopes); i++)
        if (excludes_domain(excluded, scopes,
                            LLVMGetOperand(LLVMGetOperand(scopes, (unsigned)i), 1)))
            return true;
    return false;
}

static bool is_plain_access(LLVMValueRef access)
{
    return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) && !LLVMGetVolatile(access) &&
           !LLVMIsAtomic(access);
}

static bool only_computes(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return ir_callee(instruction) && ir_has_attribute(ir_callee(instruction), "speculatable");
    return !ir_accessed_address(instruction) && !LLVMIsAFenceInst(instruction) &&
           !LLVMIsAAllocaInst(instruction) && !LLVMIsAPHINode(instruction);
}

static size_t bytes_with_load(const Climb *climb, LLVMValueRef store)
{
    return map_get_number(climb->bytes_over, store) +
           ir_size_of(climb->compilation->module, LLVMTypeOf(climb->load));
}

static bool pass_store(Climb *climb, LLVMValueRef store)
{
    unsigned space = ir_space(ir_accessed_address(store));
    if (space == NVPTX_SHARED || space == NVPTX_LOCAL)
        return true;
    if (bytes_with_load(climb, store) > MOST_BYTES_OVER_A_STORE ||
        !(ir_metadata(climb->load, "invariant.load") || excludes(store, climb->load) ||
          excludes(climb->load, store)))
        return false;
    LIST_PUSH(climb->compilation->scratch, &climb->passed, store);
    return true;
}

static void need_operands(Climb *climb, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        map_put_number(&climb->needed, LLVMGetOperand(instruction, (unsigned)i), 1);
}

static bool pass_instruction(Climb *climb, LLVMValueRef instruction)
{
    if (map_get_number(&climb->needed, instruction)) {
        need_operands(climb, instruction);
        LIST_PUSH(climb->compilation->scratch, &climb->carried, instruction);
        return only_computes(instruction);
    }
    if (is_plain_access(instruction))
        return LLVMIsALoadInst(instruction) || pass_store(climb, instruction);
    return LLVMIsAPHINode(instruction) || only_computes(instruction);
}

/* Passes an `if` whose arms are single blocks, and gives the branch that starts it, or NULL. */
static LLVMValueRef pass_arms(Climb *climb, const Node *join)
{
    const Node *fork = join->dominator;
    if (!fork || fork->successors.count != join->predecessors.count)
        return NULL;
    FOR_EACH (next, fork->successors) {
        const Node *arm = *next;
        if (arm == join)
            continue;
        if (arm->predecessors.count != 1 || arm->successors.count != 1 ||
            arm->successors.items[0] != join)
            return NULL;
        FOR_EACH_INSTRUCTION (instruction, arm->block)
            if (map_get_number(&climb->needed, instruction) ||
                !pass_instruction(climb, instruction))
                return NULL;
    }
    return LLVMGetBasicBlockTerminator(fork->block);
}

static void find_place(Climb *climb, const Cfg *cfg)
{
    LLVMValueRef at = climb->load;
    need_operands(climb, at);
    for (unsigned steps = 0; steps < FARTHEST_MOVE; steps++) {
        LLVMValueRef previous = LLVMGetPreviousInstruction(at);
        at = previous ? previous : pass_arms(climb, cfg_node_of(cfg, at));
        if (!at || (previous && !pass_instruction(climb, at)))
            return;
        if (climb->passed.count > climb->passed_count) {
            climb->place = at;
            climb->carried_count = climb->carried.count;
            climb->passed_count = climb->passed.count;
        }
    }
}

static void move_before(LLVMBuilderRef builder, LLVMValueRef instruction, LLVMValueRef place)
{
    LLVMInstructionRemoveFromParent(instruction);
    LLVMPositionBuilderBefore(builder, place);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMInsertIntoBuilder(builder, instruction);
}

static void hoist(Climb *climb)
{
    LLVMBuilderRef builder = climb->compilation->builder;
    for (size_t i = climb->carried_count; i--;)
        move_before(builder, climb->carried.items[i], climb->place);
    move_before(builder, climb->load, climb->place);
    for (size_t i = 0; i < climb->passed_count; i++) {
        LLVMValueRef store = climb->passed.items[i];
        map_put_number(climb->bytes_over, store, bytes_with_load(climb, store));
    }
}

static bool may_move(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && is_plain_access(instruction) &&
           ir_space(ir_accessed_address(instruction)) == NVPTX_GLOBAL &&
           (ir_metadata(instruction, "alias.scope") || ir_metadata(instruction, "noalias") ||
            ir_metadata(instruction, "invariant.load"));
}

void hoist_loads(Compilation *compilation)
{
    Cfg cfg = cfg_build(compilation->scratch, compilation->kernel);
    ValueList instructions = cfg_instructions(compilation->scratch, &cfg);
    Map bytes_over = scratch_map(compilation);
    FOR_EACH (load, instructions) {
        if (!may_move(*load))
            continue;
        Climb climb = {.compilation = compilation,
                       .bytes_over = &bytes_over,
                       .load = *load,
                       .needed = scratch_map(compilation)};
        find_place(&climb, &cfg);
        if (climb.place)
            hoist(&climb);
    }
}
