/* Suballocation. A device handles few large buffers better than many small ones, so small blocks
 * share chunks, and only a large block has a buffer to itself. */
#ifndef CUPEL_RUNTIME_HEAP_H
#define CUPEL_RUNTIME_HEAP_H

#include "runtime/runtime.h"

/* CUDA promises 256, and textures need 512. */
enum { HEAP_ALIGNMENT = 512 };

typedef struct HeapBlock {
    DeviceBuffer *buffer;
    uint64_t offset, size;
    /* The rest is the heap's own. */
    struct Heap *heap; /* NULL if the block has the buffer to itself */
    struct HeapBlock *before, *after;
    bool vacant;
    TAILQ_ENTRY(HeapBlock) bin;
} HeapBlock;

/* `kind` is BUFFER_DEVICE or BUFFER_HOST, and `size` is above 0. */
cudaError_t heap_allocate(BufferKind kind, uint64_t size, HeapBlock **block);
/* No unfinished command uses the block. */
void heap_release(HeapBlock *block);
/* Gives the spare chunks back to the device. */
void heap_trim(void);
/* What the device has left, not counting room within chunks. */
uint64_t heap_available_bytes(void);

#endif
