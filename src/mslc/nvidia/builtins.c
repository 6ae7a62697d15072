#include "mslc/builtins.h"
#include "compiler/ir.h"
#include "mslc/nvidia/flow.h"
#include "mslc/nvidia/lower.h"

#include <string.h>

enum { MAX_ARGUMENTS = MSLC_MAX_BUILTIN_ARGUMENTS + 1 };

typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef word;
    const uint32_t *threads;
    bool renumbers;
} Lowering;

static LLVMValueRef number(const Lowering *lowering, uint32_t value)
{
    return LLVMConstInt(lowering->word, value, false);
}

static LLVMValueRef call_library(const Lowering *lowering, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count)
{
    const char *symbol = arena_format(lowering->arena, "nvidia_%s", name);
    LLVMValueRef function = LLVMGetNamedFunction(lowering->module, symbol);
    if (!function) {
        LLVMTypeRef types[MAX_ARGUMENTS] = {0};
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(lowering->module, symbol,
                                   LLVMFunctionType(result, types, count, false));
    }
    return mslc_build_call(lowering->builder, function, arguments);
}

static LLVMValueRef thread_index(const Lowering *lowering)
{
    static const char *const names[] = {"thread_x", "thread_y", "thread_z"};
    LLVMValueRef index = number(lowering, 0);
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t size = lowering->threads[axis];
        if (size == 1)
            continue;
        index = LLVMBuildNUWMul(lowering->builder, index, number(lowering, size), "");
        index = LLVMBuildNUWAdd(lowering->builder, index,
                                call_library(lowering, names[axis], lowering->word, NULL, 0), "");
    }
    return call_library(lowering, "renumber", lowering->word, &index, 1);
}

static LLVMValueRef thread_position(const Lowering *lowering, unsigned axis)
{
    uint32_t stride = 1;
    for (unsigned i = 0; i < axis; i++)
        stride *= lowering->threads[i];
    LLVMValueRef rows =
        LLVMBuildUDiv(lowering->builder, thread_index(lowering), number(lowering, stride), "");
    return LLVMBuildURem(lowering->builder, rows, number(lowering, lowering->threads[axis]), "");
}

/* `ballot(x != 0) ^ (x == 0 ? ~0 : 0)`, the lanes that vote as this one does, is the step by which
 * radix sorts match digits. Gives x, and takes out the exclusive or; or gives NULL. */
static LLVMValueRef take_agreement(LLVMValueRef ballot)
{
    LLVMValueRef vote = LLVMGetOperand(ballot, 0);
    LLVMUseRef use = LLVMGetFirstUse(ballot);
    if (!use || LLVMGetNextUse(use) || ir_opcode(LLVMGetUser(use)) != LLVMXor ||
        !LLVMIsAICmpInst(vote) || LLVMGetICmpPredicate(vote) != LLVMIntNE ||
        LLVMGetOperand(vote, 1) != LLVMConstNull(LLVMTypeOf(ballot)))
        return NULL;
    LLVMValueRef flip = LLVMGetUser(use);
    unsigned other = LLVMGetOperand(flip, 0) == ballot;
    LLVMValueRef wide = LLVMGetOperand(flip, other),
                 opposite = LLVMIsASExtInst(wide) ? LLVMGetOperand(wide, 0) : wide;
    if (opposite == wide || ir_opcode(opposite) != LLVMXor || LLVMGetOperand(opposite, 0) != vote ||
        LLVMGetOperand(opposite, 1) != LLVMConstAllOnes(LLVMTypeOf(vote)))
        return NULL;
    LLVMSetOperand(flip, other, LLVMConstNull(LLVMTypeOf(ballot)));
    return LLVMGetOperand(vote, 0);
}

