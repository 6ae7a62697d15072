/* What is asked of mslc. Devices fill this in without linking mslc itself. */
#ifndef CUPEL_MSLC_REQUEST_H
#define CUPEL_MSLC_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name; /* for messages */
    const char *text;
    uint32_t language; /* 310, 320, 400 */
    bool policy;
} MslcSource;

typedef enum {
    MSLC_TARGET_CPU,
    MSLC_TARGET_NVIDIA,
    MSLC_TARGET_REFLECTION, /* no code: the source's kernels, their arguments and constants */
} MslcTarget;

typedef enum {
    MSLC_FLUSH_SUBNORMALS = 1 << 0,
    MSLC_CHECK_ACCESSES = 1 << 1, /* cpu: device memory is reached through the caller's hooks */
    MSLC_EMULATE_FP64 = 1 << 2,   /* cpu: do not bind the fp64 helpers to hardware doubles */
    /* Cooperative tensors hold their elements in another order than M5's, as other GPUs do. */
    MSLC_OTHER_TENSOR_LAYOUT = 1 << 3,
} MslcFlag;

typedef struct {
    MslcSource source;
    const char *entry;
    const uint32_t *constants; /* function constants from index 0, as 32-bit patterns */
    uint32_t constant_count;
    uint32_t threads[3]; /* the threadgroup shape that the code is specialised for */
    MslcTarget target;
    /* Names the processor fully, since it is part of the cache key. Each back end says how. */
    const char *processor;
    uint32_t flags; /* MslcFlag */
} MslcRequest;

#endif
