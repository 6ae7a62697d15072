/* Handles, their settings, and what the library says of itself. */
#include "libs/cublas/call.h"

#include <stdio.h>
#include <stdlib.h>

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    int processors = blas_processors();
    if (!processors)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasHandle_t made = calloc(1, sizeof *made);
    if (!made)
        return CUBLAS_STATUS_ALLOC_FAILED;
    made->processors = processors;
    *handle = made;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check(cublasHandle_t handle, bool valid)
{
    return !handle ? CUBLAS_STATUS_NOT_INITIALIZED
           : valid ? CUBLAS_STATUS_SUCCESS
                   : CUBLAS_STATUS_INVALID_VALUE;
}

#define GETTER(name, Type, field)                                      \
    cublasStatus_t cublasGet##name(cublasHandle_t handle, Type *value) \
    {                                                                  \
        cublasStatus_t status = check(handle, value);                  \
        if (!status)                                                   \
            *value = handle->field;                                    \
        return status;                                                 \
    }
#define SETTING(name, Type, field, valid)                             \
    GETTER(name, Type, field)                                         \
    cublasStatus_t cublasSet##name(cublasHandle_t handle, Type value) \
    {                                                                 \
        cublasStatus_t status = check(handle, valid);                 \
        if (!status)                                                  \
            handle->field = value;                                    \
        return status;                                                \
    }

/* Math modes permit less precision or emulation. None changes what cupel computes. */
static bool is_math_mode(unsigned mode)
{
    mode &=
        ~(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION | CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH);
    return mode <= CUBLAS_FP32_EMULATED_BF16X9_MATH;
}

SETTING(PointerMode_v2, cublasPointerMode_t, pointer_mode,
        (unsigned)value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, (unsigned)value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode, is_math_mode(value))
SETTING(SmCountTarget, int, processor_target, value >= 0)
SETTING(EmulationStrategy, cublasEmulationStrategy_t, emulation_strategy,
        (unsigned)value <= CUBLAS_EMULATION_STRATEGY_EAGER)
GETTER(Stream_v2, cudaStream_t, stream)

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size)
{
    cublasStatus_t status = check(handle, (uintptr_t)workspace % WORKSPACE_ALIGNMENT == 0);
    if (!status) {
        handle->workspace = workspace;
        handle->workspace_size = workspace ? size : 0;
    }
    return status;
}

/* As NVIDIA documents, this forgets the user's workspace. */
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream)
{
    if (handle)
        handle->stream = stream;
    return cublasSetWorkspace_v2(handle, NULL, 0);
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    bool known =
        library_version_part(type, CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH, value);
    return known ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

size_t cublasGetCudartVersion(void)
{
    return CUDART_VERSION;
}

#define STATUS(name, text) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, text}
static const char *const statuses[][2] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the library was not initialized"),
    STATUS(ALLOC_FAILED, "the resource allocation failed"),
    STATUS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
    STATUS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
    STATUS(MAPPING_ERROR, "an access to GPU memory space failed"),
    STATUS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
    STATUS(INTERNAL_ERROR, "an internal operation failed"),
    STATUS(NOT_SUPPORTED, "the requested functionality is not supported"),
    STATUS(LICENSE_ERROR, "the license check failed"),
};

static const char *describe(cublasStatus_t status, int column)
{
    bool known = (unsigned)status < sizeof statuses / sizeof *statuses && statuses[status][column];
    return known ? statuses[status][column] : "<unknown>";
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return describe(status, 0);
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return describe(status, 1);
}

void cublasXerbla(const char *routine, int place)
{
    fprintf(stderr, " ** On entry to %-6s parameter number %d had an illegal value\n", routine,
            place);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define REFUSAL(name, ...) \
    LIBRARY_REFUSAL(cublasStatus_t, CUBLAS_STATUS_NOT_SUPPORTED, name, (__VA_ARGS__))
REFUSAL(cublasLoggerConfigure, int on, int to_stdout, int to_stderr, const char *path)
REFUSAL(cublasSetLoggerCallback, cublasLogCallback callback)
REFUSAL(cublasGetLoggerCallback, cublasLogCallback *callback)
