/* The runtime API: stream-ordered allocation. */
#include "runtime/api.h"
#include "runtime/pool.h"

RUNTIME_IN_STREAM(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream),
                  pool_allocate_from_current(size, stream, pointer))
RUNTIME_IN_STREAM(cudaMallocFromPoolAsync,
                  (void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream),
                  pool_allocate(pool, size, stream, pointer))
RUNTIME_IN_STREAM(cudaFreeAsync, (void *pointer, cudaStream_t stream),
                  pool_free(address_of(pointer), stream))

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return RUNTIME(pool_get_default(device, pool));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return RUNTIME(pool_get_current(device, pool));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    return RUNTIME(pool_set_current(device, pool));
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    return RUNTIME(pool_create(properties, pool));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return RUNTIME(pool_user_destroy(pool));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep)
{
    return RUNTIME(pool_trim(pool, bytesToKeep));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return RUNTIME(pool_get_attribute(pool, attribute, value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return RUNTIME(pool_set_attribute(pool, attribute, value));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location)
{
    return RUNTIME(pool_get_access(pool, location, flags));
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *access,
                                 size_t count)
{
    return RUNTIME(pool_set_access(pool, access, count));
}
