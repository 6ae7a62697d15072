/* The routines, in any type. Each checks its arguments and then queues its work. */
#ifndef CUPEL_LIBS_CUSOLVER_ROUTINES_H
#define CUPEL_LIBS_CUSOLVER_ROUTINES_H

#include "libs/cusolver/call.h"

void getrf(Call *call, Block a, Pivots pivots);
void getrs(Call *call, cublasOperation_t trans, Block a, Pivots pivots, Block b);

void potrf(Call *call, cublasFillMode_t uplo, Block a);
void potrs(Call *call, cublasFillMode_t uplo, Block a, Block b);
void potri(Call *call, cublasFillMode_t uplo, Block a);
void trtri(Call *call, cublasFillMode_t uplo, cublasDiagType_t diag, Block a);

void geqrf(Call *call, Block a, const void *tau);
void ormqr(Call *call, cublasSideMode_t side, cublasOperation_t trans, Block a, const void *tau,
           Block c);
void orgqr(Call *call, Block a, int64_t k, const void *tau);

void syev(Call *call, cusolverEigMode_t jobz, cublasFillMode_t uplo, Block a, const void *w);
void sygv(Call *call, cusolverEigType_t itype, cusolverEigMode_t jobz, cublasFillMode_t uplo,
          Block a, Block b, const void *w);

/* The vectors arrive as square matrices, of which the job may use only a part. */
void gesvd(Call *call, signed char jobu, signed char jobvt, Block a, const void *s, Block u,
           Block vt);
/* Measures the workspace that is enough for every job. */
void gesvd_any_job(Call *call, int m, int n);
void gesvdj(Call *call, cusolverEigMode_t jobz, bool economical, Block a, const void *s, Block u,
            Block v);

/* A Hermitian matrix's upper triangle is the lower one of its conjugate. */
static inline Block as_lower(Block a, cublasFillMode_t uplo)
{
    return uplo == CUBLAS_FILL_MODE_LOWER ? a : block_transpose(a);
}

/* The L of A = L L^H, to be read from what potrf left. */
static inline Block cholesky_factor(Block a, cublasFillMode_t uplo)
{
    return block_lower(uplo == CUBLAS_FILL_MODE_LOWER ? a : block_adjoint(a));
}

#endif
