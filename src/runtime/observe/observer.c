#include "runtime/observe/observer.h"

#include "runtime/observe/debugger.h"
#include "runtime/observe/sanitizer.h"

#include <string.h>

typedef struct {
    DeviceObserver base;
    const ObservedKernel *kernel;
    uint32_t size[3];
} Observer;

uint32_t observer_variant_flags(const Program *program)
{
    if (sanitizer_checks)
        return VARIANT_SANITIZED;
    return program->image.flags & IMAGE_DEBUGGABLE && debugger_is_watching() ? VARIANT_DEBUGGED : 0;
}

cudaError_t observer_prepare(KernelVariant *variant)
{
    Arena *arena = &variant->arena;
    Bytes *encoded = &variant->translation.observation;
    if (!(variant->variant.flags & VARIANTS_OBSERVED))
        return cudaSuccess;
    encoded->data = arena_copy(arena, encoded->data, encoded->size);
    WireReader reader = {.rest = *encoded};
    ObservedKernel *kernel = variant->observed = ARENA_NEW(arena, ObservedKernel, 1);
    kernel->observation = observation_read(arena, &reader);
    kernel->watcher =
        variant->variant.flags & VARIANT_DEBUGGED ? &debugger_watcher : &sanitizer_watcher;
    kernel->reported = ARENA_NEW(arena, atomic_uint, kernel->observation.sites.count);
    return kernel->watcher->prepare ? kernel->watcher->prepare(kernel) : cudaSuccess;
}

void observer_release(KernelVariant *variant)
{
    if (variant->observed && variant->observed->watcher->release)
        variant->observed->watcher->release(variant->observed);
}

static void *start(const DeviceObserver *base, const void *arguments, uint8_t *window)
{
    const Observer *observer = (const Observer *)base;
    const Watcher *watcher = observer->kernel->watcher;
    Arena arena = {0};
    Block *block = arena_alloc(&arena, watcher->block_bytes);
    *block = (Block){.kernel = observer->kernel,
                     .header = arguments,
                     .window = window,
                     .thread_count = observer->size[0] * observer->size[1] * observer->size[2],
                     .arena = arena};
    memcpy(block->size, observer->size, sizeof block->size);
    watcher->start(block);
    return block;
}

static bool observe(void *group, uint32_t word, uint64_t a, uint64_t b, DeviceError *error)
{
    Block *block = group;
    const Event event = {&block->kernel->observation.sites.items[word >> OBSERVED_THREAD_BITS],
                         word % MOST_OBSERVED_THREADS, a, b};
    if (event.thread >= block->thread_count)
        return true;
    if (event.site->kind != SITE_START)
        return block->kernel->watcher->observe(block, event, error);
    block->index[0] = (uint32_t)a;
    block->index[1] = (uint32_t)b;
    block->index[2] = (uint32_t)(b >> 32);
    return true;
}

static void finish(void *group, bool completed)
{
    Block *block = group;
    block->kernel->watcher->finish(block, completed);
    Arena arena = block->arena;
    arena_free(&arena);
}

const DeviceObserver *observer_create(KernelVariant *variant, const uint32_t block[3])
{
    const ObservedKernel *kernel = variant->observed;
    if (!kernel)
        return NULL;
    Observer *observer = ARENA_NEW(&variant->arena, Observer, 1);
    *observer = (Observer){.base = {start, observe, finish, kernel->watcher->in_order},
                           .kernel = kernel,
                           .size = {block[0], block[1], block[2]}};
    return &observer->base;
}

void block_thread_index(const Block *block, uint32_t thread, uint32_t index[3])
{
    index[0] = thread % block->size[0];
    index[1] = thread / block->size[0] % block->size[1];
    index[2] = thread / block->size[0] / block->size[1];
}
