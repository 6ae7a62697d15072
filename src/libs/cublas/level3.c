/* Level 3, and cuBLAS's own routines on whole matrices. */
#include "libs/cublas/routines.h"

/* Takes a matrix that is `rows` x `columns` after its operation, and returns that view. */
static Matrix take_operand(Call *call, Matrix matrix, cublasOperation_t operation, int64_t rows,
                           int64_t columns)
{
    take_matrix(call, matrix, operation == CUBLAS_OP_N ? rows : columns);
    return as_operand(matrix, operation);
}

void gemm(Call *call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          int64_t k, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c,
          int64_t batches)
{
    require_types(call, blas_product_types(call->type, a.type, b.type, c.type));
    take_operation(call, transa);
    take_operation(call, transb);
    take_size(call, m);
    take_size(call, n);
    take_size(call, k);
    Scalar factor = take_factor(call, alpha, call->type);
    a = take_operand(call, a, transa, m, k);
    b = take_operand(call, b, transb, k, n);
    Scalar kept = take_factor(call, beta, call->type);
    take_matrix(call, c, m);
    take_size(call, batches);
    call_multiply(call, m, n, k, batches, factor, a, b, kept, c);
}

static void multiply_on_side(Call *call, cublasSideMode_t side, int64_t m, int64_t n, Scalar alpha,
                             Matrix a, Matrix b, Scalar beta, Matrix c)
{
    bool left = side == CUBLAS_SIDE_LEFT;
    call_multiply(call, m, n, left ? m : n, 1, alpha, left ? a : b, left ? b : a, beta, c);
}

void symm(Call *call, Symmetry symmetry, cublasSideMode_t side, cublasFillMode_t uplo, int64_t m,
          int64_t n, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c)
{
    take_side(call, side);
    take_fill(call, uplo);
    take_size(call, m);
    take_size(call, n);
    Scalar factor = take_factor(call, alpha, call->type);
    a = take_triangle(call, FULL, uplo, side == CUBLAS_SIDE_LEFT ? m : n, 0, a);
    a.symmetry = symmetry;
    take_matrix(call, b, m);
    Scalar kept = take_factor(call, beta, call->type);
    take_matrix(call, c, m);
    multiply_on_side(call, side, m, n, factor, a, b, kept, c);
}

void syrk(Call *call, Symmetry symmetry, int terms, cublasFillMode_t uplo, cublasOperation_t trans,
          int64_t n, int64_t k, const void *alpha, Matrix a, const Matrix *b, const void *beta,
          Matrix c)
{
    bool hermitian = symmetry == HERMITIAN;
    cublasOperation_t mirror = hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
    cudaDataType beta_type = hermitian ? data_type_real(call->type) : call->type;
    take_fill(call, uplo);
    take(call, trans == CUBLAS_OP_N || trans == mirror ||
                   (trans == CUBLAS_OP_C && !data_type_is_complex(call->type)));
    take_size(call, n);
    take_size(call, k);
    Scalar factor = take_factor(call, alpha, b ? call->type : beta_type);
    a = take_operand(call, a, trans, n, k);
    Matrix other = b ? take_operand(call, *b, trans, n, k) : a;
    Scalar kept = take_factor(call, beta, beta_type);
    c = take_triangle(call, FULL, uplo, n, 0, c);
    c.symmetry = symmetry;
    call_multiply(call, n, n, k, 1, factor, a, as_operand(other, mirror), kept, c);
    factor.conjugate = hermitian;
    if (terms == 2)
        call_multiply(call, n, n, k, 1, factor, other, as_operand(a, mirror), blas_constant(1), c);
}

/* Takes the arguments that trmm and trsm share, and returns alpha. */
static Scalar take_triangular(Call *call, cublasSideMode_t side, cublasFillMode_t uplo,
                              cublasOperation_t trans, cublasDiagType_t diag, int64_t m, int64_t n,
                              const void *alpha, Matrix *a, Matrix b)
{
    take_side(call, side);
    take_fill(call, uplo);
    take_operation(call, trans);
    take_diagonal(call, diag);
    take_size(call, m);
    take_size(call, n);
    Scalar factor = take_factor(call, alpha, call->type);
    *a =
        as_operand(take_triangle(call, FULL, uplo, side == CUBLAS_SIDE_LEFT ? m : n, 0, *a), trans);
    a->unit_diagonal = diag == CUBLAS_DIAG_UNIT;
    take_matrix(call, b, m);
    return factor;
}

void trmm(Call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, const void *alpha, Matrix a, Matrix b,
          Matrix c)
{
    Scalar factor = take_triangular(call, side, uplo, trans, diag, m, n, alpha, &a, b);
    take_matrix(call, c, m);
    if (call->status || !m || !n)
        return;
    bool in_place = b.data == c.data;
    if (in_place)
        b = duplicate(&call->queue, m, n, 1, b);
    multiply_on_side(call, side, m, n, factor, a, b, blas_constant(0), c);
    if (in_place)
        queue_release(&call->queue, b.data);
}

void trsm(Call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, const void *alpha, Matrix a, Matrix b,
          int64_t batches)
{
    Scalar factor = take_triangular(call, side, uplo, trans, diag, m, n, alpha, &a, b);
    take_size(call, batches);
    bool right = side == CUBLAS_SIDE_RIGHT;
    if (!call->status)
        blas_solve(&call->queue, right ? n : m, right ? m : n, batches, factor,
                   matrix_transpose_if(a, right), matrix_transpose_if(b, right));
}

/* An operand of geam may be C itself, but only if it is laid out as C is. */
static Matrix take_addend(Call *call, Matrix addend, cublasOperation_t operation, int64_t m,
                          int64_t n, Matrix c)
{
    bool clashes = c.data && addend.data == c.data &&
                   (operation != CUBLAS_OP_N || addend.column_step != c.column_step);
    return take_operand(call, addend, operation, clashes ? INT64_MAX : m, clashes ? INT64_MAX : n);
}

void geam(Call *call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          const void *alpha, Matrix a, const void *beta, Matrix b, Matrix c)
{
    take_operation(call, transa);
    take_operation(call, transb);
    take_size(call, m);
    take_size(call, n);
    Scalar a_factor = take_factor(call, alpha, call->type);
    a = take_addend(call, a, transa, m, n, c);
    Scalar b_factor = take_factor(call, beta, call->type);
    b = take_addend(call, b, transb, m, n, c);
    take_matrix(call, c, m);
    call_combine(call, m, n, a_factor, a, matrix_ones(), b_factor, b, c);
}

void dgmm(Call *call, cublasSideMode_t side, int64_t m, int64_t n, Matrix a, Matrix x, Matrix c)
{
    bool right = side == CUBLAS_SIDE_RIGHT;
    take_side(call, side);
    take_size(call, m);
    take_size(call, n);
    take_matrix(call, a, m);
    skip(call, 2);
    take_matrix(call, c, m);
    x = matrix_transpose_if(as_column(x, right ? n : m), right);
    call_combine(call, m, n, blas_constant(1), a, x, blas_constant(0), c, c);
}
