/* Defines a function for each row of cupel/cusolver.def. The macros are the words of its last two
 * columns. */
#include "libs/cusolver/routines.h"

/* No routine needs a workspace on the host, or anything from a cusolverDnParams_t. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define QUERY call_set_query(call, lwork, NULL, NULL)
#define QUERY_64 call_set_query(call, NULL, device_bytes, host_bytes)
#define WORK \
    require_size(call, lwork, "lwork"), call_set_workspace(call, work, lwork * sizeof *work, info)
#define WORK_64 call_set_workspace(call, work, device_bytes, info)
#define NO_WORK call_set_workspace(call, NULL, 0, info)

#define BLOCK(name, rows, columns) block_dense(name, call->work.type, rows, columns, ld##name)
#define LISTED(name, rows, columns) block_listed(BLOCK(name, rows, columns))
#define PIVOTS                                        \
    (Pivots)                                          \
    {                                                 \
        (void *)ipiv, sizeof *ipiv == sizeof(int64_t) \
    }
#define BATCHED call_with_batches(call, batches)
#define JACOBI(call) call_with_jacobi(call, params)
#define SAME(name) require(call, name##_type == a_type, #name "_type")
#define REAL(name) require(call, name##_type == data_type_real(a_type), #name "_type")

#define TEXT(parameters) #parameters
#define DEFINE(name, type, parameters, setup, action)                                    \
    cusolverStatus_t name __CUSOLVER_WITH_HANDLE parameters                              \
    {                                                                                    \
        Call opened = call_open(handle, #name, TEXT(parameters), type), *call = &opened; \
        setup;                                                                           \
        while (call_next_pass(call)) {                                                   \
            action;                                                                      \
        }                                                                                \
        return call_close(call);                                                         \
    }
__CUSOLVER_ROUTINES(DEFINE)
