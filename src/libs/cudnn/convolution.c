/* The calls that run a convolution. */
#include "libs/cudnn/convolution.h"
#include "libs/cudnn/activation.h"

typedef struct {
    cudnnHandle_t handle;
    const void *alpha, *beta;
    int algorithm;
    void *workspace;
    size_t workspace_size;
} Request;

static cudnnStatus_t run(const char *call, Request request, Convolution convolution, Product ending)
{
    REQUIRE(call, request.handle && request.alpha && request.beta);
    REQUIRE(call, convolution.x.data && convolution.w.data && convolution.y.data);
    REQUIRE(call, request.algorithm >= 0 && request.algorithm < algorithm_count(convolution.pass));
    TRY(convolution_check(call, &convolution));
    ending.blend = blend_at(request.alpha, request.beta, convolution.x.tensor->type);
    Steps measured = convolution_measure(&convolution), steps = call_begin(request.handle);
    call_offer_workspace(&steps, &measured, request.workspace, request.workspace_size);
    convolution_queue(&steps, &convolution, &ending);
    return call_finish(&steps);
}

static const Product plain;

cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha, Tensor *x_desc,
                                      const void *x, cudnnFilterDescriptor_t w_desc, const void *w,
                                      cudnnConvolutionDescriptor_t convolution,
                                      cudnnConvolutionFwdAlgo_t algorithm, void *workspace,
                                      size_t workspace_size, const void *beta, Tensor *y_desc,
                                      void *y)
{
    Convolution pass = {
        PASS_FORWARD, convolution, {x_desc, x}, {filter_tensor(w_desc), w}, {y_desc, y}};
    return run(__func__, (Request){handle, alpha, beta, algorithm, workspace, workspace_size}, pass,
               plain);
}

cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void *alpha,
                                           cudnnFilterDescriptor_t w_desc, const void *w,
                                           Tensor *dy_desc, const void *dy,
                                           cudnnConvolutionDescriptor_t convolution,
                                           cudnnConvolutionBwdDataAlgo_t algorithm, void *workspace,
                                           size_t workspace_size, const void *beta, Tensor *dx_desc,
                                           void *dx)
{
    Convolution pass = {
        PASS_DATA, convolution, {dx_desc, dx}, {filter_tensor(w_desc), w}, {dy_desc, dy}};
    return run(__func__, (Request){handle, alpha, beta, algorithm, workspace, workspace_size}, pass,
               plain);
}

cudnnStatus_t cudnnConvolutionBackwardFilter(
    cudnnHandle_t handle, const void *alpha, Tensor *x_desc, const void *x, Tensor *dy_desc,
    const void *dy, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionBwdFilterAlgo_t algorithm, void *workspace, size_t workspace_size,
    const void *beta, cudnnFilterDescriptor_t dw_desc, void *dw)
{
    Convolution pass = {
        PASS_FILTER, convolution, {x_desc, x}, {filter_tensor(dw_desc), dw}, {dy_desc, dy}};
    return run(__func__, (Request){handle, alpha, beta, algorithm, workspace, workspace_size}, pass,
               plain);
}

static bool same_layout(const Tensor *a, const Tensor *b)
{
    for (int axis = 0; axis < a->rank; axis++)
        if (a->size[axis] > 1 && a->stride[axis] != b->stride[axis])
            return false;
    return true;
}

cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void *alpha, Tensor *x_desc, const void *x,
    cudnnFilterDescriptor_t w_desc, const void *w, cudnnConvolutionDescriptor_t convolution,
    cudnnConvolutionFwdAlgo_t algorithm, void *workspace, size_t workspace_size,
    const void *z_alpha, Tensor *z_desc, const void *z, Tensor *bias_desc, const void *bias,
    cudnnActivationDescriptor_t activation, Tensor *y_desc, void *y)
{
    EXPECT(activation && bias);
    Convolution pass = {
        PASS_FORWARD, convolution, {x_desc, x}, {filter_tensor(w_desc), w}, {y_desc, y}};
    TRY(convolution_check(__func__, &pass));
    TRY(tensor_check_like(__func__, z_desc, z, y_desc));
    TRY(tensor_check(__func__, bias_desc));
    int filters = y_desc->size[1];
    EXPECT(bias_desc->size[1] == filters && tensor_count(bias_desc) == (size_t)filters);
    EXPECT(precision_of(bias_desc->type) == precision_of(y_desc->type));
    SUPPORT(__func__, same_layout(z_desc, y_desc), "a z with other strides than y");
    bool rectify = activation->mode == CUDNN_ACTIVATION_RELU;
    SUPPORT(__func__, rectify || activation->mode == CUDNN_ACTIVATION_IDENTITY,
            "an activation other than ReLU or the identity");
    unsigned stride = bias_desc->stride[1];
    Product ending = {
        .addend = (void *)z,
        .bias = {{(void *)bias, bias_desc->type}, filters / convolution->groups * stride, stride},
        .rectify = rectify,
        .propagate_nans = activation->nans};
    return run(__func__, (Request){handle, alpha, z_alpha, algorithm, workspace, workspace_size},
               pass, ending);
}
