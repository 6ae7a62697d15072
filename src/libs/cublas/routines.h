/* The routines behind the rows of cupel/cublas.def, each for all types. Their parameters have the
 * names that BLAS gives them. */
#ifndef CUPEL_LIBS_CUBLAS_ROUTINES_H
#define CUPEL_LIBS_CUBLAS_ROUTINES_H

#include "libs/cublas/call.h"

/* level1.c */
void axpy(Call *call, int64_t n, const void *alpha, cudaDataType alpha_type, Matrix x, Matrix y);
void scal(Call *call, int64_t n, const void *alpha, cudaDataType alpha_type, Matrix x);
void copy(Call *call, int64_t n, Matrix x, Matrix y);
void swap(Call *call, int64_t n, Matrix x, Matrix y);
void dot(Call *call, bool conjugate, int64_t n, Matrix x, Matrix y, void *result,
         cudaDataType result_type);
void measure(Call *call, MeasureKind kind, int64_t n, Matrix x, void *result,
             cudaDataType result_type);
void rot(Call *call, int64_t n, Matrix x, Matrix y, const void *c, const void *s,
         cudaDataType s_type);
void rotm(Call *call, int64_t n, Matrix x, Matrix y, const void *param, cudaDataType param_type);
void rotg(Call *call, void *a, void *b, void *c, void *s, cudaDataType ab_type,
          cudaDataType s_type);
void rotmg(Call *call, void *d1, void *d2, void *x1, const void *y1, void *param,
           cudaDataType type);

/* level2.c */
void gemv(Call *call, Storage storage, cublasOperation_t trans, int64_t m, int64_t n, int64_t kl,
          int64_t ku, const void *alpha, Matrix a, Matrix x, const void *beta, Matrix y,
          int64_t batches);
void symv(Call *call, Storage storage, Symmetry symmetry, cublasFillMode_t uplo, int64_t n,
          int64_t k, const void *alpha, Matrix a, Matrix x, const void *beta, Matrix y);
void trmv(Call *call, Storage storage, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t n, int64_t k, Matrix a, Matrix x);
void trsv(Call *call, Storage storage, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t n, int64_t k, Matrix a, Matrix x);
void ger(Call *call, bool conjugate, int64_t m, int64_t n, const void *alpha, Matrix x, Matrix y,
         Matrix a);
/* Of rank two if there is a y. */
void syr(Call *call, Storage storage, Symmetry symmetry, cublasFillMode_t uplo, int64_t n,
         const void *alpha, Matrix x, const Matrix *y, Matrix a);
void convert_triangle(Call *call, Storage from, cublasFillMode_t uplo, int64_t n, Matrix source,
                      Matrix target);

/* level3.c */
void gemm(Call *call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          int64_t k, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c,
          int64_t batches);
void symm(Call *call, Symmetry symmetry, cublasSideMode_t side, cublasFillMode_t uplo, int64_t m,
          int64_t n, const void *alpha, Matrix a, Matrix b, const void *beta, Matrix c);
/* Without a b, it is a. The second of two `terms` is the mirror image of the first. */
void syrk(Call *call, Symmetry symmetry, int terms, cublasFillMode_t uplo, cublasOperation_t trans,
          int64_t n, int64_t k, const void *alpha, Matrix a, const Matrix *b, const void *beta,
          Matrix c);
void trmm(Call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, const void *alpha, Matrix a, Matrix b,
          Matrix c);
void trsm(Call *call, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans,
          cublasDiagType_t diag, int64_t m, int64_t n, const void *alpha, Matrix a, Matrix b,
          int64_t batches);
void geam(Call *call, cublasOperation_t transa, cublasOperation_t transb, int64_t m, int64_t n,
          const void *alpha, Matrix a, const void *beta, Matrix b, Matrix c);
void dgmm(Call *call, cublasSideMode_t side, int64_t m, int64_t n, Matrix a, Matrix x, Matrix c);

/* factor.c */
void getrf(Call *call, int n, Matrix a, int *pivots, int *info, int batches);
void getrs(Call *call, cublasOperation_t trans, int n, int nrhs, Matrix a, const int *pivots,
           Matrix b, int *info, int batches);
void getri(Call *call, int n, Matrix a, const int *pivots, Matrix c, int *info, int batches);
void matinv(Call *call, int n, Matrix a, Matrix c, int *info, int batches);
void geqrf(Call *call, int m, int n, Matrix a, Matrix tau, int *info, int batches);
void gels(Call *call, cublasOperation_t trans, int m, int n, int nrhs, Matrix a, Matrix c,
          int *info, int *singular, int batches);

#endif
