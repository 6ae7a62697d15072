/* Allocations, and the map from any address to the one that holds it. */
#ifndef CUPEL_RUNTIME_MEMORY_H
#define CUPEL_RUNTIME_MEMORY_H

#include "runtime/heap.h"
#include "runtime/ranges.h"

typedef enum { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_REGISTERED } MemoryKind;

typedef struct Allocation {
    MemoryKind kind;
    uint64_t pointer; /* what kernels use */
    uint8_t *host;    /* what the host uses, which may differ; NULL for MEMORY_DEVICE */
    uint64_t size;
    DeviceBuffer *buffer;
    uint64_t offset;
    Context *context; /* which frees it when cleared; may be NULL */
    int ordinal;
    bool internal; /* not the user's to free */
    bool sparse;   /* only what virtual.c has mapped can be used */
    bool imported; /* from another process */
    unsigned flags;
    unsigned long long id;
    struct PoolBlock *pooled; /* set for stream-ordered memory */
    HeapBlock *block;         /* NULL if it has a buffer of its own */
    Range device_range, host_range;
    TAILQ_ENTRY(Allocation) link;
    /* For stream_release_later. */
    STAILQ_ENTRY(Allocation) retiring;
    uint64_t last_use;
} Allocation;

/* Makes an internal allocation, of a size above 0. */
cudaError_t memory_allocate(Context *context, MemoryKind kind, uint64_t size, Allocation **made);
/* The same with only addresses, `offset` bytes into a buffer of its own. Needs buffer_map. */
cudaError_t memory_reserve(Context *context, uint64_t offset, uint64_t size, Allocation **made);
/* At once, so no unfinished work may use it. Takes NULL. */
void memory_release(Allocation *allocation);
void memory_release_all(Context *context);

/* The allocation that holds an address of either side, or NULL. `offset` may be NULL. */
Allocation *memory_find(uint64_t address, uint64_t *offset);
/* Whether some memory has different addresses on the host and in kernels. */
bool memory_has_aliases(void);
/* Immediate copies, outside any stream. The range lies in one allocation and no work uses it. */
cudaError_t memory_write(uint64_t address, const void *data, size_t size);
cudaError_t memory_read(uint64_t address, void *data, size_t size);

/* The calls that users make, in the current context. Freeing blocks until the device is idle. */
cudaError_t memory_user_allocate(MemoryKind kind, size_t size, unsigned flags, void **pointer);
cudaError_t memory_user_allocate_pitch(size_t width, size_t height, void **pointer, size_t *pitch);
cudaError_t memory_user_free(uint64_t address);
cudaError_t memory_user_free_pinned(void *pointer);
cudaError_t memory_register(void *pointer, size_t size, unsigned flags);
cudaError_t memory_unregister(void *pointer);
cudaError_t memory_device_pointer(void *host, unsigned flags, void **pointer);
cudaError_t memory_host_flags(void *host, unsigned *flags);
cudaError_t memory_get_info(size_t *available, size_t *total);
/* Checks advice, a prefetch or an attachment. Managed memory has one home, so none has any work. */
cudaError_t memory_check_hint(uint64_t address, size_t size, struct cudaMemLocation location);
cudaError_t memory_check_attachment(uint64_t address, size_t size, unsigned flags);

#endif
