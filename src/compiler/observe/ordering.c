/* Sites at the barriers, fences and warp operations that order one thread's accesses before
 * another's. */
#include "compiler/intrinsics.h"
#include "compiler/lower/launch.h"
#include "compiler/observe/recorder.h"

#include <string.h>

static void surround(Recorder *recorder, LLVMValueRef call, Site before, SiteKind after,
                     LLVMValueRef barrier)
{
    record_site(recorder, before, call, barrier, NULL);
    ir_position(recorder->builder, LLVMGetNextInstruction(call));
    record_site(recorder, (Site){.kind = after}, NULL, barrier, NULL);
}

/* A number for the caller's tile, above those of the named barriers. */
static LLVMValueRef build_tile_number(Recorder *recorder, LLVMValueRef threads)
{
    Compilation *compilation = recorder->compilation;
    LLVMValueRef thread =
        build_primitive(compilation, "__msl_thread_index", compilation->i32, NULL, 0);
    LLVMValueRef place = LLVMBuildAdd(recorder->builder, thread,
                                      ir_constant_like(thread, MOST_OBSERVED_THREADS), "");
    return LLVMBuildAdd(recorder->builder, LLVMBuildUDiv(recorder->builder, place, threads, ""),
                        ir_constant_like(thread, WARP_SIZE), "");
}

static void observe_barrier(Recorder *recorder, LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    Site release = {.kind = SITE_RELEASE};
    if (string_ends_with(name, ".all"))
        surround(recorder, call,
                 (Site){.kind = SITE_ARRIVE, .flags = strstr(name, ".aligned") ? SITE_ALIGNED : 0},
                 SITE_LEAVE, NULL);
    else if (strstr(name, ".arrive"))
        record_site(recorder, release, NULL, LLVMGetOperand(call, 0), NULL);
    else
        surround(recorder, call, release, SITE_ACQUIRE, LLVMGetOperand(call, 0));
}

static void observe_warp_operation(Recorder *recorder, LLVMValueRef call, LLVMValueRef mask)
{
    bool orders = string_starts_with(ir_callee_name(call), "llvm.nvvm.bar.warp.");
    if (orders)
        surround(recorder, call, (Site){.kind = SITE_WARP, .flags = SITE_ORDERS}, SITE_WARP_MET,
                 mask);
    else if (mask != LLVMConstAllOnes(LLVMTypeOf(mask)))
        record_site(recorder, (Site){.kind = SITE_WARP}, call, mask, NULL);
}

void observe_ordering(Recorder *recorder, LLVMValueRef instruction)
{
    Intrinsic intrinsic = intrinsic_of(instruction);
    int mask_argument = warp_mask_argument(instruction);
    ir_position(recorder->builder, instruction);
    if (LLVMIsAFenceInst(instruction) ||
        (intrinsic >= INTRINSIC_FENCE_BLOCK && intrinsic <= INTRINSIC_FENCE_SYSTEM))
        record_site(recorder, (Site){.kind = SITE_FENCE}, NULL, NULL, NULL);
    else if (is_block_barrier(instruction) && intrinsic != INTRINSIC_GRID_SYNC)
        observe_barrier(recorder, instruction);
    else if (mask_argument >= 0)
        observe_warp_operation(recorder, instruction,
                               LLVMGetOperand(instruction, (unsigned)mask_argument));
    else if (string_equals(ir_callee_name(instruction), "__cupel_tile_barrier"))
        surround(recorder, instruction, (Site){.kind = SITE_RELEASE}, SITE_ACQUIRE,
                 build_tile_number(recorder, LLVMGetOperand(instruction, 0)));
}
