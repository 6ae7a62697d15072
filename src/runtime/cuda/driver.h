/* What turns a function of the core into an entry point of the driver API. Unlike the runtime API,
 * it neither starts the device nor picks a context by itself. */
#ifndef CUPEL_RUNTIME_CUDA_DRIVER_H
#define CUPEL_RUNTIME_CUDA_DRIVER_H

#include "runtime/api.h"
#include "runtime/copy.h"

#include <cuda.h>
#include <string.h>

/* As api_enter. */
bool driver_enter(ApiNeed need);
CUresult driver_result(cudaError_t status);

#define DRIVER_WITH(need, call) \
    driver_result(api_leave(driver_enter(need) ? (call) : api_refusal()))
#define DRIVER(call) DRIVER_WITH(NEEDS_CONTEXT, call)
#define DRIVER_WITHOUT_CONTEXT(call) DRIVER_WITH(NEEDS_DEVICE, call)
#define DRIVER_BLOCKING(name, parameters, call) \
    STREAM_ENTRY(CUresult, DRIVER, name, ptds, parameters, call)
#define DRIVER_IN_STREAM(name, parameters, call) \
    STREAM_ENTRY(CUresult, DRIVER, name, ptsz, parameters, call)
#define DRIVER_LAUNCHING(call) (this_thread.launching = true, DRIVER(call))
#define DRIVER_LAUNCH(name, parameters, call) \
    STREAM_ENTRY(CUresult, DRIVER_LAUNCHING, name, ptsz, parameters, call)

/* Copies between two types that the two APIs lay out alike. */
#define CONVERT(to, from)                                                            \
    do {                                                                             \
        _Static_assert(sizeof(to) == sizeof(from), "the two types have one layout"); \
        memcpy(&(to), &(from), sizeof(to));                                          \
    } while (0)

cudaError_t driver_read_copy(const CUDA_MEMCPY3D *description, Copy *copy);
/* `handle` may be a CUkernel, which stands for its function in the current context. */
cudaError_t driver_find_function(const void *handle, CUfunction *function);

#endif
