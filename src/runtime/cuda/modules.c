/* The driver API: modules, libraries and linking. */
#include "runtime/cuda/driver.h"
#include "runtime/linker.h"
#include "runtime/module.h"
#include "support/file.h"

#include <stdio.h>
#include <time.h>

/* The user's arrays. Results go back through them, so they outlive whatever they were given to. */
typedef struct {
    unsigned count;
    const CUjit_option *names;
    void **values;
} JitOptions;

typedef struct CUlinkState_st {
    Handle handle;
    Arena arena;
    Linker linker;
    JitOptions options;
    float milliseconds;
} LinkState;

static void **find_option(JitOptions options, CUjit_option name)
{
    for (unsigned i = 0; i < options.count; i++)
        if (options.names[i] == name)
            return &options.values[i];
    return NULL;
}

static bool write_log(JitOptions options, CUjit_option buffer_name, CUjit_option size_name,
                      const char *text)
{
    void **buffer = find_option(options, buffer_name), **size = find_option(options, size_name);
    size_t room = size ? (unsigned)address_of(*size) : 0;
    if (!buffer || !*buffer || !room)
        return false;
    snprintf(*buffer, room, "%s", text);
    *size = pointer_to(strlen(*buffer));
    return true;
}

static double now_in_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* A program that asks for no log gets the errors on stderr. The other options tune NVIDIA's back
 * end, and do not change what a kernel computes. */
static cudaError_t report(JitOptions options, const Linker *linker, float milliseconds,
                          cudaError_t status)
{
    const char *log = text_string(&linker->log.text);
    bool failed = status != cudaSuccess;
    write_log(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
              failed ? "" : log);
    if (!write_log(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                   failed ? log : "") &&
        failed && *log)
        runtime_say("%s", log);
    void **time = find_option(options, CU_JIT_WALL_TIME);
    if (time)
        memcpy((void *)time, &milliseconds, sizeof milliseconds);
    return status;
}

static cudaError_t check_options(JitOptions options)
{
    return API_REQUIRE(!options.count || (options.names && options.values));
}

static cudaError_t build_program(Linker *linker, const char *path, const void *data,
                                 Program **program)
{
    Bytes input = data ? linker_measure(data) : (Bytes){0};
    if (path && !file_read(linker->arena, path, &input))
        return cudaErrorFileNotFound;
    return linker_load(linker, path ? path : "module", input, program);
}

/* From the file if there is a path, and otherwise from memory. */
static cudaError_t load_program(const char *path, const void *data, JitOptions options,
                                Program **program)
{
    TRY(API_REQUIRE(program && (path || data)));
    TRY(check_options(options));
    Arena arena = {0};
    Linker linker = {.arena = &arena, .log.text.arena = &arena};
    double start = now_in_milliseconds();
    cudaError_t status = build_program(&linker, path, data, program);
    report(options, &linker, (float)(now_in_milliseconds() - start), status);
    arena_free(&arena);
    return status;
}

static cudaError_t load_module(const char *path, const void *data, JitOptions options,
                               Module **module)
{
    Program *program;
    TRY(API_REQUIRE(module));
    TRY(load_program(path, data, options, &program));
    cudaError_t status = module_in_context(program, context_current(), module);
    if (status == cudaSuccess)
        (*module)->owns_program = true;
    else
        program_destroy(program);
    return status;
}

