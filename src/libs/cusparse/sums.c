/* csrgeam2: the sum of two sparse matrices. */
#include "libs/cusparse/descriptors.h"

typedef struct {
    cusparseMatDescr_t description;
    int count;
    const void *values;
    const int *offsets, *columns;
} Operand;

/* A, B and C, of which the last has no count yet. */
static cusparseStatus_t begin(Call *call, int m, int n, const Operand given[3], cudaDataType type,
                              Rows matrices[3])
{
    TRY(call_begin(call));
    for (int i = 0; i < 3; i++) {
        TRY(check_legacy(call, given[i].description, m, n, given[i].count, given[i].offsets,
                         given[i].columns, &matrices[i]));
        matrices[i].values = (Values){(void *)given[i].values, type, false};
    }
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t count_entries(Call *call, int m, int n, const Operand given[3], int *total)
{
    Rows matrices[3];
    TRY(begin(call, m, n, given, CUDA_R_32F, matrices));
    int *counts = take_indices(&call->steps, m + 1);
    add_rows(&call->steps, (Scaling){0}, matrices[0], matrices[1], counts, matrices[2]);
    write_offsets(&call->steps, counts, matrices[2]);
    if (total)
        call_deliver(call, total, counts + m, sizeof *total);
    return call_finish(call);
}

static cusparseStatus_t add(Call *call, int m, int n, const Operand given[3], const void *alpha,
                            const void *beta, cudaDataType type)
{
    Rows matrices[3];
    Scaling scaling;
    TRY(begin(call, m, n, given, type, matrices));
    TRY(check_scaling(call, alpha, beta, (cudaDataType[]){type, type, type}, type, &scaling));
    TRY(check_sparse(call, entries_of(matrices[0], n)));
    TRY(check_sparse(call, entries_of(matrices[1], n)));
    REQUIRE(call, (given[2].values && given[2].columns) || (!given[0].count && !given[1].count),
            "the result's arrays are null");
    add_rows(&call->steps, scaling, matrices[0], matrices[1], NULL, matrices[2]);
    return call_finish(call);
}

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t a,
                                      int a_nnz, const int *a_offsets, const int *a_columns,
                                      cusparseMatDescr_t b, int b_nnz, const int *b_offsets,
                                      const int *b_columns, cusparseMatDescr_t c, int *c_offsets,
                                      int *c_nnz, void *buffer)
{
    Operand given[] = {{a, a_nnz, NULL, a_offsets, a_columns},
                       {b, b_nnz, NULL, b_offsets, b_columns},
                       {c, 0, NULL, c_offsets, NULL}};
    return count_entries(RUN(handle, buffer), m, n, given, c_nnz);
}

#define OPERANDS                                                                                \
    (Operand[])                                                                                 \
    {                                                                                           \
        {a, a_nnz, a_values, a_offsets, a_columns}, {b, b_nnz, b_values, b_offsets, b_columns}, \
        {                                                                                       \
            c, 0, c_values, c_offsets, c_columns                                                \
        }                                                                                       \
    }
#define TYPED(P, T, type)                                                                    \
    cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(__CUPEL_GEAM(T), const T *c_values, \
                                                         const int *c_offsets,               \
                                                         const int *c_columns, size_t *size) \
    {                                                                                        \
        (void)alpha, (void)beta;                                                             \
        return count_entries(QUERY(handle, size), m, n, OPERANDS, NULL);                     \
    }                                                                                        \
    cusparseStatus_t cusparse##P##csrgeam2(__CUPEL_GEAM(T), T *c_values, int *c_offsets,     \
                                           int *c_columns, void *buffer)                     \
    {                                                                                        \
        return add(RUN(handle, buffer), m, n, OPERANDS, alpha, beta, type);                  \
    }
__CUPEL_SPARSE_TYPES(TYPED)
