/* prepare_observation: keeps of a kernel's debug information what its variant needs.
 *
 * observe_kernel: under VARIANT_SANITIZED or VARIANT_DEBUGGED, makes the kernel report what it
 * does. The sites go in before the kernel is optimised or lowered, so they speak of CUDA's
 * operations and not of what stands in for them.
 *
 * Requires: everything but recursive functions has been inlined.
 * Ensures:  there is no debug information.
 */
#include "compiler/observe/observe.h"

#include "compiler/analysis/cfg.h"
#include "compiler/intrinsics.h"
#include "compiler/lower/slots.h"
#include "compiler/observe/recorder.h"

#include <llvm-c/DebugInfo.h>

void prepare_observation(Compilation *compilation)
{
    if (!(compilation->variant.flags & VARIANT_DEBUGGED))
        remove_debug_markers(compilation);
    if (!(compilation->variant.flags & VARIANTS_OBSERVED)) {
        LLVMStripModuleDebugInfo(compilation->module);
        return;
    }
    FOR_EACH_FUNCTION (function, compilation->module)
        ir_remove_attribute(function, "noinline");
}

static void find_loops(Recorder *recorder)
{
    Cfg cfg = cfg_build(recorder->arena, recorder->compilation->kernel);
    FOR_EACH (node, cfg.nodes)
        map_put(&recorder->looping, (*node)->block, (void *)(*node)->loop);
}

/* Whether some access could reach the variable without naming it. */
static bool escapes(LLVMValueRef pointer)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool derives = ir_opcode(user) == LLVMGetElementPtr || ir_opcode(user) == LLVMAddrSpaceCast;
        bool only_accesses = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                             intrinsic_of(user) == INTRINSIC_LIFETIME ||
                             (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer);
        if (derives ? escapes(user) : !only_accesses)
            return true;
    }
    return false;
}

static void declare(Recorder *recorder, LLVMValueRef value)
{
    uint32_t number = record_object(recorder, value);
    if (number)
        recorder->objects.items[number - 1].declared = true;
}

/* The functions that are not marked for inlining are the math library's. */
static void observe_for_sanitizer(Recorder *recorder, LLVMBasicBlockRef variables)
{
    Compilation *compilation = recorder->compilation;
    ValueList instructions = ir_module_instructions(recorder->arena, compilation->module);
    FOR_EACH (instruction, instructions) {
        if (!LLVMIsAAllocaInst(*instruction) ||
            ir_has_attribute(ir_parent_function(*instruction), "noinline") ||
            !escapes(*instruction))
            continue;
        if (LLVMGetInstructionParent(*instruction) == variables)
            declare(recorder, *instruction);
        else
            recorder->observation.has_stack = true;
    }
    find_loops(recorder);
    FOR_EACH (instruction, instructions) {
        if (ir_has_attribute(ir_parent_function(*instruction), "noinline"))
            continue;
        observe_accesses(recorder, *instruction);
        observe_ordering(recorder, *instruction);
    }
}

static LLVMValueRef block_index(Recorder *recorder, char axis)
{
    const char *name = arena_format(recorder->arena, "llvm.nvvm.read.ptx.sreg.ctaid.%c", axis);
    return build_observed_word(recorder, ir_call_intrinsic(recorder->builder, name, NULL, NULL, 0));
}

static void introduce_block(Recorder *recorder, LLVMValueRef before)
{
    LLVMBuilderRef builder = recorder->builder;
    ir_position(builder, before);
    LLVMValueRef x = block_index(recorder, 'x'), y = block_index(recorder, 'y');
    LLVMValueRef z = LLVMBuildShl(builder, block_index(recorder, 'z'),
                                  constant_i64(recorder->compilation, 32), "");
    record_site(recorder, (Site){.kind = SITE_START}, NULL, x, LLVMBuildOr(builder, y, z, ""));
    for (uint32_t i = 0; i < recorder->objects.count; i++)
        if (recorder->objects.items[i].declared)
            record_site(recorder, (Site){.kind = SITE_DECLARE, .object = i + 1}, NULL,
                        recorder->objects.items[i].value, NULL);
}

void observe_kernel(Compilation *compilation)
{
    if (!(compilation->variant.flags & VARIANTS_OBSERVED))
        return;
    Arena *arena = compilation->scratch;
    bool debugged = compilation->variant.flags & VARIANT_DEBUGGED;
    Recorder recorder = {
        .compilation = compilation,
        .arena = arena,
        .builder = compilation->builder,
        .observation.kernel = compiler_demangle(arena, compilation->image_kernel->name),
        .object_numbers.arena = arena,
        .looping.arena = arena,
    };
    compilation_run_llvm(compilation, "function(sroa<preserve-cfg>,instsimplify,adce)");
    LLVMValueRef start = gather_allocas(compilation, compilation->kernel);
    FOR_EACH_GLOBAL (variable, compilation->module)
        if ((debugged || ir_space(variable) == NVPTX_SHARED) && ir_is_used(variable))
            declare(&recorder, variable);
    if (debugged)
        observe_statements(&recorder);
    else
        observe_for_sanitizer(&recorder, LLVMGetInstructionParent(start));

    /* After a grid-wide barrier, the host meets each block anew. */
    introduce_block(&recorder, start);
    ValueList pauses = ir_calls_to(arena, compilation->module, "__cupel_grid_sync");
    FOR_EACH (pause, pauses)
        if (ir_parent_function(*pause) == compilation->kernel)
            introduce_block(&recorder, LLVMGetNextInstruction(*pause));

    LLVMStripModuleDebugInfo(compilation->module);
    Text encoded = {.arena = compilation->arena};
    observation_write(&encoded, &recorder.observation);
    compilation->translation.observation = text_bytes(&encoded);
}
