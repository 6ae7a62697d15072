/* The library's version and statuses, and handles. */
#include "libs/cudnn/call.h"

size_t cudnnGetVersion(void)
{
    return CUDNN_VERSION;
}

size_t cudnnGetCudartVersion(void)
{
    return CUDART_VERSION;
}

const char *cudnnGetErrorString(cudnnStatus_t status)
{
#define AS_CASE(name, value) \
    case value: return "CUDNN_STATUS_" #name;
    switch ((int)status) {
        __CUPEL_CUDNN_STATUSES(AS_CASE)
    default: return "CUDNN_UNKNOWN_STATUS";
    }
}

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int *value)
{
    EXPECT(library_version_part(type, CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL, value));
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    EXPECT(handle);
    int device;
    if (cudaGetDevice(&device) != cudaSuccess)
        return CUDNN_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_ALLOC_FAILED;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    free(handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream)
{
    EXPECT(handle);
    handle->stream = stream;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream)
{
    EXPECT(handle && stream);
    *stream = handle->stream;
    return CUDNN_STATUS_SUCCESS;
}
