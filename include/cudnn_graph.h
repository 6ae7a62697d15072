/* cuDNN's handles, statuses and common types. The graph API itself is not implemented. */
#ifndef CUDNN_GRAPH_H_
#define CUDNN_GRAPH_H_

#include "cuda_runtime_api.h"
#include "cudnn_version.h"
#include "library_types.h"

#include <stdint.h>

#ifndef CUDNNWINAPI
#define CUDNNWINAPI
#endif
#define CUDNN_DIM_MAX 8

#define CUDNN_STATUS_FULL_ERROR_CODE(category, specific) ((cudnnStatus_t)((category) + (specific)))
#define CUDNN_STATUS_CATEGORY(status) ((status) / 1000 * 1000)
#define CUDNN_STATUS_SPECIFIC_ERROR(status) ((status) % 1000)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cudnnContext *cudnnHandle_t;

#define __CUPEL_CUDNN_STATUSES(X)                       \
    X(SUCCESS, 0)                                       \
    X(NOT_INITIALIZED, 1001)                            \
    X(SUBLIBRARY_VERSION_MISMATCH, 1002)                \
    X(SERIALIZATION_VERSION_MISMATCH, 1003)             \
    X(DEPRECATED, 1004)                                 \
    X(LICENSE_ERROR, 1005)                              \
    X(RUNTIME_IN_PROGRESS, 1006)                        \
    X(RUNTIME_FP_OVERFLOW, 1007)                        \
    X(SUBLIBRARY_LOADING_FAILED, 1008)                  \
    X(BAD_PARAM, 2000)                                  \
    X(INVALID_VALUE, 2001)                              \
    X(BAD_PARAM_NULL_POINTER, 2002)                     \
    X(BAD_PARAM_MISALIGNED_POINTER, 2003)               \
    X(BAD_PARAM_NOT_FINALIZED, 2004)                    \
    X(BAD_PARAM_OUT_OF_BOUND, 2005)                     \
    X(BAD_PARAM_SIZE_INSUFFICIENT, 2006)                \
    X(BAD_PARAM_STREAM_MISMATCH, 2007)                  \
    X(BAD_PARAM_SHAPE_MISMATCH, 2008)                   \
    X(BAD_PARAM_DUPLICATED_ENTRIES, 2009)               \
    X(BAD_PARAM_ATTRIBUTE_TYPE, 2010)                   \
    X(BAD_PARAM_CUDA_GRAPH_MISMATCH, 2011)              \
    X(BAD_PARAM_DESCRIPTOR_TYPE, 2012)                  \
    X(NOT_SUPPORTED, 3000)                              \
    X(NOT_SUPPORTED_GRAPH_PATTERN, 3001)                \
    X(NOT_SUPPORTED_SHAPE, 3002)                        \
    X(NOT_SUPPORTED_DATA_TYPE, 3003)                    \
    X(NOT_SUPPORTED_LAYOUT, 3004)                       \
    X(NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER, 3005)     \
    X(NOT_SUPPORTED_INCOMPATIBLE_CUDART, 3006)          \
    X(NOT_SUPPORTED_ARCH_MISMATCH, 3007)                \
    X(NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING, 3008) \
    X(NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE, 3009)       \
    X(NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT, 3010)   \
    X(NOT_SUPPORTED_PADDING, 3011)                      \
    X(NOT_SUPPORTED_BAD_LAUNCH_PARAM, 3012)             \
    X(NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API, 3013)        \
    X(INTERNAL_ERROR, 4000)                             \
    X(INTERNAL_ERROR_COMPILATION_FAILED, 4001)          \
    X(INTERNAL_ERROR_UNEXPECTED_VALUE, 4002)            \
    X(INTERNAL_ERROR_HOST_ALLOCATION_FAILED, 4003)      \
    X(INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, 4004)    \
    X(INTERNAL_ERROR_BAD_LAUNCH_PARAM, 4005)            \
    X(INTERNAL_ERROR_TEXTURE_CREATION_FAILED, 4006)     \
    X(EXECUTION_FAILED, 5000)                           \
    X(EXECUTION_FAILED_CUDA_DRIVER, 5001)               \
    X(EXECUTION_FAILED_CUBLAS, 5002)                    \
    X(EXECUTION_FAILED_CUDART, 5003)                    \
    X(EXECUTION_FAILED_CURAND, 5004)
