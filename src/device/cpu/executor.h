/* Loads the native code that mslc builds for MSLC_TARGET_CPU, and runs it on the calling thread
 * with every access to device memory in the caller's hands. */
#ifndef CUPEL_DEVICE_CPU_EXECUTOR_H
#define CUPEL_DEVICE_CPU_EXECUTOR_H

#include "device/device.h"
#include "mslc/cpu/abi.h"
#include "support/arena.h"

typedef struct CpuKernel CpuKernel;

/* MslcRequest.processor for code that this process runs, wherever the compiler runs. */
const char *cpu_processor(void);

/* Copies what it needs of the artifact. Several threads may run one kernel at once. */
bool cpu_kernel_load(Bytes artifact, CpuKernel **kernel, DeviceError *error);
void cpu_kernel_destroy(CpuKernel *kernel);

/* The threadgroup's shape is the one that the kernel was built for. */
typedef struct {
    uint32_t groups[3];
    /* By [[buffer]] index. For a `device` parameter, an address that goes through the hooks; for a
     * `constant` one, a host address, which is read directly. */
    uint64_t buffers[CPU_BINDING_COUNT];
    uint32_t threadgroup_bytes[CPU_BINDING_COUNT]; /* by [[threadgroup]] index */
} CpuLaunch;

/* `slot`, below `resident_groups`, tells apart the groups that have started and not finished. Only
 * `access` is required. */
typedef struct {
    void *context;
    /* So many groups take turns, at barriers and in loops that poll memory. The next group starts
     * only when one of them has finished. */
    uint32_t resident_groups;
    bool reverse_order; /* start with the last group */

    /* Gives the host memory on which one thread's access (CpuAccessFlag) is then made, or fills in
     * the error and gives NULL, which ends the launch. It is called for each active lane of a
     * SIMD-group before any of them accesses, so 32 results in a row must stay valid together. */
    void *(*access)(void *context, uint32_t slot, uint64_t address, uint32_t size,
                    uint32_t alignment, uint32_t flags, DeviceError *error);
    /* A thread of the group has executed a fence of device scope. */
    void (*fence)(void *context, uint32_t slot);
    void (*group_start)(void *context, uint32_t slot);
    void (*group_finish)(void *context, uint32_t slot);
    /* Whether a group that has had a turn is passed over while any other can run. */
    bool (*starved)(void *context, uint32_t slot);
    /* Every resident group has had a turn, and one is polling. To end the launch, fill in the error
     * and return false. */
    bool (*polling)(void *context, DeviceError *error);
} CpuHooks;

/* Runs a kernel that was built with MSLC_CHECK_ACCESSES to its end. Threadgroup and thread memory
 * start as garbage, and subnormals flush if it was built with MSLC_FLUSH_SUBNORMALS. */
bool cpu_execute_checked(const CpuKernel *kernel, const CpuLaunch *launch, const CpuHooks *hooks,
                         DeviceError *error);

#endif
