/* The queue in which a kernel leaves its child launches, for the runtime to run once it has ended.
 * LaunchHeader.control points at it under KERNEL_LAUNCHES_CHILDREN. */
#ifndef CUPEL_DEVLIB_CHILDREN_H
#define CUPEL_DEVLIB_CHILDREN_H

#include "image/launch.h"

enum {
    CHILD_ALIGNMENT = 64, /* which clang assumes of a parameter buffer */
    CHILD_ERROR_SLOTS = 1024,
    CHILD_ERROR_BITS = 10,
    CHILD_ATTRIBUTE_COUNT = 160,
};

typedef enum { CHILD_UNUSED, CHILD_KERNEL, CHILD_COPY, CHILD_FILL } ChildKind;

/* Its payload follows: a kernel's parameters, or a ChildTransfer. */
typedef struct {
    _Alignas(CHILD_ALIGNMENT) uint32_t kind; /* ChildKind */
    uint32_t size;                           /* with the payload; a multiple of the alignment */
    uint32_t order;                          /* among the parent's launches */
    uint32_t tail;                           /* it runs after all that are not */
    uint64_t kernel;                         /* ImageKernel.address */
    uint32_t grid[3], block[3];
    uint32_t shared_bytes;
} ChildRecord;

typedef struct {
    uint64_t to, to_pitch, from, from_pitch; /* a fill has its value in `from` */
    uint64_t width, height;
} ChildTransfer;

/* Its records follow. */
typedef struct {
    /* Zeroed for each parent. */
    _Alignas(CHILD_ALIGNMENT) LaunchControl control;
    uint32_t used_bytes, launch_count, refused_count;
    /* Each thread's last error, beneath the part of its number that the slot does not tell. */
    uint32_t errors[CHILD_ERROR_SLOTS];
    /* Written once. */
    uint32_t capacity;
    int32_t attributes[CHILD_ATTRIBUTE_COUNT]; /* by cudaDeviceAttr; 0 is the device's ordinal */
} ChildQueue;

#endif
