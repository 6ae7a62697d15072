/* The descriptor of a convolution, and the shapes that agree with it. */
#include "libs/cudnn/convolution.h"

#include <string.h>

DESCRIPTOR(Convolution, .groups = 1)

cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution, int rank,
                                              const int paddings[], const int strides[],
                                              const int dilations[], cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute_type)
{
    EXPECT(convolution && (unsigned)mode <= CUDNN_CROSS_CORRELATION);
    EXPECT((unsigned)compute_type <= CUDNN_DATA_FAST_FLOAT_FOR_FP8);
    Window window;
    TRY(window_set(__func__, &window, rank, dilations, paddings, strides));
    memcpy(convolution->dilation, window.size, sizeof window.size);
    memcpy(convolution->padding, window.padding, sizeof window.padding);
    memcpy(convolution->stride, window.stride, sizeof window.stride);
    convolution->rank = rank;
    convolution->mode = mode;
    convolution->compute_type = compute_type;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int h_padding, int w_padding, int h_stride,
                                              int w_stride, int h_dilation, int w_dilation,
                                              cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute_type)
{
    return cudnnSetConvolutionNdDescriptor(convolution, 2, (int[]){h_padding, w_padding},
                                           (int[]){h_stride, w_stride},
                                           (int[]){h_dilation, w_dilation}, mode, compute_type);
}

cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int capacity, int *rank, int paddings[],
                                              int strides[], int dilations[],
                                              cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type)
{
    EXPECT(convolution && capacity >= 0);
    ANSWER(rank, convolution->rank);
    window_answer(convolution->padding, convolution->rank, capacity, paddings);
    window_answer(convolution->stride, convolution->rank, capacity, strides);
    window_answer(convolution->dilation, convolution->rank, capacity, dilations);
    ANSWER(mode, convolution->mode);
    ANSWER(compute_type, convolution->compute_type);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t convolution,
                                              int *h_padding, int *w_padding, int *h_stride,
                                              int *w_stride, int *h_dilation, int *w_dilation,
                                              cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type)
{
    EXPECT(convolution && convolution->rank <= 2);
    ANSWER(h_padding, convolution->padding[1]);
    ANSWER(w_padding, convolution->padding[2]);
    ANSWER(h_stride, convolution->stride[1]);
    ANSWER(w_stride, convolution->stride[2]);
    ANSWER(h_dilation, convolution->dilation[1]);
    ANSWER(w_dilation, convolution->dilation[2]);
    return cudnnGetConvolutionNdDescriptor(convolution, 0, NULL, NULL, NULL, NULL, mode,
                                           compute_type);
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t math)
{
    EXPECT(convolution && (unsigned)math <= CUDNN_FMA_MATH);
    convolution->math = math;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t *math)
{
    EXPECT(convolution && math);
    *math = convolution->math;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int groups)
{
    EXPECT(convolution && groups > 0);
    convolution->groups = groups;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t convolution, int *groups)
{
    EXPECT(convolution && groups);
    *groups = convolution->groups;
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t output_sizes(const char *call, cudnnConvolutionDescriptor_t how,
                                  const Tensor *x, const Tensor *w, int sizes[2 + SPATIAL])
{
    REQUIRE(call, how && x && w && w->rank == 2 + how->rank);
    REQUIRE(call, x->size[1] == (int64_t)w->size[1] * how->groups && w->size[0] % how->groups == 0);
    Window window;
    memcpy(window.padding, how->padding, sizeof window.padding);
    memcpy(window.stride, how->stride, sizeof window.stride);
    for (int i = 2, axis = SPATIAL - how->rank; i < w->rank; i++, axis++) {
        int64_t reach = (int64_t)(w->size[i] - 1) * how->dilation[axis] + 1;
        window.size[axis] = reach < LONGEST_AXIS ? reach : LONGEST_AXIS;
    }
    TRY(window_output(call, &window, how->rank, x, sizes));
    sizes[1] = w->size[0];
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    Tensor *x_desc, cudnnFilterDescriptor_t w_desc,
                                                    int rank, int sizes[])
{
    int output[2 + SPATIAL];
    TRY(output_sizes(__func__, convolution, x_desc, filter_tensor(w_desc), output));
    EXPECT(sizes && rank == x_desc->rank);
    memcpy(sizes, output, rank * sizeof *sizes);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t convolution,
                                                    Tensor *x_desc, cudnnFilterDescriptor_t w_desc,
                                                    int *n, int *c, int *h, int *w)
{
    EXPECT(n && c && h && w);
    int sizes[4];
    TRY(cudnnGetConvolutionNdForwardOutputDim(convolution, x_desc, w_desc, 4, sizes));
    *n = sizes[0], *c = sizes[1], *h = sizes[2], *w = sizes[3];
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t convolution_check(const char *call, const Convolution *convolution)
{
    const Tensor *x = convolution->x.tensor, *w = convolution->w.tensor, *y = convolution->y.tensor;
    TRY(tensor_check(call, x));
    TRY(tensor_check(call, w));
    TRY(tensor_check(call, y));
    REQUIRE(call, w->type == x->type && y->type == x->type);
    int sizes[2 + SPATIAL];
    TRY(output_sizes(call, convolution->how, x, w, sizes));
    REQUIRE(call, y->rank == x->rank && memcmp(y->size, sizes, y->rank * sizeof *sizes) == 0);
    cudnnDataType_t compute_type = convolution->how->compute_type;
    SUPPORT(call, compute_type == x->type || compute_type == precision_of(x->type),
            "compute type %d for data type %d", (int)compute_type, (int)x->type);
    return CUDNN_STATUS_SUCCESS;
}
