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
#define __CUSOLVER_PATTERN \
    int nnz, cusparseMatDescr_t description, const int *offsets, const int *columns
#define __CUSOLVER_CSR(T) \
    int nnz, cusparseMatDescr_t description, const T *values, const int *offsets, const int *columns

#define __CUSOLVER_LSV(T, R)                                                                    \
    (cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), const T *b, R tolerance, int reorder, \
     T *x, int *singularity)
#define __CUSOLVER_EIGVSI(T, R)                                                                 \
    (cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), T guess, const T *x0, int iterations, \
     R tolerance, T *mu, T *x)
#define __CUSOLVER_LSQVQR(T, R)                                                           \
    (cusolverSpHandle_t handle, int m, int n, __CUSOLVER_CSR(T), const T *b, R tolerance, \
     int *rank, T *x, int *permutation, R *residual)
#define __CUSOLVER_SPARSE_DECLARE(P, T, R, E)                                                      \
    cusolverStatus_t cusolverSp##P##csrlsvluHost __CUSOLVER_LSV(T, R);                             \
    cusolverStatus_t cusolverSp##P##csrlsvchol __CUSOLVER_LSV(T, R);                               \
    cusolverStatus_t cusolverSp##P##csrlsvcholHost __CUSOLVER_LSV(T, R);                           \
    cusolverStatus_t cusolverSp##P##csrlsvqr __CUSOLVER_LSV(T, R);                                 \
    cusolverStatus_t cusolverSp##P##csrlsvqrHost __CUSOLVER_LSV(T, R);                             \
    cusolverStatus_t cusolverSp##P##csreigvsi __CUSOLVER_EIGVSI(T, R);                             \
    cusolverStatus_t cusolverSp##P##csreigvsiHost __CUSOLVER_EIGVSI(T, R);                         \
    cusolverStatus_t cusolverSp##P##csrlsqvqrHost __CUSOLVER_LSQVQR(T, R);                         \
    cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(                                        \
        cusolverSpHandle_t handle, int m, int n, __CUSOLVER_CSR(T), int batches, csrqrInfo_t info, \
        size_t *internal_size, size_t *buffer_size);                                               \
    cusolverStatus_t cusolverSp##P##csrqrsvBatched(cusolverSpHandle_t handle, int m, int n,        \
                                                   __CUSOLVER_CSR(T), const T *b, T *x,            \
                                                   int batches, csrqrInfo_t info, void *buffer);
__CUSOLVER_SPARSE_TYPES(__CUSOLVER_SPARSE_DECLARE)

cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t *info);
cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(cusolverSpHandle_t handle, int m, int n,
                                                 __CUSOLVER_PATTERN, csrqrInfo_t info);

/* Row i of a reordered matrix is row order[i] of the given one. */
cusolverStatus_t cusolverSpXcsrsymrcmHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order);
cusolverStatus_t cusolverSpXcsrsymmdqHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order);
cusolverStatus_t cusolverSpXcsrsymamdHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                          int *order);
cusolverStatus_t cusolverSpXcsrmetisndHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                           const int64_t *options, int *order);
cusolverStatus_t cusolverSpXcsrperm_bufferSizeHost(cusolverSpHandle_t handle, int m, int n,
                                                   __CUSOLVER_PATTERN, const int *row_order,
                                                   const int *column_order, size_t *buffer_size);
cusolverStatus_t cusolverSpXcsrpermHost(cusolverSpHandle_t handle, int m, int n, int nnz,
                                        cusparseMatDescr_t description, int *offsets, int *columns,
                                        const int *row_order, const int *column_order, int *map,
                                        void *buffer);
cusolverStatus_t cusolverSpXcsrissymHost(cusolverSpHandle_t handle, int n, int nnz,
                                         cusparseMatDescr_t description, const int *offsets,
                                         const int *ends, const int *columns, int *is_symmetric);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
