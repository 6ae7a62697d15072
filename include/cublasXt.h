/* cuBLASXt: products of matrices that lie anywhere, the host's memory included. */
#ifndef CUPEL_CUBLASXT_H
#define CUPEL_CUBLASXT_H

#include <cublas_v2.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cublasXtContext *cublasXtHandle_t;

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *side);

#define __CUBLASXT_GEMM(P, T)                                                                \
    cublasStatus_t cublasXt##P##gemm(cublasXtHandle_t handle, cublasOperation_t transa,      \
                                     cublasOperation_t transb, size_t m, size_t n, size_t k, \
                                     const T *alpha, const T *a, size_t lda, const T *b,     \
                                     size_t ldb, const T *beta, T *c, size_t ldc)
__CUBLASXT_GEMM(S, float);
__CUBLASXT_GEMM(D, double);
__CUBLASXT_GEMM(C, cuComplex);
__CUBLASXT_GEMM(Z, cuDoubleComplex);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
