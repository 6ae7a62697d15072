/* Batch normalisation. A line is all the elements that share one scale and bias. */
#include "libs/cudnn/batch_norm.h"

static unsigned batch_axes(cudnnBatchNormMode_t mode)
{
    return mode == CUDNN_BATCHNORM_PER_ACTIVATION ? BATCH_AXIS : ALL_AXES & ~CHANNEL_AXIS;
}

cudnnStatus_t cudnnDeriveBNTensorDescriptor(Tensor *parameters_desc, Tensor *x_desc,
                                            cudnnBatchNormMode_t mode)
{
    EXPECT((unsigned)mode <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    TRY(tensor_check(__func__, x_desc));
    int sizes[CUDNN_DIM_MAX];
    for (int axis = 0; axis < CUDNN_DIM_MAX; axis++)
        sizes[axis] = batch_axes(mode) >> axis & 1 ? 1 : x_desc->size[axis];
    return cudnnSetTensorNdDescriptorEx(parameters_desc, CUDNN_TENSOR_NCHW,
                                        precision_of(x_desc->type), x_desc->rank, sizes);
}

/* Completes `norm`, and queues the layer, which has been checked. */
static cudnnStatus_t run(const char *call, cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                         Tensor *x, const Tensor *parameters, const Layer *layer, BatchNorm norm,
                         void (*queue)(Steps *, const Layer *, const BatchNorm *))
{
    REQUIRE(call, handle && norm.scale && norm.epsilon.wide >= CUDNN_BN_MIN_EPSILON);
    REQUIRE(call, !norm.running_mean == !norm.running_variance);
    REQUIRE(call, !norm.saved_mean == !norm.saved_inverse_deviation);
    Tensor derived;
    TRY(cudnnDeriveBNTensorDescriptor(&derived, x, mode));
    TRY(tensor_check_like(call, parameters, norm.scale, &derived));
    Walk walk = walk_as_stored(x, batch_axes(mode));
    norm.axes = walk_view(&walk, parameters, NULL).across;
    Steps steps = call_begin(handle);
    queue(&steps, layer, &norm);
    return call_finish(&steps);
}

cudnnStatus_t cudnnBatchNormalizationForwardInference(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    Tensor *x_desc, const void *x, Tensor *y_desc, void *y, Tensor *parameters_desc,
    const void *scale, const void *bias, const void *mean, const void *variance, double epsilon)
{
    EXPECT(bias && mean);
    Layer layer;
    TRY(layer_forward(__func__, &layer, batch_axes(mode), alpha, (Operand){x_desc, x}, beta,
                      (Operand){y_desc, y}));
    BatchNorm norm = {.epsilon = scalar(epsilon),
                      .scale = scale,
                      .bias = bias,
                      .running_mean = (void *)mean,
                      .running_variance = (void *)variance};
    return run(__func__, handle, mode, x_desc, parameters_desc, &layer, norm,
               queue_batch_norm_inference);
}

cudnnStatus_t batch_norm_check_fusion(const char *call, cudnnBatchNormOps_t fusion,
                                      cudnnActivationDescriptor_t activation)
{
    REQUIRE(call, (unsigned)fusion <= CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION);
    if (fusion == CUDNN_BATCHNORM_OPS_BN)
        return CUDNN_STATUS_SUCCESS;
    REQUIRE(call, activation);
    SUPPORT(call, activation->mode == CUDNN_ACTIVATION_RELU, "a fused activation other than ReLU");
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t fuse(const char *call, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
                          cudnnActivationDescriptor_t activation, const Tensor *x, Operand z,
                          BatchNorm *norm)
{
    TRY(batch_norm_check_fusion(call, fusion, activation));
    norm->rectify = fusion != CUDNN_BATCHNORM_OPS_BN;
    norm->propagate_nans = norm->rectify && activation->nans;
    if (fusion == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION) {
        TRY(tensor_check_like(call, z.tensor, z.data, x));
        Walk walk = walk_as_stored(x, batch_axes(mode));
        norm->z = walk_view(&walk, z.tensor, z.data);
    }
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, const void *alpha,
    const void *beta, Tensor *x_desc, const void *x, Tensor *z_desc, const void *z, Tensor *y_desc,
    void *y, Tensor *parameters_desc, const void *scale, const void *bias, double factor,
    void *running_mean, void *running_variance, double epsilon, void *saved_mean,
    void *saved_inverse_deviation, cudnnActivationDescriptor_t activation, void *workspace,
    size_t workspace_size, void *reserve, size_t reserve_size)
{
    EXPECT((workspace || !workspace_size) && (reserve || !reserve_size));
    EXPECT(bias);
    Layer layer;
    TRY(layer_forward(__func__, &layer, batch_axes(mode), alpha, (Operand){x_desc, x}, beta,
                      (Operand){y_desc, y}));
    BatchNorm norm = {.epsilon = scalar(epsilon),
                      .factor = scalar(factor),
                      .scale = scale,
                      .bias = bias,
                      .running_mean = running_mean,
                      .running_variance = running_variance,
                      .saved_mean = saved_mean,
                      .saved_inverse_deviation = saved_inverse_deviation};
    TRY(fuse(__func__, mode, fusion, activation, x_desc, (Operand){z_desc, z}, &norm));
    return run(__func__, handle, mode, x_desc, parameters_desc, &layer, norm,
               queue_batch_norm_training);
}

cudnnStatus_t cudnnBatchNormalizationBackwardEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    const void *data_alpha, const void *data_beta, const void *parameter_alpha,
    const void *parameter_beta, Tensor *x_desc, const void *x, Tensor *y_desc, const void *y,
    Tensor *dy_desc, const void *dy, Tensor *dz_desc, void *dz, Tensor *dx_desc, void *dx,
    Tensor *parameters_desc, const void *scale, const void *bias, void *scale_gradient,
    void *bias_gradient, double epsilon, const void *saved_mean,
    const void *saved_inverse_deviation, cudnnActivationDescriptor_t activation, void *workspace,
    size_t workspace_size, void *reserve, size_t reserve_size)
{
    EXPECT((workspace || !workspace_size) && (reserve || !reserve_size));
    EXPECT(bias || fusion == CUDNN_BATCHNORM_OPS_BN);
    EXPECT(parameter_alpha && parameter_beta && scale_gradient && bias_gradient);
    Layer layer;
    Operand input = {x_desc, x}, output = {y_desc, y};
    TRY(layer_backward(__func__, &layer, batch_axes(mode), data_alpha, input,
                       fusion == CUDNN_BATCHNORM_OPS_BN ? input : output, (Operand){dy_desc, dy},
                       data_beta, (Operand){dx_desc, dx}));
    BatchNorm norm = {.epsilon = scalar(epsilon),
                      .gradient_blend = blend_at(parameter_alpha, parameter_beta, x_desc->type),
                      .scale = scale,
                      .saved_mean = (void *)saved_mean,
                      .saved_inverse_deviation = (void *)saved_inverse_deviation,
                      .scale_gradient = scale_gradient,
                      .bias_gradient = bias_gradient};
    TRY(fuse(__func__, mode, fusion, activation, x_desc, (Operand){dz_desc, dz}, &norm));
    return run(__func__, handle, mode, x_desc, parameters_desc, &layer, norm,
               queue_batch_norm_training);
}
