/* keep_one_stage: Metal's copies are not asynchronous, so a pipeline's other stages only take up
 * threadgroup memory. A copy becomes a note of its source. After the barrier that precedes the
 * reads of a stage, each thread carries out its notes for that stage, into the one that is kept.
 *
 * That is the same if all threads pass the barrier and read one stage, and no source has changed.
 */
#include "compiler/analysis/block_uniform.h"
#include "compiler/intrinsics.h"
#include "compiler/tensor/facts.h"
#include "compiler/tensor/slices.h"
#include "compiler/tensor/stages.h"
#include "compiler/tensor/tensor.h"

/* Copies that have not been made yet go to spare bytes at the end. */
enum { SPARE_BYTES = 16, ALIGNMENT = 16 };

typedef struct {
    LLVMValueRef barrier;
    const StagedAccess *read; /* names the region and the stage */
} Refill;

/* Local variables. */
typedef struct {
    LLVMValueRef offset, sources[MOST_STAGES], lengths[MOST_STAGES];
    bool all_or_nothing; /* then a length is a flag */
} Notes;

typedef struct {
    Compilation *compilation;
    Cfg cfg;
    BlockUniform uniform;
    Map last_barrier; /* before each instruction, where that is one and no wait lies between */
    Stages stages;
    LIST(Refill) refills;
    Notes *notes; /* by slot */
} Unstager;

static bool place(const PerThread *threads, LLVMValueRef call, uint32_t thread, uint64_t *result)
{
    const uint32_t *shape = threads->shape;
    Intrinsic intrinsic = intrinsic_of(call);
    switch (intrinsic) {
    case INTRINSIC_THREAD_X: return *result = thread % shape[0], true;
    case INTRINSIC_THREAD_Y: return *result = thread / shape[0] % shape[1], true;
    case INTRINSIC_THREAD_Z: return *result = thread / shape[0] / shape[1], true;
    case INTRINSIC_LANE: return *result = thread % WARP_SIZE, true;
    case INTRINSIC_BLOCK_SIZE_X:
    case INTRINSIC_BLOCK_SIZE_Y:
    case INTRINSIC_BLOCK_SIZE_Z: return *result = shape[intrinsic - INTRINSIC_BLOCK_SIZE_X], true;
    default: return false;
    }
}

/* The kernel stands for no single barrier, and NULL for a block that has not been reached yet. */
static void find_last_barriers(Unstager *unstager)
{
    LLVMValueRef none = unstager->compilation->kernel;
    LLVMValueRef *at_end =
        ARENA_NEW(unstager->compilation->scratch, LLVMValueRef, unstager->cfg.nodes.count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (node, unstager->cfg.nodes) {
            LLVMValueRef last = (*node)->order ? NULL : none;
            FOR_EACH (predecessor, (*node)->predecessors) {
                LLVMValueRef other = at_end[(*predecessor)->order];
                last = !last ? other : other && other != last ? none : last;
            }
            FOR_EACH_INSTRUCTION (instruction, (*node)->block) {
                map_put(&unstager->last_barrier, instruction, last == none ? NULL : last);
                if (is_block_barrier(instruction) ||
                    intrinsic_of(instruction) == INTRINSIC_COPY_WAIT)
                    last = string_equals(ir_callee_name(instruction),
                                         "llvm.nvvm.barrier.cta.sync.aligned.all")
                               ? instruction
                               : none;
            }
            changed |= at_end[(*node)->order] != last;
            at_end[(*node)->order] = last;
        }
    }
}

/* A thread may learn of another block's write through anything that is atomic or volatile. */
static bool may_change_sources(LLVMValueRef instruction)
{
    const char *name = ir_callee_name(instruction);
    if (is_barrier(instruction) || string_starts_with(name, LOAD_MATRIX))
        return intrinsic_of(instruction) == INTRINSIC_GRID_SYNC;
    return LLVMIsAtomic(instruction) ||
           (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction)) ||
           spaces_written(instruction) & 1 << NVPTX_GLOBAL;
}

static bool *find_nodes_after_changes(const Unstager *unstager)
{
    Arena *arena = unstager->compilation->scratch;
    bool *after = ARENA_NEW(arena, bool, unstager->cfg.nodes.count);
    FOR_EACH (node, unstager->cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, (*node)->block)
            if (may_change_sources(instruction))
                cfg_reach(arena, *node, NULL, NULL, after);
    return after;
}

