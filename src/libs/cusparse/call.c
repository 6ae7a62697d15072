#include "libs/cusparse/call.h"

#include <string.h>

cusparseStatus_t invalid_argument(const char *function, const char *problem)
{
    fprintf(stderr, "cupel: %s: %s\n", function, problem);
    return CUSPARSE_STATUS_INVALID_VALUE;
}

cusparseStatus_t call_begin(Call *call)
{
    REQUIRE(call, call->handle, "the handle is null");
    REQUIRE(call, call->size || !call->steps.measuring, "the pointer for the size is null");
    call->steps.stream = call->handle->stream;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t call_finish(Call *call)
{
    if (call->size)
        *call->size = steps_workspace_size(&call->steps);
    switch (steps_finish(&call->steps)) {
    case cudaSuccess: return CUSPARSE_STATUS_SUCCESS;
    case cudaErrorMemoryAllocation: return CUSPARSE_STATUS_ALLOC_FAILED;
    default: return CUSPARSE_STATUS_EXECUTION_FAILED;
    }
}

Scalar host_scalar(const void *pointer, cudaDataType type)
{
    Scalar scalar = {0};
    memcpy(scalar.words, pointer, data_type_size(type));
    return scalar;
}

Scalar call_scalar(const Call *call, const void *pointer, cudaDataType type)
{
    if (call->steps.measuring || call->handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE)
        return (Scalar){.device = pointer};
    return host_scalar(pointer, type);
}

Scalar scalar_one(cudaDataType type)
{
    if (type == CUDA_R_64F || type == CUDA_C_64F)
        return host_scalar(&(double){1}, CUDA_R_64F);
    return host_scalar(&(float){1}, CUDA_R_32F);
}

void call_deliver(Call *call, void *result, const void *device, size_t size)
{
    if (call->handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE)
        steps_copy(&call->steps, result, device, size);
    else
        steps_download(&call->steps, result, device, size);
}

cusparseStatus_t check_operation(const Call *call, cusparseOperation_t operation)
{
    REQUIRE(call, (unsigned)operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
            "the operation is unknown");
    return CUSPARSE_STATUS_SUCCESS;
}

/* The types of a, b and c, and the compute type. */
static const cudaDataType type_rules[][4] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
    {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
};

cusparseStatus_t check_types(const Call *call, const cudaDataType operands[3],
                             cudaDataType compute_type)
{
    bool known = false;
    for (size_t i = 0; i < sizeof type_rules / sizeof *type_rules; i++)
        known |= type_rules[i][3] == compute_type &&
                 memcmp(type_rules[i], operands, 3 * sizeof *operands) == 0;
    SUPPORT(call, known, "compute type %d on data types %d, %d and %d", compute_type, operands[0],
            operands[1], operands[2]);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t check_scaling(const Call *call, const void *alpha, const void *beta,
                               const cudaDataType operands[3], cudaDataType compute_type,
                               Scaling *scaling)
{
    REQUIRE(call, alpha && beta, "a scalar is null");
    TRY(check_types(call, operands, compute_type));
    *scaling = (Scaling){compute_type, call_scalar(call, alpha, compute_type),
                         call_scalar(call, beta, compute_type)};
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t check_sizes(const Call *call, int64_t rows, int64_t columns, int64_t count)
{
    REQUIRE(call, rows >= 0 && columns >= 0 && count >= 0, "a size is negative");
    SUPPORT(call, rows <= LARGEST_COUNT && columns <= LARGEST_COUNT && count <= LARGEST_COUNT,
            "a size above %d", LARGEST_COUNT);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t check_legacy(const Call *call, cusparseMatDescr_t description, int rows,
                              int columns, int count, const int *offsets, const int *indices,
                              Rows *matrix)
{
    REQUIRE(call, description, "a matrix's description is null");
    TRY(check_sizes(call, rows, columns, count));
    REQUIRE(call, call->steps.measuring || ((offsets || !rows) && (indices || !count)),
            "a matrix's indices are null");
    if (description->type != CUSPARSE_MATRIX_TYPE_GENERAL)
        return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
    *matrix = (Rows){.rows = rows,
                     .count = count,
                     .offsets = {(int *)offsets, false, description->base},
                     .columns = {(int *)indices, false, description->base}};
    return CUSPARSE_STATUS_SUCCESS;
}
