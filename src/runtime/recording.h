/* Consecutive kernels of a sorted graph, planned once and enqueued as one operation. A device that
 * can replay commands is given them once too. */
#ifndef CUPEL_RUNTIME_RECORDING_H
#define CUPEL_RUNTIME_RECORDING_H

#include "runtime/graph.h"

typedef struct Recording Recording;

/* Gives a recording to the first node of each run of plain kernels, in the graph and its child
 * graphs, which have none. They hold until a node changes or a module is destroyed. Blocks where it
 * has to compile. */
cudaError_t recordings_make(Graph *graph, Context *context);
/* Those that are enqueued still run. */
void recordings_drop(Graph *graph);
/* Enqueues the recording of `nodes[0]`, and says how many nodes that covers. It is none if there is
 * no recording for the stream's context, or if the profiler is timing each kernel. */
cudaError_t recording_enqueue(Stream *stream, Node *const *nodes, size_t *count);

#endif
