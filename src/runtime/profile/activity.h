/* Timing a stream's kernels, copies and fills, as a pair of events around each would. */
#ifndef CUPEL_RUNTIME_PROFILE_ACTIVITY_H
#define CUPEL_RUNTIME_PROFILE_ACTIVITY_H

#include "runtime/program.h"
#include "runtime/stream.h"

/* Either a launch or a transfer. */
typedef struct {
    const Kernel *kernel;
    const Translation *translation;
    uint32_t grid[3], block[3];
    const char *transfer;
    uint64_t bytes; /* of dynamic shared memory, or moved */
} Activity;

/* As stream_enqueue, for an operation that has no `finish`. */
cudaError_t activity_enqueue(Stream *stream, Operation operation, const Activity *activity);

#endif
