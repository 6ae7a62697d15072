#include "runtime/heap.h"

#include <stdlib.h>

/* Buffers grow in steps that are a multiple of every page size. */
enum { BUFFER_STEP = 64 << 10, BIN_COUNT = 32, BIN_SEARCH_LIMIT = 16 };

typedef TAILQ_HEAD(Bin, HeapBlock) Bin;

typedef struct Heap {
    uint64_t chunk_bytes;
    Bin bins[BIN_COUNT]; /* vacant blocks, by the highest bit of their size */
    HeapBlock *spare;    /* one vacant chunk, so that a loop does not make a buffer in each turn */
} Heap;

static Heap heaps[] = {
    [BUFFER_DEVICE] = {.chunk_bytes = 16 << 20},
    [BUFFER_HOST] = {.chunk_bytes = 4 << 20},
};

static uint64_t buffer_bytes;

static int bin_index(uint64_t size)
{
    return 63 - __builtin_clzll(size);
}

static void vacate(HeapBlock *block)
{
    Bin *bin = &block->heap->bins[bin_index(block->size)];
    if (TAILQ_EMPTY(bin))
        TAILQ_INIT(bin);
    TAILQ_INSERT_HEAD(bin, block, bin);
    block->vacant = true;
}

static void occupy(HeapBlock *block)
{
    TAILQ_REMOVE(&block->heap->bins[bin_index(block->size)], block, bin);
    block->vacant = false;
    if (block->heap->spare == block)
        block->heap->spare = NULL;
}

static HeapBlock *find_vacant(Heap *heap, uint64_t size)
{
    for (int index = bin_index(size); index < BIN_COUNT; index++) {
        HeapBlock *block = TAILQ_FIRST(&heap->bins[index]);
        for (int tries = 0; block && tries < BIN_SEARCH_LIMIT; tries++) {
            if (block->size >= size)
                return block;
            block = TAILQ_NEXT(block, bin);
        }
    }
    return NULL;
}

/* Without memory for a second block, the first just stays larger than it needs to be. */
static void split(HeapBlock *block, uint64_t size)
{
    HeapBlock *rest = block->size > size ? malloc(sizeof *rest) : NULL;
    if (!rest)
        return;
    *rest = *block;
    rest->offset += size;
    rest->size -= size;
    rest->before = block;
    if (rest->after)
        rest->after->before = rest;
    block->after = rest;
    block->size = size;
    vacate(rest);
}

static void absorb_next(HeapBlock *block)
{
    HeapBlock *next = block->after;
    block->size += next->size;
    block->after = next->after;
    if (block->after)
        block->after->before = block;
    free(next);
}

static void destroy_buffer(HeapBlock *whole)
{
    buffer_bytes -= whole->size;
    runtime.device->functions->buffer_destroy(runtime.device, whole->buffer);
    free(whole);
}

static cudaError_t create_buffer(BufferKind kind, uint64_t size, HeapBlock **whole)
{
    if (size > heap_available_bytes())
        heap_trim();
    if (size > heap_available_bytes())
        return cudaErrorMemoryAllocation;
    HeapBlock *block = calloc(1, sizeof *block);
    if (!block)
        return cudaErrorMemoryAllocation;
    DeviceError error;
    if (!runtime.device->functions->buffer_create(runtime.device, kind, size, NULL, &block->buffer,
                                                  &error)) {
        free(block);
        return runtime_report(cudaErrorMemoryAllocation, "%s", error.message);
    }
    block->size = size;
    buffer_bytes += size;
    *whole = block;
    return cudaSuccess;
}

cudaError_t heap_allocate(BufferKind kind, uint64_t size, HeapBlock **allocated)
{
    const DeviceInfo *info = &runtime.device->info;
    if (size > info->memory_bytes)
        return cudaErrorMemoryAllocation;
    if (size > info->max_buffer_bytes)
        return runtime_report(cudaErrorMemoryAllocation,
                              "one allocation can have at most %llu bytes on this device",
                              (unsigned long long)info->max_buffer_bytes);

    Heap *heap = &heaps[kind];
    size = align_up(size, HEAP_ALIGNMENT);
    HeapBlock *block = size <= heap->chunk_bytes / 4 ? find_vacant(heap, size) : NULL;
    if (block) {
        occupy(block);
    } else if (size <= heap->chunk_bytes / 4 && heap->chunk_bytes <= heap_available_bytes()) {
        TRY(create_buffer(kind, heap->chunk_bytes, &block));
        block->heap = heap;
    } else {
        return create_buffer(kind, align_up(size, BUFFER_STEP), allocated);
    }
    split(block, size);
    *allocated = block;
    return cudaSuccess;
}

void heap_release(HeapBlock *block)
{
    if (block->after && block->after->vacant) {
        occupy(block->after);
        absorb_next(block);
    }
    if (block->before && block->before->vacant) {
        block = block->before;
        occupy(block);
        absorb_next(block);
    }
    bool whole = !block->before && !block->after;
    if (whole && (!block->heap || block->heap->spare)) {
        destroy_buffer(block);
        return;
    }
    vacate(block);
    if (whole)
        block->heap->spare = block;
}

void heap_trim(void)
{
    for (size_t i = 0; i < COUNT_OF(heaps); i++) {
        HeapBlock *spare = heaps[i].spare;
        if (spare) {
            occupy(spare);
            destroy_buffer(spare);
        }
    }
}

uint64_t heap_available_bytes(void)
{
    return runtime.device->info.memory_bytes - buffer_bytes;
}
