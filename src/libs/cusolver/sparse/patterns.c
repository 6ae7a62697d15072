/* The routines that reorder or examine a matrix's pattern. */
#include "libs/cusolver/sparse/call.h"
#include "libs/cusolver/sparse/ordering.h"

#include <string.h>

static cusolverStatus_t find_order(cusolverSpHandle_t handle, Csr csr, Ordering *ordering, int *out)
{
    SparseCall call = sparse_open(handle, ARRAYS_ON_Host, CUDA_R_64F);
    Entries matrix = sparse_read_pattern(&call, csr, sparse_base(&call, csr.description));
    const int *order = sparse_require(&call, out) ? ordering(&call.pool, &matrix) : NULL;
    if (order)
        memcpy(out, order, (size_t)csr.width * sizeof *order);
    return sparse_close(&call);
}

cusolverStatus_t cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order)
{
    return find_order(handle, PATTERN_OF(n, n), order_by_levels, order);
}

cusolverStatus_t cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order)
{
    return find_order(handle, PATTERN_OF(n, n), order_by_degree, order);
}

cusolverStatus_t cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order)
{
    return find_order(handle, PATTERN_OF(n, n), order_by_degree, order);
}

cusolverStatus_t cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                           const int64_t *options, int *order)
{
    (void)options;
    return find_order(handle, PATTERN_OF(n, n), order_by_degree, order);
}

static Entries read_permuted(SparseCall *call, Csr csr, const int *row_order,
                             const int *column_order)
{
    Entries matrix = sparse_read_pattern(call, csr, sparse_base(call, csr.description));
    if (sparse_require(call, row_order && column_order))
        sparse_require(call, entries_permute(&call->pool, &matrix, row_order, column_order));
    return matrix;
}

cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n,
                                                   __CUSOLVER_PATTERN, const int *row_order,
                                                   const int *column_order, size_t *buffer_size)
{
    SparseCall call = sparse_open(handle, ARRAYS_ON_Host, CUDA_R_64F);
    read_permuted(&call, PATTERN_OF(m, n), row_order, column_order);
    if (sparse_require(&call, buffer_size))
        *buffer_size = UNUSED_BUFFER_SIZE;
    return sparse_close(&call);
}

cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                        cusparseMatDescr_t description, int *offsets, int *columns,
                                        const int *row_order, const int *column_order, int *map,
                                        void *buffer)
{
    (void)buffer;
    SparseCall call = sparse_open(handle, ARRAYS_ON_Host, CUDA_R_64F);
    Entries matrix = read_permuted(&call, PATTERN_OF(m, n), row_order, column_order);
    const int *old_map = sparse_read_integers(&call, map, (size_t)nnz);
    Groups rows = call.status ? (Groups){0} : entries_by_row(&call.pool, &matrix);
    if (!sparse_is_well(&call))
        return sparse_close(&call);
    int base = offsets[0];
    for (int row = 0; row < m; row++)
        offsets[row + 1] = rows.starts[row + 1] + base;
    for (int i = 0; i < nnz; i++) {
        columns[i] = matrix.columns[rows.members[i]] + base;
        map[i] = old_map[rows.members[i]];
    }
    return sparse_close(&call);
}

/* Whether each row has its entries where the column of that number has them. */
static bool is_mirrored(Pool *pool, const Entries *matrix)
{
    Groups rows = entries_by_row(pool, matrix), columns = entries_by_column(pool, matrix);
    int *marks = pool_integers(pool, matrix->width);
    for (int i = 0; marks && i < matrix->width; i++) {
        FOR_MEMBERS (entry, rows, i)
            marks[matrix->columns[*entry]] = i + 1;
        FOR_MEMBERS (entry, columns, i)
            if (marks[matrix->rows[*entry]] != i + 1)
                return false;
    }
    return true;
}

cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
                                         cusparseMatDescr_t description, const int *offsets,
                                         const int *ends, const int *columns, int *is_symmetric)
{
    SparseCall call = sparse_open(handle, ARRAYS_ON_Host, CUDA_R_64F);
    int base = sparse_base(&call, description);
    if (!sparse_require(&call, n > 0 && nnz >= 0 && offsets && ends && columns && is_symmetric))
        return sparse_close(&call);
    Entries matrix = entries_new(&call.pool, n, n, (size_t)nnz, false);
    for (int row = 0;
         row < n && sparse_require(&call, base <= offsets[row] && offsets[row] <= ends[row] &&
                                              ends[row] - offsets[row] <= nnz - matrix.count);
         row++)
        for (int i = offsets[row] - base; i < ends[row] - base; i++)
            if (sparse_require(&call, columns[i] >= base && columns[i] - base < n))
                entries_push(&matrix, row, columns[i] - base, 0);
    bool answer = !call.status && is_mirrored(&call.pool, &matrix);
    if (sparse_is_well(&call))
        *is_symmetric = answer;
    return sparse_close(&call);
}
