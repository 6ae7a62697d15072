/* The runtime API: launches, and the attributes of kernels. */
#include "runtime/api.h"
#include "runtime/function.h"
#include "runtime/launch.h"
#include "runtime/registry.h"

/* Evaluates the call with `function` set to the kernel in the current context. */
#define WITH_FUNCTION(kernel, function, call) \
    RUNTIME(API_THEN(registry_find_function(kernel, &(function)), call))

/* The arguments of one <<<...>>> may hold another launch. */
enum { CONFIGURATION_DEPTH = 16 };

static _Thread_local cudaLaunchConfig_t configurations[CONFIGURATION_DEPTH];
static _Thread_local unsigned configuration_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     struct CUstream_st *stream)
{
    if (configuration_count == CONFIGURATION_DEPTH)
        return api_remember(cudaErrorInvalidConfiguration);
    configurations[configuration_count++] =
        (cudaLaunchConfig_t){grid, block, sharedBytes, stream, NULL, 0};
    return cudaSuccess;
}

/* A stub that is called as a plain function finds an empty grid, and so its launch fails. */
EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                              cudaStream_t *stream)
{
    bool present = configuration_count > 0;
    cudaLaunchConfig_t top =
        present ? configurations[--configuration_count] : (cudaLaunchConfig_t){0};
    *grid = top.gridDim;
    *block = top.blockDim;
    *sharedBytes = top.dynamicSmemBytes;
    *stream = top.stream;
    return present ? cudaSuccess : api_remember(cudaErrorMissingConfiguration);
}

static cudaError_t launch_configured(const cudaLaunchConfig_t *configuration, const void *kernel,
                                     void **arguments)
{
    if (!configuration || (configuration->numAttrs && !configuration->attrs))
        return cudaErrorInvalidValue;
    dim3 grid = configuration->gridDim, block = configuration->blockDim;
    Launch launch = {.grid = {grid.x, grid.y, grid.z},
                     .block = {block.x, block.y, block.z},
                     .shared_bytes = configuration->dynamicSmemBytes,
                     .arguments = arguments};
    TRY(registry_find_function(kernel, &launch.function));
    for (unsigned i = 0; i < configuration->numAttrs; i++)
        TRY(launch_apply_attribute(&launch, configuration->attrs[i].id,
                                   &configuration->attrs[i].val));
    return launch_submit(&launch, configuration->stream);
}

static cudaError_t launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                          size_t shared_bytes, cudaStream_t stream, bool cooperative)
{
    cudaLaunchAttribute attribute = {.id = cudaLaunchAttributeCooperative,
                                     .val.cooperative = cooperative};
    return launch_configured(
        &(cudaLaunchConfig_t){grid, block, shared_bytes, stream, &attribute, 1}, kernel, arguments);
}

RUNTIME_LAUNCH(cudaLaunchKernel,
               (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                cudaStream_t stream),
               launch(kernel, grid, block, arguments, sharedBytes, stream, false))
/* Host code from NVIDIA's compiler launches by a handle, for which the stub itself serves. */
EXPORT cudaError_t __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return cudaSuccess;
}

EXPORT __typeof__(cudaLaunchKernel) __cudaLaunchKernel;
RUNTIME_LAUNCH(__cudaLaunchKernel,
               (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                cudaStream_t stream),
               launch(kernel, grid, block, arguments, sharedBytes, stream, false))
RUNTIME_IN_STREAM(cudaLaunchCooperativeKernel,
                  (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t sharedBytes,
                   cudaStream_t stream),
                  launch(kernel, grid, block, arguments, sharedBytes, stream, true))
RUNTIME_LAUNCH(cudaLaunchKernelExC,
               (const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments),
               launch_configured(configuration, kernel, arguments))

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    Function *function;
    return WITH_FUNCTION(kernel, function, function_get_attributes(function, attributes));
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    Function *function;
    return WITH_FUNCTION(kernel, function, function_set_attribute(function, attribute, value));
}

/* These two are preferences, on which no device can act. */
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         API_REQUIRE((unsigned)preference <= cudaFuncCachePreferEqual));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         API_REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte));
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel)
{
    Function *function;
    return WITH_FUNCTION(kernel, function, API_RESULT(name, function->kernel->image->name));
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         kernel_get_parameter(function->kernel, index, offset, size));
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *result, const void *kernel)
{
    Function *function;
    return WITH_FUNCTION(kernel, function, API_RESULT(result, function));
}

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *kernel)
{
    Function *function;
    return WITH_FUNCTION(kernel, function, API_RESULT(handle, function->kernel));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t sharedBytes)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         function_occupancy(function, threads, sharedBytes, 0, blocks));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t sharedBytes,
                                                                   unsigned flags)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         function_occupancy(function, threads, sharedBytes, flags, blocks));
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int threads)
{
    Function *function;
    return WITH_FUNCTION(kernel, function,
                         function_available_shared(function, blocks, threads, sharedBytes));
}
