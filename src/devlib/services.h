/* The memory through which kernels and the runtime talk. It is no stored format: the device library
 * is linked by the toolkit that runs the kernel. */
#ifndef CUPEL_DEVLIB_SERVICES_H
#define CUPEL_DEVLIB_SERVICES_H

#include <stdint.h>

enum {
    ASSERTION_LIMIT = 1024,
    LOCK_BITS = 14,
    PRINT_SLOT_BYTES = 48,
    HEAP_PAGE_BYTES = 4096,
    HEAP_GRAIN_BYTES = 16,
    HEAP_CLASS_COUNT = 8, /* blocks of one grain, two, four and so on, up to half a page */
};

typedef struct {
    uint64_t message, file, function; /* strings in global memory */
    uint32_t line;
    uint32_t block[3], thread[3];
} Assertion;

/* One printf is a chain of slots in a ring. Slots are numbered for ever upwards, and a number
 * names the slot at that number modulo the ring's size. No fence orders a message's parts, so its
 * checksum says when it is whole, and whether the ring has come round over it. */
typedef struct {
    uint32_t next;                   /* the number of the slot that continues this one */
    uint32_t number, size, checksum; /* in a message's first slot only */
    uint8_t bytes[PRINT_SLOT_BYTES];
} PrintSlot;

static inline uint32_t print_checksum_add(uint32_t checksum, uint8_t byte)
{
    return (checksum ^ byte) * 16777619u + 1;
}

/* Device memory that starts as zeros, and that the host never reads. */
typedef struct {
    uint32_t locks[1 << LOCK_BITS];
    uint32_t clock_reads;
} Counters;

typedef struct {
    uint32_t state;
    uint32_t taken[HEAP_PAGE_BYTES / HEAP_GRAIN_BYTES / 32]; /* a bit for each small block */
} HeapPage;

/* Device memory that starts as zeros, like Counters. */
typedef struct {
    uint32_t search_start[HEAP_CLASS_COUNT + 1]; /* for each class, and for runs of pages */
    HeapPage pages[];
} HeapIndex;

/* Host-visible. The host sets each address before the first kernel that needs it. */
typedef struct {
    uint64_t counters;   /* KERNEL_USES_LOCKS */
    uint64_t print_ring; /* KERNEL_PRINTS */
    uint64_t heap_index; /* KERNEL_USES_HEAP: a HeapIndex */
    uint64_t heap_pages;
    uint32_t print_slot_count; /* a power of two */
    uint32_t heap_page_count;
    uint32_t core_count;

    /* Kernels write the rest. */
    uint32_t fault; /* the first Fault */
    uint32_t print_slots_taken;
    uint32_t assertion_count; /* may exceed the limit */
    Assertion assertions[ASSERTION_LIMIT];
} Services;

#endif
