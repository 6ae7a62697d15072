/* cuSOLVER's sparse solvers. docs/cusolver.md says what is implemented. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cusolverSpContext *cusolverSpHandle_t;
typedef struct csrqrInfo *csrqrInfo_t;

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t *stream);

/* A routine's name has a letter for its type, and ends in Host if its arrays are the host's. */
#define __CUSOLVER_SPARSE_TYPES(X)     \
    X(S, float, float, CUDA_R_32F)     \
    X(D, double, double, CUDA_R_64F)   \
    X(C, cuComplex, float, CUDA_C_32F) \
    X(Z, cuDoubleComplex, double, CUDA_C_64F)
#define __CUSOLVER_CSR(T) \
    int nnz, cusparseMatDescr_t description, const T *values, const int *offsets, const int *columns

#define __CUSOLVER_LSV(T, R)                                                                    \
    (cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), const T *b, R tolerance, int reorder, \
     T *x, int *singularity)
#define __CUSOLVER_EIGVSI(T, R)                                                                 \
    (cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), T guess, const T *x0, int iterations, \
     R tolerance, T *mu, T *x)
#define __CUSOLVER_SPARSE_DECLARE(P, T, R, E)                        \
    cusolverStatus_t cusolverSp##P##csrlsvchol __CUSOLVER_LSV(T, R); \
    cusolverStatus_t cusolverSp##P##csrlsvqr __CUSOLVER_LSV(T, R);   \
    cusolverStatus_t cusolverSp##P##csreigvsi __CUSOLVER_EIGVSI(T, R);
__CUSOLVER_SPARSE_TYPES(__CUSOLVER_SPARSE_DECLARE)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
