#include "libs/cusolver/sparse/call.h"

#include "libs/common/library.h"

#include <string.h>

SparseCall sparse_open(cusolverSpHandle_t handle, ArraySide side, cudaDataType type)
{
    return (SparseCall){.status =
                            handle ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_NOT_INITIALIZED,
                        .stream = handle ? handle->stream : NULL,
                        .side = side,
                        .type = type};
}

cusolverStatus_t sparse_close(SparseCall *call)
{
    sparse_is_well(call);
    pool_free(&call->pool);
    return call->status;
}

bool sparse_is_well(SparseCall *call)
{
    if (!call->status && call->pool.failed)
        call->status = CUSOLVER_STATUS_ALLOC_FAILED;
    return !call->status;
}

bool sparse_require(SparseCall *call, bool valid)
{
    if (sparse_is_well(call) && !valid)
        call->status = CUSOLVER_STATUS_INVALID_VALUE;
    return !call->status;
}

int sparse_base(SparseCall *call, cusparseMatDescr_t description)
{
    if (!sparse_require(call, description))
        return 0;
    if (cusparseGetMatType(description) != CUSPARSE_MATRIX_TYPE_GENERAL)
        call->status = CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
    return cusparseGetMatIndexBase(description) == CUSPARSE_INDEX_BASE_ONE;
}

static void copy(SparseCall *call, void *to, const void *from, size_t size)
{
    if (!size || !sparse_require(call, to && from))
        return;
    if (call->side == ARRAYS_ON_Host)
        memcpy(to, from, size);
    else if (cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, call->stream) ||
             cudaStreamSynchronize(call->stream))
        call->status = CUSOLVER_STATUS_EXECUTION_FAILED;
}

int *sparse_read_integers(SparseCall *call, const int *array, size_t count)
{
    int *integers = call->status ? NULL : pool_integers(&call->pool, count);
    copy(call, integers, array, count * sizeof *array);
    return integers;
}

static size_t count_parts(const SparseCall *call, size_t count)
{
    return data_type_is_complex(call->type) ? 2 * count : count;
}

static bool is_narrow(const SparseCall *call)
{
    return data_type_real(call->type) == CUDA_R_32F;
}

static void read_values(SparseCall *call, Vector to, const void *array, size_t count)
{
    size_t parts = count_parts(call, count);
    void *raw = is_narrow(call) ? pool_take(&call->pool, parts, sizeof(float)) : to.items;
    copy(call, raw, array, count * data_type_size(call->type));
    for (size_t i = 0; is_narrow(call) && !call->status && i < parts; i++)
        ((double *)to.items)[i] = ((const float *)raw)[i];
}

Vector sparse_read_vector(SparseCall *call, const void *array, size_t count)
{
    if (!sparse_is_well(call))
        return (Vector){0};
    Vector vector = vector_new(&call->pool, count, data_type_is_complex(call->type));
    read_values(call, vector, array, count);
    return vector;
}

void sparse_write_vector(SparseCall *call, void *array, Vector vector, size_t count)
{
    if (!sparse_is_well(call))
        return;
    size_t parts = count_parts(call, count);
    void *raw = is_narrow(call) ? pool_take(&call->pool, parts, sizeof(float)) : vector.items;
    for (size_t i = 0; is_narrow(call) && raw && i < parts; i++)
        ((float *)raw)[i] = (float)((const double *)vector.items)[i];
    copy(call, array, raw, count * data_type_size(call->type));
}

Scalar sparse_scalar(const SparseCall *call, const void *value)
{
    union {
        Scalar whole;
        double parts[2];
    } scalar = {0};
    for (size_t i = 0; i < count_parts(call, 1); i++)
        scalar.parts[i] = is_narrow(call) ? ((const float *)value)[i] : ((const double *)value)[i];
    return scalar.whole;
}

static bool is_ascending(const int *offsets, int height, int base, int count)
{
    for (int row = 0; row < height; row++)
        if (offsets[row] > offsets[row + 1])
            return false;
    return offsets[0] == base && offsets[height] - base == count;
}

Entries sparse_read_pattern(SparseCall *call, Csr matrix, int base)
{
    sparse_require(call, matrix.height > 0 && matrix.width > 0 && matrix.count >= 0);
    const int *offsets = sparse_read_integers(call, matrix.offsets, (size_t)matrix.height + 1);
    if (call->status ||
        !sparse_require(call, is_ascending(offsets, matrix.height, base, matrix.count)))
        return (Entries){0};
    const int *columns = sparse_read_integers(call, matrix.columns, (size_t)matrix.count);
    Entries entries =
        entries_new(&call->pool, matrix.height, matrix.width,
                    (size_t)matrix.count + (size_t)matrix.width, data_type_is_complex(call->type));
    for (int row = 0; row < matrix.height; row++) {
        for (int i = offsets[row] - base; i < offsets[row + 1] - base; i++) {
            if (!sparse_is_well(call) ||
                !sparse_require(call, columns[i] >= base && columns[i] - base < matrix.width))
                return (Entries){0};
            entries_push(&entries, row, columns[i] - base, 0);
        }
    }
    return entries;
}

Entries sparse_read_matrix(SparseCall *call, Csr matrix)
{
    Entries entries = sparse_read_pattern(call, matrix, sparse_base(call, matrix.description));
    read_values(call, entries.values, matrix.values, (size_t)entries.count);
    return entries;
}
