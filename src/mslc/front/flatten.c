/* Inlines a program's functions into its kernels. */
#include "mslc/builtins.h"
#include "mslc/front/program.h"
#include "support/map.h"

#include <llvm-c/Transforms/PassBuilder.h>

/* Without native widths the optimiser leaves induction variables and narrow arithmetic alone. */
#define DATA_LAYOUT "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-n16:32:64"

static void force_inline(LLVMValueRef function)
{
    mslc_remove_attribute(function, "noinline");
    mslc_add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
}

/* A built-in that depends on the thread must be called from the kernel itself. */
static void inline_callers(Arena *arena, LLVMValueRef function, Map *seen)
{
    MslcValues calls = mslc_calls(arena, function);
    FOR_EACH (call, calls) {
        LLVMValueRef caller = mslc_function_of(*call);
        if (map_get_number(seen, caller))
            continue;
        map_put_number(seen, caller, 1);
        force_inline(caller);
        inline_callers(arena, caller, seen);
    }
}

static bool takes_generic_pointer(LLVMValueRef function)
{
    for (LLVMValueRef at = LLVMGetFirstParam(function); at; at = LLVMGetNextParam(at))
        if (LLVMGetTypeKind(LLVMTypeOf(at)) == LLVMPointerTypeKind &&
            mslc_space(at) == MSLC_GENERIC)
            return true;
    return false;
}

/* Those that a kernel calls often, and that are to be inlined. */
static MslcValues repeated_helpers(const Program *program)
{
    enum { OFTEN = 4 };
    Arena *arena = program->source.arena;
    Map calls = {.arena = arena};
    MslcValues helpers = {0};
    FOR_EACH (kernel, program->source.kernels) {
        MSLC_EACH_INSTRUCTION (instruction, program_kernel_body(program, kernel)) {
            LLVMValueRef callee = mslc_callee(instruction);
            if (!callee || !mslc_has_attribute(callee, "alwaysinline"))
                continue;
            size_t count = map_get_number(&calls, callee) + 1;
            map_put_number(&calls, callee, count);
            if (count == OFTEN && !takes_generic_pointer(callee))
                LIST_PUSH(arena, &helpers, callee);
        }
    }
    return helpers;
}

/* LLVM's time to unroll a loop grows with the function around it. So a helper's loops are unrolled
 * once, before there are many copies of them in one kernel. */
static bool unroll_repeated_helpers(const Program *program)
{
    static const char unrolling[] =
        "sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa,early-cse,simplifycfg,"
        "loop(loop-rotate,loop-unroll-full),sroa,instcombine<no-verify-fixpoint>,early-cse,"
        "simplifycfg,adce";
    enum { FEW_BLOCKS = 8 };
    MslcValues helpers = repeated_helpers(program);
    FOR_EACH (helper, helpers)
        mslc_remove_attribute(*helper, "alwaysinline");
    if (!mslc_run_passes(program->module, "function(sroa),always-inline", NULL,
                         program->source.diagnostics))
        return false;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    FOR_EACH (helper, helpers) {
        if (LLVMCountBasicBlocks(*helper) > FEW_BLOCKS)
            LLVMCantFail(LLVMRunPassesOnFunction(*helper, unrolling, NULL, options));
        force_inline(*helper);
    }
    LLVMDisposePassBuilderOptions(options);
    return true;
}

bool program_flatten(Program *program)
{
    Arena *arena = program->source.arena;
    LLVMModuleRef module = program->module;
    LLVMSetTarget(module, "");
    LLVMSetDataLayout(module, DATA_LAYOUT);
    FOR_EACH (kernel, program->source.kernels)
        LLVMDeleteFunction(LLVMGetNamedFunction(module, kernel->name));

    MSLC_EACH_FUNCTION (function, module) {
        LLVMSetFunctionCallConv(function, LLVMCCallConv);
        MslcValues calls = mslc_calls(arena, function);
        FOR_EACH (call, calls)
            LLVMSetInstructionCallConv(*call, LLVMCCallConv);
        mslc_remove_attribute(function, "optnone");
        if (!LLVMIsDeclaration(function) &&
            (!mslc_has_attribute(function, "noinline") || takes_generic_pointer(function)))
            force_inline(function);
    }
    Map seen = {.arena = arena};
    for (MslcBuiltin builtin = MSLC_NOT_BUILTIN + 1; builtin < MSLC_BUILTIN_COUNT; builtin++)
        if (mslc_builtin_kind(builtin) != MSLC_KIND_PURE)
            inline_callers(arena, mslc_builtin_find(module, builtin), &seen);
    return unroll_repeated_helpers(program) &&
           mslc_run_passes(module, "always-inline,function(sroa,instsimplify)", NULL,
                           program->source.diagnostics);
}
