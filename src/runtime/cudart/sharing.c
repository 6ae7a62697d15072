/* The runtime API: memory and events that processes share. */
#include "runtime/api.h"
#include "runtime/event.h"
#include "runtime/pool.h"

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
    return RUNTIME(sharing_export_memory(address_of(pointer), handle));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned flags)
{
    return RUNTIME(API_THEN(API_REQUIRE(flags <= cudaIpcMemLazyEnablePeerAccess),
                            sharing_import_memory(&handle, pointer)));
}

cudaError_t cudaIpcCloseMemHandle(void *pointer)
{
    return RUNTIME(sharing_close_memory(address_of(pointer)));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
    return RUNTIME(event_export(event, handle));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    return RUNTIME(event_import(&handle, event));
}

cudaError_t cudaMemPoolExportToShareableHandle(void *handle, cudaMemPool_t pool,
                                               enum cudaMemAllocationHandleType type,
                                               unsigned flags)
{
    return RUNTIME(flags ? cudaErrorInvalidValue : pool_export(pool, type, handle));
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *handle,
                                                 enum cudaMemAllocationHandleType type,
                                                 unsigned flags)
{
    (void)handle;
    return RUNTIME(flags ? cudaErrorInvalidValue : pool_import(type, pool));
}

cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *data, void *pointer)
{
    return RUNTIME(sharing_export_memory(address_of(pointer), data));
}

cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                     struct cudaMemPoolPtrExportData *data)
{
    return RUNTIME(pool_import_pointer(pool, data, pointer));
}
