/* Singular value decomposition. It is computed as A = left S right^T, with no conjugate, so that a
 * wide matrix is a tall one with the two sides exchanged. */
#include "libs/cusolver/routines.h"
#include "libs/cusolver/spectrum.h"

/* Reduces A to a real bidiagonal matrix, and iterates on that. The left vectors may lie on A. */
static void decompose_directly(Work *work, Block a, Spectrum spectrum)
{
    int64_t n = a.columns;
    Block left_tau = take_block(work, work->type, n, 1);
    Block right_tau = take_block(work, work->type, n - 1, 1);
    for (int64_t j = 0; j < n; j++) {
        eliminate_column(work, block_from(a, j, j), block_rows(left_tau, j, 1));
        if (j + 1 < n)
            eliminate_column(work, block_transpose(block_from(a, j, j + 1)),
                             block_rows(right_tau, j, 1));
    }
    Block band = take_block(work, spectrum.values.view.type, n, 2);
    step_take_band(work, a, band);
    if (spectrum.right.rows)
        form_shifted_q(work, block_transpose(a), right_tau, spectrum.right);
    if (spectrum.left.rows)
        form_q(work, a, left_tau, spectrum.left);
    step_iterate(work, band, spectrum);
}

/* Iterates on the R of A = Q R. */
static void decompose_by_jacobi(Work *work, Block a, Spectrum spectrum, const Jacobi *jacobi)
{
    Block tau = take_block(work, work->type, a.columns, 1);
    factor_qr(work, a, tau);
    size_t used = work->steps.used;
    Block r = take_block(work, work->type, a.columns, a.columns);
    copy_block(work, block_upper(a), r);
    set_identity(work, spectrum.left, 0);
    set_identity(work, spectrum.right, 0);
    step_jacobi(work, r, spectrum, jacobi->tolerance, jacobi->most_sweeps);
    work->steps.used = used;
    apply_q(work, a, tau, false, spectrum.left);
}

static void decompose(Call *call, Block a, const void *values, Block left, Block right)
{
    Spectrum spectrum = spectrum_open(call, true, values, least(a.rows, a.columns));
    if (block_is_empty(a)) {
        set_identity(&call->work, left, 0);
        set_identity(&call->work, right, 0);
        return;
    }
    bool is_wide = a.rows < a.columns;
    Block tall = is_wide ? block_transpose(a) : a;
    spectrum.left = is_wide ? right : left;
    spectrum.right = is_wide ? left : right;
    const Jacobi *jacobi = spectrum_jacobi(call, spectrum);
    if (jacobi)
        decompose_by_jacobi(&call->work, tall, spectrum, jacobi);
    else
        decompose_directly(&call->work, tall, spectrum);
    spectrum_close(call, spectrum);
}

static void require_problem(Call *call, Block a, const void *s)
{
    require_size(call, a.rows, "m");
    require_size(call, a.columns, "n");
    require_block(call, a, "a");
    require_array(call, s, !block_is_empty(a), "s");
}

static bool is_job(signed char job)
{
    return job == 'A' || job == 'S' || job == 'O' || job == 'N';
}

/* The part of a square matrix that a job fills. */
static Block wanted(Block vectors, signed char job, Block a)
{
    if (job == 'A')
        return vectors;
    return job == 'S' ? block_columns(vectors, 0, least(a.rows, a.columns))
                      : block_part(vectors, 0, 0, 0, 0);
}

void gesvd(Call *call, signed char jobu, signed char jobvt, Block a, const void *s, Block u,
           Block vt)
{
    Block left = wanted(u, jobu, a), right = wanted(block_transpose(vt), jobvt, a);
    require(call, is_job(jobu), "jobu");
    require(call, is_job(jobvt) && !(jobu == 'O' && jobvt == 'O'), "jobvt");
    require_problem(call, a, s);
    require_block(call, left, "u");
    require_block(call, block_transpose(right), "vt");
    if (!call_begin(call))
        return;

    /* Vectors that overwrite A are formed in place if they are those of its longer side. */
    Block *moved = jobu == 'O' ? &left : jobvt == 'O' ? &right : NULL;
    Block home = block_columns(jobu == 'O' ? a : block_transpose(a), 0, least(a.rows, a.columns));
    bool is_staged = moved && (jobu == 'O') == (a.rows < a.columns);
    if (moved)
        *moved = is_staged ? take_block(&call->work, a.view.type, home.rows, home.columns) : home;
    decompose(call, a, s, left, right);
    if (is_staged)
        copy_block(&call->work, *moved, home);
}

void gesvd_any_job(Call *call, int m, int n)
{
    int64_t step = (int64_t)(m > n ? m : n) + 1;
    cudaDataType type = call->work.type;
    gesvd(call, m < n ? 'O' : 'A', m < n ? 'A' : 'O', block_dense(NULL, type, m, n, step), NULL,
          block_dense(NULL, type, m, m, step), block_dense(NULL, type, n, n, step));
}

void gesvdj(Call *call, cusolverEigMode_t jobz, bool economical, Block a, const void *s, Block u,
            Block v)
{
    signed char job = jobz != CUSOLVER_EIG_MODE_VECTOR ? 'N' : economical ? 'S' : 'A';
    Block left = wanted(u, job, a), right = wanted(v, job, a);
    require_job(call, jobz);
    require_problem(call, a, s);
    require_block(call, left, "u");
    require_block(call, right, "v");
    if (!call_begin(call))
        return;
    decompose(call, a, s, left, right);
    if (data_type_is_complex(a.view.type))
        copy_block(&call->work, block_conjugate(right), right);
}
