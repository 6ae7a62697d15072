/* Each thread of a block runs the kernel's stand-in on a stack of its own, one line whenever the
 * thread itself comes to one. A debugger tells frames apart by their stacks, so a step ends at the
 * next line of the same thread, however many others have run in between. */
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#endif

#include "runtime/observe/debugger.h"

#include "support/file.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

/* Each kernel takes a translation, so further ones wait for their first launch. */
enum { MOST_PRELOADED = 64, STACK_BYTES = 64 << 10 };

typedef struct {
    ThreadView view; /* first, so that the stand-in's call finds the rest */
    ucontext_t context, *kernel;
    void *line;
    StandIn *stand_in;
} ShownThread;

typedef struct {
    Block base;
    ShownThread *threads;
    uint8_t *stacks, **objects;
    uint64_t *pointers; /* the shown thread's, as the kernel has them */
    ucontext_t kernel;
} ShownBlock;

static _Thread_local ShownThread *starting;

static bool is_traced(void)
{
#ifdef __APPLE__
    struct kinfo_proc process = {0};
    size_t size = sizeof process;
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
    return sysctl(name, COUNT_OF(name), &process, &size, NULL, 0) == 0 &&
           process.kp_proc.p_flag & P_TRACED;
#else
    static const char field[] = "\nTracerPid:";
    Arena arena = {0};
    Bytes status;
    const char *line = file_read(&arena, "/proc/self/status", &status)
                           ? strstr((const char *)status.data, field)
                           : NULL;
    bool traced = line && strtol(line + strlen(field), NULL, 10);
    arena_free(&arena);
    return traced;
#endif
}

static bool is_wanted(void)
{
    return !setting("SANITIZE") && (setting("DEBUG") ? setting_enabled("DEBUG") : is_traced());
}

bool debugger_is_watching(void)
{
    static bool explained;
    if (!is_wanted())
        return false;
    if (string_equals(device_chosen_name(), "cpu"))
        return true;
    if (!explained)
        runtime_say("a debugger sees no kernels on the %s device; use CUPEL_DEVICE=cpu",
                    device_chosen_name());
    explained = true;
    return false;
}

void debugger_preload(const void *start, Program **program)
{
    static enum { UNKNOWN, WANTED, UNWANTED } at_start;
    static size_t room = MOST_PRELOADED;
    if (at_start == UNKNOWN)
        at_start = is_wanted() ? WANTED : UNWANTED;
    if (at_start == UNWANTED)
        return;
    Arena arena = {0};
    Image image;
    bool suits = image_read(&arena, (Bytes){start, image_size_at(start)}, &image,
                            &(Diagnostics){.text.arena = &arena}) &&
                 image.flags & IMAGE_DEBUGGABLE && debugger_is_watching() &&
                 program_create(start, false, program) == cudaSuccess;
    for (size_t i = 0; suits && room && i < image.kernels.count; i++, room--) {
        Kernel *kernel;
        KernelVariant *variant;
        if (program_find_kernel(*program, image.kernels.items[i].name, &kernel) == cudaSuccess)
            kernel_translate(kernel, (Variant){.flags = VARIANT_DEBUGGED}, &variant);
    }
    arena_free(&arena);
}

static cudaError_t prepare(ObservedKernel *kernel)
{
    return kernel->observation.symbols.size ? symbols_load(&kernel->observation, &kernel->symbols)
                                            : cudaSuccess;
}

static void release(ObservedKernel *kernel)
{
    if (kernel->symbols)
        symbols_unload(kernel->symbols);
}

static void start(Block *base)
{
    ShownBlock *block = (ShownBlock *)base;
    const Observation *observation = &base->kernel->observation;
    block->threads = ARENA_NEW(&base->arena, ShownThread, base->thread_count);
    block->objects = ARENA_NEW(&base->arena, uint8_t *, observation->objects.count);
    block->pointers = ARENA_NEW(&base->arena, uint64_t, observation->pointers.count);
    block->stacks = mmap(NULL, (size_t)base->thread_count * STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void finish(Block *base, bool completed)
{
    (void)completed;
    ShownBlock *block = (ShownBlock *)base;
    if (block->stacks != MAP_FAILED)
        munmap(block->stacks, (size_t)base->thread_count * STACK_BYTES);
}

static uint64_t host_address(const Block *block, uint64_t address)
{
    const LaunchHeader *header = block->header;
    if (address >> TAG_SHIFT != TAG_SHARED)
        return address;
    uint32_t offset = (uint32_t)address;
    if (!(offset & POOL_BIT) || !header->pool_slots)
        return address_of(block->window) + offset;
    uint64_t row = (uint64_t)block->index[2] * header->grid[1] + block->index[1];
    uint64_t slot = (row * header->grid[0] + block->index[0]) % header->pool_slots;
    return header->pool + slot * header->pool_stride + (offset - POOL_BIT);
}

static void *await_line(ThreadView *view)
{
    ShownThread *thread = (ShownThread *)view;
    swapcontext(&thread->context, thread->kernel);
    return thread->line;
}

static void enter_stand_in(void)
{
    starting->stand_in(&starting->view, starting->line);
}

static void start_thread(ShownBlock *block, uint32_t number)
{
    const Block *base = &block->base;
    ShownThread *thread = starting = &block->threads[number];
    ThreadView *view = &thread->view;
    block_thread_index(base, number, view->thread);
    memcpy(view->block, base->index, sizeof view->block);
    memcpy(view->block_size, base->size, sizeof view->block_size);
    memcpy(view->grid_size, base->header->grid, sizeof view->grid_size);
    view->objects = block->objects;
    view->await_line = await_line;
    thread->kernel = &block->kernel;
    thread->stand_in = (StandIn *)(uintptr_t)symbols_code(base->kernel->symbols);
    getcontext(&thread->context);
    thread->context.uc_stack.ss_sp = block->stacks + (size_t)number * STACK_BYTES;
    thread->context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&thread->context, enter_stand_in, 0);
}

/* Meanwhile, the thread's pointers to shared memory are ones that a debugger can follow. */
static void show_line(ShownBlock *block, Event event)
{
    const Observation *observation = &block->base.kernel->observation;
    ShownThread *thread = &block->threads[event.thread];
    uint8_t *variables = pointer_to(event.a);
    if (!thread->kernel)
        start_thread(block, event.thread);
    thread->view.variables = variables;
    thread->line = symbols_code(block->base.kernel->symbols) + event.site->code_offset;

    for (size_t i = 0; i < observation->pointers.count; i++) {
        uint64_t *pointer = (uint64_t *)(variables + observation->pointers.items[i]);
        block->pointers[i] = *pointer;
        *pointer = host_address(&block->base, *pointer);
    }
    swapcontext(&block->kernel, &thread->context);
    for (size_t i = 0; i < observation->pointers.count; i++) {
        uint64_t *pointer = (uint64_t *)(variables + observation->pointers.items[i]);
        if (block->pointers[i] >> TAG_SHIFT == TAG_SHARED)
            *pointer += block->pointers[i] - host_address(&block->base, block->pointers[i]);
    }
}

static bool observe(Block *base, Event event, DeviceError *error)
{
    ShownBlock *block = (ShownBlock *)base;
    if (block->stacks == MAP_FAILED)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory to show a block's threads");
    if (event.site->kind == SITE_DECLARE)
        block->objects[event.site->object - 1] = pointer_to(host_address(base, event.a));
    else if (event.site->kind == SITE_STATEMENT)
        show_line(block, event);
    return true;
}

const Watcher debugger_watcher = {
    sizeof(ShownBlock), true, prepare, release, start, observe, finish};
