/* Level 2. A vector's view has a column step of 0, so it is also a matrix of equal columns. */
#include "libs/cublas/routines.h"

void gemv(Call *call, Storage storage, cublasOperation_t trans, int64_t m, int64_t n, int64_t kl,
          int64_t ku, const void *alpha, Matrix a, Matrix x, const void *beta, Matrix y,
          int64_t batches)
{
    int64_t rows = trans == CUBLAS_OP_N ? m : n, depth = trans == CUBLAS_OP_N ? n : m;
    take_operation(call, trans);
    take_size(call, m);
    take_size(call, n);
    if (storage == BANDED) {
        take_size(call, kl);
        take_size(call, ku);
    }
    Scalar factor = take_factor(call, alpha, call->type);
    take_matrix(call, a, storage == BANDED ? kl + ku + 1 : m);
    x = take_vector(call, x, depth);
    Scalar kept = take_factor(call, beta, call->type);
    y = take_vector(call, y, rows);
    take_size(call, batches);
    if (storage == BANDED)
        a = as_band(a, kl, ku);
    if (depth)
        call_multiply(call, rows, 1, depth, batches, factor, as_operand(a, trans), x, kept, y);
}

void symv(Call *call, Storage storage, Symmetry symmetry, cublasFillMode_t uplo, int64_t n,
          int64_t k, const void *alpha, Matrix a, Matrix x, const void *beta, Matrix y)
{
    take_fill(call, uplo);
    take_size(call, n);
    if (storage == BANDED)
        take_size(call, k);
    Scalar factor = take_factor(call, alpha, call->type);
    a = take_triangle(call, storage, uplo, n, k, a);
    a.symmetry = symmetry;
    x = take_vector(call, x, n);
    Scalar kept = take_factor(call, beta, call->type);
    y = take_vector(call, y, n);
    call_multiply(call, n, 1, n, 1, factor, a, x, kept, y);
}

/* Takes the arguments that trmv and trsv share. Returns whether there is work to do. */
static bool take_triangular(Call *call, Storage storage, cublasFillMode_t uplo,
                            cublasOperation_t trans, cublasDiagType_t diag, int64_t n, int64_t k,
                            Matrix *a, Matrix *x)
{
    take_fill(call, uplo);
    take_operation(call, trans);
    take_diagonal(call, diag);
    take_size(call, n);
    if (storage == BANDED)
        take_size(call, k);
    *a = as_operand(take_triangle(call, storage, uplo, n, k, *a), trans);
    a->unit_diagonal = diag == CUBLAS_DIAG_UNIT;
    *x = take_vector(call, *x, n);
    return !call->status && n;
}

void trmv(Call *call, Storage storage, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t n, int64_t k, Matrix a, Matrix x)
{
    if (!take_triangular(call, storage, uplo, trans, diag, n, k, &a, &x))
        return;
    Matrix before = duplicate(&call->queue, n, 1, 1, x);
    call_multiply(call, n, 1, n, 1, blas_constant(1), a, before, blas_constant(0), x);
    queue_release(&call->queue, before.data);
}

void trsv(Call *call, Storage storage, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t n, int64_t k, Matrix a, Matrix x)
{
    if (take_triangular(call, storage, uplo, trans, diag, n, k, &a, &x))
        blas_solve(&call->queue, n, 1, 1, blas_constant(1), a, x);
}

static void add_outer_product(Call *call, bool conjugate, int64_t m, int64_t n, Scalar factor,
                              Matrix x, Matrix y, Matrix a)
{
    if (!scalar_is(factor, 0))
        call_combine(call, m, n, factor, x, as_operand(y, conjugate ? CUBLAS_OP_C : CUBLAS_OP_T),
                     blas_constant(1), a, a);
}

void ger(Call *call, bool conjugate, int64_t m, int64_t n, const void *alpha, Matrix x, Matrix y,
         Matrix a)
{
    take_size(call, m);
    take_size(call, n);
    Scalar factor = take_factor(call, alpha, call->type);
    x = take_vector(call, x, m);
    y = take_vector(call, y, n);
    take_matrix(call, a, m);
    add_outer_product(call, conjugate, m, n, factor, x, y, a);
}

void syr(Call *call, Storage storage, Symmetry symmetry, cublasFillMode_t uplo, int64_t n,
         const void *alpha, Matrix x, const Matrix *y, Matrix a)
{
    bool hermitian = symmetry == HERMITIAN;
    take_fill(call, uplo);
    take_size(call, n);
    Scalar factor =
        take_factor(call, alpha, hermitian && !y ? data_type_real(call->type) : call->type);
    x = take_vector(call, x, n);
    Matrix other = y ? take_vector(call, *y, n) : x;
    a = take_triangle(call, storage, uplo, n, 0, a);
    a.symmetry = symmetry;
    add_outer_product(call, hermitian, n, n, factor, x, other, a);
    factor.conjugate = hermitian;
    if (y)
        add_outer_product(call, hermitian, n, n, factor, other, x, a);
}

void convert_triangle(Call *call, Storage from, cublasFillMode_t uplo, int64_t n, Matrix source,
                      Matrix target)
{
    take_fill(call, uplo);
    take_size(call, n);
    source = take_triangle(call, from, uplo, n, 0, source);
    target = take_triangle(call, from == FULL ? PACKED : FULL, uplo, n, 0, target);
    if (!call->status)
        assign(&call->queue, blas_constant(1), n, n, 1, source, target);
}
