/* schedule_lanes: gives lanes the independence that NVIDIA's hardware does, in the regions that
 * need it, and bounds every spin.
 *
 * A region becomes a loop of rounds. In each, a lane that can run goes on to its next warp
 * operation or barrier, or once round a spin loop, or to the region's end. Then, with all lanes
 * together again, each kind of operation is done once for the lanes whose whole mask waits at it.
 * So no warp operation or barrier lies inside the state machine.
 */
#include "compiler/analysis/waiting.h"
#include "compiler/intrinsics.h"
#include "compiler/lower/carriers.h"
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/slots.h"

/* A kernel that never ends can take a Mac's display with it. */
enum { MOST_SPINS = 1 << 30 };
/* A lane's status. One that waits has FIRST_OPERATION plus the index of the operation's kind. */
enum { RUNNABLE, DONE, FIRST_OPERATION };

typedef struct {
    LLVMValueRef model; /* a call of this kind, not in any block */
    ValueList arguments;
    LLVMValueRef result;
} Operation;

typedef struct {
    Compilation *compilation;
    LLVMBuilderRef builder;
    BlockList blocks;
    Map inside;
    LLVMValueRef status, place; /* slots */
    LLVMValueRef dispatch;      /* the switch on `place` */
    LLVMBasicBlockRef round, gather, after;
    LIST(Operation) operations;
    /* By each call that waits and each spin loop's last branch, the slots needed after it. */
    const Map *needed;
    Map written; /* the slots that the region changes */
    Carriers carriers;
} Scheduler;

static LLVMValueRef read_slot(LLVMBuilderRef builder, LLVMValueRef slot)
{
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(slot), slot, "");
}

static void set_status(const Scheduler *scheduler, uint32_t status)
{
    LLVMBuildStore(scheduler->builder, constant_i32(scheduler->compilation, status),
                   scheduler->status);
}

static LLVMValueRef has_status(const Scheduler *scheduler, LLVMIntPredicate predicate,
                               uint32_t status)
{
    return LLVMBuildICmp(scheduler->builder, predicate,
                         read_slot(scheduler->builder, scheduler->status),
                         constant_i32(scheduler->compilation, status), "");
}

/* Ends the builder's block; the lane will go on at `resume`, if it is given. */
static void build_yield(const Scheduler *scheduler, uint32_t status, LLVMBasicBlockRef resume,
                        LLVMBasicBlockRef next)
{
    set_status(scheduler, status);
    if (resume) {
        LLVMValueRef place =
            constant_i32(scheduler->compilation, LLVMGetNumSuccessors(scheduler->dispatch));
        LLVMAddCase(scheduler->dispatch, place, resume);
        LLVMBuildStore(scheduler->builder, place, scheduler->place);
    }
    LLVMBuildBr(scheduler->builder, next);
}

static LLVMBasicBlockRef yielding_block(const Scheduler *scheduler, uint32_t status,
                                        LLVMBasicBlockRef resume, LLVMBasicBlockRef next)
{
    LLVMBasicBlockRef block = ir_block_before(scheduler->gather);
    LLVMPositionBuilderAtEnd(scheduler->builder, block);
    build_yield(scheduler, status, resume, next);
    return block;
}

static void carry_over(Scheduler *scheduler, LLVMValueRef point, LLVMBasicBlockRef yield,
                       LLVMBasicBlockRef resume)
{
    const ValueList *needed = map_get(scheduler->needed, point);
    ValueList slots = {0};
    FOR_EACH (slot, *needed)
        if (map_get(&scheduler->written, *slot))
            LIST_PUSH(scheduler->compilation->scratch, &slots, *slot);
    carry_slots(&scheduler->carriers, slots, LLVMGetBasicBlockTerminator(yield),
                LLVMGetFirstInstruction(resume));
}

static LLVMBasicBlockRef yield_in_spin(Scheduler *scheduler, LLVMValueRef branch,
                                       LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef resume = ir_block_before(target);
    LLVMPositionBuilderAtEnd(scheduler->builder, resume);
    LLVMBuildBr(scheduler->builder, target);
    LLVMBasicBlockRef yield = yielding_block(scheduler, RUNNABLE, resume, scheduler->gather);
    carry_over(scheduler, branch, yield, resume);
    return yield;
}

