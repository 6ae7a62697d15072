/* Finds the branches at which a simdgroup's lanes may disagree. Every value starts as uniform, and
 * becomes varying for good once there is a reason. */
#include "mslc/builtins.h"
#include "mslc/kernel.h"
#include "mslc/nvidia/flow.h"

typedef struct {
    Flow *flow;
    const uint32_t *threads;
    Map varying;
} Analysis;

static bool varies(const Analysis *analysis, LLVMValueRef value)
{
    return map_get_number(&analysis->varying, value);
}

static bool rows_hold_whole_simdgroups(const Analysis *analysis)
{
    return analysis->threads[0] % 32 == 0 || analysis->threads[1] * analysis->threads[2] == 1;
}

/* Whether the lanes differ only in the low five bits of the value. */
static bool counts_lanes(const Analysis *analysis, LLVMValueRef value)
{
    while (LLVMIsAZExtInst(value) || LLVMIsATruncInst(value))
        value = LLVMGetOperand(value, 0);
    MslcBuiltin builtin = mslc_builtin_called(value);
    return builtin == MSLC_BUILTIN_THREAD_INDEX ||
           (builtin == MSLC_BUILTIN_THREAD_X && rows_hold_whole_simdgroups(analysis));
}

/* Such as `thread / 32` and `thread < 64`. */
static bool discards_lane(const Analysis *analysis, LLVMValueRef instruction)
{
    if (LLVMGetNumOperands(instruction) != 2 ||
        !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ||
        !counts_lanes(analysis, LLVMGetOperand(instruction, 0)))
        return false;
    uint64_t constant = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 1));
    switch (mslc_opcode(instruction)) {
    case LLVMLShr: return constant >= 5;
    case LLVMAnd:
    case LLVMUDiv: return constant % 32 == 0;
    case LLVMICmp:
        return (LLVMGetICmpPredicate(instruction) == LLVMIntULT && constant % 32 == 0) ||
               (LLVMGetICmpPredicate(instruction) == LLVMIntUGT && constant % 32 == 31);
    default: return false;
    }
}

static bool has_varying_operand(const Analysis *analysis, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (varies(analysis, LLVMGetOperand(instruction, (unsigned)i)))
            return true;
    return false;
}

static bool call_varies(const Analysis *analysis, LLVMValueRef call)
{
    MslcBuiltin builtin = mslc_builtin_called(call);
    switch (builtin) {
    case MSLC_NOT_BUILTIN:
        return !LLVMGetIntrinsicID(mslc_callee(call)) || has_varying_operand(analysis, call);
    case MSLC_BUILTIN_THREAD_Y:
    case MSLC_BUILTIN_THREAD_Z: return !rows_hold_whole_simdgroups(analysis);
    case MSLC_BUILTIN_SHUFFLE: return varies(analysis, LLVMGetOperand(call, 1));
    case MSLC_BUILTIN_THREAD_X:
    case MSLC_BUILTIN_THREAD_INDEX:
    case MSLC_BUILTIN_LANE:
    case MSLC_BUILTIN_SHUFFLE_UP:
    case MSLC_BUILTIN_SHUFFLE_DOWN:
    case MSLC_BUILTIN_SHUFFLE_XOR:
    case MSLC_BUILTIN_PREFIX_SUM:
    case MSLC_BUILTIN_MATRIX_MULTIPLY:
    case MSLC_BUILTIN_TILE_MULTIPLY: return true;
    default:
        return mslc_builtin_kind(builtin) == MSLC_KIND_PURE && has_varying_operand(analysis, call);
    }
}

static bool instruction_varies(Analysis *analysis, FlowBlock *block, LLVMValueRef instruction)
{
    switch (mslc_opcode(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return true;
    case LLVMCall: return call_varies(analysis, instruction);
    case LLVMLoad:
        /* Lanes that read a changing word need not read it at the same moment. */
        return LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) ||
               mslc_space(LLVMGetOperand(instruction, 0)) == MSLC_THREAD ||
               mslc_space(LLVMGetOperand(instruction, 0)) == MSLC_COHERENT ||
               has_varying_operand(analysis, instruction);
    case LLVMPHI:
        return has_varying_operand(analysis, instruction) ||
               (!block->latch && flow_parts_before(analysis->flow, block));
    default:
        return has_varying_operand(analysis, instruction) && !discards_lane(analysis, instruction);
    }
}

static bool update_block(Analysis *analysis, FlowBlock *block)
{
    bool changed = false;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block->block); at;
         at = LLVMGetNextInstruction(at)) {
        if (!varies(analysis, at) && instruction_varies(analysis, block, at)) {
            map_put_number(&analysis->varying, at, 1);
            changed = true;
        }
    }
    FlowBlock **next = block->successors.items;
    block->diverges = block->successors.count == 2 && !next[0]->leaving && !next[1]->leaving &&
                      varies(analysis, LLVMGetBasicBlockTerminator(block->block));
    return changed;
}

void flow_find_divergence(Flow *flow, const uint32_t *threads)
{
    Analysis analysis = {.flow = flow, .threads = threads, .varying.arena = flow->arena};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (block, flow->blocks)
            if (!(*block)->leaving)
                changed |= update_block(&analysis, *block);
    }
    flow->varying = analysis.varying;
}
