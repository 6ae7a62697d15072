/* To have a value as another lane has it, do that lane's work: the same operation on its operands,
 * the same load from its address. Only what cannot be done again is shuffled, and that is worth it
 * only where it takes the shuffle out of a loop. */
#include "compiler/lower/launch.h"
#include "compiler/tensor/rewrite.h"

/* Where the shuffles that a value needs lie, as one more than their depth in loops. */
enum { NO_SHUFFLE = 0, IMPOSSIBLE = 1 << 20 };

typedef struct {
    Compilation *compilation;
    Facts *facts;
    Map levels, operations;
    Map repeatable; /* the values to compute again, not to shuffle */
    Map built;
    Claims claims;
} Pusher;

static size_t level_here(const Facts *facts, LLVMValueRef instruction)
{
    size_t level = 1;
    for (const Loop *loop = cfg_node_of(&facts->cfg, instruction)->loop; loop; loop = loop->parent)
        level++;
    return level;
}

static bool update_level(Pusher *pusher, LLVMValueRef instruction)
{
    const Facts *facts = pusher->facts;
    if (is_uniform(facts, instruction) || is_lane_function(instruction))
        return false;
    size_t level = NO_SHUFFLE, here = level_here(facts, instruction);
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        size_t operand = map_get_number(&pusher->levels, LLVMGetOperand(instruction, i));
        level = operand > level ? operand : level;
    }
    bool repeatable = level < here && (LLVMIsAPHINode(instruction)
                                           ? is_reached_together(facts, instruction)
                                           : map_get(&pusher->operations, instruction) != NULL);
    if (!repeatable && !is_gather(instruction))
        level = is_in_full_warp(facts, instruction) && can_shuffle(LLVMTypeOf(instruction))
                    ? here
                    : IMPOSSIBLE;
    map_put(&pusher->repeatable, instruction, repeatable ? instruction : NULL);
    bool changed = level != map_get_number(&pusher->levels, instruction);
    map_put_number(&pusher->levels, instruction, level);
    return changed;
}

static void find_levels(Pusher *pusher)
{
    FOR_EACH (instruction, pusher->facts->instructions)
        map_put(&pusher->operations, *instruction,
                (void *)operation_of(pusher->facts, *instruction));
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (instruction, pusher->facts->instructions)
            changed |= update_level(pusher, *instruction);
    }
}

/* New code follows the last of the old values that it stands for, and all that was put there. */
static void position_after(Pusher *pusher, ValueList values)
{
    const Facts *facts = pusher->facts;
    size_t latest = 0;
    FOR_EACH (value, values) {
        size_t position = map_get_number(&facts->positions, *value);
        latest = position > latest ? position : latest;
    }
    while (LLVMIsAPHINode(facts->instructions.items[latest]))
        latest++;
    ir_position(pusher->compilation->builder, facts->instructions.items[latest]);
}

static bool are_alike(const Pusher *pusher, ValueList values)
{
    LLVMValueRef first = values.items[0];
    FOR_EACH (value, values) {
        if (!map_get(&pusher->repeatable, *value) ||
            map_get(&pusher->operations, *value) != map_get(&pusher->operations, first) ||
            (LLVMIsAPHINode(first) &&
             LLVMGetInstructionParent(*value) != LLVMGetInstructionParent(first)))
            return false;
    }
    return true;
}

static LLVMValueRef fetch(Pusher *pusher, Sources sources);

static LLVMValueRef repeat_phi(Pusher *pusher, const Sources *sources, const char *key)
{
    Compilation *compilation = pusher->compilation;
    LLVMValueRef model = sources->value[0];
    ir_position(compilation->builder, model);
    LLVMValueRef phi = LLVMBuildPhi(compilation->builder, LLVMTypeOf(model), "");
    map_put(&pusher->built, key, phi);
    LIST_PUSH(compilation->scratch, &pusher->claims.phis, (PhiClaim){phi, *sources});
    for (unsigned edge = 0; edge < LLVMCountIncoming(model); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(model, edge);
        Sources incoming = *sources;
        FOR_EACH_LANE (lane)
            incoming.value[lane] = ir_incoming_from(sources->value[lane], from);
        ir_add_incoming(phi, fetch(pusher, incoming), from);
    }
    return phi;
}

