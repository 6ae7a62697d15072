/* The library's version, handles, and the options of the 64-bit routines. */
#include "libs/cublas/engine.h"
#include "libs/cusolver/call.h"

#include <stdlib.h>

/* Each routine has one algorithm, so there is no choice to keep. */
struct cusolverDnParams {
    char unused;
};

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int *value)
{
    bool valid = library_version_part(type, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR,
                                      CUSOLVER_VER_PATCH, value);
    return valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverGetVersion(int *version)
{
    if (!version)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *version = CUSOLVER_VERSION;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle)
{
    if (!handle)
        return CUSOLVER_STATUS_INVALID_VALUE;
    int processors = blas_processors();
    if (!processors)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    cusolverDnHandle_t created = malloc(sizeof *created);
    if (!created)
        return CUSOLVER_STATUS_ALLOC_FAILED;
    *created = (struct cusolverDnContext){NULL, processors, CUSOLVER_DETERMINISTIC_RESULTS};
    *handle = created;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle)
{
    cusolverStatus_t status = handle_status(handle, true);
    free(handle);
    return status;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream)
{
    cusolverStatus_t status = handle_status(handle, true);
    if (!status)
        handle->stream = stream;
    return status;
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream)
{
    cusolverStatus_t status = handle_status(handle, stream);
    if (!status)
        *stream = handle->stream;
    return status;
}

/* Results are the same from run to run in either mode. */
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode)
{
    cusolverStatus_t status =
        handle_status(handle, mode == CUSOLVER_DETERMINISTIC_RESULTS ||
                                  mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS);
    if (!status)
        handle->deterministic_mode = mode;
    return status;
}

cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t *mode)
{
    cusolverStatus_t status = handle_status(handle, mode);
    if (!status)
        *mode = handle->deterministic_mode;
    return status;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params)
{
    if (!params)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *params = calloc(1, sizeof **params);
    return *params ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params)
{
    free(params);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm)
{
    bool valid = params && (unsigned)function <= CUSOLVERDN_SYEVBATCHED &&
                 (unsigned)algorithm <= CUSOLVER_ALG_2;
    return valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}
