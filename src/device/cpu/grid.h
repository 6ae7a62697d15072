/* One dispatch, whose groups any number of threads run together. */
#ifndef CUPEL_DEVICE_CPU_GRID_H
#define CUPEL_DEVICE_CPU_GRID_H

#include "device/cpu/kernel.h"

#include <stdatomic.h>

typedef struct {
    const CpuKernel *kernel;
    const CpuHooks *hooks; /* never NULL; without `access`, the kernel reaches memory by itself */
    CpuGroup model;        /* what every group starts from */
    uint32_t threadgroup_bytes;
    uint64_t group_count;
    uint64_t run_length; /* how many consecutive groups a thread claims at once */
    _Atomic uint64_t claimed;
    atomic_bool failed;
    DeviceError *error; /* the first failure's */
} CpuGrid;

bool cpu_grid_prepare(CpuGrid *grid, const CpuKernel *kernel, const CpuLaunch *launch,
                      const CpuHooks *hooks, DeviceError *error);
/* Runs groups until none is unclaimed, or until the grid has failed. */
void cpu_grid_work(CpuGrid *grid);

#endif