static bool precedes(const Unstager *unstager, LLVMValueRef value, LLVMValueRef barrier)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (LLVMGetInstructionParent(value) != LLVMGetInstructionParent(barrier))
        return node_dominates(cfg_node_of(&unstager->cfg, value),
                              cfg_node_of(&unstager->cfg, barrier));
    while (value && value != barrier)
        value = LLVMGetNextInstruction(value);
    return value;
}

/* Whether a value exists at the barrier, or is arithmetic with constants on one that does. */
static bool is_known_at(const Unstager *unstager, LLVMValueRef value, LLVMValueRef barrier)
{
    bool simple = LLVMIsACastInst(value) ||
                  (LLVMIsABinaryOperator(value) && LLVMIsAConstant(LLVMGetOperand(value, 1)));
    return precedes(unstager, value, barrier) ||
           (simple && is_known_at(unstager, LLVMGetOperand(value, 0), barrier));
}

static LLVMValueRef build_at(const Unstager *unstager, LLVMValueRef value, LLVMValueRef barrier)
{
    if (precedes(unstager, value, barrier))
        return value;
    LLVMValueRef copy = LLVMInstructionClone(value);
    LLVMSetOperand(copy, 0, build_at(unstager, LLVMGetOperand(value, 0), barrier));
    LLVMInsertIntoBuilder(unstager->compilation->builder, copy);
    return copy;
}

static bool plan_refills(Unstager *unstager, const bool *after_changes)
{
    unstager->refills.count = 0;
    FOR_EACH (read, unstager->stages.reads) {
        LLVMValueRef barrier = map_get(&unstager->last_barrier, read->instruction);
        size_t order = barrier ? cfg_node_of(&unstager->cfg, barrier)->order : 0;
        if (!barrier || unstager->uniform.partial[order] || after_changes[order] ||
            (read->index && (map_get(&unstager->uniform.varying, read->index) ||
                             !is_known_at(unstager, read->index, barrier))))
            return false;
        const StagedAccess *earlier = NULL;
        FOR_EACH (refill, unstager->refills)
            earlier = refill->barrier == barrier && refill->read->region == read->region
                          ? refill->read
                          : earlier;
        if (!earlier)
            LIST_PUSH(unstager->compilation->scratch, &unstager->refills, (Refill){barrier, read});
        else if (earlier->index != read->index || earlier->first != read->first)
            return false;
    }
    return true;
}

/* The kept stage is as aligned as the first was. */
static uint64_t resident_bytes(const Region *region)
{
    return align_up((uint64_t)(region->start % ALIGNMENT + region->end - region->start),
                    ALIGNMENT) +
           SPARE_BYTES;
}

static LLVMValueRef build_offset(Compilation *compilation, const StagedAccess *access,
                                 uint32_t *constant)
{
    LLVMValueRef offset = constant_i32(compilation, 0);
    FOR_EACH (term, access->address.known)
        offset = build_term_sum(compilation->builder, offset, *term);
    *constant = access->address.constant -
                (uint32_t)(staged_origin(access) - access->region->start % ALIGNMENT);
    return offset;
}

static LLVMValueRef is_stage(Compilation *compilation, LLVMValueRef index, int64_t first,
                             int64_t stage)
{
    index = index ? LLVMBuildIntCast2(compilation->builder, index, compilation->i32, false, "")
                  : constant_i32(compilation, 0);
    return LLVMBuildICmp(compilation->builder, LLVMIntEQ, index,
                         constant_i32(compilation, (uint32_t)(first + stage)), "");
}

static LLVMValueRef new_variable(Compilation *compilation, LLVMValueRef initial)
{
    LLVMValueRef variable = ir_entry_alloca(compilation->kernel, LLVMTypeOf(initial));
    ir_position(compilation->builder, LLVMGetNextInstruction(variable));
    LLVMBuildStore(compilation->builder, initial, variable);
    return variable;
}

static LLVMValueRef read_variable(Compilation *compilation, LLVMValueRef variable)
{
    return LLVMBuildLoad2(compilation->builder, LLVMGetAllocatedType(variable), variable, "");
}

static void write_variable_if(Compilation *compilation, LLVMValueRef condition,
                              LLVMValueRef variable, LLVMValueRef value)
{
    LLVMBuildStore(compilation->builder,
                   LLVMBuildSelect(compilation->builder, condition, value,
                                   read_variable(compilation, variable), ""),
                   variable);
}

static bool is_all_or_nothing(LLVMValueRef length, int64_t size)
{
    if (LLVMIsASelectInst(length))
        return is_all_or_nothing(LLVMGetOperand(length, 1), size) &&
               is_all_or_nothing(LLVMGetOperand(length, 2), size);
    return LLVMIsAConstantInt(length) &&
           (LLVMIsNull(length) || LLVMConstIntGetSExtValue(length) == size);
}

