/* LU factorisation with partial pivoting, by halves, and solving with it. */
#include "libs/cusolver/routines.h"

/* Brings the columns of `rest` up to date with `count` factored columns of A. */
static void update(Work *work, Block a, Pivots pivots, int first, int count, Block rest)
{
    int end = first + count;
    Block top = block_rows(rest, first, count);
    step_exchange_rows(work, rest, pivots, first, count, false);
    solve(work, block_unit_lower(block_part(a, first, first, count, count)), top);
    multiply(work, -1, block_part(a, end, first, a.rows - end, count), top, 1,
             block_from(rest, end, 0));
}

static void factor(Work *work, Block a, Pivots pivots, int first, int count)
{
    if (count <= PANEL) {
        step_lu_panel(work, block_part(a, first, first, a.rows - first, count), first, pivots);
        return;
    }
    int early = halve(count, PANEL), late = count - early;
    factor(work, a, pivots, first, early);
    update(work, a, pivots, first, early, block_columns(a, first + early, late));
    factor(work, a, pivots, first + early, late);
    step_exchange_rows(work, block_columns(a, first, early), pivots, first + early, late, false);
}

void getrf(Call *call, Block a, Pivots pivots)
{
    require_size(call, a.rows, "m");
    require_size(call, a.columns, "n");
    require_block(call, a, "a");
    if (!call_begin(call))
        return;
    int count = least(a.rows, a.columns);
    factor(&call->work, a, pivots, 0, count);
    update(&call->work, a, pivots, 0, count, block_from(a, 0, count));
}

void getrs(Call *call, cublasOperation_t trans, Block a, Pivots pivots, Block b)
{
    require(call, (unsigned)trans <= CUBLAS_OP_C, "trans");
    require_size(call, a.rows, "n");
    require_size(call, b.columns, "nrhs");
    require_block(call, a, "a");
    require_block(call, b, "b");
    if (!call_begin(call))
        return;
    Work *work = &call->work;
    if (trans == CUBLAS_OP_N) {
        step_exchange_rows(work, b, pivots, 0, a.rows, false);
        solve(work, block_unit_lower(a), b);
        solve(work, block_upper(a), b);
    } else {
        a = trans == CUBLAS_OP_C ? block_conjugate(a) : a;
        solve(work, block_transpose(block_upper(a)), b);
        solve(work, block_transpose(block_unit_lower(a)), b);
        step_exchange_rows(work, b, pivots, 0, a.rows, true);
    }
}
