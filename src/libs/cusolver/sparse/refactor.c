/* cusolverRf: LU again and again, with given pivots and into given patterns. */
#include "libs/cusolver/call.h"
#include "libs/cusolver/sparse/call.h"
#include "libs/cusolver/sparse/factors.h"

#include <cusolverRf.h>

#include <math.h>
#include <stdlib.h>

struct cusolverRfCommon {
    cusolverRfMatrixFormat_t format;
    cusolverRfUnitDiagonal_t diagonal;
    cusolverRfFactorization_t factorization;
    cusolverRfTriangularSolve_t solve;
    cusolverRfResetValuesFastMode_t mode;
    double zero, boost;

    Pool matrix_pool, factor_pool; /* empty until set up */
    Entries matrix;                /* P A Q^T */
    Factors factors;
    bool is_factored, was_boosted;
};

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *handle)
{
    if (!handle)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return CUSOLVER_STATUS_ALLOC_FAILED;
    **handle = (struct cusolverRfCommon){.solve = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1};
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle)
{
    if (!handle)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    pool_free(&handle->matrix_pool);
    pool_free(&handle->factor_pool);
    free(handle);
    return CUSOLVER_STATUS_SUCCESS;
}

#define DEFINE_SETTINGS(Name, First, first, Second, second, valid)                                \
    cusolverStatus_t cusolverRfSet##Name(cusolverRfHandle_t handle, First first, Second second)   \
    {                                                                                             \
        cusolverStatus_t status = handle_status(handle, valid);                                   \
        if (!status) {                                                                            \
            handle->first = first;                                                                \
            handle->second = second;                                                              \
        }                                                                                         \
        return status;                                                                            \
    }                                                                                             \
    cusolverStatus_t cusolverRfGet##Name(cusolverRfHandle_t handle, First *first, Second *second) \
    {                                                                                             \
        cusolverStatus_t status = handle_status(handle, (first) && (second));                     \
        if (!status) {                                                                            \
            *(first) = handle->first;                                                             \
            *(second) = handle->second;                                                           \
        }                                                                                         \
        return status;                                                                            \
    }
DEFINE_SETTINGS(MatrixFormat, cusolverRfMatrixFormat_t, format, cusolverRfUnitDiagonal_t, diagonal,
                (unsigned)format <= CUSOLVERRF_MATRIX_FORMAT_CSC &&
                    (unsigned)diagonal <= CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U)
DEFINE_SETTINGS(NumericProperties, double, zero, double, boost, zero >= 0 && boost >= 0)
DEFINE_SETTINGS(Algs, cusolverRfFactorization_t, factorization, cusolverRfTriangularSolve_t, solve,
                (unsigned)factorization <= CUSOLVERRF_FACTORIZATION_ALG2 &&
                    (unsigned)solve - 1 < CUSOLVERRF_TRIANGULAR_SOLVE_ALG3)

cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t mode)
{
    cusolverStatus_t status =
        handle_status(handle, (unsigned)mode <= CUSOLVERRF_RESET_VALUES_FAST_MODE_ON);
    if (!status)
        handle->mode = mode;
    return status;
}

cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t *mode)
{
    cusolverStatus_t status = handle_status(handle, mode);
    if (!status)
        *mode = handle->mode;
    return status;
}

cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
                                                 cusolverRfNumericBoostReport_t *report)
{
    cusolverStatus_t status = handle_status(handle, report);
    if (!status)
        *report =
            handle->was_boosted ? CUSOLVERRF_NUMERIC_BOOST_USED : CUSOLVERRF_NUMERIC_BOOST_NOT_USED;
    return status;
}

static SparseCall open_call(cusolverRfHandle_t handle, ArraySide side)
{
    return (SparseCall){.status = handle_status(handle, true), .side = side, .type = CUDA_R_64F};
}

#define GIVEN(name) ((Csr){n, n, name##_nnz, NULL, name##_values, name##_offsets, name##_indices})

static Entries read_pattern(SparseCall *call, cusolverRfHandle_t handle, Csr csr)
{
    Entries entries = sparse_read_pattern(call, csr, 0);
    if (!call->status && handle->format == CUSOLVERRF_MATRIX_FORMAT_CSC) {
        int *rows = entries.columns;
        entries.columns = entries.rows;
        entries.rows = rows;
    }
    return entries;
}

/* Ends the call, whose pool goes to the handle. */
static cusolverStatus_t take_matrix(SparseCall *call, cusolverRfHandle_t handle, Csr csr,
                                    const int *row_order, const int *column_order)
{
    Entries matrix = read_pattern(call, handle, csr);
    matrix.values = sparse_read_vector(call, csr.values, matrix.count);
    const int *rows = sparse_read_integers(call, row_order, matrix.width);
    const int *columns = sparse_read_integers(call, column_order, matrix.width);
    if (call->status || !sparse_require(call, entries_permute(&call->pool, &matrix, rows, columns)))
        return sparse_close(call);
    pool_free(&handle->matrix_pool);
    handle->matrix_pool = call->pool;
    handle->matrix = matrix;
    handle->is_factored = false;
    return CUSOLVER_STATUS_SUCCESS;
}

/* The pattern of a triangle without its diagonal, with ascending rows in each column. */
static Columns take_triangle(SparseCall *call, Pool *pool, Entries given, bool is_upper)
{
    int n = given.width;
    Entries turned = {n, n, given.count, given.columns, given.rows, given.values};
    Groups columns = entries_by_row(&call->pool, &turned);
    int *rows = pool_integers(&call->pool, n);
    Vector zeros = vector_new(&call->pool, n, false);
    Columns triangle = columns_new(pool, n, false);
    for (int column = 0; column < n && !pool->failed && sparse_is_well(call); column++) {
        int count = 0;
        FOR_MEMBERS (entry, columns, column) {
            int row = given.rows[*entry];
            if (row != column && sparse_require(call, (row < column) == is_upper) &&
                (!count || rows[count - 1] != row))
                rows[count++] = row;
        }
        columns_append(pool, &triangle, column, rows, count, zeros, 1);
    }
    return triangle;
}