static void make_notes(Unstager *unstager, size_t slot)
{
    Compilation *compilation = unstager->compilation;
    const StagedAccess *model = &unstager->stages.copies.items[slot];
    Notes *notes = &unstager->notes[slot];
    notes->all_or_nothing = true;
    FOR_EACH (copy, unstager->stages.copies)
        notes->all_or_nothing &=
            copy->slot != slot ||
            is_all_or_nothing(LLVMGetOperand(copy->instruction, 2), copy->size);
    notes->offset = new_variable(
        compilation,
        constant_i32(compilation, (uint32_t)resident_bytes(model->region) - SPARE_BYTES));
    for (int64_t stage = 0; stage < model->region->stages; stage++) {
        notes->sources[stage] = new_variable(compilation, LLVMConstNull(LLVMPointerTypeInContext(
                                                              compilation->context, NVPTX_GLOBAL)));
        notes->lengths[stage] = new_variable(
            compilation, LLVMConstNull(notes->all_or_nothing ? compilation->i1 : compilation->i32));
    }
}

static void note_copy(Unstager *unstager, const StagedAccess *copy)
{
    Compilation *compilation = unstager->compilation;
    LLVMBuilderRef builder = compilation->builder;
    const Notes *notes = &unstager->notes[copy->slot];
    ir_position(builder, copy->instruction);
    uint32_t constant;
    LLVMValueRef offset = build_offset(compilation, copy, &constant),
                 length = LLVMGetOperand(copy->instruction, 2);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, offset, constant_i32(compilation, constant), ""),
                   notes->offset);
    LLVMValueRef source = LLVMBuildPointerCast(builder, LLVMGetOperand(copy->instruction, 1),
                                               LLVMGetAllocatedType(notes->sources[0]), "");
    length = notes->all_or_nothing ? LLVMBuildIsNotNull(builder, length, "") : length;
    for (int64_t stage = 0; stage < copy->region->stages; stage++) {
        LLVMValueRef chosen = is_stage(compilation, copy->index, copy->first, stage);
        write_variable_if(compilation, chosen, notes->sources[stage], source);
        write_variable_if(compilation, chosen, notes->lengths[stage], length);
    }
}

static void repeat_copy(Unstager *unstager, const StagedAccess *copy, LLVMValueRef index,
                        int64_t first)
{
    Compilation *compilation = unstager->compilation;
    LLVMBuilderRef builder = compilation->builder;
    const Notes *notes = &unstager->notes[copy->slot];
    LLVMValueRef source = read_variable(compilation, notes->sources[0]),
                 length = read_variable(compilation, notes->lengths[0]);
    for (int64_t stage = 1; stage < copy->region->stages; stage++) {
        LLVMValueRef chosen = is_stage(compilation, index, first, stage);
        source = LLVMBuildSelect(builder, chosen, read_variable(compilation, notes->sources[stage]),
                                 source, "");
        length = LLVMBuildSelect(builder, chosen, read_variable(compilation, notes->lengths[stage]),
                                 length, "");
    }
    if (notes->all_or_nothing)
        length = LLVMBuildSelect(builder, length, constant_i32(compilation, (uint32_t)copy->size),
                                 constant_i32(compilation, 0), "");
    LLVMValueRef destination =
        ir_offset(builder, copy->region->resident, read_variable(compilation, notes->offset));
    ir_call(builder, ir_callee_name(copy->instruction), compilation->void_type,
            IR_ARGUMENTS(LLVMBuildPointerCast(builder, destination, compilation->pointer, ""),
                         LLVMBuildPointerCast(builder, source, compilation->pointer, ""), length));
}

/* The barrier moves down past the copies, and a twin takes its place. Further regions share both.
 */
static void refill(Unstager *unstager, const Refill *planned, Map *doubled)
{
    LLVMBuilderRef builder = unstager->compilation->builder;
    const StagedAccess *read = planned->read;
    ir_position(builder, planned->barrier);
    if (!map_get(doubled, planned->barrier)) {
        LLVMInsertIntoBuilder(builder, LLVMInstructionClone(planned->barrier));
        map_put(doubled, planned->barrier,
                ir_call(builder, "__cupel_copy_wait", unstager->compilation->void_type, NULL, 0));
    }
    ir_position(builder, map_get(doubled, planned->barrier));
    LLVMValueRef index = read->index ? build_at(unstager, read->index, planned->barrier) : NULL;
    for (size_t slot = 0; slot < unstager->stages.copies.count; slot++) {
        const StagedAccess *copy = &unstager->stages.copies.items[slot];
        if (copy->slot == slot && copy->region == read->region)
            repeat_copy(unstager, copy, index, read->first);
    }
}

