/* Stream-ordered allocation. A freed block stays in its pool, and serves again as soon as the
 * stream that asks is known to run after the free. */
#ifndef CUPEL_RUNTIME_POOL_H
#define CUPEL_RUNTIME_POOL_H

#include "runtime/stream.h"

typedef struct CUmemPoolHandle_st Pool;
typedef struct PoolBlock PoolBlock;

cudaError_t pool_create(const struct cudaMemPoolProps *properties, Pool **pool);
cudaError_t pool_export(Pool *pool, int type, int *file);
cudaError_t pool_import(int type, Pool **pool);
cudaError_t pool_import_pointer(Pool *pool, const void *handle, void **pointer);
cudaError_t pool_user_destroy(Pool *pool);
cudaError_t pool_get_default(int ordinal, Pool **pool);
cudaError_t pool_get_current(int ordinal, Pool **pool);
cudaError_t pool_set_current(int ordinal, Pool *pool);
cudaError_t pool_trim(Pool *pool, size_t bytes_to_keep);
cudaError_t pool_get_attribute(Pool *pool, enum cudaMemPoolAttr attribute, void *value);
cudaError_t pool_set_attribute(Pool *pool, enum cudaMemPoolAttr attribute, const void *value);
cudaError_t pool_get_access(Pool *pool, const struct cudaMemLocation *location,
                            enum cudaMemAccessFlags *flags);
cudaError_t pool_set_access(Pool *pool, const struct cudaMemAccessDesc *access, size_t count);

cudaError_t pool_allocate(Pool *pool, size_t size, cudaStream_t stream, void **pointer);
/* From the current pool of the stream's device. */
cudaError_t pool_allocate_from_current(size_t size, cudaStream_t stream, void **pointer);
/* Takes memory from cudaMalloc too. */
cudaError_t pool_free(uint64_t address, cudaStream_t stream);
/* Frees a block that no work uses. */
void pool_reclaim(PoolBlock *block);
/* NULL for a graph's memory. */
Pool *pool_of(const PoolBlock *block);

/* Gives back what each pool holds beyond its release threshold, or all that is unused. */
void pools_release_excess(void);
void pools_release_unused(void);
/* At exit, once no graph is left. */
void pools_destroy_all(void);

#endif
