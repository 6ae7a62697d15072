/* Conversions between CSR, CSC and COO, and sorting their indices. */
#include "libs/cusparse/descriptors.h"

static cusparseStatus_t begin(Call *call, int m, int n, int count, cusparseIndexBase_t base,
                              bool has_arrays)
{
    TRY(call_begin(call));
    TRY(check_sizes(call, m, n, count));
    REQUIRE(call, (unsigned)base <= CUSPARSE_INDEX_BASE_ONE, "the index base is unknown");
    REQUIRE(call, has_arrays || !count || call->steps.measuring, "an array is null");
    return CUSPARSE_STATUS_SUCCESS;
}

static Keys listed(const int *indices, int lines, int base)
{
    return (Keys){{(int *)indices, false, base}, lines, false};
}

static Keys compressed(const int *offsets, int lines, int base)
{
    return (Keys){{(int *)offsets, false, base}, lines, true};
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz, int m,
                                  int *offsets, cusparseIndexBase_t base)
{
    Call *call = RUN(handle, NULL);
    TRY(begin(call, m, 0, nnz, base, rows && offsets));
    if (offsets)
        find_offsets(&call->steps, listed(rows, m, base), IN_ORDER, nnz,
                     (Indices){offsets, false, base});
    return call_finish(call);
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m,
                                  int *rows, cusparseIndexBase_t base)
{
    Call *call = RUN(handle, NULL);
    TRY(begin(call, m, 0, nnz, base, rows && offsets));
    gather_keys(&call->steps, compressed(offsets, m, base), IN_ORDER, nnz,
                (Indices){rows, false, base});
    return call_finish(call);
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n, int *permutation)
{
    Call *call = RUN(handle, NULL);
    TRY(begin(call, 0, 0, n, 0, permutation));
    gather_keys(&call->steps, (Keys){0}, IN_ORDER, n, plain(permutation));
    return call_finish(call);
}

static cusparseStatus_t transpose(Call *call, Entries from, Rows to, cusparseAction_t action,
                                  cusparseCsr2CscAlg_t algorithm)
{
    bool numeric = action == CUSPARSE_ACTION_NUMERIC;
    TRY(begin(call, from.rows.lines, from.columns.lines, from.count, to.offsets.base,
              from.rows.list.words && from.columns.list.words && to.offsets.words &&
                  to.columns.words && (!numeric || (from.values.data && to.values.data))));
    REQUIRE(call, numeric || action == CUSPARSE_ACTION_SYMBOLIC, "the action is unknown");
    REQUIRE(call, algorithm == CUSPARSE_CSR2CSC_ALG1, "the algorithm is unknown");
    REQUIRE(call, data_type_size(from.values.type), "the data type is unknown");
    Steps *steps = &call->steps;
    Rows sorted = rows_of(steps, sparse_transpose(from));
    if (to.offsets.words)
        copy_indices(steps, sorted.offsets.words, sorted.rows + 1, to.offsets);
    copy_indices(steps, sorted.columns.words, sorted.count, to.columns);
    if (numeric)
        move_values(steps, from.values, sorted.order, sorted.count, to.values.data, IN_ORDER);
    return call_finish(call);
}

#define TRANSPOSE(call)                                     \
    transpose(call,                                         \
              (Entries){nnz,                                \
                        compressed(csr_offsets, m, base),   \
                        listed(csr_columns, n, base),       \
                        {(void *)csr_values, type, false}}, \
              (Rows){n,                                     \
                     nnz,                                   \
                     {csc_offsets, false, base},            \
                     {csc_rows, false, base},               \
                     IN_ORDER,                              \
                     {csc_values, type, false}},            \
              action, algorithm)

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__CUPEL_CSR2CSC, size_t *size)
{
    return TRANSPOSE(QUERY(handle, size));
}

cusparseStatus_t cusparseCsr2cscEx2(__CUPEL_CSR2CSC, void *buffer)
{
    return TRANSPOSE(RUN(handle, buffer));
}

/* Sorts by `major` and then by `minor`. Listed keys count from 0 here whatever their base is,
 * which sort_by_keys allows. */
static cusparseStatus_t sort(Call *call, Keys major, Keys minor, int count, int *permutation)
{
    TRY(begin(call, major.lines, minor.lines, count, major.list.base,
              major.list.words && minor.list.words));
    Steps *steps = &call->steps;
    int *order = take_indices(steps, count), *spare = take_indices(steps, count);
    gather_keys(steps, (Keys){0}, IN_ORDER, count, plain(order));
    sort_by_keys(steps, minor, count, order, spare);
    sort_by_keys(steps, major, count, order, spare);
    int *arrays[] = {major.compressed ? NULL : major.list.words, minor.list.words, permutation};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        if (!arrays[i])
            continue;
        gather_keys(steps, listed(arrays[i], 0, 0), plain(order), count, plain(spare));
        steps_copy(steps, arrays[i], spare, count * sizeof *spare);
    }
    return call_finish(call);
}

cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *rows, const int *columns, size_t *size)
{
    return sort(QUERY(handle, size), listed(rows, m, 0), listed(columns, n, 0), nnz, NULL);
}

cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                       int *columns, int *permutation, void *buffer)
{
    return sort(RUN(handle, buffer), listed(rows, m, 0), listed(columns, n, 0), nnz, permutation);
}

cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                          int *columns, int *permutation, void *buffer)
{
    return sort(RUN(handle, buffer), listed(columns, n, 0), listed(rows, m, 0), nnz, permutation);
}

#define SORT(format, major_lines, minor_lines)                                                    \
    cusparseStatus_t cusparseX##format##sort_bufferSizeExt(cusparseHandle_t handle, int m, int n, \
                                                           int nnz, const int *offsets,           \
                                                           const int *indices, size_t *size)      \
    {                                                                                             \
        return sort(QUERY(handle, size), compressed(offsets, major_lines, 0),                     \
                    listed(indices, minor_lines, 0), nnz, NULL);                                  \
    }                                                                                             \
    cusparseStatus_t cusparseX##format##sort(cusparseHandle_t handle, int m, int n, int nnz,      \
                                             cusparseMatDescr_t description, const int *offsets,  \
                                             int *indices, int *permutation, void *buffer)        \
    {                                                                                             \
        EXPECT(description);                                                                      \
        return sort(RUN(handle, buffer), compressed(offsets, major_lines, description->base),     \
                    listed(indices, minor_lines, 0), nnz, permutation);                           \
    }
SORT(csr, m, n)
SORT(csc, n, m)