static void redirect_read(Compilation *compilation, const StagedAccess *read)
{
    LLVMBuilderRef builder = compilation->builder;
    ir_position(builder, read->instruction);
    uint32_t constant;
    LLVMValueRef address =
        ir_offset(builder, read->region->resident, build_offset(compilation, read, &constant));
    address = ir_offset(builder, address, constant_i32(compilation, constant));
    LLVMSetOperand(read->instruction, 0,
                   LLVMBuildPointerCast(builder, address,
                                        LLVMTypeOf(LLVMGetOperand(read->instruction, 0)), ""));
    if (LLVMIsALoadInst(read->instruction) && LLVMGetAlignment(read->instruction) > ALIGNMENT)
        LLVMSetAlignment(read->instruction, ALIGNMENT);
}

static void rewrite(Unstager *unstager, Map *doubled)
{
    Compilation *compilation = unstager->compilation;
    Stages *stages = &unstager->stages;
    FOR_EACH (region, stages->regions) {
        LLVMTypeRef type = LLVMArrayType2(compilation->i8, resident_bytes(*region));
        (*region)->resident =
            LLVMAddGlobalInAddressSpace(compilation->module, type, "stage", NVPTX_SHARED);
        LLVMSetInitializer((*region)->resident, LLVMGetUndef(type));
        LLVMSetLinkage((*region)->resident, LLVMInternalLinkage);
        LLVMSetAlignment((*region)->resident, ALIGNMENT);
    }
    unstager->notes = ARENA_NEW(compilation->scratch, Notes, stages->copies.count);
    FOR_EACH (copy, stages->copies) {
        if (!unstager->notes[copy->slot].offset)
            make_notes(unstager, copy->slot);
        note_copy(unstager, copy);
    }
    FOR_EACH (planned, unstager->refills)
        refill(unstager, planned, doubled);
    FOR_EACH (read, stages->reads)
        redirect_read(compilation, read);
    FOR_EACH (copy, stages->copies)
        LLVMInstructionEraseFromParent(copy->instruction);
}

/* All unsized arrays are one. */
static bool has_alias(const Compilation *compilation, LLVMValueRef array)
{
    FOR_EACH_GLOBAL (other, compilation->module)
        if (other != array && ir_space(other) == NVPTX_SHARED && LLVMIsDeclaration(other) &&
            LLVMIsDeclaration(array) && ir_is_used(other))
            return true;
    return false;
}

static LLVMValueRef drop_assumption(Compilation *compilation, LLVMValueRef instruction)
{
    (void)compilation;
    return intrinsic_of(instruction) == INTRINSIC_ASSUME ? instruction : NULL;
}

void keep_one_stage(Compilation *compilation)
{
    replace_instructions(compilation, drop_assumption);
    Arena *arena = compilation->scratch;
    const uint32_t *shape = compilation->variant.block;
    Unstager unstager = {.compilation = compilation,
                         .cfg = cfg_build(arena, compilation->kernel),
                         .last_barrier.arena = arena};
    unstager.uniform = block_uniform_find(arena, &unstager.cfg);
    find_last_barriers(&unstager);
    const bool *after_changes = find_nodes_after_changes(&unstager);
    Map doubled = scratch_map(compilation);
    ValueList globals = ir_globals(arena, compilation->module);
    FOR_EACH (array, globals) {
        if (ir_space(*array) != NVPTX_SHARED || has_alias(compilation, *array))
            continue;
        PerThread threads = {arena, compilation->module, shape, shape[0] * shape[1] * shape[2],
                             place, {.arena = arena}};
        uint64_t size = LLVMIsDeclaration(*array) ? compilation->variant.shared_bytes
                                                  : ir_object_size(compilation->module, *array),
                 kept = 0;
        if (!stages_find(&threads, *array, size, &unstager.stages) ||
            !plan_refills(&unstager, after_changes))
            continue;
        FOR_EACH (region, unstager.stages.regions)
            kept += resident_bytes(*region);
        if (kept >= size || kept > THREADGROUP_MEMORY_LIMIT)
            continue;
        rewrite(&unstager, &doubled);
    }
    compilation_run_llvm_on(compilation, compilation->kernel, "sroa,early-cse,adce");
}
