/* SpMV, SpMM and SDDMM. */
#include "libs/cusparse/descriptors.h"

static const cusparseOperation_t as_stored = CUSPARSE_OPERATION_NON_TRANSPOSE;

typedef struct {
    cusparseOperation_t operation_a, operation_b;
    const void *alpha, *beta;
    cudaDataType compute_type;
    bool known_algorithm, only_prepare;
} Request;

static cusparseStatus_t begin(Call *call, Request request, bool described)
{
    TRY(call_begin(call));
    REQUIRE(call, described, "a descriptor is null");
    REQUIRE(call, request.known_algorithm, "the algorithm is unknown");
    TRY(check_operation(call, request.operation_a));
    return check_operation(call, request.operation_b);
}

static cusparseStatus_t check_batches(const Call *call, int a, int b, int c)
{
    REQUIRE(call, (a == 1 || a == c) && (b == 1 || b == c), "the batch counts do not agree");
    return CUSPARSE_STATUS_SUCCESS;
}

/* Finds the rows and tiles of `a`, or only their places if preprocessing left them in the buffer.
 */
static const int *prepare(Steps *steps, Request request, const SparseMatrix *a, int batch,
                          Rows *rows)
{
    Prepared wanted = {steps->workspace, request.operation_a != as_stored, request.compute_type};
    bool same_buffer = wanted.buffer && wanted.buffer == a->prepared.buffer;
    bool ready = same_buffer && !request.only_prepare &&
                 wanted.transposed == a->prepared.transposed &&
                 wanted.compute_type == a->prepared.compute_type;
    bool measuring = steps->measuring;
    steps->measuring |= ready;
    *rows = rows_of(steps, sparse_operand(a, batch, request.operation_a));
    const int *tiles = find_tiles(steps, *rows, request.compute_type);
    steps->measuring = measuring;
    /* The descriptor is constant only in what the user can see of it. */
    if (a->batch_count == 1 && !ready && (request.only_prepare || same_buffer))
        ((SparseMatrix *)a)->prepared =
            steps_active(steps) && request.only_prepare ? wanted : (Prepared){0};
    return tiles;
}

static cusparseStatus_t multiply(Call *call, Request request, const SparseMatrix *a,
                                 const DenseMatrix *b, const DenseMatrix *c)
{
    TRY(begin(call, request, a && b && c));
    Entries left = sparse_operand(a, 0, request.operation_a);
    Dense right = dense_operand(b, 0, request.operation_b), result = c->matrix;
    REQUIRE(call,
            left.columns.lines == right.rows && left.rows.lines == result.rows &&
                right.columns == result.columns,
            "the shapes of the operands do not agree");
    TRY(check_batches(call, a->batch_count, b->batch_count, c->batch_count));
    Scaling scaling;
    TRY(check_scaling(call, request.alpha, request.beta,
                      (cudaDataType[]){left.values.type, right.values.type, result.values.type},
                      request.compute_type, &scaling));
    TRY(check_sparse(call, left));
    if (!request.only_prepare) {
        TRY(check_dense(call, right));
        TRY(check_dense(call, result));
    }

    Steps *steps = &call->steps;
    Rows rows;
    const int *tiles = NULL;
    for (int batch = 0; batch < c->batch_count; batch++) {
        if (batch < a->batch_count) {
            steps->used = 0;
            tiles = prepare(steps, request, a, batch, &rows);
        }
        if (request.only_prepare)
            break;
        size_t used = steps->used;
        multiply_rows(steps, scaling, rows, tiles, dense_operand(b, batch, request.operation_b),
                      dense_operand(c, batch, as_stored));
        steps->used = used;
    }
    return call_finish(call);
}

#define SPMV(call, only_prepare)                                                     \
    multiply(call,                                                                   \
             (Request){operation, as_stored, alpha, beta, compute_type,              \
                       (unsigned)algorithm <= CUSPARSE_SPMV_BSR_ALG1, only_prepare}, \
             a, AS_MATRIX(x), AS_MATRIX(y))

cusparseStatus_t cusparseSpMV_bufferSize(__CUPEL_SPMV, size_t *size)
{
    return SPMV(QUERY(handle, size), false);
}

cusparseStatus_t cusparseSpMV_preprocess(__CUPEL_SPMV, void *buffer)
{
    return SPMV(RUN(handle, buffer), true);
}

cusparseStatus_t cusparseSpMV(__CUPEL_SPMV, void *buffer)
{
    return SPMV(RUN(handle, buffer), false);
}

#define REQUEST(last_algorithm, only_prepare)                   \
    (Request)                                                   \
    {                                                           \
        operation_a, operation_b, alpha, beta, compute_type,    \
            (unsigned)algorithm <= last_algorithm, only_prepare \
    }

cusparseStatus_t cusparseSpMM_bufferSize(__CUPEL_SPMM, size_t *size)
{
    return multiply(QUERY(handle, size), REQUEST(CUSPARSE_SPMM_BSR_ALG1, false), a, b, c);
}

cusparseStatus_t cusparseSpMM_preprocess(__CUPEL_SPMM, void *buffer)
{
    return multiply(RUN(handle, buffer), REQUEST(CUSPARSE_SPMM_BSR_ALG1, true), a, b, c);
}

cusparseStatus_t cusparseSpMM(__CUPEL_SPMM, void *buffer)
{
    return multiply(RUN(handle, buffer), REQUEST(CUSPARSE_SPMM_BSR_ALG1, false), a, b, c);
}

/* It needs no workspace, and so has nothing to prepare. */
static cusparseStatus_t sample(Call *call, Request request, const DenseMatrix *a,
                               const DenseMatrix *b, const SparseMatrix *c)
{
    TRY(begin(call, request, a && b && c));
    Dense left = dense_operand(a, 0, request.operation_a),
          right = dense_operand(b, 0, request.operation_b);
    Entries result = c->entries;
    REQUIRE(call,
            left.columns == right.rows && left.rows == result.rows.lines &&
                right.columns == result.columns.lines,
            "the shapes of the operands do not agree");
    TRY(check_batches(call, a->batch_count, b->batch_count, c->batch_count));
    Scaling scaling;
    TRY(check_scaling(call, request.alpha, request.beta,
                      (cudaDataType[]){left.values.type, right.values.type, result.values.type},
                      request.compute_type, &scaling));
    if (request.only_prepare)
        return call_finish(call);
    TRY(check_dense(call, left));
    TRY(check_dense(call, right));
    TRY(check_sparse(call, result));
    for (int batch = 0; batch < c->batch_count; batch++)
        sample_product(&call->steps, scaling, dense_operand(a, batch, request.operation_a),
                       dense_operand(b, batch, request.operation_b),
                       sparse_operand(c, batch, as_stored));
    return call_finish(call);
}

cusparseStatus_t cusparseSDDMM_bufferSize(__CUPEL_SDDMM, size_t *size)
{
    return sample(QUERY(handle, size), REQUEST(CUSPARSE_SDDMM_ALG_DEFAULT, false), a, b, c);
}

cusparseStatus_t cusparseSDDMM_preprocess(__CUPEL_SDDMM, void *buffer)
{
    return sample(RUN(handle, buffer), REQUEST(CUSPARSE_SDDMM_ALG_DEFAULT, true), a, b, c);
}

cusparseStatus_t cusparseSDDMM(__CUPEL_SDDMM, void *buffer)
{
    return sample(RUN(handle, buffer), REQUEST(CUSPARSE_SDDMM_ALG_DEFAULT, false), a, b, c);
}
