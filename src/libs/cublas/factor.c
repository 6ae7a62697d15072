/* Batches of LU and QR factorisations, and the solvers that use them. */
#include "libs/cublas/routines.h"

enum { LARGEST_DIRECT_INVERSE = 32 };

static Matrix upper_factor(Matrix a)
{
    a.below = 0;
    return a;
}

static Matrix lower_factor(Matrix a)
{
    a.above = 0;
    a.unit_diagonal = true;
    return a;
}

/* Kernels would follow a null array of pointers. */
static void take_batch(Call *call, Matrix matrices, int rows, bool is_used)
{
    take(call, matrices.data || !is_used);
    take(call, matrices.column_step >= 1 && matrices.column_step >= rows);
}

/* Some routines also give the place of a bad argument, on the host. Returns whether all were good.
 */
static bool report_arguments(Call *call, int *info)
{
    if (!info && !call->status)
        call->status = CUBLAS_STATUS_INVALID_VALUE;
    if (info && call->status != CUBLAS_STATUS_NOT_INITIALIZED)
        *info = -call->refused;
    return !call->status;
}

void getrf(Call *call, int n, Matrix a, int *pivots, int *info, int batches)
{
    take_size(call, n);
    take_batch(call, a, n, n && batches);
    skip(call, 2);
    take_size(call, batches);
    Factors factors = {n, n, batches, a, .pivots = pivots, .info = info};
    if (!call->status && n)
        QUEUE_LAUNCH(&call->queue, launch_lu, &factors);
}

/* Overwrites B with the solution, given A's factors. */
static void solve_with_lu(Queue *queue, cublasOperation_t trans, Factors factors)
{
    Matrix lower = as_operand(lower_factor(factors.a), trans),
           upper = as_operand(upper_factor(factors.a), trans);
    Matrix steps[] = {trans == CUBLAS_OP_N ? lower : upper, trans == CUBLAS_OP_N ? upper : lower};
    factors.backwards = trans != CUBLAS_OP_N;
    if (!factors.backwards)
        QUEUE_LAUNCH(queue, launch_pivoting, &factors);
    for (int i = 0; i < 2; i++)
        blas_solve(queue, factors.rows, factors.right_sides, factors.batches, blas_constant(1),
                   steps[i], factors.b);
    if (factors.backwards)
        QUEUE_LAUNCH(queue, launch_pivoting, &factors);
}

void getrs(Call *call, cublasOperation_t trans, int n, int nrhs, Matrix a, const int *pivots,
           Matrix b, int *info, int batches)
{
    bool has_work = n && nrhs && batches;
    take_operation(call, trans);
    take_size(call, n);
    take_size(call, nrhs);
    take_batch(call, a, n, has_work);
    skip(call, 1);
    take_batch(call, b, n, has_work);
    skip(call, 1);
    take_size(call, batches);
    if (report_arguments(call, info) && has_work)
        solve_with_lu(&call->queue, trans,
                      (Factors){n, n, batches, a, b, nrhs, .pivots = (int *)pivots});
}

static void invert_lu(Queue *queue, Factors factors)
{
    Matrix identity = matrix_ones();
    identity.below = identity.above = 0;
    assign(queue, blas_constant(1), factors.rows, factors.rows, factors.batches, identity,
           factors.b);
    solve_with_lu(queue, CUBLAS_OP_N, factors);
}

void getri(Call *call, int n, Matrix a, const int *pivots, Matrix c, int *info, int batches)
{
    take_size(call, n);
    take_batch(call, a, n, n && batches);
    skip(call, 1);
    take_batch(call, c, n, n && batches);
    skip(call, 1);
    take_size(call, batches);
    if (!call->status && n)
        invert_lu(&call->queue, (Factors){n, n, batches, a, c, n, (int *)pivots, .info = info});
}

void matinv(Call *call, int n, Matrix a, Matrix c, int *info, int batches)
{
    take(call, n >= 0 && n <= LARGEST_DIRECT_INVERSE);
    take_batch(call, a, n, n && batches);
    take_batch(call, c, n, n && batches);
    skip(call, 1);
    take_size(call, batches);
    if (call->status || !n || !batches)
        return;
    Queue *queue = &call->queue;
    Factors factors = {n, n, batches, duplicate(queue, n, n, batches, a), c, n, .info = info};
    factors.pivots = queue_acquire(queue, sizeof(int) * n * batches);
    QUEUE_LAUNCH(queue, launch_lu, &factors);
    invert_lu(queue, factors);
    queue_release(queue, factors.pivots);
    queue_release(queue, factors.a.data);
}

void geqrf(Call *call, int m, int n, Matrix a, Matrix tau, int *info, int batches)
{
    bool has_work = m && n && batches;
    take_size(call, m);
    take_size(call, n);
    take_batch(call, a, m, has_work);
    take(call, tau.data || !has_work);
    skip(call, 1);
    take_size(call, batches);
    if (report_arguments(call, info) && has_work)
        QUEUE_LAUNCH(&call->queue, launch_qr, &(Factors){m, n, batches, a, .tau = tau});
}

void gels(Call *call, cublasOperation_t trans, int m, int n, int nrhs, Matrix a, Matrix c,
          int *info, int *singular, int batches)
{
    bool has_work = n && nrhs && batches;
    take_operation(call, trans);
    take_size(call, m);
    take_size(call, n);
    take_size(call, nrhs);
    take_batch(call, a, m, has_work);
    take_batch(call, c, m, has_work);
    skip(call, 2);
    take_size(call, batches);
    if (!report_arguments(call, info))
        return;
    if (trans != CUBLAS_OP_N || m < n) {
        library_unsupported(call->name, "a transposed or underdetermined system");
        call->status = CUBLAS_STATUS_NOT_SUPPORTED;
    } else if (has_work) {
        Factors factors = {m, n, batches, a, c, nrhs, .info = singular};
        QUEUE_LAUNCH(&call->queue, launch_qr, &factors);
        QUEUE_LAUNCH(&call->queue, launch_pivoting, &factors);
        blas_solve(&call->queue, n, nrhs, batches, blas_constant(1), upper_factor(a), c);
    }
}
