/* Conversions between sparse and dense matrices, and dropping small entries. */
#include "libs/cusparse/descriptors.h"

static cusparseStatus_t begin(Call *call, const SparseMatrix *sparse, const DenseMatrix *dense,
                              unsigned algorithm)
{
    TRY(call_begin(call));
    REQUIRE(call, sparse && dense, "a descriptor is null");
    REQUIRE(call, algorithm == 0, "the algorithm is unknown");
    REQUIRE(call,
            sparse->entries.rows.lines == dense->matrix.rows &&
                sparse->entries.columns.lines == dense->matrix.columns,
            "the shapes of the operands do not agree");
    SUPPORT(call, sparse->entries.values.type == dense->matrix.values.type,
            "a conversion between types");
    SUPPORT(call, sparse->batch_count == 1 && dense->batch_count == 1, "a batch");
    return check_dense(call, dense->matrix);
}

static cusparseStatus_t to_dense(Call *call, const SparseMatrix *sparse, const DenseMatrix *dense,
                                 unsigned algorithm)
{
    TRY(begin(call, sparse, dense, algorithm));
    TRY(check_sparse(call, sparse->entries));
    Steps *steps = &call->steps;
    Dense lines =
        dense->order == CUSPARSE_ORDER_ROW ? dense->matrix : dense_transpose(dense->matrix);
    size_t size = data_type_size(lines.values.type);
    if (steps_active(steps) && lines.rows && lines.columns)
        steps_record(steps, cudaMemset2DAsync(lines.values.data, dense->ld * size, 0,
                                              lines.columns * size, lines.rows, steps->stream));
    write_dense(steps, sparse->entries, dense->matrix);
    return call_finish(call);
}

cusparseStatus_t cusparseSparseToDense_bufferSize(__CUPEL_TO_DENSE, size_t *size)
{
    return to_dense(QUERY(handle, size), sparse, dense, algorithm);
}

cusparseStatus_t cusparseSparseToDense(__CUPEL_TO_DENSE, void *buffer)
{
    return to_dense(RUN(handle, buffer), sparse, dense, algorithm);
}

