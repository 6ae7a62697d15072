/* Slices that follow each other along k make a step of depth 16. Up to two rows by four columns
 * of steps, with their operands in common, make one 16 x 32 x 16 matmul2d. */
#include "compiler/lower/launch.h"
#include "compiler/tensor/rewrite.h"
#include "compiler/tensor/slices.h"

#include <string.h>

enum { MOST_SLICES = 4, ROWS = 2, COLUMNS = 4 };

typedef struct {
    LLVMValueRef words[MOST_SLICES]; /* NULL past the end of a short step */
} Operand;

typedef struct {
    const Element *element;
    Operand a, b;
    unsigned slices;
    LLVMValueRef first, last;
    size_t position; /* of the last slice, in its block */
    /* The longest chain of steps that it has to wait for. Steps of one rank are independent. */
    size_t rank;
    size_t column; /* the number of the first step that has this B */
    bool grouped;
} Step;

typedef LIST(Step *) StepList;

typedef struct {
    Step *cells[ROWS][COLUMNS]; /* the first row starts with a step */
} Group;

static unsigned slices_in_step(const Element *element)
{
    return TENSOR_DEPTH / (4 * element->per_word);
}

static bool same_operand(const Operand *left, const Operand *right)
{
    return memcmp(left, right, sizeof *left) == 0;
}

static Step *step_to_extend(const Map *by_last, Slice slice)
{
    LLVMValueRef sums = LLVMGetOperand(slice.call, SLICE_SUMS);
    Step *step = map_get(by_last, sums);
    return step && step->element == slice.a && step->slices < slices_in_step(slice.a) &&
                   !LLVMGetNextUse(LLVMGetFirstUse(sums))
               ? step
               : NULL;
}

static StepList find_steps(Arena *arena, LLVMBasicBlockRef block, Map *by_last)
{
    StepList steps = {0};
    size_t position = 0;
    FOR_EACH_INSTRUCTION (instruction, block) {
        Slice slice = slice_of(instruction);
        if (!slice.call)
            continue;
        Step *step = step_to_extend(by_last, slice);
        if (step) {
            map_put(by_last, step->last, NULL);
        } else {
            step =
                arena_copy(arena, &(Step){.element = slice.a, .first = instruction}, sizeof *step);
            LIST_PUSH(arena, &steps, step);
        }
        step->a.words[step->slices] = LLVMGetOperand(instruction, SLICE_A);
        step->b.words[step->slices++] = LLVMGetOperand(instruction, SLICE_B);
        step->last = instruction;
        step->position = position++;
        map_put(by_last, instruction, step);
    }
    return steps;
}

/* Instructions with effects keep their order, so each waits for all that the earlier ones do. */
static void rank_steps(Arena *arena, LLVMBasicBlockRef block, const Map *by_last)
{
    Map ranks = {.arena = arena};
    size_t effects = 0;
    for (LLVMValueRef instruction = ir_first_after_phis(block); instruction;
         instruction = LLVMGetNextInstruction(instruction)) {
        size_t rank = has_effects(instruction) ? effects : 0;
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            size_t operand = map_get_number(&ranks, LLVMGetOperand(instruction, i));
            rank = operand > rank ? operand : rank;
        }
        Step *step = map_get(by_last, instruction);
        if (step)
            step->rank = ++rank;
        if (has_effects(instruction))
            effects = rank;
        map_put_number(&ranks, instruction, rank);
    }
}

static bool can_join(const Step *step, const Step *leader)
{
    return !step->grouped && step->rank == leader->rank && step->element == leader->element;
}

/* The ungrouped step with those operands, of which either may be left open. Every group takes its
 * columns in one order, so that they can share their right operands. */
static Step *take_step(StepList steps, const Step *leader, const Operand *a, const Operand *b)
{
    Step *found = NULL;
    FOR_EACH (step, steps)
        if (can_join(*step, leader) && (!a || same_operand(&(*step)->a, a)) &&
            (!b || same_operand(&(*step)->b, b)) && (!found || (*step)->column < found->column))
            found = *step;
    if (found)
        found->grouped = true;
    return found;
}

static Group take_group(StepList steps, const Step *leader)
{
    Group group = {0};
    const Operand *lower = NULL;
    for (unsigned column = 0; column < COLUMNS; column++)
        group.cells[0][column] = take_step(steps, leader, &leader->a, NULL);
    for (unsigned column = 0; column < COLUMNS && group.cells[0][column]; column++) {
        Step *step = take_step(steps, leader, lower, &group.cells[0][column]->b);
        group.cells[1][column] = step;
        lower = step ? &step->a : lower;
    }
    return group;
}

/* Rows and columns that a group lacks repeat others, and their sums are dropped. */
static const Operand *row_operand(const Group *group, unsigned row)
{
    for (unsigned column = 0; column < COLUMNS; column++)
        if (group->cells[row][column])
            return &group->cells[row][column]->a;
    return &group->cells[0][0]->a;
}

static const Operand *column_operand(const Group *group, unsigned column)
{
    while (!group->cells[0][column])
        column &= column - 1;
    return &group->cells[0][column]->b;
}

static LLVMValueRef word_of(Compilation *compilation, const Operand *operand, unsigned slice)
{
    return operand->words[slice] ? operand->words[slice] : constant_i32(compilation, 0);
}

/* A lane's sums in a row of a 16 x 16 tile are four neighbours, and CUDA's are two pairs from two
 * tiles of 8. They agree if row j of the right operand is column 2 (j / 4) + j % 2 of tile
 * j / 2 % 2. `eighth` counts the operand's groups of eight rows. */
