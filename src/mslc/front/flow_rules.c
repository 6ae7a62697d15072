/* The policy that needs the flow of values and of control. */
#include "mslc/builtins.h"
#include "mslc/front/program.h"
#include "support/map.h"

static bool differs_by_lane(LLVMValueRef value)
{
    switch (mslc_builtin_called(value)) {
    case MSLC_BUILTIN_THREAD_X:
    case MSLC_BUILTIN_THREAD_INDEX:
    case MSLC_BUILTIN_LANE:
    case MSLC_BUILTIN_PREFIX_SUM: return true;
    default: return false;
    }
}

/* Follows arithmetic only. What passes through memory, a call or a shift (as a warp's number does)
 * gets the benefit of the doubt. */
static bool computed_from_lane(Arena *arena, LLVMValueRef root)
{
    Map seen = {.arena = arena};
    MslcValues pending = {0};
    LIST_PUSH(arena, &pending, root);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        LLVMOpcode opcode = mslc_opcode(value);
        if (differs_by_lane(value))
            return true;
        if (!LLVMIsAInstruction(value) || opcode == LLVMCall || opcode == LLVMLShr ||
            opcode == LLVMUDiv || mslc_accessed_pointer(value) || map_get_number(&seen, value))
            continue;
        map_put_number(&seen, value, 1);
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            LIST_PUSH(arena, &pending, LLVMGetOperand(value, (unsigned)i));
    }
    return false;
}

static bool check_lane_arguments(const Program *program, MslcBuiltin builtin)
{
    Arena *arena = program->source.arena;
    MslcValues calls = mslc_calls(arena, mslc_builtin_find(program->module, builtin));
    FOR_EACH (call, calls)
        if (computed_from_lane(arena, LLVMGetOperand(*call, 1)))
            return source_error(&program->source, LLVMGetDebugLocLine(*call),
                                "policy: only simd_shuffle may be given a lane that varies");
    return true;
}

static bool has_effect_or_exit(LLVMBasicBlockRef block)
{
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        bool effect = LLVMIsALoadInst(at) ? LLVMGetVolatile(at) || LLVMGetOrdering(at)
                      : mslc_callee(at)   ? !LLVMGetIntrinsicID(mslc_callee(at))
                                          : mslc_accessed_pointer(at) != NULL;
        if (effect)
            return true;
    }
    return !LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

/* Apple's compiler deletes a loop from which neither an exit nor a side effect can be reached. */
static bool check_endless_loops(const Source *source, LLVMValueRef function)
{
    Map fine = {.arena = source->arena};
    MslcValues pending = {0};
    MSLC_EACH_BLOCK (block, function)
        if (has_effect_or_exit(block))
            LIST_PUSH(source->arena, &pending, LLVMBasicBlockAsValue(block));
    while (pending.count) {
        LLVMValueRef block = pending.items[--pending.count];
        if (map_get_number(&fine, block))
            continue;
        map_put_number(&fine, block, 1);
        for (LLVMUseRef use = LLVMGetFirstUse(block); use; use = LLVMGetNextUse(use))
            LIST_PUSH(source->arena, &pending,
                      LLVMBasicBlockAsValue(LLVMGetInstructionParent(LLVMGetUser(use))));
    }
    MSLC_EACH_BLOCK (block, function)
        if (!map_get_number(&fine, LLVMBasicBlockAsValue(block)))
            return source_error(source, LLVMGetDebugLocLine(LLVMGetBasicBlockTerminator(block)),
                                "policy: a loop has no exit and no side effect");
    return true;
}

bool program_check_flow(Program *program)
{
    static const MslcBuiltin uniform_lane[] = {MSLC_BUILTIN_SHUFFLE_UP, MSLC_BUILTIN_SHUFFLE_DOWN,
                                               MSLC_BUILTIN_SHUFFLE_XOR, MSLC_BUILTIN_BROADCAST};
    if (!program->source.input->policy)
        return true;
    for (size_t i = 0; i < COUNT_OF(uniform_lane); i++)
        if (!check_lane_arguments(program, uniform_lane[i]))
            return false;
    MSLC_EACH_FUNCTION (function, program->module)
        if (!check_endless_loops(&program->source, function))
            return false;
    return true;
}
