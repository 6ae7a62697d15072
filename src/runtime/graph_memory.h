/* A graph's memory has one address from the making of its node, so it is allocated then and stays
 * while a node refers to it or the program has yet to free it. */
#ifndef CUPEL_RUNTIME_GRAPH_MEMORY_H
#define CUPEL_RUNTIME_GRAPH_MEMORY_H

#include "runtime/pool.h"

cudaError_t graph_memory_create(int ordinal, size_t size, PoolBlock **block);
/* Like graph_memory_create, it gives the caller a reference. */
cudaError_t graph_memory_find(uint64_t address, PoolBlock **block);
void graph_memory_retain(PoolBlock *block);
void graph_memory_release(PoolBlock *block);
const Allocation *graph_memory_allocation(const PoolBlock *block);
/* Adds an allocation node or a free node, and gives up the caller's reference. */
cudaError_t graph_memory_capture(Stream *stream, enum cudaGraphNodeType type, PoolBlock *block);
/* What an allocation node and a free node do. */
cudaError_t graph_memory_enqueue_allocation(Stream *stream, PoolBlock *block);
cudaError_t graph_memory_enqueue_free(Stream *stream, PoolBlock *block);
cudaError_t graph_memory_get_attribute(int ordinal, enum cudaGraphMemAttributeType attribute,
                                       void *value);
cudaError_t graph_memory_trim(int ordinal);

#endif
