/* Lets a warp's function return where it waits, and resume there when it is called again. Values
 * that are live across such a place move to the warp's frame, so warps need no stacks of their own
 * and switching between them costs a jump.
 *
 * Requires:  the first block computes only what is the same on every call. LCSSA form, so that a
 *            loop's result is saved once, not in every turn.
 * Ensures:   WAIT_NAME is not called.
 */
#include "mslc/cpu/backend.h"

#include <llvm-c/Target.h>

enum { FRAME_ALIGNMENT = 64 };

typedef struct {
    Backend *backend;
    LLVMValueRef warp;
    Map resumes; /* the blocks that start just after a wait */
    Map visitor; /* by block, the last value whose liveness reached it */
    BlockList pending;
    uint64_t frame_bytes;
} Suspender;

static void reach(Suspender *suspender, LLVMValueRef value, LLVMBasicBlockRef block)
{
    if (block == LLVMGetInstructionParent(value) || map_get(&suspender->visitor, block) == value)
        return;
    map_put(&suspender->visitor, block, value);
    LIST_PUSH(suspender->backend->arena, &suspender->pending, block);
}

/* The block in which an operand is needed, which for a phi is the predecessor. */
static LLVMBasicBlockRef block_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetIncomingBlock(user, operand)
                                : LLVMGetInstructionParent(user);
}

/* Walks back from the uses to the definition. */
static bool lives_across_wait(Suspender *suspender, LLVMValueRef value)
{
    suspender->pending.count = 0;
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == value)
                reach(suspender, value, block_of_use(user, i));
    }
    while (suspender->pending.count > 0) {
        LLVMBasicBlockRef block = suspender->pending.items[--suspender->pending.count];
        if (map_get(&suspender->resumes, block))
            return true;
        FOR_EACH_USE (edge, LLVMBasicBlockAsValue(block))
            reach(suspender, value, LLVMGetInstructionParent(LLVMGetUser(edge)));
    }
    return false;
}

static LLVMValueRef frame_slot(Suspender *suspender, uint64_t offset)
{
    return cpu_offset(suspender->backend, LLVMGetParam(suspender->warp, WARP_FRAME), offset);
}

static void move_to_frame(Suspender *suspender, LLVMValueRef value)
{
    Backend *backend = suspender->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef home = LLVMGetInstructionParent(value);
    uint64_t size = ir_size_of(backend->module, LLVMTypeOf(value));
    unsigned alignment = 1U << low_bit(size | FRAME_ALIGNMENT);
    uint64_t offset = align_up(suspender->frame_bytes, alignment);
    suspender->frame_bytes = offset + size;

    ValueList users = ir_users(backend->arena, value);
    Map at_end = {.arena = backend->arena}; /* phis need one value from each predecessor */
    FOR_EACH (user, users) {
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*user); i++) {
            LLVMBasicBlockRef block = block_of_use(*user, i);
            if (LLVMGetOperand(*user, i) != value || block == home)
                continue;
            bool is_phi = LLVMIsAPHINode(*user);
            LLVMValueRef load = is_phi ? map_get(&at_end, block) : NULL;
            if (!load) {
                LLVMPositionBuilderBefore(builder,
                                          is_phi ? LLVMGetBasicBlockTerminator(block) : *user);
                load =
                    LLVMBuildLoad2(builder, LLVMTypeOf(value), frame_slot(suspender, offset), "");
                LLVMSetAlignment(load, alignment);
            }
            if (is_phi)
                map_put(&at_end, block, load);
            LLVMSetOperand(*user, i, load);
        }
    }
    LLVMPositionBuilderBefore(builder, LLVMIsAPHINode(value) ? ir_first_after_phis(home)
                                                             : LLVMGetNextInstruction(value));
    LLVMSetAlignment(LLVMBuildStore(builder, value, frame_slot(suspender, offset)), alignment);
}

static void add_resumption(Suspender *suspender, ValueList waits)
{
    Backend *backend = suspender->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(suspender->warp);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(entry);
    LLVMPositionBuilderAtEnd(builder, entry);
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, LLVMGetParam(suspender->warp, WARP_PLACE),
                                            LLVMGetSuccessor(jump, 0), (unsigned)waits.count);
    LLVMInstructionEraseFromParent(jump);

    uint32_t place = CPU_WARP_FINISHED;
    FOR_EACH (wait, waits) {
        place += 1 << CPU_WARP_PLACE_SHIFT;
        LLVMValueRef code = cpu_int32(
            backend, place | (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(*wait, 0)));
        LLVMBasicBlockRef resume = LLVMGetInstructionParent(*wait);
        jump = LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(resume)));
        LLVMPositionBuilderBefore(builder, jump);
        LLVMBuildRet(builder, code);
        LLVMInstructionEraseFromParent(jump);
        LLVMInstructionEraseFromParent(*wait);
        LLVMAddCase(dispatch, code, resume);
    }
}

bool cpu_suspend(Backend *backend, LLVMValueRef warp, uint64_t *frame_bytes)
{
    *frame_bytes = 0;
    ValueList waits = ir_calls_to(backend->arena, backend->module, WAIT_NAME);
    if (waits.count == 0)
        return false;

    Suspender suspender = {.backend = backend,
                           .warp = warp,
                           .resumes.arena = backend->arena,
                           .visitor.arena = backend->arena};
    FOR_EACH (wait, waits) {
        ir_split_before(backend->builder, *wait);
        LLVMBuildBr(backend->builder, LLVMGetInstructionParent(*wait));
    }
    FOR_EACH (wait, waits)
        map_put(&suspender.resumes, LLVMGetInstructionParent(*wait), *wait);

    ValueList instructions = ir_instructions(backend->arena, warp);
    FOR_EACH (instruction, instructions)
        if (LLVMGetInstructionParent(*instruction) != LLVMGetEntryBasicBlock(warp) &&
            lives_across_wait(&suspender, *instruction))
            move_to_frame(&suspender, *instruction);
    add_resumption(&suspender, waits);
    *frame_bytes = align_up(suspender.frame_bytes, FRAME_ALIGNMENT);
    return true;
}