static LLVMValueRef lower(const Lowering *lowering, LLVMValueRef call, LLVMValueRef mask)
{
    MslcBuiltin builtin = mslc_builtin_called(call);
    if (builtin == MSLC_BUILTIN_THREAD_INDEX)
        return thread_index(lowering);
    if (builtin == MSLC_BUILTIN_SIMDGROUP)
        return LLVMBuildUDiv(lowering->builder, thread_index(lowering), number(lowering, 32), "");
    if (lowering->renumbers && builtin >= MSLC_BUILTIN_THREAD_X && builtin <= MSLC_BUILTIN_THREAD_Z)
        return thread_position(lowering, builtin - MSLC_BUILTIN_THREAD_X);

    LLVMValueRef bits =
        builtin == MSLC_BUILTIN_BALLOT && !lowering->renumbers ? take_agreement(call) : NULL;
    if (bits)
        return call_library(lowering, "agreeing", lowering->word, IR_ARGUMENTS(bits, mask));

    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    if (mask)
        arguments[count++] = mask;
    return call_library(lowering, mslc_name(mslc_callee(call)) + strlen("__mslc_"),
                        LLVMTypeOf(call), arguments, count);
}

bool nvidia_renumbers_lanes(Arena *arena, const MslcKernel *kernel)
{
    const uint32_t *threads = kernel->request->threads;
    bool wanted = mslc_builtin_find(kernel->module, MSLC_BUILTIN_TILE_MULTIPLY);
    MslcValues calls =
        mslc_calls(arena, mslc_builtin_find(kernel->module, MSLC_BUILTIN_MATRIX_MULTIPLY));
    FOR_EACH (call, calls)
        wanted |= !LLVMIsNull(LLVMGetOperand(*call, LLVMGetNumArgOperands(*call) - 1));
    return wanted && threads[0] * threads[1] * threads[2] % 32 == 0;
}

/* Products that share an operand each shuffle it. Told that a shuffle touches no memory, LLVM
 * merges equal ones within a block, where their lanes are the same. */
static bool merge_shuffles(LLVMModuleRef module, Diagnostics *diagnostics)
{
    LLVMValueRef shuffle = mslc_builtin_find(module, MSLC_BUILTIN_SHUFFLE);
    if (!shuffle)
        return true;
    ir_mark_pure(shuffle);
    return mslc_run_passes(module, "function(early-cse)", NULL, diagnostics);
}

static bool needs_masks(LLVMModuleRef module)
{
    for (MslcBuiltin builtin = MSLC_NOT_BUILTIN + 1; builtin < MSLC_BUILTIN_COUNT; builtin++)
        if (flow_takes_mask(builtin) && mslc_builtin_find(module, builtin))
            return true;
    return false;
}

bool nvidia_lower_builtins(Arena *arena, MslcKernel *kernel, bool renumbers,
                           Diagnostics *diagnostics)
{
    const uint32_t *threads = kernel->request->threads;
    Map masks = {.arena = arena};
    if (needs_masks(kernel->module)) {
        if ((renumbers && !mslc_run_passes(kernel->module, "function(scalarizer<min-bits=0>)", NULL,
                                           diagnostics)) ||
            !merge_shuffles(kernel->module, diagnostics) ||
            !mslc_run_passes(kernel->module, FLOW_PASSES, NULL, diagnostics))
            return false;
        Flow flow = flow_analyze(arena, kernel->function);
        flow_find_divergence(&flow, threads);
        if (renumbers) {
            nvidia_fuse_fragment_loads(&flow, kernel);
            if (!mslc_run_passes(kernel->module, "function(dce)", NULL, diagnostics))
                return false;
            flow = flow_analyze(arena, kernel->function);
            flow_find_divergence(&flow, threads);
        }
        masks = flow_compute_masks(&flow);
    }

    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    Lowering lowering = {arena,   kernel->module, builder, LLVMInt32TypeInContext(context),
                         threads, renumbers};
    MSLC_EACH_FUNCTION (function, kernel->module) {
        MSLC_EACH_INSTRUCTION (call, function) {
            if (!mslc_builtin_called(call))
                continue;
            LLVMPositionBuilderBefore(builder, call);
            mslc_replace(call, lower(&lowering, call, map_get(&masks, call)));
        }
    }
    LLVMDisposeBuilder(builder);
    return true;
}
