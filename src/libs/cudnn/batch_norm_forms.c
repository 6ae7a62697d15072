/* The calls that follow from the extended forms of batch normalisation: their sizes, which are zero
 * whatever the tensors, and the forms without a fusion. */
#include "libs/cudnn/batch_norm.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cudnnStatus_t answer_size(const char *call, cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                 cudnnBatchNormOps_t fusion, cudnnActivationDescriptor_t activation,
                                 const Tensor *x, size_t *size)
{
    REQUIRE(call, handle && size && (unsigned)mode <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    TRY(tensor_check(call, x));
    TRY(batch_norm_check_fusion(call, fusion, activation));
    *size = 0;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, Tensor *x_desc,
    Tensor *z_desc, Tensor *y_desc, Tensor *parameters_desc, cudnnActivationDescriptor_t activation,
    size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, activation, x_desc, size);
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, Tensor *x_desc,
    Tensor *y_desc, Tensor *dy_desc, Tensor *dz_desc, Tensor *dx_desc, Tensor *parameters_desc,
    cudnnActivationDescriptor_t activation, size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, activation, x_desc, size);
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    cudnnActivationDescriptor_t activation, Tensor *x_desc, size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, activation, x_desc, size);
}

cudnnStatus_t cudnnBatchNormalizationForwardTraining(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *alpha, const void *beta,
    Tensor *x_desc, const void *x, Tensor *y_desc, void *y, Tensor *parameters_desc,
    const void *scale, const void *bias, double factor, void *running_mean, void *running_variance,
    double epsilon, void *saved_mean, void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationForwardTrainingEx(
        handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, x_desc, x, NULL, NULL, y_desc, y,
        parameters_desc, scale, bias, factor, running_mean, running_variance, epsilon, saved_mean,
        saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}

cudnnStatus_t cudnnBatchNormalizationBackward(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, const void *data_alpha, const void *data_beta,
    const void *parameter_alpha, const void *parameter_beta, Tensor *x_desc, const void *x,
    Tensor *dy_desc, const void *dy, Tensor *dx_desc, void *dx, Tensor *parameters_desc,
    const void *scale, void *scale_gradient, void *bias_gradient, double epsilon,
    const void *saved_mean, const void *saved_inverse_deviation)
{
    return cudnnBatchNormalizationBackwardEx(
        handle, mode, CUDNN_BATCHNORM_OPS_BN, data_alpha, data_beta, parameter_alpha,
        parameter_beta, x_desc, x, NULL, NULL, dy_desc, dy, NULL, NULL, dx_desc, dx,
        parameters_desc, scale, NULL, scale_gradient, bias_gradient, epsilon, saved_mean,
        saved_inverse_deviation, NULL, NULL, 0, NULL, 0);
}
