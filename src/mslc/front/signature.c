/* Checks each kernel's arguments and limits against Apple's, and gathers its reflection. */
#include "mslc/front/program.h"

#include <llvm-c/Target.h>
#include <string.h>

enum {
    SLOT_COUNT = 31,
    MAX_THREADS = 1024,
    THREADGROUP_BYTES = 32768,
    /* With a cap of one simdgroup, Apple's compiler has dropped barriers that were needed. */
    UNSAFE_THREAD_CAP = 32,
};

typedef struct {
    Program *program;
    const KernelOutline *outline;
    LLVMValueRef body;
    MslcKernelInfo info;
    uint32_t used_slots[2]; /* of buffers, and of threadgroup memory */
    unsigned components;    /* of the position built-ins so far */
} Signature;

static int64_t constant_operand(LLVMValueRef call, unsigned index)
{
    return LLVMConstIntGetSExtValue(LLVMGetOperand(call, index));
}

/* With typedefs resolved: "uint", or "uint __attribute__((ext_vector_type(3)))". */
static const char *parameter_type_name(const Signature *signature, unsigned position)
{
    static const char key[] = "kernel_arg_base_type";
    LLVMContextRef context = LLVMGetModuleContext(signature->program->module);
    unsigned kind = LLVMGetMDKindIDInContext(context, key, sizeof key - 1), length;
    const char *name = "";
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(signature->body, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
            continue;
        LLVMValueRef names =
            LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        name = LLVMGetMDString(LLVMGetOperand(names, position), &length);
        name = arena_copy(signature->program->source.arena, name, length);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return name;
}

static bool check_input(Signature *signature, unsigned position)
{
    const Source *source = &signature->program->source;
    const ParameterOutline *parameter = &signature->outline->parameters.items[position];
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(signature->body, position));
    unsigned components = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
    bool spatial = parameter->input < INPUT_THREAD_INDEX;

    const char *name = parameter_type_name(signature, position);
    if (!(string_starts_with(name, "uint") || string_starts_with(name, "ushort")) ||
        LLVMGetTypeKind(type) == LLVMPointerTypeKind || components > (spatial ? 3 : 1))
        return source_error(source, parameter->line, "built-in '%s' must be 'uint' or 'ushort'%s",
                            parameter->name, spatial ? ", or a vector of two or three" : "");
    if (spatial && signature->components && signature->components != components)
        return source_error(source, parameter->line,
                            "built-in '%s' must have as many components as the other positions",
                            parameter->name);
    if (spatial)
        signature->components = components;
    return true;
}

/* `call` is the parameter's __mslc_argument. */
static bool add_argument(Signature *signature, LLVMValueRef call)
{
    const Source *source = &signature->program->source;
    unsigned position = (unsigned)constant_operand(call, 0);
    const ParameterOutline *parameter = &signature->outline->parameters.items[position];
    LLVMValueRef value = LLVMGetParam(signature->body, position);
    unsigned space =
        LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind ? mslc_space(value) : MSLC_THREAD;
    bool threadgroup = space == MSLC_THREADGROUP;
    const char *attribute = threadgroup ? "threadgroup" : "buffer";
    if (space == MSLC_THREAD || space == MSLC_GENERIC ||
        (parameter->slot_attribute && !string_equals(parameter->slot_attribute, attribute)))
        return source_error(source, parameter->line, "invalid address space for argument '%s'",
                            parameter->name);

    uint32_t *used = &signature->used_slots[threadgroup];
    int64_t slot = constant_operand(call, 1);
    if (!parameter->slot_attribute && source->input->policy)
        return source_error(source, parameter->line, "policy: argument '%s' needs [[%s(n)]]",
                            parameter->name, attribute);
    if (!parameter->slot_attribute)
        slot = __builtin_ctz(~*used);
    if (slot < 0 || slot >= SLOT_COUNT)
        return source_error(source, parameter->line, "'%s' index must be between 0 and %d",
                            attribute, SLOT_COUNT - 1);
    if (*used >> slot & 1)
        return source_error(source, parameter->line, "'%s' index %d is repeated", attribute,
                            (int)slot);
    *used |= 1U << slot;

    MslcArgument argument = {.name = parameter->name,
                             .kind = threadgroup              ? MSLC_ARGUMENT_THREADGROUP
                                     : space == MSLC_CONSTANT ? MSLC_ARGUMENT_CONSTANT
                                                              : MSLC_ARGUMENT_DEVICE,
                             .index = (uint32_t)slot,
                             .size = (uint32_t)constant_operand(call, 2),
                             .alignment = (uint32_t)constant_operand(call, 3)};
    LIST_PUSH(source->arena, &signature->info.arguments, argument);
    return true;
}

