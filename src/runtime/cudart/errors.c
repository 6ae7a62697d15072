/* The runtime API: errors and versions. */
#include "runtime/api.h"
#include "runtime/profile/session.h"

#include <cuda_profiler_api.h>

typedef struct {
    cudaError_t code;
    const char *name, *description;
} ErrorText;

static const ErrorText errors[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
#define CUPEL_RUNTIME_ERROR(code, name, description) \
    {cudaError##name, "cudaError" #name, description},
#define CUPEL_ERROR(code, name, driver_name, description) \
    CUPEL_RUNTIME_ERROR(code, name, description)
#include <cupel/errors.def>
};

static const ErrorText *find_error(cudaError_t code)
{
    static const ErrorText unknown = {cudaErrorUnknown, "unrecognized error code",
                                      "unrecognized error code"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].code == code)
            return &errors[i];
    return &unknown;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return find_error(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return find_error(error)->description;
}

cudaError_t cudaPeekAtLastError(void)
{
    return this_thread.last_error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = this_thread.last_error;
    this_thread.last_error = cudaSuccess;
    return error;
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return api_remember(API_RESULT(version, CUDART_VERSION));
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return api_remember(API_RESULT(version, CUDART_VERSION));
}

/* As in CUDA, these do nothing while no profiler is attached. */
cudaError_t cudaProfilerStart(void)
{
    return RUNTIME(profile_switch(true));
}

cudaError_t cudaProfilerStop(void)
{
    return RUNTIME(profile_switch(false));
}