static void build_frame(Scheduler *scheduler)
{
    Compilation *compilation = scheduler->compilation;
    LLVMBasicBlockRef entry = scheduler->blocks.items[0];
    ValueList entrances = ir_users(compilation->scratch, LLVMBasicBlockAsValue(entry));
    scheduler->status = ir_entry_alloca(compilation->kernel, compilation->i32);
    scheduler->place = ir_entry_alloca(compilation->kernel, compilation->i32);
    scheduler->round = ir_block_before(entry);
    LLVMBasicBlockRef run = ir_block_before(entry);
    scheduler->gather = ir_block_before(entry);
    scheduler->after = ir_block_before(entry);

    LLVMPositionBuilderAtEnd(scheduler->builder, scheduler->round);
    LLVMBuildCondBr(scheduler->builder, has_status(scheduler, LLVMIntEQ, RUNNABLE), run,
                    scheduler->gather);
    LLVMPositionBuilderAtEnd(scheduler->builder, run);
    scheduler->dispatch = LLVMBuildSwitch(
        scheduler->builder, read_slot(scheduler->builder, scheduler->place), scheduler->gather, 0);
    scheduler->carriers = (Carriers){.compilation = compilation, .fork = scheduler->dispatch};

    LLVMBasicBlockRef start = yielding_block(scheduler, RUNNABLE, entry, scheduler->round);
    FOR_EACH (branch, entrances)
        if (!map_get(&scheduler->inside, LLVMGetInstructionParent(*branch)))
            ir_retarget(*branch, entry, start);
}

/* Gives the block that follows the region, or NULL if the kernel ends with it. */
static LLVMBasicBlockRef yield_at_edges(Scheduler *scheduler, const Map *spin_latches)
{
    LLVMBasicBlockRef exit = NULL, done = yielding_block(scheduler, DONE, NULL, scheduler->gather);
    FOR_EACH (block, scheduler->blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(*block);
        if (LLVMIsAReturnInst(terminator)) {
            ir_position(scheduler->builder, terminator);
            ir_replace(terminator, LLVMBuildBr(scheduler->builder, done));
            continue;
        }
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, i);
            if (map_get(spin_latches, *block)) {
                LLVMSetSuccessor(terminator, i, yield_in_spin(scheduler, terminator, target));
            } else if (!map_get(&scheduler->inside, target)) {
                exit = target;
                LLVMSetSuccessor(terminator, i, done);
            }
        }
    }
    return exit;
}

static Operation *operation_like(Scheduler *scheduler, LLVMValueRef call)
{
    Compilation *compilation = scheduler->compilation;
    FOR_EACH (known, scheduler->operations)
        if (ir_callee(known->model) == ir_callee(call))
            return known;
    Operation operation = {.model = LLVMInstructionClone(call)};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        LIST_PUSH(compilation->scratch, &operation.arguments,
                  ir_entry_alloca(compilation->kernel, LLVMTypeOf(LLVMGetOperand(call, i))));
    if (ir_kind(call) != LLVMVoidTypeKind)
        operation.result = ir_entry_alloca(compilation->kernel, LLVMTypeOf(call));
    LIST_PUSH(compilation->scratch, &scheduler->operations, operation);
    return &scheduler->operations.items[scheduler->operations.count - 1];
}

static uint32_t status_of(const Scheduler *scheduler, const Operation *operation)
{
    return FIRST_OPERATION + (uint32_t)(operation - scheduler->operations.items);
}

static void yield_at_operation(Scheduler *scheduler, LLVMValueRef call)
{
    LLVMBuilderRef builder = scheduler->builder;
    const Operation *operation = operation_like(scheduler, call);
    LLVMBasicBlockRef yield = ir_split_before(builder, call);
    for (unsigned i = 0; i < operation->arguments.count; i++)
        LLVMBuildStore(builder, LLVMGetOperand(call, i), operation->arguments.items[i]);
    build_yield(scheduler, status_of(scheduler, operation), LLVMGetInstructionParent(call),
                scheduler->gather);
    carry_over(scheduler, call, yield, LLVMGetInstructionParent(call));
    ir_position(builder, call);
    ir_replace(call, operation->result ? read_slot(builder, operation->result) : NULL);
}

/* Goes on in a new block where the condition holds, and otherwise at `skipped`. */
static void continue_if(LLVMBuilderRef builder, LLVMValueRef condition, LLVMBasicBlockRef skipped)
{
    LLVMBasicBlockRef taken = ir_block_before(skipped);
    LLVMBuildCondBr(builder, condition, taken, skipped);
    LLVMPositionBuilderAtEnd(builder, taken);
}