static LLVMValueRef build_right_word(Compilation *compilation, const Group *group, unsigned eighth,
                                     unsigned slice)
{
    Sources sources;
    FOR_EACH_LANE (lane) {
        unsigned j = eighth % 2 * 8 + lane / 4;
        sources.value[lane] =
            word_of(compilation, column_operand(group, eighth / 2 * 2 + j / 2 % 2), slice);
        sources.lane[lane] = (uint8_t)((j / 4 * 2 + j % 2) * 4 + lane % 4);
    }
    return build_gather(compilation, &sources);
}

static Step *step_of_slot(const Group *group, unsigned slot)
{
    return group->cells[slot / 4 % 2][slot / 8 * 2 + slot / 2 % 2];
}

static LLVMValueRef build_addend(Compilation *compilation, const Group *group, unsigned slot)
{
    const Step *step = step_of_slot(group, slot);
    if (!step)
        return constant_i32(compilation, 0);
    return ir_to_bits(compilation->builder,
                      LLVMBuildExtractElement(compilation->builder,
                                              LLVMGetOperand(step->first, SLICE_SUMS),
                                              constant_i32(compilation, slot % 2), ""));
}

static LLVMValueRef build_product(Compilation *compilation, const Group *group)
{
    Arena *arena = compilation->scratch;
    const Element *element = group->cells[0][0]->element;
    unsigned slices = slices_in_step(element);
    ValueList arguments = {0};
    for (unsigned word = 0; word < ROWS * slices; word++)
        LIST_PUSH(arena, &arguments,
                  word_of(compilation, row_operand(group, word / slices), word % slices));
    for (unsigned word = 0; word < COLUMNS * slices; word++)
        LIST_PUSH(arena, &arguments,
                  build_right_word(compilation, group, word / slices, word % slices));
    for (unsigned slot = 0; slot < TENSOR_SUMS; slot++)
        LIST_PUSH(arena, &arguments, build_addend(compilation, group, slot));
    LLVMTypeRef sums =
        LLVMTargetExtTypeInContext(compilation->context, "cupel.sums", NULL, 0, NULL, 0);
    LLVMValueRef product =
        build_convergent(compilation, arena_format(arena, TENSOR_PREFIX "%s", element->name), sums,
                         arguments.items, (unsigned)arguments.count);
    ir_mark_pure(ir_callee(product));
    return product;
}

static void emit_group(Compilation *compilation, const Group *group, Claims *claims)
{
    LLVMBuilderRef builder = compilation->builder;
    const Step *latest = group->cells[0][0];
    for (unsigned slot = 0; slot < TENSOR_SUMS; slot += 2) {
        const Step *step = step_of_slot(group, slot);
        latest = step && step->position > latest->position ? step : latest;
    }
    ir_position(builder, latest->last);
    LLVMValueRef product = build_product(compilation, group);
    for (unsigned first = 0; first < TENSOR_SUMS; first += 2) {
        const Step *step = step_of_slot(group, first);
        if (!step)
            continue;
        LLVMTypeRef type = LLVMTypeOf(step->last);
        LLVMValueRef pair = LLVMGetPoison(type);
        for (unsigned i = 0; i < 2; i++) {
            LLVMValueRef sum =
                build_primitive(compilation, TENSOR_SUM, compilation->i32,
                                IR_ARGUMENTS(product, constant_i32(compilation, first + i)));
            pair = LLVMBuildInsertElement(builder, pair,
                                          ir_from_bits(builder, sum, LLVMGetElementType(type)),
                                          constant_i32(compilation, i), "");
        }
        LIST_PUSH(compilation->scratch, &claims->replacements, (Replacement){step->last, pair});
    }
}

Claims group_slices(Compilation *compilation)
{
    Claims claims = {0};
    FOR_EACH_BLOCK (block, compilation->kernel) {
        Map by_last = scratch_map(compilation);
        StepList steps = find_steps(compilation->scratch, block, &by_last);
        if (steps.count)
            rank_steps(compilation->scratch, block, &by_last);
        FOR_EACH (step, steps)
            while (!same_operand(&steps.items[(*step)->column]->b, &(*step)->b))
                (*step)->column++;
        FOR_EACH (step, steps) {
            while (!(*step)->grouped) {
                Group group = take_group(steps, *step);
                emit_group(compilation, &group, &claims);
            }
        }
    }
    return claims;
}

static bool has_operand_in(const Map *set, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (map_get(set, LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

/* Appends to the block whatever is ready, in order, and leaves the rest waiting. */
static bool place_ready(LLVMBuilderRef builder, ValueList *waiting, Map *unplaced)
{
    size_t kept = 0;
    bool effect_waits = false;
    FOR_EACH (instruction, *waiting) {
        bool ordered = has_effects(*instruction);
        if ((ordered && effect_waits) || has_operand_in(unplaced, *instruction)) {
            effect_waits |= ordered;
            waiting->items[kept++] = *instruction;
            continue;
        }
        map_put(unplaced, *instruction, NULL);
        LLVMInstructionRemoveFromParent(*instruction);
        LLVMInsertIntoBuilder(builder, *instruction);
    }
    bool placed = kept < waiting->count;
    waiting->count = kept;
    return placed;
}

void sort_blocks(Compilation *compilation)
{
    Arena *arena = compilation->scratch;
    FOR_EACH_BLOCK (block, compilation->kernel) {
        ValueList body = {0}, waiting = {0};
        Map unplaced = scratch_map(compilation);
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (LLVMValueRef each = ir_first_after_phis(block); each != end;
             each = LLVMGetNextInstruction(each)) {
            LIST_PUSH(arena, &body, each);
            map_put(&unplaced, each, each);
        }
        ir_position(compilation->builder, end);
        FOR_EACH (instruction, body) {
            LIST_PUSH(arena, &waiting, *instruction);
            while (place_ready(compilation->builder, &waiting, &unplaced)) {
            }
        }
    }
}
