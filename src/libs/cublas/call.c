#include "libs/cublas/call.h"

#include <ctype.h>
#include <string.h>

Call call_open(cublasHandle_t handle, const char *name, cudaDataType type)
{
    if (!handle)
        return (Call){.status = CUBLAS_STATUS_NOT_INITIALIZED};
    return (Call){
        .name = name,
        .type = type,
        .on_device = handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE,
        .queue = {.stream = handle->stream,
                  .processors =
                      handle->processor_target ? handle->processor_target : handle->processors,
                  .workspace = handle->workspace,
                  .workspace_size = handle->workspace_size},
    };
}

cublasStatus_t call_close(const Call *call)
{
    return call->status ? call->status : blas_status(call->queue.error);
}

void take(Call *call, bool valid)
{
    call->taken++;
    if (valid || call->status)
        return;
    call->status = CUBLAS_STATUS_INVALID_VALUE;
    char routine[32] = "";
    const char *name = call->name + strlen("cublas");
    for (size_t i = 0; i + 1 < sizeof routine && name[i] && name[i] != '_'; i++)
        routine[i] = (char)toupper(name[i]);
    cublasXerbla(routine, call->refused = call->taken);
}

void skip(Call *call, int arguments)
{
    call->taken += arguments;
}

void take_size(Call *call, int64_t size)
{
    take(call, size >= 0);
}

void take_operation(Call *call, cublasOperation_t operation)
{
    take(call, (unsigned)operation <= CUBLAS_OP_C);
}

void take_fill(Call *call, cublasFillMode_t fill)
{
    take(call, (unsigned)fill <= CUBLAS_FILL_MODE_UPPER);
}

void take_side(Call *call, cublasSideMode_t side)
{
    take(call, (unsigned)side <= CUBLAS_SIDE_RIGHT);
}

void take_diagonal(Call *call, cublasDiagType_t diagonal)
{
    take(call, (unsigned)diagonal <= CUBLAS_DIAG_UNIT);
}

Scalar take_factor(Call *call, const void *address, cudaDataType type)
{
    take(call, address);
    return call->status ? blas_constant(0) : blas_scalar(address, type, call->on_device);
}

void take_matrix(Call *call, Matrix matrix, int64_t rows)
{
    skip(call, 1);
    take(call, matrix.column_step >= 1 && matrix.column_step >= rows);
}

Matrix take_vector(Call *call, Matrix vector, int64_t count)
{
    skip(call, 1);
    take(call, vector.column_step != 0);
    return as_column(vector, count);
}

Matrix take_triangle(Call *call, Storage storage, cublasFillMode_t fill, int64_t order,
                     int64_t reach, Matrix matrix)
{
    bool upper = fill == CUBLAS_FILL_MODE_UPPER;
    if (storage == BANDED) {
        take_matrix(call, matrix, reach + 1);
        return as_band(matrix, upper ? 0 : reach, upper ? reach : 0);
    }
    if (storage == PACKED) {
        skip(call, 1);
        matrix.column_step = upper ? 0 : order;
        matrix.column_growth = upper ? 1 : -1;
    } else {
        take_matrix(call, matrix, order);
    }
    *(upper ? &matrix.below : &matrix.above) = 0;
    return matrix;
}

void require_types(Call *call, bool supported)
{
    if (supported || call->status)
        return;
    library_unsupported(call->name, "this combination of types");
    call->status = CUBLAS_STATUS_NOT_SUPPORTED;
}

Matrix as_column(Matrix vector, int64_t count)
{
    vector.row_step = vector.column_step;
    vector.column_step = 0;
    if (vector.row_step < 0 && count > 0)
        vector.offset = (1 - count) * vector.row_step;
    return vector;
}

Matrix as_band(Matrix matrix, int64_t below, int64_t above)
{
    matrix.offset = matrix.above = above;
    matrix.below = below;
    matrix.column_step--;
    return matrix;
}

Matrix as_operand(Matrix matrix, cublasOperation_t operation)
{
    bool conjugates = operation == CUBLAS_OP_C && data_type_is_complex(matrix.type);
    return matrix_conjugate_if(matrix_transpose_if(matrix, operation != CUBLAS_OP_N), conjugates);
}

void *call_stage(Call *call, void *user, size_t size, bool is_input)
{
    Queue *queue = &call->queue;
    if (call->on_device)
        return user;
    void *staged = queue_acquire(queue, size);
    if (staged && is_input)
        queue->error = cudaMemcpyAsync(staged, user, size, cudaMemcpyDefault, queue->stream);
    return staged;
}

void call_deliver(Call *call, void *user, void *staged, size_t size)
{
    Queue *queue = &call->queue;
    if (call->on_device)
        return;
    if (!queue->error && size)
        queue->error = cudaMemcpyAsync(user, staged, size, cudaMemcpyDefault, queue->stream);
    queue_release(queue, staged);
    if (!queue->error)
        queue->error = cudaStreamSynchronize(queue->stream);
}

void call_multiply(Call *call, int64_t rows, int64_t columns, int64_t depth, int64_t batches,
                   Scalar alpha, Matrix a, Matrix b, Scalar beta, Matrix c)
{
    if (call->status || ((!depth || scalar_is(alpha, 0)) && scalar_is(beta, 1)))
        return;
    blas_multiply(&call->queue, (Operation){.type = blas_arithmetic(call->type),
                                            .rows = rows,
                                            .columns = columns,
                                            .depth = depth,
                                            .batches = batches,
                                            .alpha = alpha,
                                            .beta = beta,
                                            .a = a,
                                            .b = b,
                                            .c = c,
                                            .d = c});
}

void call_combine(Call *call, int64_t rows, int64_t columns, Scalar alpha, Matrix a, Matrix b,
                  Scalar beta, Matrix c, Matrix d)
{
    if (!call->status)
        blas_combine(&call->queue, (Operation){.type = blas_arithmetic(call->type),
                                               .rows = rows,
                                               .columns = columns,
                                               .batches = 1,
                                               .alpha = alpha,
                                               .beta = beta,
                                               .a = a,
                                               .b = b,
                                               .c = c,
                                               .d = d});
}
