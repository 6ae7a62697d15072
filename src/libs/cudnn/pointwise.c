/* Arithmetic on the elements of tensors. */
#include "libs/cudnn/tensor.h"

struct cudnnOpTensorStruct {
    cudnnOpTensorOp_t op;
    cudnnDataType_t compute_type;
    cudnnNanPropagation_t nans;
};

DESCRIPTOR(OpTensor, .op = CUDNN_OP_TENSOR_ADD)

cudnnStatus_t cudnnSetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation, cudnnOpTensorOp_t op,
                                         cudnnDataType_t compute_type, cudnnNanPropagation_t nans)
{
    EXPECT(operation && (unsigned)op <= CUDNN_OP_TENSOR_NOT &&
           (unsigned)nans <= CUDNN_PROPAGATE_NAN);
    *operation = (struct cudnnOpTensorStruct){op, compute_type, nans};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetOpTensorDescriptor(cudnnOpTensorDescriptor_t operation, cudnnOpTensorOp_t *op,
                                         cudnnDataType_t *compute_type, cudnnNanPropagation_t *nans)
{
    EXPECT(operation);
    ANSWER(op, operation->op);
    ANSWER(compute_type, operation->compute_type);
    ANSWER(nans, operation->nans);
    return CUDNN_STATUS_SUCCESS;
}

/* `job` has its operation and its factors. */
static cudnnStatus_t run(const char *call, cudnnHandle_t handle, Pointwise job, Operand a,
                         Operand b, Operand c)
{
    REQUIRE(call, handle && a.data && b.data && c.data);
    TRY(tensor_check(call, a.tensor));
    TRY(tensor_check(call, b.tensor));
    REQUIRE(call, tensor_broadcasts(a.tensor, c.tensor) && tensor_broadcasts(b.tensor, c.tensor));
    REQUIRE(call, precision_of(a.tensor->type) == precision_of(b.tensor->type));
    Walk walk = walk_as_stored(c.tensor, NO_AXES);
    job.count = tensor_count(c.tensor);
    job.a = walk_view(&walk, a.tensor, a.data);
    job.b = walk_view(&walk, b.tensor, b.data);
    job.c = walk_view(&walk, c.tensor, c.data);
    Steps steps = call_begin(handle);
    queue_pointwise(&steps, &job);
    return call_finish(&steps);
}

static cudnnStatus_t copy(const char *call, cudnnHandle_t handle, const void *alpha, Operand from,
                          const void *beta, Operand to)
{
    REQUIRE(call, alpha && beta);
    TRY(tensor_check(call, to.tensor));
    Blend blend = blend_at(alpha, beta, to.tensor->type);
    return run(call, handle, (Pointwise){.op = OP_COPY, .a_alpha = blend.alpha, .beta = blend.beta},
               from, from, to);
}

cudnnStatus_t cudnnTransformTensor(cudnnHandle_t handle, const void *alpha, Tensor *x_desc,
                                   const void *x, const void *beta, Tensor *y_desc, void *y)
{
    EXPECT(x_desc && y_desc && tensor_same_shape(x_desc, y_desc));
    return copy(__func__, handle, alpha, (Operand){x_desc, x}, beta, (Operand){y_desc, y});
}

cudnnStatus_t cudnnAddTensor(cudnnHandle_t handle, const void *alpha, Tensor *a_desc, const void *a,
                             const void *beta, Tensor *c_desc, void *c)
{
    EXPECT(a_desc && c_desc && a_desc->type == c_desc->type);
    return copy(__func__, handle, alpha, (Operand){a_desc, a}, beta, (Operand){c_desc, c});
}

cudnnStatus_t cudnnSetTensor(cudnnHandle_t handle, Tensor *y_desc, void *y, const void *value)
{
    EXPECT(value);
    TRY(tensor_check(__func__, y_desc));
    Operand own = {y_desc, y};
    Pointwise job = {.op = OP_FILL, .a_alpha = scalar(host_element(value, y_desc->type))};
    return run(__func__, handle, job, own, own, own);
}

cudnnStatus_t cudnnScaleTensor(cudnnHandle_t handle, Tensor *y_desc, void *y, const void *alpha)
{
    EXPECT(alpha);
    TRY(tensor_check(__func__, y_desc));
    Operand own = {y_desc, y};
    Pointwise job = {.op = OP_FILL, .beta = factor_at(alpha, y_desc->type)};
    return run(__func__, handle, job, own, own, own);
}

cudnnStatus_t cudnnOpTensor(cudnnHandle_t handle, cudnnOpTensorDescriptor_t operation,
                            const void *a_alpha, Tensor *a_desc, const void *a, const void *b_alpha,
                            Tensor *b_desc, const void *b, const void *beta, Tensor *c_desc,
                            void *c)
{
    EXPECT(operation && a_alpha && beta);
    bool unary = operation->op >= CUDNN_OP_TENSOR_SQRT;
    EXPECT(unary || b_alpha);
    TRY(tensor_check(__func__, c_desc));
    SUPPORT(__func__, operation->compute_type == precision_of(c_desc->type),
            "compute type %d for data type %d", (int)operation->compute_type, (int)c_desc->type);
    Pointwise job = {.op = operation->op,
                     .propagate_nans = operation->nans,
                     .a_alpha = factor_at(a_alpha, c_desc->type),
                     .b_alpha = factor_at(unary ? a_alpha : b_alpha, c_desc->type),
                     .beta = factor_at(beta, c_desc->type)};
    Operand first = {a_desc, a}, second = {b_desc, b};
    return run(__func__, handle, job, first, unary ? first : second, (Operand){c_desc, c});
}
