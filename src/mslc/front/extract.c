/* Cuts a program down to one optimised kernel, in the form that mslc/kernel.h describes. */
#include "mslc/front/program.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

static void describe_parameter(LLVMValueRef function, unsigned position,
                               const MslcParameter *parameter, uint32_t alignment)
{
    unsigned index = position + 1;
    mslc_add_attribute(function, index, "align", alignment);
    if (parameter->reference && parameter->size)
        mslc_add_attribute(function, index, "dereferenceable", parameter->size);
    if (parameter->space == MSLC_CONSTANT) {
        mslc_add_attribute(function, index, "noalias", 0);
        mslc_add_attribute(function, index, "readonly", 0);
    }
}

/* Makes a function of the buffer and threadgroup parameters alone, which calls the body. */
static void build_entry(const Program *program, size_t index, MslcKernel *kernel)
{
    Arena *arena = program->source.arena;
    const KernelOutline *outline = &program->source.kernels.items[index];
    const MslcArgument *described = program->reflection.kernels.items[index].arguments.items;
    LLVMValueRef body = program_kernel_body(program, outline);
    LLVMContextRef context = LLVMGetModuleContext(program->module);

    LLVMTypeRef *types = ARENA_NEW(arena, LLVMTypeRef, outline->parameters.count);
    unsigned count = 0;
    for (unsigned i = 0; i < outline->parameters.count; i++)
        if (!outline->parameters.items[i].input)
            types[count++] = LLVMTypeOf(LLVMGetParam(body, i));
    kernel->function =
        LLVMAddFunction(program->module, outline->name,
                        LLVMFunctionType(LLVMVoidTypeInContext(context), types, count, false));
    mslc_add_attribute(kernel->function, LLVMAttributeFunctionIndex, "convergent", 0);

    LLVMValueRef *arguments = ARENA_NEW(arena, LLVMValueRef, outline->parameters.count);
    for (unsigned i = 0; i < outline->parameters.count; i++) {
        if (outline->parameters.items[i].input) {
            arguments[i] = LLVMConstNull(LLVMTypeOf(LLVMGetParam(body, i)));
            continue;
        }
        unsigned position = (unsigned)kernel->parameters.count;
        arguments[i] = LLVMGetParam(kernel->function, position);
        unsigned space = mslc_space(arguments[i]);
        MslcParameter parameter = {.space = space == MSLC_COHERENT ? MSLC_DEVICE : space,
                                   .index = described[position].index,
                                   .size = described[position].size,
                                   .reference = outline->parameters.items[i].reference};
        describe_parameter(kernel->function, position, &parameter, described[position].alignment);
        LIST_PUSH(arena, &kernel->parameters, parameter);
    }

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel->function, ""));
    mslc_build_call(builder, body, arguments);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

/* While `keep_helpers`, noinline functions stay external, so that their signatures stay too. */
static void set_linkage(MslcKernel *kernel, bool keep_helpers)
{
    MSLC_EACH_FUNCTION (function, kernel->module) {
        if (LLVMIsDeclaration(function) || function == kernel->function)
            continue;
        bool kept = keep_helpers && mslc_has_attribute(function, "noinline");
        LLVMSetLinkage(function, kept ? LLVMExternalLinkage : LLVMInternalLinkage);
        LLVMSetComdat(function, NULL);
    }
    MSLC_EACH_GLOBAL (global, kernel->module) {
        if (LLVMGetLinkage(global) != LLVMAppendingLinkage)
            LLVMSetLinkage(global, LLVMInternalLinkage);
        LLVMSetComdat(global, NULL);
    }
}

