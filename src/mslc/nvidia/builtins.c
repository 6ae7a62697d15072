#include "mslc/builtins.h"
#include "mslc/nvidia/flow.h"
#include "mslc/nvidia/lower.h"

#include <string.h>

enum { MAX_ARGUMENTS = 8 };

static LLVMValueRef call_library(Arena *arena, LLVMBuilderRef builder, const char *name,
                                 LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
    LLVMModuleRef module =
        LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    const char *symbol = arena_format(arena, "nvidia_%s", name);
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    if (!function) {
        LLVMTypeRef types[MAX_ARGUMENTS] = {0};
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(module, symbol, LLVMFunctionType(result, types, count, false));
    }
    return mslc_build_call(builder, function, arguments);
}

static LLVMValueRef thread_index(Arena *arena, LLVMBuilderRef builder, LLVMTypeRef word,
                                 const uint32_t *threads)
{
    static const char *const names[] = {"thread_x", "thread_y", "thread_z"};
    LLVMValueRef index = LLVMConstNull(word);
    for (int axis = 2; axis >= 0; axis--) {
        index = LLVMBuildNUWMul(builder, index, LLVMConstInt(word, threads[axis], false), "");
        if (threads[axis] > 1)
            index = LLVMBuildNUWAdd(builder, index,
                                    call_library(arena, builder, names[axis], word, NULL, 0), "");
    }
    return index;
}

static LLVMValueRef lower(Arena *arena, LLVMBuilderRef builder, LLVMValueRef call,
                          LLVMValueRef mask, const uint32_t *threads)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    MslcBuiltin builtin = mslc_builtin_called(call);
    if (builtin == MSLC_BUILTIN_THREAD_INDEX)
        return thread_index(arena, builder, type, threads);
    if (builtin == MSLC_BUILTIN_SIMDGROUP)
        return LLVMBuildLShr(builder, thread_index(arena, builder, type, threads),
                             LLVMConstInt(type, 5, false), "");

    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    if (mask)
        arguments[count++] = mask;
    return call_library(arena, builder, mslc_name(mslc_callee(call)) + strlen("__mslc_"), type,
                        arguments, count);
}

static bool needs_masks(LLVMModuleRef module)
{
    for (MslcBuiltin builtin = MSLC_NOT_BUILTIN + 1; builtin < MSLC_BUILTIN_COUNT; builtin++)
        if (flow_takes_mask(builtin) && mslc_builtin_find(module, builtin))
            return true;
    return false;
}

bool nvidia_lower_builtins(Arena *arena, MslcKernel *kernel, Diagnostics *diagnostics)
{
    const uint32_t *threads = kernel->request->threads;
    Map masks = {.arena = arena};
    if (needs_masks(kernel->module)) {
        if (!mslc_run_passes(kernel->module, FLOW_PASSES, NULL, diagnostics))
            return false;
        Flow flow = flow_analyze(arena, kernel->function);
        flow_find_divergence(&flow, threads);
        masks = flow_compute_masks(&flow);
    }

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(kernel->module));
    MSLC_EACH_FUNCTION (function, kernel->module) {
        MSLC_EACH_INSTRUCTION (call, function) {
            if (!mslc_builtin_called(call))
                continue;
            LLVMPositionBuilderBefore(builder, call);
            mslc_replace(call, lower(arena, builder, call, map_get(&masks, call), threads));
        }
    }
    LLVMDisposeBuilder(builder);
    return true;
}