/* Only the patterns of L and U matter, since a solve must follow a refactorisation. */
static cusolverStatus_t set_up(cusolverRfHandle_t handle, ArraySide side, Csr a, Csr l, Csr u,
                               const int *row_order, const int *column_order)
{
    SparseCall call = open_call(handle, side);
    Entries lower = read_pattern(&call, handle, l), upper = read_pattern(&call, handle, u);
    if (!sparse_is_well(&call))
        return sparse_close(&call);
    Pool pool = {0};
    int n = a.width;
    Factors factors = {SPARSE_LU,
                       n,
                       n,
                       take_triangle(&call, &pool, upper, true),
                       vector_new(&pool, n, false),
                       take_triangle(&call, &pool, lower, false),
                       pool_integers(&pool, n)};
    for (int i = 0; !pool.failed && i < n; i++)
        factors.pivots[i] = i;
    sparse_close(&call);
    call.pool.failed = pool.failed;
    cusolverStatus_t status = take_matrix(&call, handle, a, row_order, column_order);
    pool_free(status ? &pool : &handle->factor_pool);
    if (!status) {
        handle->factor_pool = pool;
        handle->factors = factors;
    }
    return status;
}

cusolverStatus_t cusolverRfSetupHost __CUSOLVER_RF_SETUP
{
    return set_up(handle, ARRAYS_ON_Host, GIVEN(a), GIVEN(l), GIVEN(u), row_order, column_order);
}

cusolverStatus_t cusolverRfSetupDevice __CUSOLVER_RF_SETUP
{
    return set_up(handle, ARRAYS_ON_, GIVEN(a), GIVEN(l), GIVEN(u), row_order, column_order);
}

cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle)
{
    return handle_status(handle, handle && handle->factors.width);
}

cusolverStatus_t cusolverRfResetValues(int n, __CUSOLVER_RF_MATRIX(a), int *row_order,
                                       int *column_order, cusolverRfHandle_t handle)
{
    SparseCall call = open_call(handle, ARRAYS_ON_);
    sparse_require(&call, handle && n == handle->factors.width);
    return take_matrix(&call, handle, GIVEN(a), row_order, column_order);
}

/* Whether any value was left outside the factors' patterns. */
static bool has_remainder(Vector work, int n)
{
    for (int i = 0; i < n; i++)
        if (vector_get(work, i) != 0)
            return true;
    return false;
}

static Scalar take(Vector vector, int place)
{
    Scalar value = vector_get(vector, place);
    vector_set(vector, place, 0);
    return value;
}

cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle)
{
    SparseCall call = open_call(handle, ARRAYS_ON_);
    if (!sparse_require(&call, handle && handle->factors.width))
        return sparse_close(&call);
    const Entries *matrix = &handle->matrix;
    Columns *lower = &handle->factors.lower, *upper = &handle->factors.upper;
    Groups columns = entries_by_column(&call.pool, matrix);
    Vector work = vector_new(&call.pool, matrix->width, false);
    handle->was_boosted = false;
    for (int column = 0; column < matrix->width && sparse_is_well(&call); column++) {
        FOR_MEMBERS (entry, columns, column)
            vector_add(work, matrix->rows[*entry], vector_get(matrix->values, *entry));
        for (size_t i = upper->starts[column]; i < upper->starts[column + 1]; i++) {
            vector_set(upper->values, i, take(work, upper->rows[i]));
            column_subtract(lower, upper->rows[i], vector_get(upper->values, i), work);
        }
        double pivot = creal(take(work, column));
        if (fabs(pivot) <= handle->zero) {
            pivot = handle->boost;
            handle->was_boosted = pivot > 0;
            call.status = pivot > 0 ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ZERO_PIVOT;
        }
        vector_set(handle->factors.diagonal, column, pivot);
        for (size_t i = lower->starts[column]; i < lower->starts[column + 1]; i++)
            vector_set(lower->values, i, take(work, lower->rows[i]) / pivot);
    }
    handle->is_factored =
        !call.status && sparse_require(&call, !has_remainder(work, matrix->width));
    return sparse_close(&call);
}

static bool is_within(const int *order, int n)
{
    for (int i = 0; i < n; i++)
        if (order[i] < 0 || order[i] >= n)
            return false;
    return true;
}

cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int *row_order, int *column_order,
                                 int count, double *workspace, int workspace_ld, double *sides,
                                 int ld)
{
    (void)workspace;
    SparseCall call = open_call(handle, ARRAYS_ON_);
    int n = handle && handle->is_factored ? handle->factors.width : 0;
    sparse_require(&call, n && count > 0 && sides && workspace_ld >= n && ld >= n);
    const int *rows = sparse_read_integers(&call, row_order, n),
              *columns = sparse_read_integers(&call, column_order, n);
    Vector ordered = vector_new(&call.pool, n, false);
    sparse_require(&call, !call.status && is_within(rows, n) && is_within(columns, n));
    for (double *side = sides; !call.status && count--; side += ld) {
        Vector vector = sparse_read_vector(&call, side, n);
        if (call.status)
            break;
        for (int i = 0; i < n; i++)
            vector_set(ordered, i, vector_get(vector, rows[i]));
        factors_solve(&handle->factors, ordered, vector);
        for (int i = 0; i < n; i++)
            vector_set(ordered, columns[i], vector_get(vector, i));
        sparse_write_vector(&call, side, ordered, n);
    }
    return sparse_close(&call);
}
