/* cuSOLVER's dense factorisations and decompositions. docs/cusolver.md says what is implemented. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include "cuComplex.h"
#include "cublas_v2.h"
#include "cusolver_common.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;
typedef struct syevjInfo *syevjInfo_t;
typedef struct gesvdjInfo *gesvdjInfo_t;
typedef enum { CUSOLVERDN_GETRF, CUSOLVERDN_POTRF, CUSOLVERDN_SYEVBATCHED } cusolverDnFunction_t;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t *mode);

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);

#define __CUSOLVER_JACOBI_INFO(Name, name)                                                        \
    cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t *info);                            \
    cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t info);                            \
    cusolverStatus_t cusolverDnX##name##SetTolerance(name##Info_t info, double tolerance);        \
    cusolverStatus_t cusolverDnX##name##SetMaxSweeps(name##Info_t info, int sweeps);              \
    cusolverStatus_t cusolverDnX##name##SetSortEig(name##Info_t info, int sort);                  \
    cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle, name##Info_t info, \
                                                    double *residual);                            \
    cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t info,   \
                                                  int *sweeps);
__CUSOLVER_JACOBI_INFO(Syevj, syevj)
__CUSOLVER_JACOBI_INFO(Gesvdj, gesvdj)

#include "cupel/cusolver.def"
#define __CUSOLVER_WITH_HANDLE(...) (cusolverDnHandle_t handle, __VA_ARGS__)
#define __CUSOLVER_DECLARE(name, type, parameters, setup, action) \
    cusolverStatus_t name __CUSOLVER_WITH_HANDLE parameters;
__CUSOLVER_ROUTINES(__CUSOLVER_DECLARE)

/* These link, and return CUSOLVER_STATUS_NOT_SUPPORTED. */
#include "cupel/cusolver_absent.def"
#define __CUSOLVER_DECLARE_ABSENT(name, parameters) __CUSOLVER_DECLARE(name, , parameters, , )
__CUSOLVER_ABSENT(__CUSOLVER_DECLARE_ABSENT)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
