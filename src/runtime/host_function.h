/* The user's functions that run on the host, in stream order. */
#ifndef CUPEL_RUNTIME_HOST_FUNCTION_H
#define CUPEL_RUNTIME_HOST_FUNCTION_H

#include "runtime/runtime.h"

cudaError_t host_function_submit(cudaStream_t stream, cudaHostFn_t function, void *user_data);
/* Unlike a host function, a callback runs after a failure too, and cannot be captured. */
cudaError_t host_callback_submit(cudaStream_t stream, cudaStreamCallback_t callback,
                                 void *user_data, unsigned flags);

/* For work.c. */
cudaError_t host_function_enqueue(Stream *stream, struct cudaHostNodeParams call);

#endif
