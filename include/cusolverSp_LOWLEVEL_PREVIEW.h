/* cuSOLVER's sparse factorisations, step by step. docs/cusolver.md says what is implemented. */
#ifndef CUSOLVERSP_LOWLEVEL_PREVIEW_H_
#define CUSOLVERSP_LOWLEVEL_PREVIEW_H_

#include "cusolverSp.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct csrluInfoHost *csrluInfoHost_t;
typedef struct csrqrInfoHost *csrqrInfoHost_t;
typedef struct csrcholInfoHost *csrcholInfoHost_t;
typedef struct csrcholInfo *csrcholInfo_t;

cusolverStatus_t cusolverSpCreateCsrluInfoHost(csrluInfoHost_t *info);
cusolverStatus_t cusolverSpDestroyCsrluInfoHost(csrluInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrqrInfoHost(csrqrInfoHost_t *info);
cusolverStatus_t cusolverSpDestroyCsrqrInfoHost(csrqrInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrcholInfoHost(csrcholInfoHost_t *info);
cusolverStatus_t cusolverSpDestroyCsrcholInfoHost(csrcholInfoHost_t info);
cusolverStatus_t cusolverSpCreateCsrcholInfo(csrcholInfo_t *info);
cusolverStatus_t cusolverSpDestroyCsrcholInfo(csrcholInfo_t info);

cusolverStatus_t cusolverSpXcsrluAnalysisHost(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                              csrluInfoHost_t info);
cusolverStatus_t cusolverSpXcsrcholAnalysisHost(cusolverSpHandle_t handle, int n,
                                                __CUSOLVER_PATTERN, csrcholInfoHost_t info);
cusolverStatus_t cusolverSpXcsrcholAnalysis(cusolverSpHandle_t handle, int n, __CUSOLVER_PATTERN,
                                            csrcholInfo_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysisHost(cusolverSpHandle_t handle, int m, int n,
                                              __CUSOLVER_PATTERN, csrqrInfoHost_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysis(cusolverSpHandle_t handle, int m, int n,
                                          __CUSOLVER_PATTERN, csrqrInfo_t info);
cusolverStatus_t cusolverSpXcsrluNnzHost(cusolverSpHandle_t handle, int *lower_nnz, int *upper_nnz,
                                         csrluInfoHost_t info);

#define __CUSOLVER_SQUARE_STEPS(P, T, R, method, Side)                                       \
    cusolverStatus_t cusolverSp##P##method##BufferInfo##Side(                                \
        cusolverSpHandle_t handle, int n, __CUSOLVER_CSR(T), method##Info##Side##_t info,    \
        size_t *internal_size, size_t *buffer_size);                                         \
    cusolverStatus_t cusolverSp##P##method##ZeroPivot##Side(                                 \
        cusolverSpHandle_t handle, method##Info##Side##_t info, R tolerance, int *position); \
    cusolverStatus_t cusolverSp##P##method##Solve##Side(                                     \
        cusolverSpHandle_t handle, int n, const T *b, T *x, method##Info##Side##_t info,     \
        void *buffer);
#define __CUSOLVER_SIDE_STEPS(P, T, R, Side)                                                       \
    __CUSOLVER_SQUARE_STEPS(P, T, R, csrchol, Side)                                                \
    cusolverStatus_t cusolverSp##P##csrcholFactor##Side(cusolverSpHandle_t handle, int n,          \
                                                        __CUSOLVER_CSR(T),                         \
                                                        csrcholInfo##Side##_t info, void *buffer); \
    cusolverStatus_t cusolverSp##P##csrqrBufferInfo##Side(                                         \
        cusolverSpHandle_t handle, int m, int n, __CUSOLVER_CSR(T), csrqrInfo##Side##_t info,      \
        size_t *internal_size, size_t *buffer_size);                                               \
    cusolverStatus_t cusolverSp##P##csrqrSetup##Side(cusolverSpHandle_t handle, int m, int n,      \
                                                     __CUSOLVER_CSR(T), T shift,                   \
                                                     csrqrInfo##Side##_t info);                    \
    cusolverStatus_t cusolverSp##P##csrqrFactor##Side(cusolverSpHandle_t handle, int m, int n,     \
                                                      int nnz, T *b, T *x,                         \
                                                      csrqrInfo##Side##_t info, void *buffer);     \
    cusolverStatus_t cusolverSp##P##csrqrZeroPivot##Side(                                          \
        cusolverSpHandle_t handle, csrqrInfo##Side##_t info, R tolerance, int *position);          \
    cusolverStatus_t cusolverSp##P##csrqrSolve##Side(cusolverSpHandle_t handle, int m, int n,      \
                                                     T *b, T *x, csrqrInfo##Side##_t info,         \
                                                     void *buffer);
#define __CUSOLVER_LU_EXTRACT(T)                                                             \
    (cusolverSpHandle_t handle, int *row_order, int *column_order, cusparseMatDescr_t lower, \
     T *lower_values, int *lower_offsets, int *lower_columns, cusparseMatDescr_t upper,      \
     T *upper_values, int *upper_offsets, int *upper_columns, csrluInfoHost_t info, void *buffer)
#define __CUSOLVER_STEPS(P, T, R, E)                                                         \
    __CUSOLVER_SIDE_STEPS(P, T, R, )                                                         \
    __CUSOLVER_SIDE_STEPS(P, T, R, Host)                                                     \
    __CUSOLVER_SQUARE_STEPS(P, T, R, csrlu, Host)                                            \
    cusolverStatus_t cusolverSp##P##csrluFactorHost(cusolverSpHandle_t handle, int n,        \
                                                    __CUSOLVER_CSR(T), csrluInfoHost_t info, \
                                                    R threshold, void *buffer);              \
    cusolverStatus_t cusolverSp##P##csrluExtractHost __CUSOLVER_LU_EXTRACT(T);
__CUSOLVER_SPARSE_TYPES(__CUSOLVER_STEPS)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
