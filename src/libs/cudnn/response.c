/* Local response normalisation. */
#include "libs/cudnn/tensor.h"

struct cudnnLRNStruct {
    unsigned width;
    double alpha, beta, k;
};

DESCRIPTOR(LRN, .width = 5, .alpha = 1e-4, .beta = 0.75, .k = 2)

cudnnStatus_t cudnnSetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned width, double alpha,
                                    double beta, double k)
{
    EXPECT(lrn && width >= CUDNN_LRN_MIN_N && width <= CUDNN_LRN_MAX_N);
    EXPECT(beta >= CUDNN_LRN_MIN_BETA && k >= CUDNN_LRN_MIN_K);
    *lrn = (struct cudnnLRNStruct){width, alpha, beta, k};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetLRNDescriptor(cudnnLRNDescriptor_t lrn, unsigned *width, double *alpha,
                                    double *beta, double *k)
{
    EXPECT(lrn);
    ANSWER(width, lrn->width);
    ANSWER(alpha, lrn->alpha);
    ANSWER(beta, lrn->beta);
    ANSWER(k, lrn->k);
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t run(const char *call, cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                         cudnnLRNMode_t mode, const Layer *layer)
{
    REQUIRE(call, handle && lrn && mode == CUDNN_LRN_CROSS_CHANNEL_DIM1);
    Steps steps = call_begin(handle);
    queue_response(&steps, layer,
                   (Response){.behind = (lrn->width - 1) / 2,
                              .ahead = lrn->width / 2,
                              .k = scalar(lrn->k),
                              .weight = scalar(lrn->alpha / lrn->width),
                              .power = scalar(lrn->beta)});
    return call_finish(&steps);
}

cudnnStatus_t cudnnLRNCrossChannelForward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                          cudnnLRNMode_t mode, const void *alpha, Tensor *x_desc,
                                          const void *x, const void *beta, Tensor *y_desc, void *y)
{
    Layer layer;
    TRY(layer_forward(__func__, &layer, CHANNEL_AXIS, alpha, (Operand){x_desc, x}, beta,
                      (Operand){y_desc, y}));
    return run(__func__, handle, lrn, mode, &layer);
}

cudnnStatus_t cudnnLRNCrossChannelBackward(cudnnHandle_t handle, cudnnLRNDescriptor_t lrn,
                                           cudnnLRNMode_t mode, const void *alpha, Tensor *y_desc,
                                           const void *y, Tensor *dy_desc, const void *dy,
                                           Tensor *x_desc, const void *x, const void *beta,
                                           Tensor *dx_desc, void *dx)
{
    Layer layer;
    TRY(layer_backward(__func__, &layer, CHANNEL_AXIS, alpha, (Operand){x_desc, x},
                       (Operand){y_desc, y}, (Operand){dy_desc, dy}, beta, (Operand){dx_desc, dx}));
    return run(__func__, handle, lrn, mode, &layer);
}
