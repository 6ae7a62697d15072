#include "libs/cusparse/descriptors.h"

static void advance(Values *values, int64_t elements)
{
    if (elements)
        values->data = (char *)values->data + elements * data_type_size(values->type);
}

static void advance_keys(Keys *keys, const SparseMatrix *matrix, int batch)
{
    if (batch)
        keys->list.words +=
            batch * (keys->compressed ? matrix->offsets_stride : matrix->entries_stride)
            << keys->list.wide;
}

Dense dense_transpose(Dense matrix)
{
    return (Dense){matrix.columns, matrix.rows, matrix.column_step, matrix.row_step, matrix.values};
}

Entries sparse_transpose(Entries matrix)
{
    return (Entries){matrix.count, matrix.columns, matrix.rows, matrix.values};
}

Dense dense_operand(const DenseMatrix *matrix, int batch, cusparseOperation_t operation)
{
    Dense dense = matrix->matrix;
    advance(&dense.values, batch % matrix->batch_count * matrix->batch_stride);
    dense.values.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    return operation == CUSPARSE_OPERATION_NON_TRANSPOSE ? dense : dense_transpose(dense);
}

Entries sparse_operand(const SparseMatrix *matrix, int batch, cusparseOperation_t operation)
{
    Entries entries = matrix->entries;
    batch %= matrix->batch_count;
    advance_keys(&entries.rows, matrix, batch);
    advance_keys(&entries.columns, matrix, batch);
    advance(&entries.values, batch * matrix->entries_stride);
    entries.values.conjugated = operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
    return operation == CUSPARSE_OPERATION_NON_TRANSPOSE ? entries : sparse_transpose(entries);
}

cusparseStatus_t check_dense(const Call *call, Dense matrix)
{
    REQUIRE(call, matrix.values.data || !matrix.rows || !matrix.columns || call->steps.measuring,
            "a dense operand's values are null");
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t check_sparse(const Call *call, Entries matrix)
{
    REQUIRE(call,
            (matrix.values.data && matrix.rows.list.words && matrix.columns.list.words) ||
                !matrix.count || call->steps.measuring,
            "a sparse operand's arrays are null");
    return CUSPARSE_STATUS_SUCCESS;
}

Rows rows_of(Steps *steps, Entries matrix)
{
    Rows rows = {matrix.rows.lines,   matrix.count, matrix.rows.list,
                 matrix.columns.list, IN_ORDER,     matrix.values};
    /* A matrix without entries need not have offsets. */
    if (matrix.rows.compressed && matrix.count)
        return rows;
    rows.offsets = plain(take_indices(steps, rows.rows + 1));
    rows.columns = plain(take_indices(steps, rows.count));
    rows.order = plain(take_indices(steps, rows.count));
    gather_keys(steps, (Keys){0}, IN_ORDER, rows.count, rows.order);
    sort_by_keys(steps, matrix.rows, rows.count, rows.order.words, rows.columns.words);
    find_offsets(steps, matrix.rows, rows.order, rows.count, rows.offsets);
    gather_keys(steps, matrix.columns, rows.order, rows.count, rows.columns);
    return rows;
}

Entries entries_of(Rows matrix, int columns)
{
    return (Entries){matrix.count,
                     {matrix.offsets, matrix.rows, true},
                     {matrix.columns, columns, false},
                     matrix.values};
}

void write_offsets(Steps *steps, int *counts, Rows matrix)
{
    sum_counts(steps, counts, matrix.rows);
    if (matrix.offsets.words)
        copy_indices(steps, counts, matrix.rows + 1, matrix.offsets);
}
