/* A loaded kernel, as the rest of the CPU device sees it. */
#ifndef CUPEL_DEVICE_CPU_KERNEL_H
#define CUPEL_DEVICE_CPU_KERNEL_H

#include "device/cpu/executor.h"

struct CpuKernel {
    CpuArtifactHeader header;
    CpuEntry *entry;
    uint8_t *code;
    size_t code_size;
    const DeviceObserver *observer; /* or NULL */
};

#endif