static bool set_thread_cap(Signature *signature, int64_t cap)
{
    const Source *source = &signature->program->source;
    unsigned line = signature->outline->line;
    if (cap == -1)
        return true;
    if (cap < 1 || cap > MAX_THREADS)
        return source_error(source, line,
                            "'max_total_threads_per_threadgroup' must be between 1 and %d",
                            MAX_THREADS);
    if (cap <= UNSAFE_THREAD_CAP && source->input->policy)
        return source_error(source, line,
                            "policy: 'max_total_threads_per_threadgroup' must be above %d",
                            UNSAFE_THREAD_CAP);
    signature->info.max_threads = (uint32_t)cap;
    return true;
}

static bool read_preamble(Signature *signature)
{
    MSLC_EACH_INSTRUCTION (call, signature->body) {
        const char *callee = mslc_callee(call) ? mslc_name(mslc_callee(call)) : "";
        bool limit = string_equals(callee, "__mslc_limit");
        if (!limit && !string_equals(callee, "__mslc_argument"))
            continue;
        if (limit ? !set_thread_cap(signature, constant_operand(call, 0))
                  : !add_argument(signature, call))
            return false;
        LLVMInstructionEraseFromParent(call);
    }
    return true;
}

static bool measure_variables(Signature *signature)
{
    const Source *source = &signature->program->source;
    const KernelOutline *outline = signature->outline;
    LLVMModuleRef module = signature->program->module;
    const char *prefix =
        arena_format(source->arena, "_ZZ%zu%sE", strlen(outline->name), outline->name);
    uint64_t bytes = 0;
    MSLC_EACH_GLOBAL (global, module) {
        if (!string_starts_with(mslc_name(global), prefix))
            continue;
        if (mslc_space(global) != MSLC_THREADGROUP)
            return source_error(source, outline->line,
                                "an automatic variable of '%s' is qualified with an address space",
                                outline->name);
        bytes = align_up(bytes, LLVMGetAlignment(global)) +
                LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(global));
    }
    if (bytes > THREADGROUP_BYTES)
        return source_error(source, outline->line,
                            "'%s' has %llu bytes of threadgroup memory, above the limit of %d",
                            outline->name, (unsigned long long)bytes, THREADGROUP_BYTES);
    signature->info.threadgroup_bytes = (uint32_t)align_up(bytes, 16);
    return true;
}

static bool reflect_kernel(Program *program, const KernelOutline *outline)
{
    Signature signature = {.program = program,
                           .outline = outline,
                           .body = program_kernel_body(program, outline),
                           .info.name = outline->host_name};
    if (!signature.body || LLVMCountParams(signature.body) != outline->parameters.count)
        return source_error(&program->source, outline->line, "mslc cannot read the kernel '%s'",
                            outline->name);
    /* clang's entry point is the one rightful caller of the body. */
    MslcValues calls = mslc_calls(program->source.arena, signature.body);
    FOR_EACH (call, calls)
        if (!string_equals(mslc_name(mslc_function_of(*call)), outline->name))
            return source_error(&program->source, LLVMGetDebugLocLine(*call),
                                "the kernel '%s' cannot be called", outline->name);

    for (unsigned i = 0; i < outline->parameters.count; i++)
        if (outline->parameters.items[i].input && !check_input(&signature, i))
            return false;
    if (!read_preamble(&signature) || !measure_variables(&signature))
        return false;
    LIST_PUSH(program->source.arena, &program->reflection.kernels, signature.info);
    return true;
}

bool program_reflect(Program *program)
{
    FOR_EACH (outline, program->source.kernels)
        if (!reflect_kernel(program, outline))
            return false;
    FOR_EACH (constant, program->source.constants)
        LIST_PUSH(program->source.arena, &program->reflection.constants, *constant);
    return true;
}
