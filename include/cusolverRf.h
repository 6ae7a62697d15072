/* cuSOLVER's refactorisation: P A Q^T = L U for new values of A, with the pivots and patterns of an
 * earlier factorisation. docs/cusolver.md says what is implemented. */
#ifndef CUSOLVERRF_H_
#define CUSOLVERRF_H_

#include "cuComplex.h"
#include "cusolver_common.h"
#include "driver_types.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cusolverRfCommon *cusolverRfHandle_t;

typedef enum {
    CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF,
    CUSOLVERRF_RESET_VALUES_FAST_MODE_ON
} cusolverRfResetValuesFastMode_t;
typedef enum {
    CUSOLVERRF_MATRIX_FORMAT_CSR,
    CUSOLVERRF_MATRIX_FORMAT_CSC
} cusolverRfMatrixFormat_t;
typedef enum {
    CUSOLVERRF_UNIT_DIAGONAL_STORED_L,
    CUSOLVERRF_UNIT_DIAGONAL_STORED_U,
    CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L,
    CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U
} cusolverRfUnitDiagonal_t;
typedef enum {
    CUSOLVERRF_FACTORIZATION_ALG0,
    CUSOLVERRF_FACTORIZATION_ALG1,
    CUSOLVERRF_FACTORIZATION_ALG2
} cusolverRfFactorization_t;
typedef enum {
    CUSOLVERRF_TRIANGULAR_SOLVE_ALG1 = 1,
    CUSOLVERRF_TRIANGULAR_SOLVE_ALG2,
    CUSOLVERRF_TRIANGULAR_SOLVE_ALG3
} cusolverRfTriangularSolve_t;
typedef enum {
    CUSOLVERRF_NUMERIC_BOOST_NOT_USED,
    CUSOLVERRF_NUMERIC_BOOST_USED
} cusolverRfNumericBoostReport_t;

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t *handle);
cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle);

cusolverStatus_t cusolverRfSetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t format,
                                           cusolverRfUnitDiagonal_t diagonal);
cusolverStatus_t cusolverRfGetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t *format,
                                           cusolverRfUnitDiagonal_t *diagonal);
cusolverStatus_t cusolverRfSetNumericProperties(cusolverRfHandle_t handle, double zero,
                                                double boost);
cusolverStatus_t cusolverRfGetNumericProperties(cusolverRfHandle_t handle, double *zero,
                                                double *boost);
cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
                                                 cusolverRfNumericBoostReport_t *report);
cusolverStatus_t cusolverRfSetAlgs(cusolverRfHandle_t handle,
                                   cusolverRfFactorization_t factorization,
                                   cusolverRfTriangularSolve_t solve);
cusolverStatus_t cusolverRfGetAlgs(cusolverRfHandle_t handle,
                                   cusolverRfFactorization_t *factorization,
                                   cusolverRfTriangularSolve_t *solve);
cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t mode);
cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t *mode);

#define __CUSOLVER_RF_MATRIX(name) \
    int name##_nnz, int *name##_offsets, int *name##_indices, double *name##_values
#define __CUSOLVER_RF_RESULT(name) \
    int *name##_nnz, int **name##_offsets, int **name##_indices, double **name##_values
#define __CUSOLVER_RF_SETUP                                                            \
    (int n, __CUSOLVER_RF_MATRIX(a), __CUSOLVER_RF_MATRIX(l), __CUSOLVER_RF_MATRIX(u), \
     int *row_order, int *column_order, cusolverRfHandle_t handle)
cusolverStatus_t cusolverRfSetupHost __CUSOLVER_RF_SETUP;
cusolverStatus_t cusolverRfSetupDevice __CUSOLVER_RF_SETUP;
cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfResetValues(int n, __CUSOLVER_RF_MATRIX(a), int *row_order,
                                       int *column_order, cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle);
cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int *row_order, int *column_order,
                                 int count, double *workspace, int workspace_ld, double *sides,
                                 int ld);

cusolverStatus_t cusolverRfAccessBundledFactorsDevice(cusolverRfHandle_t handle,
                                                      __CUSOLVER_RF_RESULT(m));
cusolverStatus_t cusolverRfExtractBundledFactorsHost(cusolverRfHandle_t handle,
                                                     __CUSOLVER_RF_RESULT(m));
cusolverStatus_t cusolverRfExtractSplitFactorsHost(cusolverRfHandle_t handle,
                                                   __CUSOLVER_RF_RESULT(l),
                                                   __CUSOLVER_RF_RESULT(u));

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
