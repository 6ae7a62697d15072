/* The extended forms of batch normalisation. Without a fused activation they are the plain forms,
 * which need neither workspace nor reserve, so most of their parameters say nothing. */
#include "libs/cudnn/tensor.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cudnnStatus_t check_fusion(const char *call, cudnnBatchNormOps_t fusion)
{
    REQUIRE(call, (unsigned)fusion <= CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION);
    SUPPORT(call, fusion == CUDNN_BATCHNORM_OPS_BN, "a fused activation");
    return CUDNN_STATUS_SUCCESS;
}

static cudnnStatus_t answer_size(const char *call, cudnnHandle_t handle, cudnnBatchNormMode_t mode,
                                 cudnnBatchNormOps_t fusion, const Tensor *x, size_t *size)
{
    REQUIRE(call, handle && size && (unsigned)mode <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT);
    TRY(tensor_check(call, x));
    TRY(check_fusion(call, fusion));
    *size = 0;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, Tensor *x_desc,
    Tensor *z_desc, Tensor *y_desc, Tensor *parameters_desc, cudnnActivationDescriptor_t activation,
    size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, x_desc, size);
}

cudnnStatus_t cudnnGetBatchNormalizationBackwardExWorkspaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, Tensor *x_desc,
    Tensor *y_desc, Tensor *dy_desc, Tensor *dz_desc, Tensor *dx_desc, Tensor *parameters_desc,
    cudnnActivationDescriptor_t activation, size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, x_desc, size);
}

cudnnStatus_t cudnnGetBatchNormalizationTrainingExReserveSpaceSize(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion,
    cudnnActivationDescriptor_t activation, Tensor *x_desc, size_t *size)
{
    return answer_size(__func__, handle, mode, fusion, x_desc, size);
}

cudnnStatus_t cudnnBatchNormalizationForwardTrainingEx(
    cudnnHandle_t handle, cudnnBatchNormMode_t mode, cudnnBatchNormOps_t fusion, const void *alpha,
    const void *beta, Tensor *x_desc, const void *x, Tensor *z_desc, const void *z, Tensor *y_desc,
    void *y, Tensor *parameters_desc, const void *scale, const void *bias, double factor,
    void *running_mean, void *running_variance, double epsilon, void *saved_mean,
    void *saved_inverse_deviation, cudnnActivationDescriptor_t activation, void *workspace,
    size_t workspace_size, void *reserve, size_t reserve_size)
{
    TRY(check_fusion(__func__, fusion));
    return cudnnBatchNormalizationForwardTraining(
        handle, mode, alpha, beta, x_desc, x, y_desc, y, parameters_desc, scale, bias, factor,
        running_mean, running_variance, epsilon, saved_mean, saved_inverse_deviation);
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
    TRY(check_fusion(__func__, fusion));
    return cudnnBatchNormalizationBackward(handle, mode, data_alpha, data_beta, parameter_alpha,
                                           parameter_beta, x_desc, x, dy_desc, dy, dx_desc, dx,
                                           parameters_desc, scale, scale_gradient, bias_gradient,
                                           epsilon, saved_mean, saved_inverse_deviation);
}
