/* The routines that analyse, factor and solve in separate calls. Analysis only checks the pattern:
 * a factorisation finds its own fill. */
#include "libs/common/library.h"
#include "libs/cusolver/sparse/call.h"
#include "libs/cusolver/sparse/factors.h"

#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <limits.h>
#include <stdlib.h>

/* For the caller's buffers. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* What every kind of info points to. */
typedef struct {
    int height, width, count; /* as analysed */
    cudaDataType type;
    Pool matrix_pool, factor_pool; /* each is empty until its step has been taken */
    Entries matrix;
    Factors factors;
} Progress;

static void forget(Progress *progress)
{
    pool_free(&progress->matrix_pool);
    pool_free(&progress->factor_pool);
}

static cusolverStatus_t destroy(Progress *progress)
{
    if (progress)
        forget(progress);
    free(progress);
    return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t analyse(cusolverSpHandle_t handle, ArraySide side, Csr csr, void *info)
{
    SparseCall call = sparse_open(handle, side, CUDA_R_64F);
    sparse_read_pattern(&call, csr, sparse_base(&call, csr.description));
    if (sparse_require(&call, info && csr.height >= csr.width)) {
        forget(info);
        *(Progress *)info =
            (Progress){.height = csr.height, .width = csr.width, .count = csr.count};
    }
    return sparse_close(&call);
}

static bool is_analysed(const Progress *progress, int height, int width, int count)
{
    return progress && width > 0 && progress->height == height && progress->width == width &&
           progress->count == count;
}

static bool require_factors(SparseCall *call, const Progress *progress)
{
    return sparse_require(call,
                          progress && progress->factor_pool.blocks && progress->type == call->type);
}

static cusolverStatus_t measure(SparseCall call, Csr csr, const void *info, size_t *internal_size,
                                size_t *buffer_size)
{
    sparse_base(&call, csr.description);
    if (sparse_require(&call, is_analysed(info, csr.height, csr.width, csr.count) &&
                                  internal_size && buffer_size)) {
        *internal_size = 0;
        *buffer_size = UNUSED_BUFFER_SIZE;
    }
    return sparse_close(&call);
}

static void set_up(SparseCall *call, Csr csr, Scalar shift, Progress *progress)
{
    sparse_require(call, is_analysed(progress, csr.height, csr.width, csr.count));
    Entries matrix = sparse_read_matrix(call, csr);
    if (!sparse_is_well(call))
        return;
    entries_shift(&matrix, shift);
    forget(progress);
    progress->type = call->type;
    progress->matrix = matrix;
    progress->matrix_pool = call->pool;
    call->pool = (Pool){0};
}

static void factor(SparseCall *call, SparseMethod method, double threshold, Progress *progress)
{
    if (!sparse_require(call,
                        progress && progress->matrix_pool.blocks && progress->type == call->type))
        return;
    pool_free(&progress->factor_pool);
    progress->factors =
        factors_compute(&progress->factor_pool, method, &progress->matrix, threshold);
    if (progress->factor_pool.failed) {
        call->status = CUSOLVER_STATUS_ALLOC_FAILED;
        pool_free(&progress->factor_pool);
    }
}

static void solve(SparseCall *call, int height, int width, const void *b, void *x,
                  const Progress *progress)
{
    if (!require_factors(call, progress) ||
        !sparse_require(call, is_analysed(progress, height, width, progress->count)))
        return;
    Vector given = sparse_read_vector(call, b, height),
           found = vector_new(&call->pool, width, given.is_complex);
    if (sparse_is_well(call))
        factors_solve(&progress->factors, given, found);
    sparse_write_vector(call, x, found, width);
}

static cusolverStatus_t factor_square(SparseCall call, SparseMethod method, Csr csr,
                                      double threshold, void *info)
{
    sparse_require(&call, threshold >= 0 && threshold <= 1);
    set_up(&call, csr, 0, info);
    factor(&call, method, threshold, info);
    return sparse_close(&call);
}

static cusolverStatus_t factor_qr(SparseCall call, int height, int width, int count, const void *b,
                                  void *x, void *info)
{
    sparse_require(&call, is_analysed(info, height, width, count));
    factor(&call, SPARSE_QR, 1, info);
    if (b && x)
        solve(&call, height, width, b, x, info);
    return sparse_close(&call);
}

static cusolverStatus_t find_zero_pivot(SparseCall call, const Progress *progress, double tolerance,
                                        int *position)
{
    if (require_factors(&call, progress) && sparse_require(&call, position))
        *position = factors_singularity(&progress->factors, tolerance);
    return sparse_close(&call);
}

static cusolverStatus_t solve_batch(SparseCall call, Csr csr, const char *b, char *x, int batches,
                                    void *info)
{
    size_t size = data_type_size(call.type);
    sparse_require(&call, batches > 0 && csr.values && b && x);
    for (size_t i = 0; sparse_is_well(&call) && i < (size_t)batches; i++) {
        Csr member = csr;
        member.values = (const char *)csr.values + i * size * (size_t)csr.count;
        set_up(&call, member, 0, info);
        factor(&call, SPARSE_QR, 1, info);
        solve(&call, csr.height, csr.width, b + i * size * (size_t)csr.height,
              x + i * size * (size_t)csr.width, info);
    }
    return sparse_close(&call);
}

cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int *lower_nnz, int *upper_nnz,
                                         csrluInfoHost_t info)
{
    const Progress *progress = (const Progress *)info;
    SparseCall call = sparse_open(handle, ARRAYS_ON_Host, progress ? progress->type : CUDA_R_64F);
    if (require_factors(&call, progress) && sparse_require(&call, lower_nnz && upper_nnz)) {
        size_t lower = progress->factors.lower.count,
               upper = progress->factors.upper.count + (size_t)progress->width;
        if (lower > INT_MAX || upper > INT_MAX)
            return CUSOLVER_STATUS_ALLOC_FAILED;
        *lower_nnz = (int)lower;
        *upper_nnz = (int)upper;
    }
    return sparse_close(&call);
}

