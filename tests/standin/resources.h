/* Buffers and residency sets. */
#ifndef CUPEL_TESTS_STANDIN_RESOURCES_H
#define CUPEL_TESTS_STANDIN_RESOURCES_H

#include "standin/standin.h"

enum { STORAGE_MODE_BITS = MTLResourceStorageModeMemoryless };

/* One that is placed in a heap has the heap's own buffer as its first part. */
typedef struct {
    Object base;
    uint64_t address, length, options;
    uint8_t *contents;
    bool wrapped, in_heap;
    unsigned set_count; /* of the residency sets that have it */
} Buffer;

/* Whose memory it is: the buffer's own, or its heap's. */
static inline Buffer *buffer_backing(Buffer *buffer)
{
    return buffer->in_heap ? (Buffer *)buffer->base.parts[0] : buffer;
}

/* buffers.c */
void buffer_check_options(uint64_t options);
bool buffer_is_tracked(const Buffer *buffer);
/* The live buffer or heap at a GPU address, or NULL. */
Buffer *buffer_at(uint64_t address);
bool buffer_wraps(const void *start, uint64_t size);

/* residency.c. A moment counts the commits of all sets. */
uint64_t residency_moment(void);
/* Whether the buffer was committed to the set by then, and still is. */
bool residency_set_has(Id set, const Buffer *buffer, uint64_t moment);

/* mach.c */
bool memory_is_one_region(const void *start, uint64_t size);
/* Zeroed, and aligned as Apple's pages are; NULL if there is no room. */
void *memory_map_pages(uint64_t size);

#endif
