/* Cholesky factorisation, by halves, and solving and inverting with triangles. */
#include "libs/cusolver/routines.h"

void factor_cholesky(Work *work, Block a, int64_t first)
{
    if (a.rows <= PANEL) {
        step_cholesky_panel(work, a, first);
        return;
    }
    int64_t half = halve(a.rows, PANEL);
    Block top = block_part(a, 0, 0, half, half), rest = block_from(a, half, half);
    Block side = block_part(a, half, 0, rest.rows, half);
    factor_cholesky(work, top, first);
    solve(work, block_conjugate(block_lower(top)), block_transpose(side));
    multiply(work, -1, side, block_adjoint(side), 1, block_lower(rest));
    factor_cholesky(work, rest, first + half);
}

static void require_triangle(Call *call, cublasFillMode_t uplo, Block a)
{
    require_fill(call, uplo);
    require_size(call, a.rows, "n");
    require_block(call, a, "a");
}

void potrf(Call *call, cublasFillMode_t uplo, Block a)
{
    require_triangle(call, uplo, a);
    if (call_begin(call))
        factor_cholesky(&call->work, as_lower(a, uplo), 0);
}

void potrs(Call *call, cublasFillMode_t uplo, Block a, Block b)
{
    require_triangle(call, uplo, a);
    require_size(call, b.columns, "nrhs");
    require_block(call, b, "b");
    if (call->status)
        return;
    Work *work = &call->work;
    /* A whole batch has one info. */
    if (work->info)
        steps_fill(&work->steps, work->info, 0, sizeof(int));
    solve(work, cholesky_factor(a, uplo), b);
    solve(work, block_adjoint(cholesky_factor(a, uplo)), b);
}

/* The inverse, in workspace. */
static Block invert(Work *work, Block triangle)
{
    Block inverse = take_block(work, work->type, triangle.rows, triangle.rows);
    if (!triangle.view.unit_diagonal)
        step_find_zero(work, triangle);
    set_identity(work, inverse, 0);
    solve(work, triangle, inverse);
    return inverse;
}

void potri(Call *call, cublasFillMode_t uplo, Block a)
{
    require_triangle(call, uplo, a);
    if (!call_begin(call))
        return;
    Block lower = block_lower(as_lower(a, uplo)), inverse = invert(&call->work, lower);
    multiply(&call->work, 1, block_adjoint(inverse), inverse, 0, block_hermitian(lower));
}

void trtri(Call *call, cublasFillMode_t uplo, cublasDiagType_t diag, Block a)
{
    require_triangle(call, uplo, a);
    require(call, diag == CUBLAS_DIAG_NON_UNIT || diag == CUBLAS_DIAG_UNIT, "diag");
    if (!call_begin(call))
        return;
    Block lower = block_lower(as_lower(a, uplo)), written = lower;
    if (diag == CUBLAS_DIAG_UNIT) {
        lower.view.unit_diagonal = true;
        written.view.above = -1;
    }
    copy_block(&call->work, invert(&call->work, lower), written);
}
