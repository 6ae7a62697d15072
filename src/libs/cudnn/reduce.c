/* Reductions, of which the gradient of a bias is one. */
#include "libs/cudnn/tensor.h"

struct cudnnReduceTensorStruct {
    cudnnReduceTensorOp_t op;
    cudnnDataType_t compute_type;
    cudnnNanPropagation_t nans;
    cudnnReduceTensorIndices_t indices;
    cudnnIndicesType_t index_type;
};

DESCRIPTOR(ReduceTensor, .op = CUDNN_REDUCE_TENSOR_ADD)

cudnnStatus_t cudnnSetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction,
                                             cudnnReduceTensorOp_t op, cudnnDataType_t compute_type,
                                             cudnnNanPropagation_t nans,
                                             cudnnReduceTensorIndices_t indices,
                                             cudnnIndicesType_t index_type)
{
    EXPECT(reduction && (unsigned)op <= CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS);
    EXPECT((unsigned)nans <= CUDNN_PROPAGATE_NAN && (unsigned)index_type <= CUDNN_8BIT_INDICES);
    EXPECT((unsigned)indices <= CUDNN_REDUCE_TENSOR_FLATTENED_INDICES);
    *reduction = (struct cudnnReduceTensorStruct){op, compute_type, nans, indices, index_type};
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t
cudnnGetReduceTensorDescriptor(cudnnReduceTensorDescriptor_t reduction, cudnnReduceTensorOp_t *op,
                               cudnnDataType_t *compute_type, cudnnNanPropagation_t *nans,
                               cudnnReduceTensorIndices_t *indices, cudnnIndicesType_t *index_type)
{
    EXPECT(reduction);
    ANSWER(op, reduction->op);
    ANSWER(compute_type, reduction->compute_type);
    ANSWER(nans, reduction->nans);
    ANSWER(indices, reduction->indices);
    ANSWER(index_type, reduction->index_type);
    return CUDNN_STATUS_SUCCESS;
}

static size_t index_bytes(cudnnReduceTensorDescriptor_t reduction, const Tensor *c)
{
    bool selects =
        reduction->op >= CUDNN_REDUCE_TENSOR_MIN && reduction->op <= CUDNN_REDUCE_TENSOR_AMAX;
    return selects && reduction->indices ? tensor_count(c) * sizeof(unsigned) : 0;
}

/* Fills in all of `layer` but its factors. */
static cudnnStatus_t prepare(const char *call, cudnnHandle_t handle,
                             cudnnReduceTensorDescriptor_t reduction, Operand a, Operand c,
                             Layer *layer)
{
    REQUIRE(call, handle && reduction);
    TRY(tensor_check(call, a.tensor));
    TRY(tensor_check(call, c.tensor));
    REQUIRE(call, tensor_broadcasts(c.tensor, a.tensor));
    SUPPORT(call, precision_of(a.tensor->type) == precision_of(c.tensor->type),
            "mixing double with another type");
    bool indexed = index_bytes(reduction, c.tensor);
    SUPPORT(call, !indexed || reduction->index_type == CUDNN_32BIT_INDICES,
            "an index of other than 32 bits");
    Walk walk = (indexed ? walk_row_major : walk_as_stored)(a.tensor, tensor_unit_axes(c.tensor));
    *layer = (Layer){.lines = walk_lines(&walk),
                     .x = walk_view(&walk, a.tensor, a.data),
                     .y = walk_view(&walk, c.tensor, c.data)};
    return CUDNN_STATUS_SUCCESS;
}

static Steps measure(const Layer *layer)
{
    Steps steps = {.measuring = true};
    queue_reduction(&steps, layer, (Reduction){.op = CUDNN_REDUCE_TENSOR_ADD});
    return steps;
}

cudnnStatus_t cudnnGetReductionIndicesSize(cudnnHandle_t handle,
                                           cudnnReduceTensorDescriptor_t reduction, Tensor *a_desc,
                                           Tensor *c_desc, size_t *size)
{
    EXPECT(size);
    Layer layer;
    TRY(prepare(__func__, handle, reduction, (Operand){a_desc, NULL}, (Operand){c_desc, NULL},
                &layer));
    *size = index_bytes(reduction, c_desc);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetReductionWorkspaceSize(cudnnHandle_t handle,
                                             cudnnReduceTensorDescriptor_t reduction,
                                             Tensor *a_desc, Tensor *c_desc, size_t *size)
{
    EXPECT(size);
    Layer layer;
    TRY(prepare(__func__, handle, reduction, (Operand){a_desc, NULL}, (Operand){c_desc, NULL},
                &layer));
    Steps measured = measure(&layer);
    *size = call_workspace_size(&measured);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnReduceTensor(cudnnHandle_t handle, cudnnReduceTensorDescriptor_t reduction,
                                void *indices, size_t indices_size, void *workspace,
                                size_t workspace_size, const void *alpha, Tensor *a_desc,
                                const void *a, const void *beta, Tensor *c_desc, void *c)
{
    EXPECT(alpha && a && beta && c);
    Layer layer;
    TRY(prepare(__func__, handle, reduction, (Operand){a_desc, a}, (Operand){c_desc, c}, &layer));
    size_t needed = index_bytes(reduction, c_desc);
    EXPECT(!needed || (indices && indices_size >= needed));
    layer.blend = blend_at(alpha, beta, c_desc->type);
    Steps measured = measure(&layer), steps = call_begin(handle);
    call_offer_workspace(&steps, &measured, workspace, workspace_size);
    queue_reduction(&steps, &layer,
                    (Reduction){reduction->op, reduction->nans, needed ? indices : NULL});
    return call_finish(&steps);
}

cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void *alpha, Tensor *dy_desc,
                                           const void *dy, const void *beta, Tensor *db_desc,
                                           void *db)
{
    EXPECT(dy_desc && db_desc && dy_desc->type == db_desc->type);
    EXPECT(db_desc->size[1] == dy_desc->size[1] &&
           tensor_count(db_desc) == (size_t)db_desc->size[1]);
    struct cudnnReduceTensorStruct sum = {.op = CUDNN_REDUCE_TENSOR_ADD};
    return cudnnReduceTensor(handle, &sum, NULL, 0, NULL, 0, alpha, dy_desc, dy, beta, db_desc, db);
}