/* Where a triangle goes, in CSR. */
typedef struct {
    cusparseMatDescr_t description;
    void *values;
    int *offsets, *columns;
} Triangle;

static Entries list_entries(Pool *pool, const Columns *matrix, int n)
{
    Entries entries = entries_new(pool, n, n, matrix->count + (size_t)n, matrix->values.is_complex);
    for (int column = 0; !pool->failed && column < n; column++)
        for (size_t i = matrix->starts[column]; i < matrix->starts[column + 1]; i++)
            entries_push(&entries, matrix->rows[i], column, vector_get(matrix->values, i));
    return entries;
}

static void write_triangle(SparseCall *call, Triangle out, const Entries *entries)
{
    Groups rows = entries_by_row(&call->pool, entries);
    Vector values = vector_new(&call->pool, entries->count, entries->values.is_complex);
    int base = sparse_base(call, out.description);
    if (call->status)
        return;
    for (int row = 0; row <= entries->height; row++)
        out.offsets[row] = rows.starts[row] + base;
    for (int i = 0; i < entries->count; i++) {
        out.columns[i] = entries->columns[rows.members[i]] + base;
        vector_set(values, i, vector_get(entries->values, rows.members[i]));
    }
    sparse_write_vector(call, out.values, values, entries->count);
}

static void require_triangle(SparseCall *call, Triangle out, bool is_empty)
{
    sparse_base(call, out.description);
    sparse_require(call, out.offsets && (is_empty || (out.values && out.columns)));
}

/* The lower triangle comes without its diagonal of ones. */
static cusolverStatus_t extract(SparseCall call, int *row_order, int *column_order, Triangle lower,
                                Triangle upper, const Progress *progress)
{
    if (!require_factors(&call, progress))
        return sparse_close(&call);
    const Factors *factors = &progress->factors;
    int n = factors->width;
    require_triangle(&call, lower, !factors->lower.count);
    require_triangle(&call, upper, false);
    Entries l = list_entries(&call.pool, &factors->lower, n),
            u = list_entries(&call.pool, &factors->upper, n);
    if (!sparse_require(&call, row_order && column_order))
        return sparse_close(&call);
    for (int i = 0; i < n; i++) {
        row_order[i] = factors->pivots[i];
        column_order[i] = i;
        entries_push(&u, i, i, vector_get(factors->diagonal, i));
    }
    entries_permute(&call.pool, &l, row_order, column_order);
    write_triangle(&call, lower, &l);
    write_triangle(&call, upper, &u);
    return sparse_close(&call);
}

