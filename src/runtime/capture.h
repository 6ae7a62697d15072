/* Stream capture: what is put into a stream becomes the nodes of a graph instead. */
#ifndef CUPEL_RUNTIME_CAPTURE_H
#define CUPEL_RUNTIME_CAPTURE_H

#include "runtime/work.h"

/* Nodes without repeats. A zeroed set is empty; the items come from malloc. */
typedef struct {
    cudaGraphNode_t *items;
    size_t count;
} NodeSet;

/* Where an event was recorded within a capture. A zeroed mark is none. */
typedef struct {
    unsigned long long capture_id;
    NodeSet nodes;
} CaptureMark;

/* `graph` is NULL to start a new one. */
cudaError_t capture_begin(cudaStream_t stream, enum cudaStreamCaptureMode mode, cudaGraph_t graph,
                          const cudaGraphNode_t *dependencies, size_t count);
cudaError_t capture_end(cudaStream_t stream, cudaGraph_t *graph);
/* Each result but the status is optional. */
cudaError_t capture_get_info(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                             unsigned long long *id, cudaGraph_t *graph,
                             const cudaGraphNode_t **dependencies, size_t *count);
cudaError_t capture_update_dependencies(cudaStream_t stream, const cudaGraphNode_t *dependencies,
                                        size_t count, unsigned flags);
cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode);

/* These four take a stream that is capturing; capture_join makes it one. */
cudaError_t capture_add(Stream *stream, const Work *work);
cudaError_t capture_mark(Stream *stream, CaptureMark *mark);
cudaError_t capture_join(Stream *stream, const CaptureMark *mark);
/* Spoils the capture, and returns the status. */
cudaError_t capture_invalidate(Stream *stream, cudaError_t status);

/* For a stream that is being destroyed, capturing or not. */
void capture_abandon(Stream *stream);
/* For a graph that is being destroyed. */
void capture_forget_graph(const struct CUgraph_st *graph);
bool capture_mark_is_live(const CaptureMark *mark);
void capture_mark_clear(CaptureMark *mark);

/* Each of these fails, and spoils the captures concerned, if CUDA forbids the call now: one that a
 * replay would not repeat, such as cudaMalloc; any use of the legacy stream; a wait for the whole
 * context; a question about a captured event. */
cudaError_t capture_check_unsafe_call(void);
cudaError_t capture_check_legacy_use(const Context *context);
cudaError_t capture_check_context_wait(const Context *context);
cudaError_t capture_check_mark_unobserved(const CaptureMark *mark);

#endif
