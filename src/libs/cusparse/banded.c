/* Tridiagonal and pentadiagonal systems. Every form pivots, and leaves the matrix as it was. */
#include "libs/cusparse/descriptors.h"

typedef enum { ONE_MATRIX, STRIDED, INTERLEAVED } Layout;

static cusparseStatus_t solve(Call *call, Banded systems, Layout layout, int algorithm, int m,
                              int count, int stride, Values x)
{
    TRY(call_begin(call));
    TRY(check_sizes(call, m, count, 0));
    REQUIRE(call, algorithm >= 0 && algorithm <= 2, "the algorithm is unknown");
    REQUIRE(call, layout == INTERLEAVED || stride >= m, "the systems overlap");
    for (int i = 0; i <= 2 * systems.reach; i++)
        REQUIRE(call, systems.diagonals[i] || !m || !count || call->steps.measuring,
                "a diagonal is null");
    systems.solutions =
        layout == INTERLEAVED ? (Dense){m, count, count, 1, x} : (Dense){m, count, 1, stride, x};
    TRY(check_dense(call, systems.solutions));
    systems.shape = systems.solutions;
    if (layout == ONE_MATRIX && count)
        systems.shape.columns = 1;
    solve_banded(&call->steps, systems);
    return call_finish(call);
}

#define THREE                                               \
    (Banded)                                                \
    {                                                       \
        .reach = 1, .diagonals = { lower, diagonal, upper } \
    }
#define FIVE                                                                 \
    (Banded)                                                                 \
    {                                                                        \
        .reach = 2, .diagonals = { lowest, lower, diagonal, upper, highest } \
    }
#define X(type)                \
    (Values)                   \
    {                          \
        (void *)x, type, false \
    }

#define SEVERAL_SIDES(name, T, type)                                                               \
    cusparseStatus_t name##_bufferSizeExt(cusparseHandle_t handle, int m, int n,                   \
                                          __CUPEL_DIAGONALS(const T), const T *x, int ldb,         \
                                          size_t *size)                                            \
    {                                                                                              \
        return solve(QUERY(handle, size), THREE, ONE_MATRIX, 0, m, n, ldb, X(type));               \
    }                                                                                              \
    cusparseStatus_t name(cusparseHandle_t handle, int m, int n, __CUPEL_DIAGONALS(const T), T *x, \
                          int ldb, void *buffer)                                                   \
    {                                                                                              \
        return solve(RUN(handle, buffer), THREE, ONE_MATRIX, 0, m, n, ldb, X(type));               \
    }

#define TYPED(P, T, type)                                                                         \
    SEVERAL_SIDES(cusparse##P##gtsv2, T, type)                                                    \
    SEVERAL_SIDES(cusparse##P##gtsv2_nopivot, T, type)                                            \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(                                \
        cusparseHandle_t handle, int m, __CUPEL_DIAGONALS(const T), const T *x, int count,        \
        int stride, size_t *size)                                                                 \
    {                                                                                             \
        return solve(QUERY(handle, size), THREE, STRIDED, 0, m, count, stride, X(type));          \
    }                                                                                             \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m,               \
                                                    __CUPEL_DIAGONALS(const T), T *x, int count,  \
                                                    int stride, void *buffer)                     \
    {                                                                                             \
        return solve(RUN(handle, buffer), THREE, STRIDED, 0, m, count, stride, X(type));          \
    }                                                                                             \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(                             \
        cusparseHandle_t handle, int algorithm, int m, __CUPEL_DIAGONALS(const T), const T *x,    \
        int count, size_t *size)                                                                  \
    {                                                                                             \
        return solve(QUERY(handle, size), THREE, INTERLEAVED, algorithm, m, count, 0, X(type));   \
    }                                                                                             \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch(cusparseHandle_t handle, int algorithm,    \
                                                       int m, __CUPEL_DIAGONALS(T), T *x,         \
                                                       int count, void *buffer)                   \
    {                                                                                             \
        return solve(RUN(handle, buffer), THREE, INTERLEAVED, algorithm, m, count, 0, X(type));   \
    }                                                                                             \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch_bufferSizeExt(                             \
        cusparseHandle_t handle, int algorithm, int m, const T *lowest,                           \
        __CUPEL_DIAGONALS(const T), const T *highest, const T *x, int count, size_t *size)        \
    {                                                                                             \
        return solve(QUERY(handle, size), FIVE, INTERLEAVED, algorithm, m, count, 0, X(type));    \
    }                                                                                             \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch(cusparseHandle_t handle, int algorithm,    \
                                                       int m, T *lowest, __CUPEL_DIAGONALS(T),    \
                                                       T *highest, T *x, int count, void *buffer) \
    {                                                                                             \
        return solve(RUN(handle, buffer), FIVE, INTERLEAVED, algorithm, m, count, 0, X(type));    \
    }
__CUPEL_SPARSE_TYPES(TYPED)
