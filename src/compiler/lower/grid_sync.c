/* lower_grid_sync: splits the kernel at each grid-wide barrier. Metal does not promise that all
 * blocks run at once, so a thread that reaches one saves its state in the pool and ends; the
 * runtime dispatches the kernel again, and the thread carries on.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/slots.h"

/* Each thread's state names the barrier that it waits at, counted from 1. */
enum { FINISHED };

static void move_variables_to_pool(Compilation *compilation, LLVMValueRef start)
{
    LLVMBasicBlockRef entry = LLVMGetInstructionParent(start);
    for (LLVMValueRef variable; LLVMIsAAllocaInst(variable = LLVMGetFirstInstruction(entry));) {
        drop_lifetime_markers(compilation->scratch, variable);
        ir_position(compilation->builder, start);
        LLVMValueRef place = build_thread_pool_address(
            compilation,
            reserve_thread_pool(compilation, ir_object_size(compilation->module, variable)));
        ir_replace(variable,
                   LLVMBuildAddrSpaceCast(compilation->builder, place, compilation->pointer, ""));
    }
}

static LLVMValueRef current_pass(Compilation *compilation)
{
    return LAUNCH_FIELD(compilation, pass, compilation->i32);
}

/* Gives the switch that resumes a thread. Until it pauses again, the thread counts as finished. */
static LLVMValueRef build_resumption(Compilation *compilation, uint32_t state_offset)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef start = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(compilation->kernel));
    LLVMBasicBlockRef body = LLVMGetSuccessor(start, 0), later = ir_block_before(body),
                      finished = ir_block_before(body);
    ir_position(builder, start);
    LLVMValueRef cell = build_thread_pool_address(compilation, state_offset);
    LLVMValueRef state = LLVMBuildLoad2(builder, compilation->i32, cell, "");
    LLVMBuildStore(builder, constant_i32(compilation, FINISHED), cell);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, current_pass(compilation), ""), body, later);
    LLVMInstructionEraseFromParent(start);

    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, later);
    return LLVMBuildSwitch(builder, state, finished, 0);
}

static void build_pause(Compilation *compilation, uint32_t state_offset, LLVMValueRef state)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMBuildStore(builder, state, build_thread_pool_address(compilation, state_offset));
    LLVMValueRef next =
        LLVMBuildAdd(builder, current_pass(compilation), constant_i32(compilation, 1), "");
    LLVMSetOrdering(
        LLVMBuildStore(builder, next,
                       launch_control_field(compilation, offsetof(LaunchControl, paused))),
        LLVMAtomicOrderingMonotonic);
    LLVMBuildRetVoid(builder);
}

void lower_grid_sync(Compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    ValueList barriers =
        ir_calls_to(compilation->scratch, compilation->module, "__cupel_grid_sync");
    if (!barriers.count)
        return;
    compilation->translation.features |= KERNEL_PAUSES;
    compilation->translation.variant_name = "split";

    FOR_EACH (barrier, barriers)
        isolate_instruction(compilation, *barrier);
    move_variables_to_pool(compilation, gather_allocas(compilation, compilation->kernel));
    ValueList *live = slots_live_after(compilation->scratch, compilation->kernel,
                                       demote_to_slots(compilation, compilation->kernel), barriers);
    uint64_t largest = 0;
    for (size_t i = 0; i < barriers.count; i++)
        if (slots_size(compilation, live[i]) > largest)
            largest = slots_size(compilation, live[i]);
    uint32_t state_offset = reserve_thread_pool(compilation, sizeof(uint32_t));
    uint32_t saved_offset = reserve_thread_pool(compilation, largest);

    LLVMValueRef resume = build_resumption(compilation, state_offset);
    for (uint32_t i = 0; i < barriers.count; i++) {
        LLVMValueRef barrier = barriers.items[i], state = constant_i32(compilation, i + 1);
        ir_split_before(builder, barrier);
        build_slots_save(compilation, live[i],
                         build_thread_pool_address(compilation, saved_offset));
        build_pause(compilation, state_offset, state);

        LLVMAddCase(resume, state, LLVMGetInstructionParent(barrier));
        ir_position(builder, barrier);
        build_slots_restore(compilation, live[i],
                            build_thread_pool_address(compilation, saved_offset));
        LLVMInstructionEraseFromParent(barrier);
    }
    compilation_run_llvm_on(compilation, compilation->kernel, "sroa,early-cse,simplifycfg");
}
