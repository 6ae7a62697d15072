/* Keeps warps about as close together as a GPU does. Many kernels read threadgroup memory after a
 * barrier, do something slow, and overwrite it with no barrier between. On a GPU the other warps
 * have read it long before; here they would not have started. So a warp gives way to them first. */
#include "compiler/analysis/cfg.h"
#include "mslc/cpu/backend.h"

/* What has happened since the last barrier. The sets have a bit for each variable. */
typedef struct {
    bool after_barrier;
    uint64_t read, read_long_ago;
} History;

typedef struct {
    Map variables; /* to their numbers, from 1 */
    Map loops_with_barriers;
    ValueList stores; /* those before which a warp gives way */
} Search;

static bool is_barrier(LLVMValueRef instruction)
{
    return mslc_builtin_called(instruction) == MSLC_BUILTIN_THREADGROUP_BARRIER;
}

static bool is_slow(LLVMValueRef instruction)
{
    LLVMValueRef address = ir_accessed_address(instruction);
    MslcBuiltin builtin = mslc_builtin_called(instruction);
    return address ? ir_space(address) == MSLC_DEVICE || ir_space(address) == MSLC_COHERENT
                   : builtin != MSLC_NOT_BUILTIN && mslc_builtin_kind(builtin) == MSLC_KIND_SIMD;
}

static uint64_t variables_accessed(Search *search, LLVMValueRef instruction)
{
    LLVMValueRef address = ir_accessed_address(instruction);
    if (!address || ir_space(address) != MSLC_THREADGROUP)
        return 0;
    LLVMValueRef base = ir_pointer_base(address);
    if (!LLVMIsAGlobalVariable(base) && !LLVMIsAArgument(base))
        return UINT64_MAX;
    if (!map_get_number(&search->variables, base))
        map_put_number(&search->variables, base, search->variables.count + 1);
    return UINT64_C(1) << map_get_number(&search->variables, base) % 64;
}

/* In a loop without a barrier, giving way in every turn would cost too much. */
static History follow_block(Search *search, const Node *node, History history, Arena *arena)
{
    bool may_wait = !node->loop || map_get(&search->loops_with_barriers, node->loop);
    FOR_EACH_INSTRUCTION (instruction, node->block) {
        uint64_t variables = variables_accessed(search, instruction);
        if (is_barrier(instruction)) {
            history = (History){.after_barrier = true};
        } else if (is_slow(instruction)) {
            history.read_long_ago |= history.read;
        } else if (LLVMIsALoadInst(instruction) && history.after_barrier) {
            history.read |= variables;
        } else if (LLVMIsAStoreInst(instruction) && may_wait && variables & history.read_long_ago) {
            LIST_PUSH(arena, &search->stores, instruction);
            history = (History){0};
        }
    }
    return history;
}

/* Returns whether `into` grew. */
static bool merge(History *into, History other)
{
    bool grows = other.after_barrier > into->after_barrier || other.read & ~into->read ||
                 other.read_long_ago & ~into->read_long_ago;
    into->after_barrier |= other.after_barrier;
    into->read |= other.read;
    into->read_long_ago |= other.read_long_ago;
    return grows;
}

void cpu_give_way(Backend *backend)
{
    Arena *arena = backend->arena;
    Cfg cfg = cfg_build(arena, backend->kernel->function);
    Search search = {.variables.arena = arena, .loops_with_barriers.arena = arena};
    ValueList instructions = cfg_instructions(arena, &cfg);
    FOR_EACH (instruction, instructions)
        if (is_barrier(*instruction))
            for (Loop *loop = cfg_node_of(&cfg, *instruction)->loop; loop; loop = loop->parent)
                map_put(&search.loops_with_barriers, loop, loop);

    History *at_start = ARENA_NEW(arena, History, cfg.nodes.count);
    for (bool changed = backend->warp_count > 1; changed;) {
        changed = false;
        search.stores.count = 0;
        FOR_EACH (node, cfg.nodes) {
            History history = follow_block(&search, *node, at_start[(*node)->order], arena);
            FOR_EACH (successor, (*node)->successors)
                changed |= merge(&at_start[(*successor)->order], history);
        }
    }
    FOR_EACH (store, search.stores) {
        LLVMPositionBuilderBefore(backend->builder, *store);
        ir_call(backend->builder, GIVE_WAY_NAME, backend->nothing, NULL, 0);
    }
}
