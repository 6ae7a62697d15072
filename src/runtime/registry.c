#include "runtime/registry.h"

#include "runtime/api.h"
#include "runtime/fusion/fusion.h"
#include "runtime/linker.h"
#include "runtime/observe/debugger.h"
#include "runtime/stream.h"

#include <stdatomic.h>
#include <stdlib.h>

/* What the compiler's constructor passes to __cudaRegisterFatBinary. */
typedef struct {
    int32_t magic, version;
    const void *image;
    const void *unused;
} ImageWrapper;

typedef enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED_POINTER } SymbolKind;

typedef struct Symbol {
    Range range;
    /* Host code names a __managed__ variable by its real address. */
    Range managed_range;
    struct Symbol *next;
    struct Registration *registration;
    const char *name;
    SymbolKind kind;
    Kernel *kernel;
    const ImageVariable *variable;
} Symbol;

typedef struct Registration {
    const ImageWrapper *wrapper;
    Program *program;
    cudaError_t refusal; /* of PTX or a fat binary, which has been explained */
    Symbol *symbols;
    TAILQ_ENTRY(Registration) link;
} Registration;

static TAILQ_HEAD(, Registration) registrations = TAILQ_HEAD_INITIALIZER(registrations);
static RangeSet symbols;
/* Rises whenever a registration goes, which outdates each thread's remembered addresses. */
static atomic_uint generation;

EXPORT void **__cudaRegisterFatBinary(void *wrapper)
{
    Registration *registration = calloc(1, sizeof *registration);
    if (registration) {
        registration->wrapper = wrapper;
        runtime_lock();
        TAILQ_INSERT_TAIL(&registrations, registration, link);
        runtime_unlock();
    }
    return (void **)registration;
}

EXPORT void __cudaRegisterFatBinaryEnd(void **handle)
{
    Registration *registration = (Registration *)handle;
    runtime_lock();
    if (registration && !registration->program)
        debugger_preload(registration->wrapper->image, &registration->program);
    runtime_unlock();
}

/* Without memory the symbol stays unknown, and its first use fails. */
static void add_symbol(Registration *registration, const void *address, const char *name,
                       SymbolKind kind)
{
    Symbol *symbol = registration ? malloc(sizeof *symbol) : NULL;
    if (!symbol)
        return;
    runtime_lock();
    *symbol = (Symbol){
        .next = registration->symbols, .registration = registration, .name = name, .kind = kind};
    registration->symbols = symbol;
    ranges_insert(&symbols, &symbol->range, address_of(address), 1, symbol);
    runtime_unlock();
}

EXPORT void __cudaRegisterFunction(void **handle, const char *stub, const char *device_function,
                                   const char *name, int thread_limit, const uint3 *thread,
                                   const uint3 *block, const dim3 *block_size,
                                   const dim3 *grid_size, const int *warp_size)
{
    (void)device_function, (void)thread_limit, (void)thread, (void)block, (void)block_size;
    (void)grid_size, (void)warp_size;
    add_symbol((Registration *)handle, stub, name, SYMBOL_KERNEL);
}

EXPORT void __cudaRegisterVar(void **handle, const char *shadow, const char *device_address,
                              const char *name, int external, size_t size, int constant, int global)
{
    (void)device_address, (void)external, (void)size, (void)constant, (void)global;
    add_symbol((Registration *)handle, shadow, name, SYMBOL_VARIABLE);
}

/* This runs at exit too, which must not wait for a kernel. A program that may be in use stays
 * until the runtime closes. */
static void unload_if_idle(Program *program)
{
    if (runtime_open() != cudaSuccess || !streams_poll_all())
        return;
    for (Module *module = TAILQ_FIRST(&program->modules); module; module = TAILQ_NEXT(module, link))
        context_collect(module->handle.context);
    program_destroy(program);
}

EXPORT void __cudaUnregisterFatBinary(void **handle)
{
    Registration *registration = (Registration *)handle;
    if (!registration)
        return;
    runtime_lock();
    fusion_flush();
    generation++;
    for (Symbol *next, *symbol = registration->symbols; symbol; symbol = next) {
        next = symbol->next;
        ranges_remove(&symbols, &symbol->range);
        if (symbol->managed_range.owner)
            ranges_remove(&symbols, &symbol->managed_range);
        free(symbol);
    }
    if (registration->program)
        unload_if_idle(registration->program);
    TAILQ_REMOVE(&registrations, registration, link);
    runtime_unlock();
    free(registration);
}

static cudaError_t load_program(Registration *registration)
{
    if (registration->program)
        return cudaSuccess;
    const void *code = registration->wrapper->image;
    if (image_size_at(code))
        return program_create(code, false, &registration->program);
    if (registration->refusal)
        return registration->refusal;

    /* Another compiler built this. Linking blocks, so a second thread may finish first. */
    Arena arena = {0};
    Linker linker = {.arena = &arena, .log.text.arena = &arena};
    Program *program;
    cudaError_t status = linker_load(&linker, "device code", linker_measure(code), &program);
    if (status != cudaSuccess)
        registration->refusal = runtime_report(status, "%s", text_string(&linker.log.text));
    else if (registration->program)
        program_destroy(program);
    else
        registration->program = program;
    arena_free(&arena);
    return status;
}

