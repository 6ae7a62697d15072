/* The host's half of dynamic parallelism. A parent's operation goes on until its descendants have
 * all run, so they finish before anything later in the stream starts. */
#ifndef CUPEL_RUNTIME_CHILDREN_H
#define CUPEL_RUNTIME_CHILDREN_H

#include "runtime/module.h"

/* For a running operation: the stream's ChildQueue, of which the first `cleared` bytes must be
 * zeroed before each parent. */
cudaError_t children_provide_queue(Stream *stream, const Allocation **queue, size_t *cleared);
/* For a running operation that has encoded a parent. Blocks. */
cudaError_t children_run(Stream *stream, Module *module);

#endif
