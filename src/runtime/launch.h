/* Kernel launches, as image/launch.h lays them down. */
#ifndef CUPEL_RUNTIME_LAUNCH_H
#define CUPEL_RUNTIME_LAUNCH_H

#include "runtime/module.h"

enum { MAX_PARAMETER_BYTES = 32764 };

typedef struct {
    Function *function;
    uint32_t grid[3], block[3];
    size_t shared_bytes; /* dynamic */
    bool cooperative;
    /* Either a pointer to each argument, or else all of them as the kernel lays them out. */
    void **arguments;
    const uint8_t *parameters;
} Launch;

/* Checks the configuration and the presence of the arguments. */
cudaError_t launch_check(const Launch *launch);
/* Takes the arguments from the driver API's `extra` list, unless that is NULL. */
cudaError_t launch_read_extra(Launch *launch, void **extra);
cudaError_t launch_apply_attribute(Launch *launch, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value);
/* Writes the kernel's parameter_bytes. */
void launch_pack_arguments(const Launch *launch, uint8_t *parameters);
/* Checks, and then enqueues or captures. */
cudaError_t launch_submit(const Launch *launch, cudaStream_t stream);
/* Does now the compiling that the launch needs. Blocks. */
cudaError_t launch_precompile(const Launch *launch);
struct Dispatch;
/* Blocks where it has to compile. */
cudaError_t launch_plan(const Launch *launch, struct Dispatch *dispatch);
/* Prints CUPEL_TRACE's line for a launch that has been planned. */
cudaError_t launch_trace(const Launch *launch);
/* For work.c. Blocks where it has to compile. */
cudaError_t launch_enqueue(Stream *stream, const Launch *launch);

#endif
