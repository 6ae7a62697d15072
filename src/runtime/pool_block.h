/* A pool's blocks, for pool.c and graph_memory.c alone. */
#ifndef CUPEL_RUNTIME_POOL_BLOCK_H
#define CUPEL_RUNTIME_POOL_BLOCK_H

#include "runtime/pool.h"

struct PoolBlock {
    TAILQ_ENTRY(PoolBlock) link;
    Pool *pool;
    Allocation *allocation; /* internal while the program does not hold it */
    unsigned graph_references;
    Point freed;
};

cudaError_t pool_for_graphs(int ordinal, Pool **pool);
cudaError_t pool_create_block(Pool *pool, size_t size, PoolBlock **created);
/* The program receives the block, or gives it up. The second takes over the point. */
void pool_hand_out(PoolBlock *block, Stream *stream);
void pool_take_back(PoolBlock *block, Point freed);
/* Lets the block serve again, unless the program or a graph has it. */
void pool_retire_if_unreferenced(PoolBlock *block);

#endif
