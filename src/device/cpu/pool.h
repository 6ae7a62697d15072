/* The threads that help queues with their grids. A queue's own thread always takes part, so one
 * queue's kernel cannot keep another's from running. */
#ifndef CUPEL_DEVICE_CPU_POOL_H
#define CUPEL_DEVICE_CPU_POOL_H

#include "device/cpu/grid.h"

#include <pthread.h>

typedef struct CpuPool CpuPool;

/* Threads start when they are first needed. NULL if there is no memory. */
CpuPool *cpu_pool_create(uint32_t helper_count);
void cpu_pool_destroy(CpuPool *pool);
/* Returns when the grid has finished or failed. */
void cpu_pool_run(CpuPool *pool, CpuGrid *grid);

/* A thread with room for a kernel's stack, which leaves the program's signals to other threads. */
bool cpu_thread_start(pthread_t *thread, void *(*run)(void *), void *argument);

#endif
