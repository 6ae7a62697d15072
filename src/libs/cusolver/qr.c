/* Householder QR factorisation, and products with its Q, a panel of reflectors at a time. */
#include "libs/cusolver/routines.h"

/* At most a third of the reflectors, which keeps the workspace small beside the operands. */
static int64_t panel_width(Block tau)
{
    return least(PANEL, tau.rows / 3 + (tau.rows < 3));
}

/* A dense copy of the panel's vectors, in workspace. */
static Block copy_panel(Work *work, Block v, int64_t first, int64_t count)
{
    Block copy = take_block(work, work->type, v.rows - first, count);
    copy_block(work, block_unit_lower(block_part(v, first, first, copy.rows, count)), copy);
    return copy;
}

static void apply_panel(Work *work, Block panel, Block tau, bool adjoint, Block c)
{
    Block gram = take_block(work, work->type, tau.rows, tau.rows);
    Block weights = take_block(work, work->type, tau.rows, c.columns);
    multiply(work, 1, block_adjoint(panel), panel, 0, gram);
    multiply(work, 1, block_adjoint(panel), c, 0, weights);
    step_weigh_reflections(work, gram, adjoint ? block_conjugate(tau) : tau, weights, !adjoint);
    multiply(work, -1, panel, weights, 1, c);
}

static void apply_reflectors(Work *work, Block v, Block tau, int64_t first, int64_t count,
                             bool adjoint, Block c)
{
    if (!c.columns)
        return;
    size_t used = work->steps.used;
    apply_panel(work, copy_panel(work, v, first, count), block_rows(tau, first, count), adjoint,
                block_from(c, first, 0));
    work->steps.used = used;
}

void factor_qr(Work *work, Block a, Block tau)
{
    int64_t width = a.columns <= PANEL && a.columns <= a.rows ? PANEL : panel_width(tau);
    for (int64_t first = 0; first < tau.rows; first += width) {
        int64_t count = least(width, tau.rows - first);
        step_qr_panel(work, block_part(a, first, first, a.rows - first, count),
                      block_rows(tau, first, count));
        apply_reflectors(work, a, tau, first, count, true, block_from(a, 0, first + count));
    }
}

void apply_q(Work *work, Block v, Block tau, bool adjoint, Block c)
{
    int64_t width = panel_width(tau), panels = divide_up(tau.rows, width);
    for (int64_t turn = 0; turn < panels; turn++) {
        int64_t first = width * (adjoint ? turn : panels - 1 - turn);
        apply_reflectors(work, v, tau, first, least(width, tau.rows - first), adjoint, c);
    }
}

void form_q(Work *work, Block v, Block tau, Block q)
{
    set_identity(work, block_from(q, 0, tau.rows), tau.rows);
    int64_t width = panel_width(tau);
    for (int64_t panel = divide_up(tau.rows, width); panel-- > 0;) {
        int64_t first = panel * width, count = least(width, tau.rows - first);
        size_t used = work->steps.used;
        Block copy = copy_panel(work, v, first, count);
        set_identity(work, block_columns(q, first, count), first);
        apply_panel(work, copy, block_rows(tau, first, count), false, block_from(q, first, first));
        work->steps.used = used;
    }
}

void form_shifted_q(Work *work, Block v, Block tau, Block q)
{
    set_identity(work, q, 0);
    form_q(work, block_from(v, 1, 0), tau, block_from(q, 1, 1));
}

void eliminate_column(Work *work, Block a, Block tau)
{
    Block v = block_columns(a, 0, 1);
    step_qr_panel(work, v, tau);
    step_reflect(work, v, block_conjugate(tau), block_from(a, 0, 1));
}

void geqrf(Call *call, Block a, const void *tau)
{
    require_size(call, a.rows, "m");
    require_size(call, a.columns, "n");
    require_block(call, a, "a");
    require_array(call, tau, !block_is_empty(a), "tau");
    if (call_begin(call))
        factor_qr(&call->work, a, block_vector(tau, a.view.type, least(a.rows, a.columns)));
}

void ormqr(Call *call, cublasSideMode_t side, cublasOperation_t trans, Block a, const void *tau,
           Block c)
{
    bool adjoint = trans != CUBLAS_OP_N;
    require(call, side == CUBLAS_SIDE_LEFT || side == CUBLAS_SIDE_RIGHT, "side");
    require(call,
            !adjoint || trans == CUBLAS_OP_C ||
                (trans == CUBLAS_OP_T && !data_type_is_complex(a.view.type)),
            "trans");
    require_size(call, c.rows, "m");
    require_size(call, c.columns, "n");
    require(call, a.columns >= 0 && a.columns <= a.rows, "k");
    require_block(call, a, "a");
    require_array(call, tau, a.columns > 0, "tau");
    require_block(call, c, "c");
    if (!call_begin(call))
        return;
    Block taus = block_vector(tau, a.view.type, a.columns);
    if (side == CUBLAS_SIDE_LEFT)
        apply_q(&call->work, a, taus, adjoint, c);
    else /* The transpose of C Q is conj(Q)^H C^T. */
        apply_q(&call->work, block_conjugate(a), block_conjugate(taus), !adjoint,
                block_transpose(c));
}

void orgqr(Call *call, Block a, int64_t k, const void *tau)
{
    require_size(call, a.rows, "m");
    require(call, a.columns >= 0 && a.columns <= a.rows, "n");
    require(call, k >= 0 && k <= a.columns, "k");
    require_block(call, a, "a");
    require_array(call, tau, k > 0, "tau");
    if (call_begin(call))
        form_q(&call->work, a, block_vector(tau, a.view.type, k), a);
}
