/* The entry points that are not implemented, which programs link against. */
#include "libs/common/library.h"

#include <cusolverDn.h>
#include <cusolverRf.h>
#include <cusolverSp.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REFUSE(name, parameters) \
    LIBRARY_REFUSAL(cusolverStatus_t, CUSOLVER_STATUS_NOT_SUPPORTED, name, parameters)

#define REFUSE_DENSE(name, parameters) REFUSE(name, __CUSOLVER_WITH_HANDLE parameters)
__CUSOLVER_ABSENT(REFUSE_DENSE)

#define REFUSE_SPARSE(P, T, R, E) REFUSE(cusolverSp##P##csrlsqvqrHost, __CUSOLVER_LSQVQR(T, R))
__CUSOLVER_SPARSE_TYPES(REFUSE_SPARSE)

REFUSE(cusolverRfAccessBundledFactorsDevice, (cusolverRfHandle_t handle, __CUSOLVER_RF_RESULT(m)))
REFUSE(cusolverRfExtractBundledFactorsHost, (cusolverRfHandle_t handle, __CUSOLVER_RF_RESULT(m)))
REFUSE(cusolverRfExtractSplitFactorsHost,
       (cusolverRfHandle_t handle, __CUSOLVER_RF_RESULT(l), __CUSOLVER_RF_RESULT(u)))
