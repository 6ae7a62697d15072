/* One launch as the commands that carry it out: in slices where its pool or its blocks' waiting
 * demands, and in passes where it pauses at grid-wide barriers. */
#ifndef CUPEL_RUNTIME_DISPATCH_H
#define CUPEL_RUNTIME_DISPATCH_H

#include "runtime/launch.h"
#include "runtime/profile/activity.h"

typedef struct Dispatch {
    Module *module;
    DevicePipeline *pipeline;
    uint32_t features;
    uint32_t threadgroup_bytes;
    uint32_t parameter_bytes;
    uint64_t slice_blocks; /* the most that one command may cover */
    Activity activity;
    /* The rest is buffer 0. */
    _Alignas(16) LaunchHeader header;
    uint8_t parameters[MAX_PARAMETER_BYTES + 4];
} Dispatch;

/* The length that threadgroup memory 0 needs for so much dynamic shared memory. */
uint32_t dispatch_threadgroup_length(size_t shared_bytes);
/* Fills in all but the parameters. */
cudaError_t dispatch_plan(Dispatch *dispatch, const Launch *launch, const KernelVariant *variant,
                          const Pipeline *pipeline);
/* Whether it is one command, which needs nothing of its stream's. */
bool dispatch_is_plain(const Dispatch *dispatch);
/* The command for the whole grid. It points at `binding`, and that into the dispatch. */
DeviceDispatch dispatch_command(const Dispatch *dispatch, DeviceBinding *binding);
cudaError_t dispatch_enqueue(Stream *stream, Dispatch *dispatch);

#endif
