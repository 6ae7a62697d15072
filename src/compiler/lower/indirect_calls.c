/* lower_indirect_calls: turns each call through a pointer into a switch over the functions that
 * it is chosen from, or else over all of that type whose addresses are taken.
 *
 * Ensures: every call is direct, and a function's address is the number that the image gave it.
 */
#include "compiler/lower/launch.h"
#include "compiler/lower/passes.h"
#include "compiler/stored.h"
#include "compiler/unit/passes.h"

static LLVMValueRef build_direct_call(Compilation *compilation, LLVMValueRef call,
                                      LLVMValueRef target)
{
    LLVMValueRef direct = LLVMInstructionClone(call);
    LLVMSetOperand(direct, LLVMGetNumOperands(direct) - 1U, target);
    LLVMInsertIntoBuilder(compilation->builder, direct);
    return direct;
}

/* Adds what the pointer can be to `sources`. Fails unless all of that is plain to see. */
static bool trace_choice(LLVMValueRef pointer, Map *sources)
{
    if (map_get(sources, pointer))
        return true;
    map_put(sources, pointer, pointer);
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
        return LLVMIsAFunction(pointer) || LLVMIsNull(pointer) || LLVMIsUndef(pointer);
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
        if (!trace_choice(LLVMGetOperand(pointer, (unsigned)i), sources))
            return false;
    return true;
}

static void dispatch(Compilation *compilation, LLVMValueRef call, ValueList candidates)
{
    LLVMBuilderRef builder = compilation->builder;
    Map sources = scratch_map(compilation);
    bool traced = trace_choice(LLVMGetCalledValue(call), &sources);
    ir_split_before(builder, call);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call), unknown = ir_block_before(after);
    LLVMValueRef address =
        LLVMBuildPtrToInt(builder, LLVMGetCalledValue(call), compilation->i32, "");
    LLVMValueRef choice = LLVMBuildSwitch(builder, address, unknown, (unsigned)candidates.count);
    LLVMPositionBuilderAtEnd(builder, unknown);
    build_fault(compilation, FAULT_BAD_FUNCTION_POINTER);

    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef result =
        ir_kind(call) == LLVMVoidTypeKind ? NULL : LLVMBuildPhi(builder, LLVMTypeOf(call), "");
    FOR_EACH (target, candidates) {
        if (LLVMGlobalGetValueType(*target) != LLVMGetCalledFunctionType(call) ||
            (traced && !map_get(&sources, *target)))
            continue;
        LLVMBasicBlockRef arm = ir_block_before(after);
        LLVMAddCase(
            choice,
            constant_i32(compilation, (uint32_t)function_address(compilation->scratch, *target)),
            arm);
        LLVMPositionBuilderAtEnd(builder, arm);
        LLVMValueRef direct = build_direct_call(compilation, call, *target);
        LLVMBuildBr(builder, after);
        if (result)
            ir_add_incoming(result, direct, arm);
    }
    ir_replace(call, result);
}

static void replace_addresses(Compilation *compilation, LLVMValueRef function)
{
    ValueList calls = ir_calls_to(compilation->scratch, compilation->module, ir_name(function));
    LLVMValueRef address =
        constant_i64(compilation, function_address(compilation->scratch, function));
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(address, compilation->pointer));
    FOR_EACH (call, calls)
        LLVMSetOperand(*call, LLVMGetNumOperands(*call) - 1U, function);
}

void lower_indirect_calls(Compilation *compilation)
{
    ValueList candidates = {0};
    FOR_EACH_FUNCTION (function, compilation->module)
        if (function_address(compilation->scratch, function))
            LIST_PUSH(compilation->scratch, &candidates, function);

    LLVMValueRef table = LLVMGetNamedGlobal(compilation->module, FUNCTION_TABLE);
    if (table) {
        /* Constant objects and tables make many of the calls direct. */
        compilation_run_llvm(compilation,
                             "cgscc(devirt<2>(inline,function(sroa,early-cse<memssa>," INSTCOMBINE
                             ",simplifycfg)))");
        LLVMDeleteGlobal(table);
    }
    ValueList instructions = ir_module_instructions(compilation->scratch, compilation->module);
    FOR_EACH (call, instructions)
        if (LLVMIsACallInst(*call) && !ir_callee(*call))
            dispatch(compilation, *call, candidates);
    FOR_EACH (function, candidates)
        replace_addresses(compilation, *function);
}