static cudaError_t check_module(const Module *module)
{
    return module_is_valid(module) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t check_library(const Program *library)
{
    return program_is_valid(library) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t unload(Program *program)
{
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    for (Module *module = TAILQ_FIRST(&program->modules); module; module = TAILQ_NEXT(module, link))
        context_synchronize(module->handle.context);
    program_destroy(program);
    return cudaSuccess;
}

static cudaError_t get_function(Module *module, const char *name, Function **function)
{
    Kernel *kernel;
    TRY(check_module(module));
    TRY(API_REQUIRE(name && function));
    TRY(program_find_kernel(module->program, name, &kernel));
    return function_in_context(kernel, module->handle.context, function);
}

static cudaError_t get_variable(const Module *module, const char *name, CUdeviceptr *pointer,
                                size_t *size)
{
    TRY(check_module(module));
    TRY(API_REQUIRE(name && (pointer || size)));
    const ImageVariable *variable = image_find_variable(&module->program->image, name);
    if (!variable)
        return cudaErrorSymbolNotFound;
    if (pointer)
        *pointer = module_variable_address(module, variable);
    if (size)
        *size = variable->size;
    return cudaSuccess;
}

static cudaError_t get_library_module(Program *library, Module **module)
{
    TRY(check_library(library));
    TRY(API_REQUIRE(module));
    return module_in_context(library, context_current(), module);
}

static cudaError_t list_kernels(Program *library, Kernel **kernels, unsigned count)
{
    TRY(check_library(library));
    TRY(API_REQUIRE(kernels));
    for (size_t i = 0; i < smaller(count, library->image.kernels.count); i++)
        TRY(program_find_kernel(library, library->image.kernels.items[i].name, &kernels[i]));
    return cudaSuccess;
}

static void destroy_link(void *object)
{
    LinkState *state = object;
    arena_free(&state->arena);
    handle_free(state);
}

static const HandleType link_type = {sizeof(LinkState), destroy_link};

static cudaError_t check_link(const LinkState *state)
{
    return handle_is_valid(state, &link_type) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t create_link(JitOptions options, LinkState **created)
{
    TRY(API_REQUIRE(created));
    TRY(check_options(options));
    LinkState *state = handle_create(&link_type, 0, context_current());
    if (!state)
        return cudaErrorMemoryAllocation;
    state->linker = (Linker){.arena = &state->arena, .log.text.arena = &state->arena};
    state->options = options;
    if (options.count)
        state->options.names =
            arena_copy(&state->arena, options.names, options.count * sizeof *options.names);
    *created = state;
    return cudaSuccess;
}

static cudaError_t add_to_link(LinkState *state, CUjitInputType type, const char *name, Bytes input)
{
    TRY(check_link(state));
    TRY(API_REQUIRE(input.data));
    /* The device runtime is part of every image. */
    if (type == CU_JIT_INPUT_LIBRARY && string_equals(path_name(name), "libcudadevrt.a"))
        return cudaSuccess;
    if (type > CU_JIT_INPUT_FATBINARY)
        return runtime_unsupported("linking an object, an archive or NVVM IR at run time");
    double start = now_in_milliseconds();
    cudaError_t status = linker_add(&state->linker, name, input, false);
    state->milliseconds += (float)(now_in_milliseconds() - start);
    return status == cudaSuccess
               ? status
               : report(state->options, &state->linker, state->milliseconds, status);
}

static cudaError_t add_file_to_link(LinkState *state, CUjitInputType type, const char *path)
{
    Bytes input;
    TRY(check_link(state));
    TRY(API_REQUIRE(path));
    return file_read(&state->arena, path, &input) ? add_to_link(state, type, path, input)
                                                  : cudaErrorFileNotFound;
}

static cudaError_t complete_link(LinkState *state, void **result, size_t *size)
{
    Bytes image;
    TRY(check_link(state));
    TRY(API_REQUIRE(result));
    double start = now_in_milliseconds();
    cudaError_t status = linker_finish(&state->linker, &image);
    state->milliseconds += (float)(now_in_milliseconds() - start);
    TRY(report(state->options, &state->linker, state->milliseconds, status));
    *result = (void *)image.data;
    if (size)
        *size = image.size;
    return cudaSuccess;
}

CUresult cuModuleLoad(CUmodule *module, const char *path)
{
    return DRIVER(load_module(path, NULL, (JitOptions){0}, module));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image)
{
    return cuModuleLoadDataEx(module, image, 0, NULL, NULL);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                            CUjit_option *options, void **values)
{
    JitOptions jit = {optionCount, options, values};
    return DRIVER(load_module(NULL, image, jit, module));
}

CUresult cuModuleUnload(CUmodule module)
{
    return DRIVER_WITHOUT_CONTEXT(API_THEN(check_module(module), module->owns_program
                                                                     ? unload(module->program)
                                                                     : cudaErrorNotPermitted));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    return DRIVER(get_function(module, name, function));
}

CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *size, CUmodule module, const char *name)
{
    return DRIVER(get_variable(module, name, pointer, size));
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    return DRIVER_WITHOUT_CONTEXT(API_RESULT(mode, CU_MODULE_LAZY_LOADING));
}

CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                           void **libraryValues, unsigned libraryOptionCount)
{
    (void)libraryOptions, (void)libraryValues, (void)libraryOptionCount;
    JitOptions jit = {optionCount, options, values};
    return DRIVER_WITHOUT_CONTEXT(load_program(NULL, image, jit, library));
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                               void **libraryValues, unsigned libraryOptionCount)
{
    (void)libraryOptions, (void)libraryValues, (void)libraryOptionCount;
    JitOptions jit = {optionCount, options, values};
    return DRIVER_WITHOUT_CONTEXT(load_program(path, NULL, jit, library));
}

CUresult cuLibraryUnload(CUlibrary library)
{
    return DRIVER_WITHOUT_CONTEXT(API_THEN(check_library(library), unload(library)));
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
    return DRIVER_WITHOUT_CONTEXT(
        API_THEN(check_library(library), kernel && name ? program_find_kernel(library, name, kernel)
                                                        : cudaErrorInvalidValue));
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
    return DRIVER_WITHOUT_CONTEXT(API_THEN(
        check_library(library), API_RESULT(count, (unsigned)library->image.kernels.count)));
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library)
{
    return DRIVER_WITHOUT_CONTEXT(list_kernels(library, kernels, count));
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    return DRIVER(get_library_module(library, module));
}

CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size, CUlibrary library, const char *name)
{
    Module *module;
    return DRIVER(
        API_THEN(get_library_module(library, &module), get_variable(module, name, pointer, size)));
}

CUresult cuLibraryGetManaged(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                             const char *name)
{
    return cuLibraryGetGlobal(pointer, size, library, name);
}

CUresult cuLinkCreate(unsigned optionCount, CUjit_option *options, void **values,
                      CUlinkState *state)
{
    JitOptions jit = {optionCount, options, values};
    return DRIVER(create_link(jit, state));
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType type, void *data, size_t size,
                       const char *name, unsigned optionCount, CUjit_option *options, void **values)
{
    (void)optionCount, (void)options, (void)values;
    Bytes input = {data, size};
    return DRIVER(add_to_link(state, type, name ? name : "input", input));
}

CUresult cuLinkAddFile(CUlinkState state, CUjitInputType type, const char *path,
                       unsigned optionCount, CUjit_option *options, void **values)
{
    (void)optionCount, (void)options, (void)values;
    return DRIVER(add_file_to_link(state, type, path));
}

CUresult cuLinkComplete(CUlinkState state, void **image, size_t *size)
{
    return DRIVER(complete_link(state, image, size));
}

CUresult cuLinkDestroy(CUlinkState state)
{
    return DRIVER_WITHOUT_CONTEXT(API_THEN(check_link(state), (destroy_link(state), cudaSuccess)));
}