/* `present` has the lanes that are still in the region. */
static void perform(const Scheduler *scheduler, const Operation *operation, LLVMValueRef present)
{
    Compilation *compilation = scheduler->compilation;
    LLVMBuilderRef builder = scheduler->builder;
    LLVMBasicBlockRef next = ir_block_before(scheduler->after);
    LLVMValueRef waits = has_status(scheduler, LLVMIntEQ, status_of(scheduler, operation));
    LLVMValueRef arrived =
        build_convergent(compilation, "__msl_ballot", compilation->i32, IR_ARGUMENTS(waits));
    continue_if(builder, waits, next);

    int mask_argument = warp_mask_argument(operation->model);
    if (mask_argument >= 0) {
        LLVMValueRef mask = read_slot(builder, operation->arguments.items[mask_argument]);
        arrived = ir_call_intrinsic(builder, "llvm.nvvm.match.any.sync.i32", NULL,
                                    IR_ARGUMENTS(arrived, mask));
        present = LLVMBuildAnd(builder, present, mask, "");
    }
    LLVMValueRef missing = LLVMBuildAnd(builder, present, LLVMBuildNot(builder, arrived, ""), "");
    continue_if(builder, LLVMBuildIsNull(builder, missing, ""), next);

    for (unsigned i = 0; i < operation->arguments.count; i++)
        LLVMSetOperand(operation->model, i, read_slot(builder, operation->arguments.items[i]));
    LLVMInsertIntoBuilder(builder, operation->model);
    if (operation->result)
        LLVMBuildStore(builder, operation->model, operation->result);
    build_yield(scheduler, RUNNABLE, NULL, next);
    LLVMPositionBuilderAtEnd(builder, next);
}

/* The vote keeps finished lanes in the loop. Were they free to leave, an optimiser would move
 * their last stretch, and any release of a lock in it, to after the loop. */
static void build_gathering(const Scheduler *scheduler, LLVMBasicBlockRef exit)
{
    Compilation *compilation = scheduler->compilation;
    LLVMBuilderRef builder = scheduler->builder;
    LLVMPositionBuilderAtEnd(builder, scheduler->gather);
    if (scheduler->operations.count) {
        LLVMValueRef present =
            build_convergent(compilation, "__msl_ballot", compilation->i32,
                             IR_ARGUMENTS(has_status(scheduler, LLVMIntNE, DONE)));
        FOR_EACH (operation, scheduler->operations)
            perform(scheduler, operation, present);
    }
    LLVMValueRef goes_on =
        build_convergent(compilation, "__msl_any", compilation->i1,
                         IR_ARGUMENTS(has_status(scheduler, LLVMIntEQ, RUNNABLE)));
    LLVMBuildCondBr(builder, goes_on, scheduler->round, scheduler->after);

    LLVMPositionBuilderAtEnd(builder, scheduler->after);
    LLVMValueRef stuck = has_status(scheduler, LLVMIntNE, DONE);
    LLVMValueRef leave = exit ? LLVMBuildBr(builder, exit) : LLVMBuildRetVoid(builder);
    if (scheduler->operations.count)
        build_fault_if(compilation, leave, stuck, FAULT_SPIN_TIMEOUT);
}

static bool waits_for_lanes(LLVMValueRef instruction)
{
    return is_block_barrier(instruction) || warp_mask_argument(instruction) >= 0;
}

static void schedule_region(Scheduler *scheduler, const Map *spin_latches)
{
    ValueList calls = {0};
    FOR_EACH (block, scheduler->blocks) {
        FOR_EACH_INSTRUCTION (instruction, *block) {
            if (waits_for_lanes(instruction))
                LIST_PUSH(scheduler->compilation->scratch, &calls, instruction);
            else if (LLVMIsAStoreInst(instruction))
                map_put(&scheduler->written, ir_accessed_address(instruction), instruction);
        }
    }
    build_frame(scheduler);
    LLVMBasicBlockRef exit = yield_at_edges(scheduler, spin_latches);
    FOR_EACH (call, calls)
        yield_at_operation(scheduler, *call);
    build_gathering(scheduler, exit);
}

/* Counts the spins on the way back to the header. Gives the block that ends that way. */
static LLVMBasicBlockRef bound_spin_loop(Compilation *compilation, const Node *header)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef counter = ir_entry_alloca(compilation->kernel, compilation->i32);
    LLVMBasicBlockRef latch = NULL;
    FOR_EACH (predecessor, header->predecessors) {
        if (loop_contains(header->loop, *predecessor)) {
            latch = ir_split_edge(builder, (*predecessor)->block, header->block);
        } else {
            ir_position(builder, LLVMGetBasicBlockTerminator((*predecessor)->block));
            LLVMBuildStore(builder, constant_i32(compilation, 0), counter);
        }
    }
    LLVMValueRef again = LLVMGetBasicBlockTerminator(latch);
    ir_position(builder, again);
    LLVMValueRef spins =
        LLVMBuildAdd(builder, read_slot(builder, counter), constant_i32(compilation, 1), "");
    LLVMBuildStore(builder, spins, counter);
    build_fault_if(
        compilation, again,
        LLVMBuildICmp(builder, LLVMIntEQ, spins, constant_i32(compilation, MOST_SPINS), ""),
        FAULT_SPIN_TIMEOUT);
    return latch;
}

