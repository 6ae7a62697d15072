/* Executable graphs. Each is a private, sorted clone, and a launch enqueues its nodes one after
 * another. Once it has stopped changing, its runs of kernels are recorded. Metal encodes those
 * again each time, which costs less there than an indirect command buffer. */
#ifndef CUPEL_RUNTIME_EXECUTABLE_H
#define CUPEL_RUNTIME_EXECUTABLE_H

#include "runtime/graph.h"

typedef struct CUgraphExec_st Executable;

/* Blocks to compile the graph's kernels. */
cudaError_t executable_create(Graph *graph, unsigned long long flags, Executable **executable);
cudaError_t executable_destroy(Executable *executable);
cudaError_t executable_launch(Executable *executable, cudaStream_t stream);
/* Instantiation has done all that an upload could. */
cudaError_t executable_upload(Executable *executable, cudaStream_t stream);
cudaError_t executable_update(Executable *executable, Graph *graph,
                              cudaGraphExecUpdateResultInfo *result);
/* `node` is of the graph that was instantiated. */
cudaError_t executable_set_work(Executable *executable, const Node *node, const Work *work);
cudaError_t executable_get_enabled(Executable *executable, const Node *node, unsigned *enabled);
cudaError_t executable_set_enabled(Executable *executable, const Node *node, bool enabled);

/* For work.c. The graphs are sorted. */
cudaError_t graph_enqueue(Stream *stream, Graph *graph);
cudaError_t conditional_enqueue(Stream *stream, const Conditional *conditional);

#endif