/* Both phases count, so the buffer holds nothing between them. */
static cusparseStatus_t to_sparse(Call *call, const DenseMatrix *dense, SparseMatrix *sparse,
                                  unsigned algorithm, bool with_entries)
{
    TRY(begin(call, sparse, dense, algorithm));
    cudaDataType type = dense->matrix.values.type,
                 compute_type = is_number_type(type) ? type : CUDA_R_32F;
    TRY(check_types(call, (cudaDataType[]){type, type, compute_type}, compute_type));
    if (with_entries)
        TRY(check_sparse(call, sparse->entries));
    bool by_column = sparse->format == CUSPARSE_FORMAT_CSC;
    Entries entries = by_column ? sparse_transpose(sparse->entries) : sparse->entries;
    Selection from = {.dense = by_column ? dense_transpose(dense->matrix) : dense->matrix};

    Steps *steps = &call->steps;
    int lines = entries.rows.lines, *counts = take_indices(steps, lines + 1), count;
    Rows result = {lines,    entries.count, plain(counts), entries.columns.list,
                   IN_ORDER, entries.values};
    select_entries(steps, compute_type, from, counts, result);
    write_offsets(
        steps, counts,
        (Rows){.rows = lines, .offsets = entries.rows.compressed ? entries.rows.list : IN_ORDER});
    if (with_entries) {
        select_entries(steps, compute_type, from, NULL, result);
        if (!entries.rows.compressed)
            gather_keys(steps, entries_of(result, 0).rows, IN_ORDER, entries.count,
                        entries.rows.list);
    } else if (steps_download(steps, &count, counts + lines, sizeof count)) {
        if (count > LARGEST_COUNT)
            steps_record(steps, cudaErrorMemoryAllocation);
        else
            sparse->entries.count = count;
    }
    return call_finish(call);
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(__CUPEL_TO_SPARSE, size_t *size)
{
    return to_sparse(QUERY(handle, size), dense, sparse, algorithm, false);
}

cusparseStatus_t cusparseDenseToSparse_analysis(__CUPEL_TO_SPARSE, void *buffer)
{
    return to_sparse(RUN(handle, buffer), dense, sparse, algorithm, false);
}

cusparseStatus_t cusparseDenseToSparse_convert(__CUPEL_TO_SPARSE, void *buffer)
{
    return to_sparse(RUN(handle, buffer), dense, sparse, algorithm, true);
}

/* The offsets for the user's counts, in the workspace and in `result`. */
static int *sum_user_counts(Steps *steps, const int *counts, Rows result)
{
    int *offsets = take_indices(steps, result.rows + 1);
    steps_copy(steps, offsets, counts, result.rows * sizeof *counts);
    write_offsets(steps, offsets, result);
    return offsets;
}

static cusparseStatus_t count_selected(Call *call, Selection from, int lines, Values values,
                                       int *counts, int *total)
{
    REQUIRE(call, total && (counts || !lines), "a pointer for the counts is null");
    Rows result = {.rows = lines, .values = values};
    select_entries(&call->steps, values.type, from, counts, result);
    call_deliver(call, total, sum_user_counts(&call->steps, counts, result) + lines, sizeof *total);
    return call_finish(call);
}

static cusparseStatus_t count_nonzeros(Call *call, cusparseDirection_t direction,
                                       cusparseMatDescr_t description, Dense a, int *counts,
                                       int *total)
{
    TRY(call_begin(call));
    TRY(check_legacy(call, description, 0, 0, 0, NULL, NULL, &(Rows){0}));
    TRY(check_sizes(call, a.rows, a.columns, 0));
    REQUIRE(call, (unsigned)direction <= CUSPARSE_DIRECTION_COLUMN, "the direction is unknown");
    REQUIRE(call, a.column_step >= a.rows, "the leading dimension is too small");
    TRY(check_dense(call, a));
    Selection from = {.dense = direction == CUSPARSE_DIRECTION_ROW ? a : dense_transpose(a)};
    return count_selected(call, from, from.dense.rows, a.values, counts, total);
}

static cusparseStatus_t begin_compress(Call *call, cusparseMatDescr_t description, int m, int n,
                                       int count, const int *offsets, const int *columns,
                                       Values values, const void *tolerance, Selection *from)
{
    TRY(call_begin(call));
    TRY(check_legacy(call, description, m, n, count, offsets, columns, &from->sparse));
    bool single = values.type == CUDA_R_32F || values.type == CUDA_C_32F;
    REQUIRE(call, (single ? *(const float *)tolerance : *(const double *)tolerance) >= 0,
            "the tolerance is negative");
    from->sparse.values = values;
    from->threshold = host_scalar(tolerance, values.type);
    return check_sparse(call, entries_of(from->sparse, n));
}

static cusparseStatus_t compress(Call *call, Selection from, const int *counts, void *values,
                                 int *columns, int *offsets)
{
    Rows result = from.sparse;
    REQUIRE(call, (counts && offsets) || !result.rows,
            "the counts or the result's offsets are null");
    result.offsets.words = offsets;
    result.columns.words = columns;
    result.values.data = values;
    /* A result without entries may have no arrays for them. */
    if (!values || !columns)
        result.count = 0;
    sum_user_counts(&call->steps, counts, result);
    select_entries(&call->steps, result.values.type, from, NULL, result);
    return call_finish(call);
}

#define TYPED(P, T, type)                                                                       \
    cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction,   \
                                      int m, int n, cusparseMatDescr_t description, const T *a, \
                                      int lda, int *counts, int *total)                         \
    {                                                                                           \
        return count_nonzeros(RUN(handle, NULL), direction, description,                        \
                              (Dense){m, n, 1, lda, {(void *)a, type, false}}, counts, total);  \
    }                                                                                           \
    cusparseStatus_t cusparse##P##nnz_compress(                                                 \
        cusparseHandle_t handle, int m, cusparseMatDescr_t description, const T *values,        \
        const int *offsets, int *counts, int *total, T tolerance)                               \
    {                                                                                           \
        Call *call = RUN(handle, NULL);                                                         \
        Selection from = {0};                                                                   \
        TRY(begin_compress(call, description, m, 0, 0, offsets, NULL,                           \
                           (Values){(void *)values, type, false}, &tolerance, &from));          \
        return count_selected(call, from, m, from.sparse.values, counts, total);                \
    }                                                                                           \
    cusparseStatus_t cusparse##P##csr2csr_compress(                                             \
        cusparseHandle_t handle, int m, int n, cusparseMatDescr_t description, const T *values, \
        const int *columns, const int *offsets, int nnz, const int *counts, T *c_values,        \
        int *c_columns, int *c_offsets, T tolerance)                                            \
    {                                                                                           \
        Call *call = RUN(handle, NULL);                                                         \
        Selection from = {0};                                                                   \
        TRY(begin_compress(call, description, m, n, nnz, offsets, columns,                      \
                           (Values){(void *)values, type, false}, &tolerance, &from));          \
        return compress(call, from, counts, c_values, c_columns, c_offsets);                    \
    }
__CUPEL_SPARSE_TYPES(TYPED)