/* What one load's metadata says of its value need not hold for another's. */
static LLVMValueRef repeat_load(Pusher *pusher, ValueList loads, LLVMValueRef address)
{
    unsigned alignment = LLVMGetAlignment(loads.items[0]);
    FOR_EACH (load, loads)
        alignment = LLVMGetAlignment(*load) < alignment ? LLVMGetAlignment(*load) : alignment;
    LLVMValueRef load =
        LLVMBuildLoad2(pusher->compilation->builder, LLVMTypeOf(loads.items[0]), address, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

static LLVMValueRef repeat_operation(Pusher *pusher, const Sources *sources, ValueList values)
{
    LLVMValueRef model = values.items[0];
    LLVMValueRef *operands = ARENA_NEW(pusher->facts->arena, LLVMValueRef, operand_count(model));
    for (unsigned i = 0; i < operand_count(model); i++) {
        Sources operand = *sources;
        FOR_EACH_LANE (lane)
            operand.value[lane] = LLVMGetOperand(sources->value[lane], i);
        operands[i] = fetch(pusher, operand);
    }
    position_after(pusher, values);
    if (LLVMIsALoadInst(model))
        return repeat_load(pusher, values, operands[0]);
    LLVMValueRef copy = LLVMInstructionClone(model);
    for (unsigned i = 0; i < operand_count(model); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(pusher->compilation->builder, copy);
    return copy;
}

static LLVMValueRef select_by_lane(Pusher *pusher, const Sources *sources, ValueList values,
                                   bool moves)
{
    Sources choice = *sources;
    FOR_EACH (value, values) {
        LLVMValueRef fetched = moves ? fetch(pusher, sources_with(sources, *value)) : *value;
        FOR_EACH_LANE (lane)
            if (sources->value[lane] == *value)
                choice.value[lane] = fetched;
    }
    FOR_EACH_LANE (lane)
        choice.lane[lane] = (uint8_t)lane;
    position_after(pusher, values);
    return build_gather(pusher->compilation, &choice);
}

/* Looks through earlier gathers, and tells whether any lane needs what it does not have. */
static bool resolve(const Facts *facts, Sources *sources)
{
    bool moves = false;
    FOR_EACH_LANE (lane) {
        unsigned from = sources->lane[lane];
        while (is_gather(sources->value[lane]))
            follow_gather(&sources->value[lane], &from);
        sources->lane[lane] = (uint8_t)from;
        moves |= from != lane && !is_uniform(facts, sources->value[lane]);
    }
    return moves;
}

static const char *key_of(Arena *arena, const Sources *sources)
{
    Text key = {.arena = arena};
    FOR_EACH_LANE (lane) {
        if (!lane || sources->value[lane] != sources->value[lane - 1])
            text_format(&key, "<%p>", (void *)sources->value[lane]);
        text_append(&key, &(char){(char)('A' + sources->lane[lane])}, 1);
    }
    return key.data;
}

static LLVMValueRef fetch(Pusher *pusher, Sources sources)
{
    bool moves = resolve(pusher->facts, &sources);
    ValueList values = sources_values(pusher->facts->arena, &sources);
    if (!moves && values.count == 1)
        return values.items[0];
    const char *key = key_of(pusher->facts->arena, &sources);
    LLVMValueRef result = map_get(&pusher->built, key);
    if (result)
        return result;

    if (moves && are_alike(pusher, values)) {
        result = LLVMIsAPHINode(values.items[0]) ? repeat_phi(pusher, &sources, key)
                                                 : repeat_operation(pusher, &sources, values);
    } else if (values.count > 1) {
        result = select_by_lane(pusher, &sources, values, moves);
    } else {
        position_after(pusher, values);
        result = build_gather(pusher->compilation, &sources);
    }
    /* A loop's phi may have led back here meanwhile; both results are right. */
    map_put(&pusher->built, key, result);
    return result;
}

Claims push_gathers(Compilation *compilation, Facts *facts)
{
    Pusher pusher = {.compilation = compilation,
                     .facts = facts,
                     .levels = scratch_map(compilation),
                     .operations = scratch_map(compilation),
                     .repeatable = scratch_map(compilation),
                     .built = {.arena = compilation->scratch, .string_keys = true}};
    find_levels(&pusher);
    FOR_EACH (gather, facts->instructions) {
        if (!is_gather(*gather) || map_get_number(&pusher.levels, *gather) == IMPOSSIBLE)
            continue;
        Sources own;
        FOR_EACH_LANE (lane) {
            own.value[lane] = *gather;
            own.lane[lane] = (uint8_t)lane;
        }
        Replacement replacement = {*gather, fetch(&pusher, own)};
        LIST_PUSH(compilation->scratch, &pusher.claims.replacements, replacement);
    }
    return pusher.claims;
}

/* The loads that a gather's values are computed from. */
static Map find_gathered(Facts *facts)
{
    Map gathered = {.arena = facts->arena};
    ValueList work = {0};
    FOR_EACH (instruction, facts->instructions)
        if (is_gather(*instruction))
            LIST_PUSH(facts->arena, &work, *instruction);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (map_get(&gathered, value) || is_uniform(facts, value) ||
            !(is_gather(value) || LLVMIsAPHINode(value) || operation_of(facts, value)))
            continue;
        map_put(&gathered, value, value);
        for (unsigned i = 0; i < operand_count(value); i++)
            LIST_PUSH(facts->arena, &work, LLVMGetOperand(value, i));
    }
    return gathered;
}

void settle_loads(Compilation *compilation)
{
    Facts facts = facts_find(compilation);
    Map gathered = find_gathered(&facts);
    /* By each node's order, the spaces written since the last barrier when it ends. */
    unsigned *unsettled = ARENA_NEW(facts.arena, unsigned, facts.cfg.nodes.count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (node, facts.cfg.nodes) {
            unsigned written = 0;
            FOR_EACH (predecessor, (*node)->predecessors)
                written |= unsettled[(*predecessor)->order];
            FOR_EACH_INSTRUCTION (instruction, (*node)->block) {
                bool needs_barrier = LLVMIsALoadInst(instruction) &&
                                     map_get(&gathered, instruction) &&
                                     spaces_read(instruction) & written;
                if (needs_barrier) {
                    ir_position(compilation->builder, instruction);
                    ir_call(compilation->builder, "llvm.nvvm.bar.warp.sync", compilation->void_type,
                            IR_ARGUMENTS(constant_i32(compilation, UINT32_MAX)));
                }
                written = needs_barrier || is_barrier(instruction)
                              ? 0
                              : written | spaces_written(instruction);
            }
            changed |= unsettled[(*node)->order] != written;
            unsettled[(*node)->order] = written;
        }
    }
}