#define DEFINE_INFO(Name, Info)                                                \
    cusolverStatus_t cusolverSpCreate##Name(Info *info)                        \
    {                                                                          \
        if (!info)                                                             \
            return CUSOLVER_STATUS_INVALID_VALUE;                              \
        *info = (Info)calloc(1, sizeof(Progress));                             \
        return *info ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED; \
    }                                                                          \
    cusolverStatus_t cusolverSpDestroy##Name(Info info)                        \
    {                                                                          \
        return destroy((Progress *)info);                                      \
    }
DEFINE_INFO(CsrluInfoHost, csrluInfoHost_t)
DEFINE_INFO(CsrcholInfoHost, csrcholInfoHost_t)
DEFINE_INFO(CsrcholInfo, csrcholInfo_t)
DEFINE_INFO(CsrqrInfoHost, csrqrInfoHost_t)
DEFINE_INFO(CsrqrInfo, csrqrInfo_t)

#define DEFINE_SQUARE_ANALYSIS(method, Side)                                               \
    cusolverStatus_t cusolverSpX##method##Analysis##Side(                                  \
        cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN, method##Info##Side##_t info) \
    {                                                                                      \
        return analyse(handle, ARRAYS_ON_##Side, PATTERN_OF(n, n), info);                  \
    }
DEFINE_SQUARE_ANALYSIS(csrlu, Host)
DEFINE_SQUARE_ANALYSIS(csrchol, Host)
DEFINE_SQUARE_ANALYSIS(csrchol, )

#define DEFINE_QR_ANALYSIS(Ending, Side)                                                       \
    cusolverStatus_t cusolverSpXcsrqrAnalysis##Ending(                                         \
        cusolverSpHandle_t handle, int m, int n, __CUSOLVER_PATTERN, csrqrInfo##Side##_t info) \
    {                                                                                          \
        return analyse(handle, ARRAYS_ON_##Side, PATTERN_OF(m, n), info);                      \
    }
DEFINE_QR_ANALYSIS(Host, Host)
DEFINE_QR_ANALYSIS(, )
DEFINE_QR_ANALYSIS(Batched, )

#define OPEN(Side, E) sparse_open(handle, ARRAYS_ON_##Side, E)

#define DEFINE_ZERO_PIVOT(P, R, E, method, Side)                                            \
    cusolverStatus_t cusolverSp##P##method##ZeroPivot##Side(                                \
        cusolverSpHandle_t handle, method##Info##Side##_t info, R tolerance, int *position) \
    {                                                                                       \
        return find_zero_pivot(OPEN(Side, E), (Progress *)info, tolerance, position);       \
    }

#define DEFINE_SQUARE(P, T, R, E, method, Side)                                                    \
    DEFINE_ZERO_PIVOT(P, R, E, method, Side)                                                       \
    cusolverStatus_t cusolverSp##P##method##BufferInfo##Side(                                      \
        cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), method##Info##Side##_t info,          \
        size_t *internal_size, size_t *buffer_size)                                                \
    {                                                                                              \
        return measure(OPEN(Side, E), CSR_OF(n, n), info, internal_size, buffer_size);             \
    }                                                                                              \
    cusolverStatus_t cusolverSp##P##method##Solve##Side(cusolverSpHandle_t handle, int n,          \
                                                        const T *b, T *x,                          \
                                                        method##Info##Side##_t info, void *buffer) \
    {                                                                                              \
        SparseCall call = OPEN(Side, E);                                                           \
        solve(&call, n, n, b, x, (Progress *)info);                                                \
        return sparse_close(&call);                                                                \
    }

