/* The CPU back end's steps, in order. */
#include "mslc/cpu/backend.h"
#include "support/settings.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>

/* The scalar code has been optimised already, so this only tidies what widening leaves. */
#define PROMOTION "globaldce,function(mem2reg,instsimplify,adce,lcssa)"
#define OPTIMISATION                                                                  \
    "always-inline,globaldce,function(simplifycfg,early-cse<memssa>,loop-mssa(licm)," \
    "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),early-cse<memssa>,adce)"

/* Leaves what the widened functions need: the constant tables. */
static void remove_scalar_code(Backend *backend, ValueList functions)
{
    FOR_EACH (function, functions)
        LLVMSetLinkage(*function, LLVMInternalLinkage);
    ValueList globals = ir_globals(backend->arena, backend->module);
    FOR_EACH (global, globals) {
        if (string_starts_with(ir_name(*global), "llvm."))
            LLVMDeleteGlobal(*global);
        else if (!LLVMIsDeclaration(*global))
            LLVMSetLinkage(*global, LLVMInternalLinkage);
    }
}

static bool verify(Backend *backend)
{
    char *message = NULL;
    bool broken = LLVMVerifyModule(backend->module, LLVMReturnStatusAction, &message);
    if (broken)
        diagnose_error(backend->diagnostics, NO_LOCATION,
                       "internal error: the CPU back end wrote invalid IR: %.1000s", message);
    LLVMDisposeMessage(message);
    return !broken;
}

static bool generate(Backend *backend, LLVMTargetMachineRef machine, Bytes *object)
{
    char *message;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, backend->module, LLVMObjectFile, &message,
                                            &buffer)) {
        diagnose_error(backend->diagnostics, NO_LOCATION, "%s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    object->size = LLVMGetBufferSize(buffer);
    object->data = arena_copy(backend->arena, LLVMGetBufferStart(buffer), object->size);
    LLVMDisposeMemoryBuffer(buffer);
    return true;
}

/* CUPEL_CPU_DUMP names a folder for the IR after each step. */
static bool dump(const Backend *backend, const char *step)
{
    const char *folder = setting("CPU_DUMP");
    char *message = NULL;
    if (folder && LLVMPrintModuleToFile(backend->module,
                                        arena_format(backend->arena, "%s/%.200s.%s.ll", folder,
                                                     backend->kernel->request->entry, step),
                                        &message))
        diagnose_error(backend->diagnostics, NO_LOCATION, "CUPEL_CPU_DUMP: %s", message);
    LLVMDisposeMessage(message);
    return !message;
}

static bool compile(Backend *backend, LLVMTargetMachineRef machine, Bytes *artifact)
{
    LLVMStripModuleDebugInfo(backend->module);
    if (!cpu_prepare(backend) || !dump(backend, "scalar"))
        return false;
    ValueList scalar_functions = ir_defined_functions(backend->arena, backend->module);
    LLVMValueRef warp = cpu_widen(backend);
    if (!warp || !verify(backend))
        return false;
    remove_scalar_code(backend, scalar_functions);
    cpu_retarget(backend, machine);
    LLVMSetLinkage(warp, LLVMExternalLinkage);
    if (!cpu_run_passes(backend, PROMOTION, machine))
        return false;

    uint64_t frame_bytes;
    bool waits = cpu_suspend(backend, warp, &frame_bytes);
    uint64_t thread_bytes = cpu_add_entry(backend, warp, waits, frame_bytes);
    if (thread_bytes > CPU_THREAD_MAX_BYTES)
        return diagnose_error(backend->diagnostics, NO_LOCATION,
                              "the threads of one group need more than %d MB for their variables",
                              CPU_THREAD_MAX_BYTES >> 20);
    LLVMSetLinkage(warp, LLVMInternalLinkage);
    FOR_EACH_FUNCTION (function, backend->module)
        if (!LLVMIsDeclaration(function))
            cpu_tune_function(backend, function);

    CpuArtifactHeader header = {.flags = backend->kernel->request->flags,
                                .warp_count = backend->warp_count,
                                .threadgroup_bytes = (uint32_t)backend->threadgroup_bytes,
                                .thread_bytes = (uint32_t)thread_bytes,
                                .joins = backend->joins};
    Bytes object;
    return cpu_run_passes(backend, OPTIMISATION, machine) && dump(backend, "vector") &&
           generate(backend, machine, &object) && cpu_link(backend, object, header, artifact);
}

bool mslc_emit_cpu(Arena *arena, MslcKernel *kernel, Bytes *artifact, Diagnostics *diagnostics)
{
    const MslcRequest *request = kernel->request;
    LLVMContextRef context = LLVMGetModuleContext(kernel->module);
    Backend backend = {
        .arena = arena,
        .diagnostics = diagnostics,
        .kernel = kernel,
        .processor = cpu_find_processor(request->processor),
        .module = kernel->module,
        .context = context,
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i16 = LLVMInt16TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
        .f64 = LLVMDoubleTypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .nothing = LLVMVoidTypeInContext(context),
        .thread_count = request->threads[0] * request->threads[1] * request->threads[2],
        .offsets.arena = arena,
        .widened_functions.arena = arena,
    };
    backend.warp_count = (backend.thread_count + CPU_LANES - 1) / CPU_LANES;
    if (!backend.processor)
        return diagnose_error(diagnostics, NO_LOCATION, "unknown processor '%s'",
                              request->processor ? request->processor : "");
    if (backend.warp_count == 0 || backend.warp_count > CPU_MAX_WARPS)
        return diagnose_error(diagnostics, NO_LOCATION, "a threadgroup cannot have %u threads",
                              backend.thread_count);

    LLVMTargetMachineRef machine = cpu_create_machine(&backend);
    if (!machine)
        return false;
    backend.builder = LLVMCreateBuilderInContext(context);
    bool compiled = compile(&backend, machine, artifact);
    LLVMDisposeBuilder(backend.builder);
    LLVMDisposeTargetMachine(machine);
    return compiled;
}
