/* The routines that solve a whole problem in one call. */
#include "libs/cusolver/sparse/call.h"
#include "libs/cusolver/sparse/factors.h"
#include "libs/cusolver/sparse/ordering.h"

#include <float.h>
#include <math.h>

static void keep_lower_triangle(Entries *matrix)
{
    int count = matrix->count;
    matrix->count = 0;
    for (int i = 0; i < count; i++)
        if (matrix->columns[i] <= matrix->rows[i])
            entries_push(matrix, matrix->rows[i], matrix->columns[i],
                         vector_get(matrix->values, i));
}

static void mirror_into_lower_triangle(Entries *matrix)
{
    for (int i = 0; i < matrix->count; i++) {
        int row = matrix->rows[i];
        if (row >= matrix->columns[i])
            continue;
        matrix->rows[i] = matrix->columns[i];
        matrix->columns[i] = row;
        vector_set(matrix->values, i, conj(vector_get(matrix->values, i)));
    }
}

/* Returns the place of the first small pivot, in the order of elimination. */
static int solve_in_order(SparseCall *call, SparseMethod method, Ordering *ordering, Csr csr,
                          Vector b, double tolerance, Vector x)
{
    Entries matrix = sparse_read_matrix(call, csr);
    if (!sparse_is_well(call))
        return -1;
    int n = matrix.width;
    if (method == SPARSE_CHOLESKY)
        keep_lower_triangle(&matrix);
    const int *order = ordering ? ordering(&call->pool, &matrix) : NULL;
    if (order && entries_permute(&call->pool, &matrix, order, order) && method == SPARSE_CHOLESKY)
        mirror_into_lower_triangle(&matrix);
    Factors factors = factors_compute(&call->pool, method, &matrix, 1);
    Vector ordered = vector_new(&call->pool, n, b.is_complex);
    if (!sparse_is_well(call))
        return -1;

    for (int i = 0; i < n; i++)
        vector_set(x, i, vector_get(b, order ? order[i] : i));
    factors_solve(&factors, x, ordered);
    for (int i = 0; i < n; i++)
        vector_set(x, order ? order[i] : i, vector_get(ordered, i));
    return factors_singularity(&factors, tolerance);
}

static cusolverStatus_t solve(SparseCall call, SparseMethod method, Csr csr, const void *b,
                              double tolerance, int reorder, void *x, int *singularity)
{
    static Ordering *const orderings[] = {NULL, order_by_levels, order_by_degree, order_by_degree};
    if (!sparse_require(&call, csr.width > 0 && x && singularity && reorder >= 0 && reorder <= 3))
        return sparse_close(&call);
    Vector given = sparse_read_vector(&call, b, csr.width);
    Vector found = vector_new(&call.pool, csr.width, given.is_complex);
    /* An order that suits A + A^T can fill QR's factors, so QR takes its own. Only the place of a
     * singularity must be told in the caller's. */
    Ordering *ordering = method == SPARSE_QR ? order_columns_by_degree : orderings[reorder];
    int place = solve_in_order(&call, method, ordering, csr, given, tolerance, found);
    if (place >= 0 && ordering != orderings[reorder])
        place = solve_in_order(&call, method, orderings[reorder], csr, given, tolerance, found);
    sparse_write_vector(&call, x, found, csr.width);
    if (!call.status)
        *singularity = place;
    return sparse_close(&call);
}

static double norm_of(Vector vector, int count)
{
    double norm = 0;
    for (int i = 0; i < count; i++)
        norm = hypot(norm, cabs(vector_get(vector, i)));
    return norm;
}

/* Returns x^H A x for a unit vector, and leaves what that fails to explain in `residual`. */
static Scalar rayleigh_quotient(const Entries *matrix, Vector x, Vector residual)
{
    Scalar quotient = 0;
    for (int i = 0; i < matrix->width; i++)
        vector_set(residual, i, 0);
    for (int i = 0; i < matrix->count; i++)
        vector_add(residual, matrix->rows[i],
                   vector_get(matrix->values, i) * vector_get(x, matrix->columns[i]));
    for (int i = 0; i < matrix->width; i++)
        quotient += conj(vector_get(x, i)) * vector_get(residual, i);
    for (int i = 0; i < matrix->width; i++)
        vector_add(residual, i, -quotient * vector_get(x, i));
    return quotient;
}

/* Inverse iteration with a fixed shift. */
static cusolverStatus_t find_eigenpair(SparseCall call, Csr csr, const void *guess, const void *x0,
                                       int iterations, double tolerance, void *mu, void *x)
{
    sparse_require(&call, mu && x && iterations >= 0);
    Entries matrix = sparse_read_matrix(&call, csr), shifted = matrix;
    int n = matrix.width;
    Vector work = sparse_read_vector(&call, x0, n),
           unit = vector_new(&call.pool, n, work.is_complex);
    Vector value = vector_new(&call.pool, 1, work.is_complex);
    if (!sparse_is_well(&call) || !sparse_require(&call, norm_of(work, n) > 0))
        return sparse_close(&call);
    entries_shift(&shifted, sparse_scalar(&call, guess));
    Factors factors = factors_compute(&call.pool, SPARSE_QR, &shifted, 1);
    if (!sparse_is_well(&call))
        return sparse_close(&call);

    /* A guess that is exact must not divide by zero. */
    double least = fmax(DBL_EPSILON * norm_of(shifted.values, shifted.count), sqrt(DBL_MIN));
    for (int i = 0; i < n; i++)
        if (cabs(vector_get(factors.diagonal, i)) < least)
            vector_set(factors.diagonal, i, least);
    for (int round = 0;; round++) {
        double norm = norm_of(work, n);
        for (int i = 0; i < n; i++)
            vector_set(unit, i, vector_get(work, i) / norm);
        vector_set(value, 0, rayleigh_quotient(&matrix, unit, work));
        if (round == iterations || (round && norm_of(work, n) <= tolerance))
            break;
        factors_solve(&factors, unit, work);
    }
    sparse_write_vector(&call, mu, value, 1);
    sparse_write_vector(&call, x, unit, n);
    return sparse_close(&call);
}

#define DEFINE_SOLVER(P, T, R, E, name, method, Side)                                              \
    cusolverStatus_t cusolverSp##P##name##Side __CUSOLVER_LSV(T, R)                                \
    {                                                                                              \
        return solve(sparse_open(handle, ARRAYS_ON_##Side, E), method, CSR_OF(n, n), b, tolerance, \
                     reorder, x, singularity);                                                     \
    }
#define DEFINE_SIDE(P, T, R, E, Side)                                                             \
    DEFINE_SOLVER(P, T, R, E, csrlsvchol, SPARSE_CHOLESKY, Side)                                  \
    DEFINE_SOLVER(P, T, R, E, csrlsvqr, SPARSE_QR, Side)                                          \
    cusolverStatus_t cusolverSp##P##csreigvsi##Side __CUSOLVER_EIGVSI(T, R)                       \
    {                                                                                             \
        return find_eigenpair(sparse_open(handle, ARRAYS_ON_##Side, E), CSR_OF(n, n), &guess, x0, \
                              iterations, tolerance, mu, x);                                      \
    }
#define DEFINE_TYPE(P, T, R, E)   \
    DEFINE_SIDE(P, T, R, E, )     \
    DEFINE_SIDE(P, T, R, E, Host) \
    DEFINE_SOLVER(P, T, R, E, csrlsvlu, SPARSE_LU, Host)
__CUSOLVER_SPARSE_TYPES(DEFINE_TYPE)