static bool check_result(const Program *program)
{
    LLVMValueRef initialisers = LLVMGetNamedGlobal(program->module, "llvm.global_ctors");
    if (initialisers && LLVMGetArrayLength2(LLVMGlobalGetValueType(initialisers)))
        return source_error(&program->source, 0,
                            "a program scope variable's initialiser is not constant");
    if (initialisers)
        LLVMDeleteGlobal(initialisers);
    MSLC_EACH_FUNCTION (function, program->module) {
        MSLC_EACH_INSTRUCTION (instruction, function) {
            LLVMValueRef pointer = mslc_accessed_pointer(instruction);
            if (pointer && mslc_space(pointer) == MSLC_GENERIC)
                return source_error(&program->source, 0,
                                    "a pointer type must have explicit address space qualifier");
        }
    }
    return true;
}

static bool check_shape(const Source *source, const MslcKernelInfo *info, const uint32_t *threads)
{
    uint64_t limit = info->max_threads ? info->max_threads : 1024;
    uint64_t plane = (uint64_t)threads[0] * threads[1];
    if (plane && plane <= limit && threads[2] && plane * threads[2] <= limit)
        return true;
    return source_error(source, 0, "'%s' cannot run %u x %u x %u threads; its limit is %u",
                        info->name, threads[0], threads[1], threads[2], (unsigned)limit);
}

/* Otherwise loop counters are widened to 64 bits, which is slow on a GPU. */
static void narrow_native_integers(Arena *arena, LLVMModuleRef module)
{
    const char *layout = LLVMGetDataLayoutStr(module), *native = strstr(layout, "-n");
    int kept = (int)(native ? (size_t)(native - layout) : strlen(layout));
    LLVMSetDataLayout(module, arena_format(arena, "%.*s-n16:32", kept, layout));
}

static void bind_observer(LLVMModuleRef module)
{
    LLVMValueRef empty = LLVMGetNamedFunction(module, "_ZN2cuL7observeEjmm");
    if (!empty)
        return;
    LLVMValueRef hook = LLVMAddFunction(module, MSLC_OBSERVE, LLVMGlobalGetValueType(empty));
    mslc_add_attribute(hook, LLVMAttributeFunctionIndex, "convergent", 0);
    mslc_add_attribute(hook, LLVMAttributeFunctionIndex, "nounwind", 0);
    LLVMReplaceAllUsesWith(empty, hook);
}

bool program_extract(Program *program, MslcKernel *kernel)
{
    const Source *source = &program->source;
    size_t index = 0;
    while (index < source->kernels.count &&
           !string_equals(source->kernels.items[index].host_name, kernel->request->entry))
        index++;
    if (index == source->kernels.count)
        return source_error(source, 0, "there is no kernel called '%s'", kernel->request->entry);
    if (!check_shape(source, &program->reflection.kernels.items[index], kernel->request->threads))
        return false;

    bool textured = LLVMGetNamedFunction(program->module, "__mslc_texture");
    FOR_EACH (parameter, source->kernels.items[index].parameters)
        textured |= parameter->texture;
    if (textured)
        return source_error(source, 0, "mslc checks textures and samplers, but cannot run them");

    kernel->module = program->module;
    LLVMStripModuleDebugInfo(kernel->module);
    if (kernel->request->target == MSLC_TARGET_CPU)
        bind_observer(kernel->module);
    build_entry(program, index, kernel);
    resolve_generic_pointers(kernel->module);
    set_linkage(kernel, false);
    if (!mslc_run_passes(kernel->module, "always-inline,globaldce", NULL, source->diagnostics))
        return false;
    set_linkage(kernel, true);
    if (kernel->request->target == MSLC_TARGET_NVIDIA)
        narrow_native_integers(source->arena, kernel->module);
    /* Nothing else keeps the vectorisers out of a pipeline that is given by name. */
    MSLC_EACH_FUNCTION (function, kernel->module)
        mslc_add_attribute(function, LLVMAttributeFunctionIndex, "noimplicitfloat", 0);
    if (!mslc_run_passes(kernel->module, "default<O2>", NULL, source->diagnostics))
        return false;
    MSLC_EACH_FUNCTION (function, kernel->module)
        mslc_remove_attribute(function, "noimplicitfloat");
    set_linkage(kernel, false);
    return mslc_run_passes(kernel->module, "globaldce", NULL, source->diagnostics) &&
           check_result(program);
}