static Map find_needed_slots(Compilation *compilation, ValueList slots, const Map *spin_latches)
{
    Arena *arena = compilation->scratch;
    ValueList points = {0}, instructions = ir_instructions(arena, compilation->kernel);
    FOR_EACH (instruction, instructions)
        if (waits_for_lanes(*instruction) ||
            (LLVMIsATerminatorInst(*instruction) &&
             map_get(spin_latches, LLVMGetInstructionParent(*instruction))))
            LIST_PUSH(arena, &points, *instruction);
    ValueList *live = slots_live_after(arena, compilation->kernel, slots, points);
    Map needed = scratch_map(compilation);
    for (size_t i = 0; i < points.count; i++)
        map_put(&needed, points.items[i], &live[i]);
    return needed;
}

static void schedule_regions(Compilation *compilation, const Waiting *waiting,
                             const Map *spin_latches)
{
    Arena *arena = compilation->scratch;
    ValueList slots = demote_to_slots(compilation, compilation->kernel);
    Map needed = find_needed_slots(compilation, slots, spin_latches);
    Cfg cfg = cfg_build(arena, compilation->kernel);
    FOR_EACH (region, waiting->regions) {
        Scheduler scheduler = {.compilation = compilation,
                               .builder = compilation->builder,
                               .inside = scratch_map(compilation),
                               .needed = &needed,
                               .written = scratch_map(compilation)};
        Node *exit = region->exit ? cfg_node(&cfg, region->exit->block) : NULL;
        NodeList nodes = cfg_reach(arena, cfg_node(&cfg, region->entry->block), exit, NULL,
                                   ARENA_NEW(arena, bool, cfg.nodes.count));
        FOR_EACH (node, nodes) {
            LIST_PUSH(arena, &scheduler.blocks, (*node)->block);
            map_put(&scheduler.inside, (*node)->block, *node);
        }
        schedule_region(&scheduler, spin_latches);
    }
}

static bool might_wait(Compilation *compilation)
{
    size_t warp_operations = 0;
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions) {
        if (ir_accessed_address(*instruction) && LLVMGetFirstUse(*instruction) &&
            (LLVMIsAtomic(*instruction) || LLVMGetVolatile(*instruction)))
            return true;
        warp_operations += warp_mask_argument(*instruction) >= 0;
    }
    return warp_operations > 1;
}

void schedule_lanes(Compilation *compilation)
{
    if (!might_wait(compilation))
        return;
    gather_allocas(compilation, compilation->kernel);
    compilation_run_llvm_on(
        compilation, compilation->kernel,
        arena_format(compilation->scratch, "lower-switch,%s,loop-simplify,lcssa",
                     cfg_reducing_passes(compilation->scratch, compilation->module)));
    ValueList instructions = ir_instructions(compilation->scratch, compilation->kernel);
    FOR_EACH (instruction, instructions)
        if (waits_for_lanes(*instruction))
            isolate_instruction(compilation, *instruction);

    Cfg cfg = cfg_build(compilation->scratch, compilation->kernel);
    Waiting waiting = waiting_find(compilation->scratch, &cfg, compilation->variant);
    if (waiting.assumes_lockstep) {
        compilation->translation.variant_name = "lockstep";
        compilation->translation.features |= KERNEL_ASSUMES_LOCKSTEP;
    }
    if (waiting.waits_on_blocks)
        compilation->translation.features |= KERNEL_WAITS_ON_BLOCKS;
    Map spin_latches = scratch_map(compilation);
    FOR_EACH (header, waiting.spin_headers)
        map_put(&spin_latches, bound_spin_loop(compilation, *header), *header);
    if (waiting.regions.count) {
        if (!waiting.assumes_lockstep)
            compilation->translation.variant_name = "scheduled";
        schedule_regions(compilation, &waiting, &spin_latches);
    }
    compilation_run_llvm_on(compilation, compilation->kernel, "sroa,instsimplify,simplifycfg");
}