#define __CUPEL_CUDNN_STATUS(name, value) CUDNN_STATUS_##name = value,

typedef enum {
    __CUPEL_CUDNN_STATUSES(__CUPEL_CUDNN_STATUS)
    /* The names of version 8. */
    CUDNN_STATUS_ALLOC_FAILED = CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
    CUDNN_STATUS_ARCH_MISMATCH = CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH,
    CUDNN_STATUS_MAPPING_ERROR = CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED,
    CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING =
        CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING,
    CUDNN_STATUS_VERSION_MISMATCH = CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH,
} cudnnStatus_t;

typedef enum {
    CUDNN_DATA_FLOAT,
    CUDNN_DATA_DOUBLE,
    CUDNN_DATA_HALF,
    CUDNN_DATA_INT8,
    CUDNN_DATA_INT32,
    CUDNN_DATA_INT8x4,
    CUDNN_DATA_UINT8,
    CUDNN_DATA_UINT8x4,
    CUDNN_DATA_INT8x32,
    CUDNN_DATA_BFLOAT16,
    CUDNN_DATA_INT64,
    CUDNN_DATA_BOOLEAN,
    CUDNN_DATA_FP8_E4M3,
    CUDNN_DATA_FP8_E5M2,
    CUDNN_DATA_FAST_FLOAT_FOR_FP8,
} cudnnDataType_t;

typedef enum {
    CUDNN_DEFAULT_MATH,
    CUDNN_TENSOR_OP_MATH,
    CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION,
    CUDNN_FMA_MATH,
} cudnnMathType_t;

typedef enum {
    CUDNN_NOT_PROPAGATE_NAN,
    CUDNN_PROPAGATE_NAN,
} cudnnNanPropagation_t;

typedef enum {
    CUDNN_TENSOR_NCHW,
    CUDNN_TENSOR_NHWC,
    CUDNN_TENSOR_NCHW_VECT_C,
} cudnnTensorFormat_t;

typedef enum {
    CUDNN_REDUCE_TENSOR_ADD,
    CUDNN_REDUCE_TENSOR_MUL,
    CUDNN_REDUCE_TENSOR_MIN,
    CUDNN_REDUCE_TENSOR_MAX,
    CUDNN_REDUCE_TENSOR_AMAX,
    CUDNN_REDUCE_TENSOR_AVG,
    CUDNN_REDUCE_TENSOR_NORM1,
    CUDNN_REDUCE_TENSOR_NORM2,
    CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS,
} cudnnReduceTensorOp_t;

typedef enum {
    CUDNN_ACTIVATION_SIGMOID,
    CUDNN_ACTIVATION_RELU,
    CUDNN_ACTIVATION_TANH,
    CUDNN_ACTIVATION_CLIPPED_RELU,
    CUDNN_ACTIVATION_ELU,
    CUDNN_ACTIVATION_IDENTITY,
    CUDNN_ACTIVATION_SWISH,
} cudnnActivationMode_t;

typedef enum {
    CUDNN_CONVOLUTION,
    CUDNN_CROSS_CORRELATION,
} cudnnConvolutionMode_t;

size_t cudnnGetVersion(void);
size_t cudnnGetCudartVersion(void);
const char *cudnnGetErrorString(cudnnStatus_t status);
/* Takes the text of this thread's latest bad argument. */
void cudnnGetLastErrorString(char *message, size_t capacity);
cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int *value);
cudnnStatus_t cudnnCreate(cudnnHandle_t *handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
