/* Pooling. */
#include "libs/cudnn/window.h"

#include <string.h>

struct cudnnPoolingStruct {
    cudnnPoolingMode_t mode;
    cudnnNanPropagation_t nans;
    int rank;
    Window window;
};

DESCRIPTOR(Pooling, .rank = 0)

cudnnStatus_t cudnnSetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int rank, const int sizes[],
                                          const int paddings[], const int strides[])
{
    EXPECT(pooling && (unsigned)mode <= CUDNN_POOLING_MAX_DETERMINISTIC);
    EXPECT((unsigned)nans <= CUDNN_PROPAGATE_NAN);
    Window window;
    TRY(window_set(__func__, &window, rank, sizes, paddings, strides));
    *pooling = (struct cudnnPoolingStruct){mode, nans, rank, window};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling, cudnnPoolingMode_t mode,
                                          cudnnNanPropagation_t nans, int height, int width,
                                          int h_padding, int w_padding, int h_stride, int w_stride)
{
    return cudnnSetPoolingNdDescriptor(pooling, mode, nans, 2, (int[]){height, width},
                                       (int[]){h_padding, w_padding}, (int[]){h_stride, w_stride});
}

cudnnStatus_t cudnnGetPoolingNdDescriptor(cudnnPoolingDescriptor_t pooling, int capacity,
                                          cudnnPoolingMode_t *mode, cudnnNanPropagation_t *nans,
                                          int *rank, int sizes[], int paddings[], int strides[])
{
    EXPECT(pooling && capacity >= 0);
    ANSWER(mode, pooling->mode);
    ANSWER(nans, pooling->nans);
    ANSWER(rank, pooling->rank);
    window_answer(pooling->window.size, pooling->rank, capacity, sizes);
    window_answer(pooling->window.padding, pooling->rank, capacity, paddings);
    window_answer(pooling->window.stride, pooling->rank, capacity, strides);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetPooling2dDescriptor(cudnnPoolingDescriptor_t pooling,
                                          cudnnPoolingMode_t *mode, cudnnNanPropagation_t *nans,
                                          int *height, int *width, int *h_padding, int *w_padding,
                                          int *h_stride, int *w_stride)
{
    EXPECT(pooling && pooling->rank <= 2);
    ANSWER(height, pooling->window.size[1]);
    ANSWER(width, pooling->window.size[2]);
    ANSWER(h_padding, pooling->window.padding[1]);
    ANSWER(w_padding, pooling->window.padding[2]);
    ANSWER(h_stride, pooling->window.stride[1]);
    ANSWER(w_stride, pooling->window.stride[2]);
    return cudnnGetPoolingNdDescriptor(pooling, 0, mode, nans, NULL, NULL, NULL, NULL);
}

cudnnStatus_t cudnnGetPoolingNdForwardOutputDim(cudnnPoolingDescriptor_t pooling, Tensor *x_desc,
                                                int rank, int sizes[])
{
    EXPECT(pooling && sizes && rank == 2 + pooling->rank);
    int output[2 + SPATIAL];
    TRY(window_output(__func__, &pooling->window, pooling->rank, x_desc, output));
    memcpy(sizes, output, rank * sizeof *sizes);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetPooling2dForwardOutputDim(cudnnPoolingDescriptor_t pooling, Tensor *x_desc,
                                                int *n, int *c, int *h, int *w)
{
    EXPECT(n && c && h && w);
    int sizes[4];
    TRY(cudnnGetPoolingNdForwardOutputDim(pooling, x_desc, 4, sizes));
    *n = sizes[0], *c = sizes[1], *h = sizes[2], *w = sizes[3];
    return CUDNN_STATUS_SUCCESS;
}

/* The output may have any windows that begin inside the padded input, as when its size is rounded
 * up. Fills in all of `job` but its tensors. */
static cudnnStatus_t prepare(const char *call, cudnnPoolingDescriptor_t pooling, const void *alpha,
                             const void *beta, const Tensor *input, const Tensor *output,
                             Pooling *job)
{
    REQUIRE(call, pooling && pooling->rank && alpha && beta);
    TRY(tensor_check(call, input));
    TRY(tensor_check(call, output));
    REQUIRE(call, input->rank == 2 + pooling->rank && output->rank == input->rank);
    REQUIRE(call, input->type == output->type);
    REQUIRE(call, input->size[0] == output->size[0] && input->size[1] == output->size[1]);
    const Window *window = &pooling->window;
    for (int i = 2, axis = SPATIAL - pooling->rank; i < input->rank; i++, axis++) {
        SUPPORT(call, input->size[i] < LONGEST_AXIS, "an axis of 2^28 elements or more");
        int64_t last_start = (int64_t)(output->size[i] - 1) * window->stride[axis];
        REQUIRE(call, last_start < input->size[i] + 2 * window->padding[axis]);
    }
    *job = (Pooling){.mode = pooling->mode,
                     .propagate_nans = pooling->nans,
                     .window = *window,
                     .blend = blend_at(alpha, beta, input->type)};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnPoolingForward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                  const void *alpha, Tensor *x_desc, const void *x,
                                  const void *beta, Tensor *y_desc, void *y)
{
    EXPECT(handle && x && y);
    Pooling job;
    TRY(prepare(__func__, pooling, alpha, beta, x_desc, y_desc, &job));
    job.x = tensor_volume(x_desc, x);
    job.y = tensor_volume(y_desc, y);
    Steps steps = call_begin(handle);
    queue_pooling(&steps, &job);
    return call_finish(&steps);
}

cudnnStatus_t cudnnPoolingBackward(cudnnHandle_t handle, cudnnPoolingDescriptor_t pooling,
                                   const void *alpha, Tensor *y_desc, const void *y,
                                   Tensor *dy_desc, const void *dy, Tensor *x_desc, const void *x,
                                   const void *beta, Tensor *dx_desc, void *dx)
{
    EXPECT(handle && dy && dx);
    Pooling job;
    TRY(prepare(__func__, pooling, alpha, beta, dx_desc, dy_desc, &job));
    /* An average needs neither x nor y. */
    if (job.mode == CUDNN_POOLING_MAX || job.mode == CUDNN_POOLING_MAX_DETERMINISTIC) {
        TRY(tensor_check_like(__func__, y_desc, y, dy_desc));
        TRY(tensor_check_like(__func__, x_desc, x, dx_desc));
        EXPECT(x_desc->rank == dx_desc->rank);
        job.x = tensor_volume(x_desc, x);
    }
    job.dy = tensor_volume(dy_desc, dy);
    job.dx = tensor_volume(dx_desc, dx);
    Steps steps = call_begin(handle);
    queue_pooling(&steps, &job);
    return call_finish(&steps);
}
