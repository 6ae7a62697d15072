/* What a program can put into a stream and a graph can hold. */
#ifndef CUPEL_RUNTIME_WORK_H
#define CUPEL_RUNTIME_WORK_H

#include "runtime/copy.h"
#include "runtime/launch.h"

typedef struct {
    enum cudaGraphNodeType type;
    union {
        Launch launch;
        Copy copy;
        Fill fill;
        struct cudaHostNodeParams host;
        cudaEvent_t event;
        struct PoolBlock *memory;
        cudaGraph_t child;
        struct Conditional *conditional;
    };
} Work;

/* Adds the work to the stream's capture, or else enqueues it by the legacy stream's rules. */
cudaError_t work_submit(cudaStream_t handle, const Work *work);
cudaError_t work_submit_to(Stream *stream, const Work *work);
/* Enqueues it with no further ordering. */
cudaError_t work_enqueue(Stream *stream, const Work *work);

#endif
