/* Operations between a sparse vector x and a dense vector y. */
#include "libs/cusparse/descriptors.h"

static cusparseStatus_t begin(Call *call, cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y)
{
    TRY(call_begin(call));
    REQUIRE(call, x && y, "a descriptor is null");
    REQUIRE(call, x->entries.columns.lines <= y->matrix.rows,
            "the dense vector is shorter than the sparse one");
    SUPPORT(call, x->entries.values.type == y->matrix.values.type,
            "a pair of vectors of different types");
    TRY(check_sparse(call, x->entries));
    return check_dense(call, y->matrix);
}

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x)
{
    Call *call = RUN(handle, NULL);
    TRY(begin(call, x, y));
    move_values(&call->steps, y->matrix.values, x->entries.columns.list, x->entries.count,
                x->entries.values.data, IN_ORDER);
    return call_finish(call);
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y)
{
    Call *call = RUN(handle, NULL);
    TRY(begin(call, x, y));
    move_values(&call->steps, x->entries.values, IN_ORDER, x->entries.count, y->matrix.values.data,
                x->entries.columns.list);
    return call_finish(call);
}

static cusparseStatus_t combine(Call *call, bool rotate, const void *alpha, const void *beta,
                                cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y)
{
    TRY(begin(call, x, y));
    cudaDataType type = y->matrix.values.type;
    Scaling scaling;
    TRY(check_scaling(call, alpha, beta, (cudaDataType[]){type, type, type},
                      is_number_type(type) ? type : CUDA_R_32F, &scaling));
    combine_vectors(&call->steps, scaling, rotate, x->entries, y->matrix);
    return call_finish(call);
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
                               cusparseConstSpVecDescr_t x, const void *beta,
                               cusparseDnVecDescr_t y)
{
    return combine(RUN(handle, NULL), false, alpha, beta, x, y);
}

cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void *cosine, const void *sine,
                             cusparseSpVecDescr_t x, cusparseDnVecDescr_t y)
{
    return combine(RUN(handle, NULL), true, cosine, sine, x, y);
}

/* The product of a matrix of one row with y. */
static cusparseStatus_t dot(Call *call, cusparseOperation_t operation, cusparseConstSpVecDescr_t x,
                            cusparseConstDnVecDescr_t y, void *result, cudaDataType compute_type)
{
    TRY(begin(call, x, y));
    TRY(check_operation(call, operation));
    REQUIRE(call, result || call->steps.measuring, "the result is null");
    Entries entries = x->entries;
    TRY(check_types(call, (cudaDataType[]){entries.values.type, entries.values.type, compute_type},
                    compute_type));

    Steps *steps = &call->steps;
    Rows row = {1,        entries.count, plain(take_indices(steps, 2)), entries.columns.list,
                IN_ORDER, entries.values};
    row.values.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    /* The offsets are 0 and the count: the first place, counted from each of those. */
    gather_keys(steps, (Keys){0}, IN_ORDER, 1, row.offsets);
    gather_keys(steps, (Keys){0}, IN_ORDER, 1,
                (Indices){.words = row.offsets.words + 1, .base = row.count});
    Dense sum = {
        1,
        1,
        1,
        0,
        {.data = steps_take(steps, 1, data_type_size(compute_type)), .type = compute_type}};
    Scaling scaling = {.compute_type = compute_type, .alpha = scalar_one(compute_type)};
    multiply_rows(steps, scaling, row, find_tiles(steps, row, compute_type), y->matrix, sum);
    call_deliver(call, result, sum.values.data, data_type_size(compute_type));
    return call_finish(call);
}

cusparseStatus_t cusparseSpVV_bufferSize(__CUPEL_SPVV, const void *result,
                                         cudaDataType compute_type, size_t *size)
{
    return dot(QUERY(handle, size), operation, x, y, (void *)result, compute_type);
}

cusparseStatus_t cusparseSpVV(__CUPEL_SPVV, void *result, cudaDataType compute_type, void *buffer)
{
    return dot(RUN(handle, buffer), operation, x, y, result, compute_type);
}
