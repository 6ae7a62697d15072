/* The runtime API as kernels call it: dynamic parallelism, as CUDA 12 defines it.
 *
 * Children start when their parent has ended, and run one after another in the order of their
 * launches, with tail launches last. That order honours every stream and event, so those need no
 * state. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "driver_types.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

#ifdef __CUDACC__

__CUPEL_DEVICE__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned int value)
{
    *(unsigned int *)handle = value;
}

/* A kernel starts only when the one before it has ended, so neither has anything to do. */
__CUPEL_DEVICE__ void cudaGridDependencySynchronize() {}
__CUPEL_DEVICE__ void cudaTriggerProgrammaticLaunchCompletion() {}

#ifdef __CUDACC_RDC__

extern "C" {
__device__ int __cupel_child_fail(int error);
__device__ int __cupel_child_last_error(bool clear);
__device__ int __cupel_child_attribute(unsigned int attribute);
__device__ void *__cupel_child_reserve(size_t size);
__device__ int __cupel_child_launch(size_t kernel, void *parameters, unsigned int, unsigned int,
                                    unsigned int, unsigned int, unsigned int, unsigned int,
                                    unsigned int sharedBytes, size_t stream);
__device__ int __cupel_child_transfer(bool isFill, size_t to, size_t toPitch, size_t from,
                                      size_t fromPitch, size_t width, size_t height, size_t stream);
}

/* Launches. The compiler turns <<<...>>> in device code into these two calls. */

__CUPEL_DEVICE__ void *cudaGetParameterBuffer(size_t, size_t size)
{
    return __cupel_child_reserve(size);
}

__CUPEL_DEVICE__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                              unsigned int sharedBytes = 0, cudaStream_t stream = 0)
{
    return (cudaError_t)__cupel_child_launch((size_t)kernel, parameters, grid.x, grid.y, grid.z,
                                             block.x, block.y, block.z, sharedBytes,
                                             (size_t)stream);
}

/* Errors */

__CUPEL_DEVICE__ cudaError_t cudaGetLastError()
{
    return (cudaError_t)__cupel_child_last_error(true);
}

__CUPEL_DEVICE__ cudaError_t cudaPeekAtLastError()
{
    return (cudaError_t)__cupel_child_last_error(false);
}

#define CUPEL_ERROR(code, name, driver_name, description) \
    CUPEL_RUNTIME_ERROR(code, name, description)

__CUPEL_DEVICE__ const char *cudaGetErrorName(cudaError_t error)
{
    switch ((int)error) {
    case 0: return "cudaSuccess";
#define CUPEL_RUNTIME_ERROR(code, name, description) \
    case code: return "cudaError" #name;
#include "cupel/errors.def"
#undef CUPEL_RUNTIME_ERROR
    default: return "unrecognized error code";
    }
}

__CUPEL_DEVICE__ const char *cudaGetErrorString(cudaError_t error)
{
    switch ((int)error) {
    case 0: return "no error";
#define CUPEL_RUNTIME_ERROR(code, name, description) \
    case code: return description;
#include "cupel/errors.def"
#undef CUPEL_RUNTIME_ERROR
    default: return "unrecognized error code";
    }
}

#undef CUPEL_ERROR

/* The device */

__CUPEL_DEVICE__ cudaError_t cudaGetDevice(int *device)
{
    *device = __cupel_child_attribute(0);
    return cudaSuccess;
}

__CUPEL_DEVICE__ cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int)
{
    if (attribute <= 0 || attribute >= cudaDevAttrMax)
        return (cudaError_t)__cupel_child_fail(cudaErrorInvalidValue);
    *value = __cupel_child_attribute(attribute);
    return cudaSuccess;
}

__CUPEL_DEVICE__ cudaError_t cudaRuntimeGetVersion(int *version)
{
    *version = 13000;
    return cudaSuccess;
}

/* Device code has no table of kernels, so this counts no static shared memory. */
template <class T>
__CUPEL_DEVICE__ cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T,
                                                                           int threads,
                                                                           size_t sharedBytes)
{
    if (threads <= 0)
        return (cudaError_t)__cupel_child_fail(cudaErrorInvalidValue);
    int byThreads = __cupel_child_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) /
                    ((threads + 31) / 32 * 32);
    int byShared = __cupel_child_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) /
                   (sharedBytes + __cupel_child_attribute(cudaDevAttrReservedSharedMemoryPerBlock));
    *blocks = min(min(byThreads, byShared),
                  __cupel_child_attribute(cudaDevAttrMaxBlocksPerMultiprocessor));
    return cudaSuccess;
}

template <class T> __CUPEL_DEVICE__ cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, T *)
{
    return (cudaError_t)__cupel_child_fail(cudaErrorNotSupported);
}

/* Streams and events */

__CUPEL_DEVICE__ cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int)
{
    *stream = cudaStreamFireAndForget;
    return cudaSuccess;
}

__CUPEL_DEVICE__ cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags)
{
    *event = 0;
    return flags & cudaEventDisableTiming ? cudaSuccess
                                          : (cudaError_t)__cupel_child_fail(cudaErrorInvalidValue);
}

__CUPEL_DEVICE__ cudaError_t cudaStreamDestroy(cudaStream_t)
{
    return cudaSuccess;
}
__CUPEL_DEVICE__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned int = 0)
{
    return cudaSuccess;
}
__CUPEL_DEVICE__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0)
{
    return cudaSuccess;
}
__CUPEL_DEVICE__ cudaError_t cudaEventDestroy(cudaEvent_t)
{
    return cudaSuccess;
}

/* Memory */

template <class T> __CUPEL_DEVICE__ cudaError_t cudaMalloc(T **pointer, size_t size)
{
    *pointer = (T *)malloc(size);
    return *pointer || !size ? cudaSuccess
                             : (cudaError_t)__cupel_child_fail(cudaErrorMemoryAllocation);
}

__CUPEL_DEVICE__ cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return cudaMalloc<void>(pointer, size);
}

__CUPEL_DEVICE__ cudaError_t cudaFree(void *pointer)
{
    free(pointer);
    return cudaSuccess;
}

__CUPEL_DEVICE__ cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from,
                                               size_t fromPitch, size_t width, size_t height,
                                               cudaMemcpyKind kind, cudaStream_t stream = 0)
{
    if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return (cudaError_t)__cupel_child_fail(cudaErrorInvalidMemcpyDirection);
    return (cudaError_t)__cupel_child_transfer(false, (size_t)to, toPitch, (size_t)from, fromPitch,
                                               width, height, (size_t)stream);
}

__CUPEL_DEVICE__ cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size,
                                             cudaMemcpyKind kind, cudaStream_t stream = 0)
{
    return cudaMemcpy2DAsync(to, size, from, size, size, 1, kind, stream);
}

__CUPEL_DEVICE__ cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width,
                                               size_t height, cudaStream_t stream = 0)
{
    return (cudaError_t)__cupel_child_transfer(true, (size_t)to, pitch, (unsigned char)value, 0,
                                               width, height, (size_t)stream);
}

__CUPEL_DEVICE__ cudaError_t cudaMemsetAsync(void *to, int value, size_t size,
                                             cudaStream_t stream = 0)
{
    return cudaMemset2DAsync(to, size, value, size, 1, stream);
}

#endif
#endif

#endif
