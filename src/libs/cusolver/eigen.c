/* Eigenvalues and eigenvectors of Hermitian matrices, alone or with a positive definite one. */
#include "libs/cusolver/routines.h"
#include "libs/cusolver/spectrum.h"

/* Reduces A to a real tridiagonal matrix, with reflectors from both sides, and iterates on that. */
static void decompose_directly(Work *work, Block a, Spectrum spectrum)
{
    Block tau = take_block(work, work->type, a.rows - 1, 1);
    for (int64_t j = 0; j < tau.rows; j++) {
        Block below = block_from(a, j + 1, j), own = block_rows(tau, j, 1);
        eliminate_column(work, below, own);
        step_reflect(work, block_conjugate(block_columns(below, 0, 1)), own,
                     block_transpose(block_from(below, 0, 1)));
    }
    if (spectrum.left.rows)
        form_shifted_q(work, a, tau, spectrum.left);
    Block band = take_block(work, spectrum.values.view.type, a.rows, 2);
    step_take_band(work, block_transpose(a), band);
    step_iterate(work, band, spectrum);
}

/* Destroys A, which holds both triangles. */
static void decompose(Call *call, Block a, const void *values, cusolverEigMode_t jobz,
                      Block vectors)
{
    Spectrum spectrum = spectrum_open(call, false, values, a.rows);
    if (!a.rows)
        return;
    if (jobz == CUSOLVER_EIG_MODE_VECTOR)
        spectrum.left = vectors;
    const Jacobi *jacobi = spectrum_jacobi(call, spectrum);
    if (jacobi) {
        set_identity(&call->work, spectrum.left, 0);
        step_jacobi(&call->work, a, spectrum, jacobi->tolerance, jacobi->most_sweeps);
    } else {
        decompose_directly(&call->work, a, spectrum);
    }
    spectrum_close(call, spectrum);
}

static void require_problem(Call *call, cusolverEigMode_t jobz, cublasFillMode_t uplo, Block a,
                            const void *w)
{
    require_job(call, jobz);
    require_fill(call, uplo);
    require_size(call, a.rows, "n");
    require_block(call, a, "a");
    require_array(call, w, a.rows > 0, "w");
}

/* The whole matrix, in workspace. */
static Block mirror(Work *work, Block a, cublasFillMode_t uplo)
{
    Block whole = take_block(work, work->type, a.rows, a.rows);
    copy_block(work,
               block_hermitian(uplo == CUBLAS_FILL_MODE_LOWER ? block_lower(a) : block_upper(a)),
               whole);
    return whole;
}

void syev(Call *call, cusolverEigMode_t jobz, cublasFillMode_t uplo, Block a, const void *w)
{
    require_problem(call, jobz, uplo, a, w);
    if (call_begin(call))
        decompose(call, mirror(&call->work, a, uplo), w, jobz, a);
}

/* With B = L L^H, the standard problem is that of inv(L) A inv(L)^H, or else of L^H A L. */
void sygv(Call *call, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo,
          Block a, Block b, const void *w)
{
    require(call, itype >= CUSOLVER_EIG_TYPE_1 && itype <= CUSOLVER_EIG_TYPE_3, "itype");
    require_problem(call, jobz, uplo, a, w);
    require_block(call, b, "b");
    if (!call_begin(call))
        return;
    Work *work = &call->work;
    factor_cholesky(work, as_lower(b, uplo), b.rows);
    Block l = cholesky_factor(b, uplo), standard = mirror(work, a, uplo);
    if (itype == CUSOLVER_EIG_TYPE_1) {
        solve(work, l, standard);
        solve(work, block_conjugate(l), block_transpose(standard));
    } else {
        size_t used = work->steps.used;
        Block half = take_block(work, work->type, a.rows, a.rows);
        multiply(work, 1, standard, l, 0, half);
        multiply(work, 1, block_adjoint(l), half, 0, standard);
        work->steps.used = used;
    }
    /* Rounding has left it not quite Hermitian. */
    Block above = standard;
    above.view.below = -1;
    copy_block(work, block_adjoint(standard), above);
    decompose(call, standard, w, jobz, a);

    if (jobz == CUSOLVER_EIG_MODE_VECTOR && itype == CUSOLVER_EIG_TYPE_3) {
        copy_block(work, a, standard);
        multiply(work, 1, l, standard, 0, a);
    } else if (jobz == CUSOLVER_EIG_MODE_VECTOR) {
        solve(work, block_adjoint(l), a);
    }
}
