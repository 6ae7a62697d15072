/* The host's side of kernels that report what they do (image/observation.h), for the sanitizer or
 * for a debugger. What a running kernel calls takes no lock of the runtime's. */
#ifndef CUPEL_RUNTIME_OBSERVE_OBSERVER_H
#define CUPEL_RUNTIME_OBSERVE_OBSERVER_H

#include "image/observation.h"
#include "runtime/program.h"

#include <stdatomic.h>

typedef struct ObservedKernel {
    Observation observation;
    const struct Watcher *watcher;
    atomic_uint *reported;   /* the sanitizer's: for each site, a bit for each kind of finding */
    struct Symbols *symbols; /* the debugger's, or NULL */
} ObservedKernel;

/* A running block. Each watcher extends it with its own members. */
typedef struct {
    const ObservedKernel *kernel;
    const LaunchHeader *header;
    uint8_t *window;
    uint32_t index[3], size[3], thread_count;
    Arena arena;
} Block;

/* One thread's passage through a site. */
typedef struct {
    const Site *site;
    uint32_t thread;
    uint64_t a, b;
} Event;

typedef struct Watcher {
    size_t block_bytes;
    bool in_order; /* blocks run one at a time */
    /* For a kernel. The first may be NULL, and so may the second. */
    cudaError_t (*prepare)(ObservedKernel *kernel);
    void (*release)(ObservedKernel *kernel);
    /* For a block, which starts as zeros. A failure ends the launch. */
    void (*start)(Block *block);
    bool (*observe)(Block *block, Event event, DeviceError *error);
    void (*finish)(Block *block, bool completed);
} Watcher;

extern const Watcher sanitizer_watcher, debugger_watcher;

/* One of VARIANTS_OBSERVED, or 0 if nothing watches the program's kernels. */
uint32_t observer_variant_flags(const Program *program);
/* Sets `variant->observed`, if the variant is observed, from its translation. */
cudaError_t observer_prepare(KernelVariant *variant);
void observer_release(KernelVariant *variant);
/* For a pipeline of the variant, or NULL. It lives as long as the variant. */
const DeviceObserver *observer_create(KernelVariant *variant, const uint32_t block[3]);

/* threadIdx. */
void block_thread_index(const Block *block, uint32_t thread, uint32_t index[3]);

#endif