static cudaError_t find_kernel(const void *stub, Kernel **kernel)
{
    Symbol *symbol = ranges_owner(&symbols, address_of(stub));
    if (!symbol && kernel_is_valid(stub)) {
        *kernel = (Kernel *)stub;
        return cudaSuccess;
    }
    if (!symbol || symbol->kind != SYMBOL_KERNEL)
        return cudaErrorInvalidDeviceFunction;
    if (!symbol->kernel) {
        TRY(load_program(symbol->registration));
        if (program_find_kernel(symbol->registration->program, symbol->name, &symbol->kernel))
            return runtime_report(cudaErrorInvalidDeviceFunction,
                                  "%s is missing from the program's device code", symbol->name);
    }
    *kernel = symbol->kernel;
    return cudaSuccess;
}

cudaError_t registry_find_function(const void *stub, Function **function)
{
    Kernel *kernel = NULL;
    if (function_is_valid(stub)) {
        *function = (Function *)stub;
        return cudaSuccess;
    }
    TRY(find_kernel(stub, &kernel));
    return function_in_context(kernel, context_current(), function);
}

const void *registry_stub_of(const Function *function)
{
    for (Registration *each = TAILQ_FIRST(&registrations); each; each = TAILQ_NEXT(each, link))
        if (each->program == function->kernel->program)
            for (Symbol *symbol = each->symbols; symbol; symbol = symbol->next)
                if (symbol->kernel == function->kernel)
                    return pointer_to(symbol->range.start);
    return function;
}

cudaError_t registry_find_variable(const void *shadow, uint64_t *address, uint64_t *size)
{
    Symbol *symbol = ranges_owner(&symbols, address_of(shadow));
    if (!symbol || symbol->kind == SYMBOL_KERNEL)
        return cudaErrorInvalidSymbol;
    Registration *registration = symbol->registration;
    TRY(load_program(registration));
    if (!symbol->variable)
        symbol->variable = image_find_variable(&registration->program->image, symbol->name);
    if (!symbol->variable)
        return cudaErrorInvalidSymbol;

    Module *module;
    TRY(module_in_context(registration->program, context_current(), &module));
    *address = module_variable_address(module, symbol->variable);
    *size = symbol->variable->size;
    if (symbol->variable->segment == SEGMENT_MANAGED && !symbol->managed_range.owner)
        ranges_insert(&symbols, &symbol->managed_range, *address, 1, symbol);
    return cudaSuccess;
}

static cudaError_t find_managed(const void *shadow, uint64_t *address)
{
    const Symbol *symbol = ranges_owner(&symbols, address_of(shadow));
    if (symbol && symbol->managed_range.owner) {
        *address = symbol->managed_range.start;
        return cudaSuccess;
    }
    Context *context;
    uint64_t size;
    TRY(api_choose_context(&context));
    return registry_find_variable(shadow, address, &size);
}

/* nvcc routes each use of a __managed__ variable in host code through here. With no device the
 * shadow serves, since every launch fails as well. */
EXPORT void *__cupel_managed_address(const void *shadow)
{
    enum { REMEMBERED = 61 };
    static _Thread_local struct Remembered {
        const void *shadow;
        uint64_t address;
        unsigned generation;
    } remembered[REMEMBERED];

    struct Remembered *entry = &remembered[address_of(shadow) % REMEMBERED];
    if (entry->shadow != shadow || entry->generation != generation) {
        uint64_t address = address_of(shadow);
        RUNTIME_WITH(NEEDS_DEVICE, find_managed(shadow, &address));
        *entry = (struct Remembered){shadow, address, generation};
    }
    return pointer_to(entry->address);
}

/* Host code from NVIDIA's compiler reaches a __managed__ variable through a pointer, and has the
 * pointers of a module set before it uses the first. */
EXPORT void __cudaRegisterManagedVar(void **handle, void **pointer, const char *device_address,
                                     const char *name, int external, size_t size, int constant,
                                     int global)
{
    (void)device_address, (void)external, (void)size, (void)constant, (void)global;
    add_symbol((Registration *)handle, (const void *)pointer, name, SYMBOL_MANAGED_POINTER);
}

EXPORT char __cudaInitModule(void **handle)
{
    bool complete = handle;
    for (Symbol *each = handle ? ((Registration *)handle)->symbols : NULL; each;
         each = each->next) {
        if (each->kind != SYMBOL_MANAGED_POINTER)
            continue;
        void **pointer = (void **)pointer_to(each->range.start);
        *pointer = __cupel_managed_address((const void *)pointer);
        complete &= *pointer != (void *)pointer;
    }
    return (char)complete;
}
