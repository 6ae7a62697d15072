/* What a probe runs with: a queue of its own, since a failure stays with a queue, and zeroed
 * memory. Once a step has failed, the later ones do nothing. */
#ifndef CUPEL_DOCTOR_RIG_H
#define CUPEL_DOCTOR_RIG_H

#include "device/device.h"
#include "support/arena.h"

enum { RIG_SCRATCH_BYTES = 1 << 20 };

/* The words of `verdict`, as probes/prelude.metal counts them. */
enum { RIG_PASSED, RIG_FAILED };

typedef struct {
    Arena *arena;
    Device *device;
    DeviceQueue *queue;
    DeviceBuffer *scratch, *verdict; /* host-visible */
    DevicePipeline *pipeline;
    uint64_t submitted;
    bool failed;
    DeviceError error;
} Rig;

/* Builds lib/cupel/doctor/<file>.metal. */
void rig_open(Rig *rig, const char *file, uint32_t language, const uint32_t threads[3]);
void rig_close(Rig *rig);
/* The kernel's `scratch` is the given CUDA pointer. */
void rig_dispatch(Rig *rig, uint32_t groups, uint64_t scratch);
void rig_submit(Rig *rig, double *finish_time);
/* Submits and waits. Returns whether every step so far has worked. */
bool rig_finish(Rig *rig);

#define RIG_STEP(rig, function, ...) \
    ((rig)->failed =                 \
         (rig)->failed || !(rig)->device->functions->function(__VA_ARGS__, &(rig)->error))

#endif
