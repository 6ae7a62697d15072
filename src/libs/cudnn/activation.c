/* Activations and softmax. */
#include "libs/cudnn/activation.h"

DESCRIPTOR(Activation, .swish_beta = 1)

cudnnStatus_t cudnnSetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                                           double coefficient)
{
    EXPECT(activation && (unsigned)mode <= CUDNN_ACTIVATION_SWISH);
    EXPECT((unsigned)nans <= CUDNN_PROPAGATE_NAN);
    *activation = (struct cudnnActivationStruct){mode, nans, coefficient, activation->swish_beta};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetActivationDescriptor(cudnnActivationDescriptor_t activation,
                                           cudnnActivationMode_t *mode, cudnnNanPropagation_t *nans,
                                           double *coefficient)
{
    EXPECT(activation);
    ANSWER(mode, activation->mode);
    ANSWER(nans, activation->nans);
    ANSWER(coefficient, activation->coefficient);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double beta)
{
    EXPECT(activation);
    activation->swish_beta = beta;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetActivationDescriptorSwishBeta(cudnnActivationDescriptor_t activation,
                                                    double *beta)
{
    EXPECT(activation && beta);
    *beta = activation->swish_beta;
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t activate(const char *call, cudnnHandle_t handle,
                              cudnnActivationDescriptor_t activation, const Layer *layer)
{
    REQUIRE(call, handle && activation && activation->mode != CUDNN_ACTIVATION_IDENTITY);
    bool swish = activation->mode == CUDNN_ACTIVATION_SWISH;
    Scalar coefficient = scalar(swish ? activation->swish_beta : activation->coefficient);
    Steps steps = call_begin(handle);
    queue_activation(&steps, layer, (Activation){activation->mode, activation->nans, coefficient});
    return call_finish(&steps);
}

cudnnStatus_t cudnnActivationForward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                     const void *alpha, Tensor *x_desc, const void *x,
                                     const void *beta, Tensor *y_desc, void *y)
{
    Layer layer;
    TRY(layer_forward(__func__, &layer, NO_AXES, alpha, (Operand){x_desc, x}, beta,
                      (Operand){y_desc, y}));
    return activate(__func__, handle, activation, &layer);
}

cudnnStatus_t cudnnActivationBackward(cudnnHandle_t handle, cudnnActivationDescriptor_t activation,
                                      const void *alpha, Tensor *y_desc, const void *y,
                                      Tensor *dy_desc, const void *dy, Tensor *x_desc,
                                      const void *x, const void *beta, Tensor *dx_desc, void *dx)
{
    Layer layer;
    TRY(layer_backward(__func__, &layer, NO_AXES, alpha, (Operand){x_desc, x}, (Operand){y_desc, y},
                       (Operand){dy_desc, dy}, beta, (Operand){dx_desc, dx}));
    return activate(__func__, handle, activation, &layer);
}

static unsigned softmax_axes(cudnnSoftmaxMode_t mode)
{
    return mode == CUDNN_SOFTMAX_MODE_CHANNEL ? CHANNEL_AXIS : ALL_AXES & ~BATCH_AXIS;
}

static cudnnStatus_t softmax(const char *call, cudnnHandle_t handle,
                             cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                             const Layer *layer)
{
    REQUIRE(call, handle && (unsigned)algorithm <= CUDNN_SOFTMAX_LOG);
    REQUIRE(call, (unsigned)mode <= CUDNN_SOFTMAX_MODE_CHANNEL);
    Steps steps = call_begin(handle);
    queue_softmax(&steps, layer, algorithm == CUDNN_SOFTMAX_LOG);
    return call_finish(&steps);
}

cudnnStatus_t cudnnSoftmaxForward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                  cudnnSoftmaxMode_t mode, const void *alpha, Tensor *x_desc,
                                  const void *x, const void *beta, Tensor *y_desc, void *y)
{
    Layer layer;
    TRY(layer_forward(__func__, &layer, softmax_axes(mode), alpha, (Operand){x_desc, x}, beta,
                      (Operand){y_desc, y}));
    return softmax(__func__, handle, algorithm, mode, &layer);
}

cudnnStatus_t cudnnSoftmaxBackward(cudnnHandle_t handle, cudnnSoftmaxAlgorithm_t algorithm,
                                   cudnnSoftmaxMode_t mode, const void *alpha, Tensor *y_desc,
                                   const void *y, Tensor *dy_desc, const void *dy, const void *beta,
                                   Tensor *dx_desc, void *dx)
{
    Layer layer;
    Operand output = {y_desc, y};
    TRY(layer_backward(__func__, &layer, softmax_axes(mode), alpha, output, output,
                       (Operand){dy_desc, dy}, beta, (Operand){dx_desc, dx}));
    return softmax(__func__, handle, algorithm, mode, &layer);
}
