/* Builds an MSL kernel named `test` and runs it on the calling thread. */
#ifndef CUPEL_TESTS_CPU_RUN_H
#define CUPEL_TESTS_CPU_RUN_H

#include "device/cpu/executor.h"

typedef struct {
    const char *source;
    const char *processor; /* NULL for the best */
    uint32_t flags;        /* MslcFlag */
    uint32_t threads[3];
    uint32_t groups;
    const void *buffers[3];
} TestLaunch;

/* Under MSLC_CHECK_ACCESSES, addresses stand for themselves. */
DeviceStatus run_kernel(const TestLaunch *test);

/* The processors whose code runs here, in turn. */
const char *nth_processor(unsigned index);

#endif
