/* The entry points that are not implemented, which programs link against. */
#include "libs/common/library.h"

#include <cusolverDn.h>
#include <cusolverSp.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REFUSE(name, parameters) \
    LIBRARY_REFUSAL(cusolverStatus_t, CUSOLVER_STATUS_NOT_SUPPORTED, name, parameters)

#define REFUSE_DENSE(name, parameters) REFUSE(name, __CUSOLVER_WITH_HANDLE parameters)
__CUSOLVER_ABSENT(REFUSE_DENSE)

#define REFUSE_SPARSE(P, T, R, E)                           \
    REFUSE(cusolverSp##P##csrlsvchol, __CUSOLVER_LSV(T, R)) \
    REFUSE(cusolverSp##P##csrlsvqr, __CUSOLVER_LSV(T, R))   \
    REFUSE(cusolverSp##P##csreigvsi, __CUSOLVER_EIGVSI(T, R))
__CUSOLVER_SPARSE_TYPES(REFUSE_SPARSE)
