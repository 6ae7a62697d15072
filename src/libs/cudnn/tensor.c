/* Tensor and filter descriptors. */
#include "libs/cudnn/tensor.h"

#include <limits.h>

DESCRIPTOR(Tensor, .rank = 0)
DESCRIPTOR(Filter, .format = CUDNN_TENSOR_NCHW)

static size_t element_size(cudnnDataType_t type)
{
    switch (type) {
    case CUDNN_DATA_DOUBLE:
    case CUDNN_DATA_INT64: return 8;
    case CUDNN_DATA_FLOAT:
    case CUDNN_DATA_INT32: return 4;
    case CUDNN_DATA_HALF:
    case CUDNN_DATA_BFLOAT16: return 2;
    default: return 1;
    }
}

/* The elements from the first to the last. */
static size_t span(const Tensor *tensor)
{
    size_t last = 0;
    for (int axis = 0; axis < tensor->rank; axis++)
        last += (size_t)(tensor->size[axis] - 1) * tensor->stride[axis];
    return last + 1;
}

static cudnnStatus_t check_shape(const char *call, cudnnDataType_t type, int rank, const int *sizes)
{
    REQUIRE(call, sizes && rank > 0 && (unsigned)type <= CUDNN_DATA_FAST_FLOAT_FOR_FP8);
    SUPPORT(call, rank <= CUDNN_DIM_MAX, "a rank of %d", rank);
    SUPPORT(call,
            type != CUDNN_DATA_INT8x4 && type != CUDNN_DATA_UINT8x4 && type != CUDNN_DATA_INT8x32,
            "a vector data type");
    double count = 1;
    for (int axis = 0; axis < rank; axis++) {
        REQUIRE(call, sizes[axis] > 0);
        count *= sizes[axis];
    }
    SUPPORT(call, count <= INT_MAX, "a tensor of 2^31 elements or more");
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t set_strided(const char *call, Tensor *tensor, cudnnDataType_t type, int rank,
                                 const int *sizes, const int *strides)
{
    REQUIRE(call, tensor && strides);
    TRY(check_shape(call, type, rank, sizes));
    Tensor made = {.type = type, .rank = rank};
    for (int axis = 0; axis < CUDNN_DIM_MAX; axis++) {
        made.size[axis] = axis < rank ? sizes[axis] : 1;
        made.stride[axis] = axis < rank ? strides[axis] : 1;
        REQUIRE(call, made.stride[axis] > 0);
    }
    SUPPORT(call, span(&made) <= INT_MAX, "a tensor that spans 2^31 elements or more");
    *tensor = made;
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t set_packed(const char *call, Tensor *tensor, cudnnTensorFormat_t format,
                                cudnnDataType_t type, int rank, const int *sizes)
{
    REQUIRE(call, (unsigned)format <= CUDNN_TENSOR_NCHW_VECT_C);
    TRY(check_shape(call, type, rank, sizes));
    SUPPORT(call, format != CUDNN_TENSOR_NCHW_VECT_C, "CUDNN_TENSOR_NCHW_VECT_C");
    bool channels_last = format == CUDNN_TENSOR_NHWC && rank > 1;
    int strides[CUDNN_DIM_MAX], next = channels_last ? sizes[1] : 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        bool placed = channels_last && axis == 1;
        strides[axis] = placed ? 1 : next;
        next *= placed ? 1 : sizes[axis];
    }
    return set_strided(call, tensor, type, rank, sizes, strides);
}

cudnnStatus_t cudnnSetTensor4dDescriptor(Tensor *tensor, cudnnTensorFormat_t format,
                                         cudnnDataType_t type, int n, int c, int h, int w)
{
    return set_packed(__func__, tensor, format, type, 4, (int[]){n, c, h, w});
}

cudnnStatus_t cudnnSetTensor4dDescriptorEx(Tensor *tensor, cudnnDataType_t type, int n, int c,
                                           int h, int w, int n_stride, int c_stride, int h_stride,
                                           int w_stride)
{
    return set_strided(__func__, tensor, type, 4, (int[]){n, c, h, w},
                       (int[]){n_stride, c_stride, h_stride, w_stride});
}

cudnnStatus_t cudnnSetTensorNdDescriptor(Tensor *tensor, cudnnDataType_t type, int rank,
                                         const int sizes[], const int strides[])
{
    return set_strided(__func__, tensor, type, rank, sizes, strides);
}

cudnnStatus_t cudnnSetTensorNdDescriptorEx(Tensor *tensor, cudnnTensorFormat_t format,
                                           cudnnDataType_t type, int rank, const int sizes[])
{
    return set_packed(__func__, tensor, format, type, rank, sizes);
}

static void answer_four(const int *values, int *const answers[4])
{
    for (int i = 0; i < 4; i++)
        ANSWER(answers[i], values[i]);
}

cudnnStatus_t cudnnGetTensor4dDescriptor(Tensor *tensor, cudnnDataType_t *type, int *n, int *c,
                                         int *h, int *w, int *n_stride, int *c_stride,
                                         int *h_stride, int *w_stride)
{
    EXPECT(tensor && tensor->rank <= 4);
    ANSWER(type, tensor->type);
    answer_four(tensor->size, (int *[]){n, c, h, w});
    answer_four(tensor->stride, (int *[]){n_stride, c_stride, h_stride, w_stride});
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetTensorNdDescriptor(Tensor *tensor, int capacity, cudnnDataType_t *type,
                                         int *rank, int sizes[], int strides[])
{
    EXPECT(tensor && capacity >= 0);
    ANSWER(type, tensor->type);
    ANSWER(rank, tensor->rank);
    for (int axis = 0; axis < capacity && axis < tensor->rank; axis++) {
        if (sizes)
            sizes[axis] = tensor->size[axis];
        if (strides)
            strides[axis] = tensor->stride[axis];
    }
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetTensorSizeInBytes(Tensor *tensor, size_t *size)
{
    EXPECT(tensor && tensor->rank && size);
    *size = span(tensor) * element_size(tensor->type);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilterNdDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int rank, const int sizes[])
{
    EXPECT(filter);
    TRY(set_packed(__func__, &filter->tensor, format, type, rank, sizes));
    filter->format = format;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t type,
                                         cudnnTensorFormat_t format, int k, int c, int h, int w)
{
    return cudnnSetFilterNdDescriptor(filter, type, format, 4, (int[]){k, c, h, w});
}

cudnnStatus_t cudnnGetFilterNdDescriptor(cudnnFilterDescriptor_t filter, int capacity,
                                         cudnnDataType_t *type, cudnnTensorFormat_t *format,
                                         int *rank, int sizes[])
{
    EXPECT(filter && capacity >= 0);
    ANSWER(format, filter->format);
    return cudnnGetTensorNdDescriptor(&filter->tensor, capacity, type, rank, sizes, NULL);
}

cudnnStatus_t cudnnGetFilter4dDescriptor(cudnnFilterDescriptor_t filter, cudnnDataType_t *type,
                                         cudnnTensorFormat_t *format, int *k, int *c, int *h,
                                         int *w)
{
    EXPECT(filter && filter->tensor.rank <= 4);
    ANSWER(type, filter->tensor.type);
    ANSWER(format, filter->format);
    answer_four(filter->tensor.size, (int *[]){k, c, h, w});
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetFilterSizeInBytes(cudnnFilterDescriptor_t filter, size_t *size)
{
    EXPECT(filter);
    return cudnnGetTensorSizeInBytes(&filter->tensor, size);
}
