#include "runtime/module.h"

#include "runtime/properties.h"

#include <stdlib.h>
#include <string.h>

enum { ZEROS_BYTES = 1 << 20 };

static void destroy(void *object)
{
    Module *module = object;
    if (module->owns_program)
        program_destroy(module->program);
    else
        module_destroy(module);
}

static const HandleType module_type = {sizeof(Module), destroy};
static const HandleType function_type = {sizeof(Function), NULL};

bool module_is_valid(const Module *module)
{
    return handle_is_valid(module, &module_type);
}

bool function_is_valid(const Function *function)
{
    return handle_is_valid(function, &function_type);
}

static void relocate(const Module *module, ImageSegmentKind kind, uint8_t *contents)
{
    FOR_EACH (relocation, module->program->image.relocations) {
        if (relocation->segment != kind)
            continue;
        uint64_t word;
        memcpy(&word, contents + relocation->offset, sizeof word);
        word += module->segments[relocation->target];
        memcpy(contents + relocation->offset, &word, sizeof word);
    }
}

static cudaError_t initialise_segment(const Module *module, ImageSegmentKind kind)
{
    const ImageSegment *segment = &module->program->image.segments[kind];
    uint64_t address = module->segments[kind], done = segment->initial.size;
    uint8_t *contents = calloc(1, done + smaller(segment->size - done, ZEROS_BYTES));
    if (!contents)
        return cudaErrorMemoryAllocation;
    cudaError_t status = cudaSuccess;
    if (done) {
        memcpy(contents, segment->initial.data, done);
        relocate(module, kind, contents);
        status = memory_write(address, contents, done);
    }
    for (; status == cudaSuccess && done < segment->size; done += ZEROS_BYTES)
        status = memory_write(address + done, contents + segment->initial.size,
                              smaller(segment->size - done, ZEROS_BYTES));
    free(contents);
    return status;
}

/* Managed variables are the program's: every device, and the host, sees the same ones. */
static cudaError_t share_managed_segment(Module *module)
{
    Program *program = module->program;
    uint64_t size = program->image.segments[SEGMENT_MANAGED].size;
    bool first = size && !program->managed;
    if (first)
        TRY(memory_allocate(NULL, MEMORY_MANAGED, size, &program->managed));
    if (size)
        module->segments[SEGMENT_MANAGED] = program->managed->pointer;
    cudaError_t status = first ? initialise_segment(module, SEGMENT_MANAGED) : cudaSuccess;
    if (status != cudaSuccess) {
        memory_release(program->managed);
        program->managed = NULL;
    }
    return status;
}

static cudaError_t load_variables(Module *module)
{
    uint64_t size = module->program->image.segments[SEGMENT_DEVICE].size;
    if (size) {
        TRY(memory_allocate(module->handle.context, MEMORY_DEVICE, size, &module->variables));
        module->segments[SEGMENT_DEVICE] = module->variables->pointer;
    }
    TRY(share_managed_segment(module));
    return size ? initialise_segment(module, SEGMENT_DEVICE) : cudaSuccess;
}

cudaError_t module_in_context(Program *program, Context *context, Module **found)
{
    Module *module = TAILQ_FIRST(&program->modules);
    while (module && module->handle.context != context)
        module = TAILQ_NEXT(module, link);
    if (module) {
        *found = module;
        return cudaSuccess;
    }

    module = handle_create(&module_type, 0, context);
    if (!module)
        return cudaErrorMemoryAllocation;
    module->program = program;
    TAILQ_INSERT_TAIL(&program->modules, module, link);
    cudaError_t status = load_variables(module);
    if (status != cudaSuccess)
        module_destroy(module);
    else
        *found = module;
    return status;
}

static Function *find_function(const Kernel *kernel, const Context *context)
{
    Function *function = TAILQ_FIRST(&kernel->functions);
    while (function && function->handle.context != context)
        function = TAILQ_NEXT(function, link);
    return function;
}

void module_destroy(Module *module)
{
    Program *program = module->program;
    for (size_t i = 0; i < program->kernels.count; i++) {
        Kernel *kernel = program->kernels.items[i];
        Function *function = kernel ? find_function(kernel, module->handle.context) : NULL;
        if (function) {
            TAILQ_REMOVE(&kernel->functions, function, link);
            free(function->staged);
            handle_free(function);
        }
    }
    memory_release(module->variables);
    TAILQ_REMOVE(&program->modules, module, link);
    runtime.modules_destroyed++;
    handle_free(module);
}

uint64_t module_variable_address(const Module *module, const ImageVariable *variable)
{
    return module->segments[variable->segment] + variable->offset;
}

cudaError_t function_in_context(Kernel *kernel, Context *context, Function **found)
{
    *found = find_function(kernel, context);
    if (*found)
        return cudaSuccess;
    Module *module;
    TRY(module_in_context(kernel->program, context, &module));
    Function *function = handle_create(&function_type, 0, context);
    if (!function)
        return cudaErrorMemoryAllocation;
    uint32_t limit = properties_default_shared_bytes();
    function->module = module;
    function->kernel = kernel;
    function->max_dynamic_shared_bytes = limit - smaller(kernel->image->shared_bytes, limit);
    function->carveout = cudaSharedmemCarveoutDefault;
    TAILQ_INSERT_TAIL(&kernel->functions, function, link);
    *found = function;
    return cudaSuccess;
}
