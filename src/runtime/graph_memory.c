#include "runtime/graph_memory.h"

#include "runtime/capture.h"
#include "runtime/observe/shadow.h"
#include "runtime/pool_block.h"

cudaError_t graph_memory_create(int ordinal, size_t size, PoolBlock **block)
{
    Pool *pool;
    if (!size)
        return cudaErrorInvalidValue;
    TRY(pool_for_graphs(ordinal, &pool));
    TRY(pool_create_block(pool, size, block));
    graph_memory_retain(*block);
    return cudaSuccess;
}

cudaError_t graph_memory_find(uint64_t address, PoolBlock **block)
{
    uint64_t offset;
    const Allocation *allocation = memory_find(address, &offset);
    if (!allocation || offset || !allocation->pooled || pool_of(allocation->pooled) ||
        (allocation->internal && !allocation->pooled->graph_references))
        return cudaErrorInvalidValue;
    *block = allocation->pooled;
    graph_memory_retain(*block);
    return cudaSuccess;
}

void graph_memory_retain(PoolBlock *block)
{
    block->graph_references++;
}

void graph_memory_release(PoolBlock *block)
{
    block->graph_references--;
    pool_retire_if_unreferenced(block);
}

const Allocation *graph_memory_allocation(const PoolBlock *block)
{
    return block->allocation;
}

cudaError_t graph_memory_enqueue_allocation(Stream *stream, PoolBlock *block)
{
    TRY(stream_enqueue_wait(stream, block->freed));
    pool_hand_out(block, stream);
    return cudaSuccess;
}

cudaError_t graph_memory_enqueue_free(Stream *stream, PoolBlock *block)
{
    if (block->allocation->internal)
        return cudaErrorInvalidValue;
    shadow_set_held(block->allocation, false, stream);
    pool_take_back(block, point_at_end(stream));
    return cudaSuccess;
}

cudaError_t graph_memory_get_attribute(int ordinal, enum cudaGraphMemAttributeType attribute,
                                       void *value)
{
    static const enum cudaMemPoolAttr counterparts[] = {
        [cudaGraphMemAttrUsedMemCurrent] = cudaMemPoolAttrUsedMemCurrent,
        [cudaGraphMemAttrUsedMemHigh] = cudaMemPoolAttrUsedMemHigh,
        [cudaGraphMemAttrReservedMemCurrent] = cudaMemPoolAttrReservedMemCurrent,
        [cudaGraphMemAttrReservedMemHigh] = cudaMemPoolAttrReservedMemHigh,
    };
    Pool *pool;
    if ((unsigned)attribute >= COUNT_OF(counterparts))
        return cudaErrorInvalidValue;
    TRY(pool_for_graphs(ordinal, &pool));
    return pool_get_attribute(pool, counterparts[attribute], value);
}

cudaError_t graph_memory_trim(int ordinal)
{
    Pool *pool;
    TRY(pool_for_graphs(ordinal, &pool));
    return pool_trim(pool, 0);
}

cudaError_t graph_memory_capture(Stream *stream, enum cudaGraphNodeType type, PoolBlock *block)
{
    cudaError_t status = capture_add(stream, &(Work){.type = type, .memory = block});
    graph_memory_release(block);
    return status;
}
