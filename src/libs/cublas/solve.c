/* Triangular solves: halve the triangle until a kernel can take it, and leave the rest to products.
 */
#include "libs/cublas/kernels.h"

static Solve part_of(Solve whole, int64_t first, int64_t order)
{
    whole.a = matrix_from(whole.a, first, first);
    whole.b = matrix_from(whole.b, first, 0);
    whole.order = order;
    return whole;
}

static void solve_in_halves(Queue *queue, Solve whole)
{
    if (whole.order <= SOLVE_ORDER) {
        QUEUE_LAUNCH(queue, launch_solve, &whole);
        return;
    }
    int64_t middle = divide_up(whole.order / 2, SOLVE_ORDER) * SOLVE_ORDER;
    Solve top = part_of(whole, 0, middle), bottom = part_of(whole, middle, whole.order - middle);
    Solve early = whole.upper ? bottom : top, late = whole.upper ? top : bottom;
    solve_in_halves(queue, early);

    /* A band ties only the rows that are next to the middle. */
    int64_t reach = whole.upper ? whole.a.above : whole.a.below;
    int64_t rows = least(late.order, reach), depth = least(early.order, reach);
    int64_t row = whole.upper ? middle - rows : middle,
            column = whole.upper ? middle : middle - depth;
    Matrix target = matrix_from(whole.b, row, 0);
    blas_multiply(queue, (Operation){.type = whole.b.type,
                                     .rows = rows,
                                     .columns = whole.columns,
                                     .depth = depth,
                                     .batches = whole.batches,
                                     .alpha = blas_constant(-1),
                                     .beta = whole.scaled ? blas_constant(1) : whole.alpha,
                                     .a = matrix_from(whole.a, row, column),
                                     .b = matrix_from(whole.b, column, 0),
                                     .c = target,
                                     .d = target});
    late.scaled = true;
    solve_in_halves(queue, late);
}

void blas_solve(Queue *queue, int64_t order, int64_t columns, int64_t batches, Scalar alpha,
                Matrix a, Matrix b)
{
    if (!order || !columns || !batches)
        return;
    if (scalar_is(alpha, 0))
        assign(queue, alpha, order, columns, batches, b, b);
    else if (!a.data || !b.data)
        queue->error = cudaErrorInvalidValue;
    else
        solve_in_halves(queue, (Solve){order, columns, batches, a, b, alpha, .upper = a.above > 0});
}