#define DEFINE_SIDE(P, T, R, E, Side)                                                             \
    DEFINE_SQUARE(P, T, R, E, csrchol, Side)                                                      \
    DEFINE_ZERO_PIVOT(P, R, E, csrqr, Side)                                                       \
    cusolverStatus_t cusolverSp##P##csrcholFactor##Side(cusolverSpHandle_t handle, int n,         \
                                                        __CUSOLVER_CSR(T),                        \
                                                        csrcholInfo##Side##_t info, void *buffer) \
    {                                                                                             \
        return factor_square(OPEN(Side, E), SPARSE_CHOLESKY, CSR_OF(n, n), 1, info);              \
    }                                                                                             \
    cusolverStatus_t cusolverSp##P##csrqrBufferInfo##Side(                                        \
        cusolverSpHandle_t handle, int m, int n, __CUSOLVER_CSR(T), csrqrInfo##Side##_t info,     \
        size_t *internal_size, size_t *buffer_size)                                               \
    {                                                                                             \
        return measure(OPEN(Side, E), CSR_OF(m, n), info, internal_size, buffer_size);            \
    }                                                                                             \
    cusolverStatus_t cusolverSp##P##csrqrSetup##Side(cusolverSpHandle_t handle, int m, int n,     \
                                                     __CUSOLVER_CSR(T), T shift,                  \
                                                     csrqrInfo##Side##_t info)                    \
    {                                                                                             \
        SparseCall call = OPEN(Side, E);                                                          \
        set_up(&call, CSR_OF(m, n), sparse_scalar(&call, &shift), (Progress *)info);              \
        return sparse_close(&call);                                                               \
    }                                                                                             \
    cusolverStatus_t cusolverSp##P##csrqrFactor##Side(cusolverSpHandle_t handle, int m, int n,    \
                                                      int nnz, T *b, T *x,                        \
                                                      csrqrInfo##Side##_t info, void *buffer)     \
    {                                                                                             \
        return factor_qr(OPEN(Side, E), m, n, nnz, b, x, info);                                   \
    }                                                                                             \
    cusolverStatus_t cusolverSp##P##csrqrSolve##Side(cusolverSpHandle_t handle, int m, int n,     \
                                                     T *b, T *x, csrqrInfo##Side##_t info,        \
                                                     void *buffer)                                \
    {                                                                                             \
        SparseCall call = OPEN(Side, E);                                                          \
        solve(&call, m, n, b, x, (Progress *)info);                                               \
        return sparse_close(&call);                                                               \
    }

#define DEFINE_TYPE(P, T, R, E)                                                                    \
    DEFINE_SIDE(P, T, R, E, )                                                                      \
    DEFINE_SIDE(P, T, R, E, Host)                                                                  \
    DEFINE_SQUARE(P, T, R, E, csrlu, Host)                                                         \
    cusolverStatus_t cusolverSp##P##csrluFactorHost(cusolverSpHandle_t handle, int n,              \
                                                    __CUSOLVER_CSR(T), csrluInfoHost_t info,       \
                                                    R threshold, void *buffer)                     \
    {                                                                                              \
        return factor_square(OPEN(Host, E), SPARSE_LU, CSR_OF(n, n), threshold, info);             \
    }                                                                                              \
    cusolverStatus_t cusolverSp##P##csrluExtractHost __CUSOLVER_LU_EXTRACT(T)                      \
    {                                                                                              \
        return extract(OPEN(Host, E), row_order, column_order,                                     \
                       (Triangle){lower, lower_values, lower_offsets, lower_columns},              \
                       (Triangle){upper, upper_values, upper_offsets, upper_columns},              \
                       (Progress *)info);                                                          \
    }                                                                                              \
    cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(                                        \
        cusolverSpHandle_t handle, int m, int n, __CUSOLVER_CSR(T), int batches, csrqrInfo_t info, \
        size_t *internal_size, size_t *buffer_size)                                                \
    {                                                                                              \
        return measure(OPEN(, E), CSR_OF(m, n), batches > 0 ? info : NULL, internal_size,          \
                       buffer_size);                                                               \
    }                                                                                              \
    cusolverStatus_t cusolverSp##P##csrqrsvBatched(cusolverSpHandle_t handle, int m, int n,        \
                                                   __CUSOLVER_CSR(T), const T *b, T *x,            \
                                                   int batches, csrqrInfo_t info, void *buffer)    \
    {                                                                                              \
        return solve_batch(OPEN(, E), CSR_OF(m, n), (const char *)b, (char *)x, batches, info);    \
    }
__CUSOLVER_SPARSE_TYPES(DEFINE_TYPE)
