/* A library call that is a sequence of kernels over one workspace. The same code serves the call
 * and the query for its workspace's size: while measuring, it takes memory and queues nothing.
 * After the first failure nothing more is queued, so only the end of the call needs a check. */
#ifndef CUPEL_LIBS_COMMON_STEPS_H
#define CUPEL_LIBS_COMMON_STEPS_H

#include "libs/common/library.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    cudaStream_t stream;
    bool measuring;
    char *workspace; /* without one, memory is borrowed in stream order until steps_finish */
    size_t used;     /* restoring an earlier value gives back what was taken since */
    size_t peak;
    cudaError_t error;
    void **borrowed;
    size_t borrowed_count;
} Steps;

static inline bool steps_active(const Steps *steps)
{
    return !steps->measuring && steps->error == cudaSuccess;
}

void steps_record(Steps *steps, cudaError_t error);
/* Device memory, aligned for any element. */
void *steps_take(Steps *steps, size_t count, size_t element_size);
/* The bytes that a workspace at any address needs for what was taken. Never 0. */
size_t steps_workspace_size(const Steps *steps);
cudaError_t steps_finish(Steps *steps);

void steps_fill(Steps *steps, void *device, int byte, size_t size);
void steps_copy(Steps *steps, void *destination, const void *source, size_t size);
/* Waits for the stream. Returns whether `host` was written. */
bool steps_download(Steps *steps, void *host, const void *device, size_t size);

#ifdef __cplusplus
}
#endif

#endif
