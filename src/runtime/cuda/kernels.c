/* The driver API: launches, and the attributes of kernels. */
#include "runtime/cuda/driver.h"
#include "runtime/function.h"
#include "runtime/launch.h"
#include "runtime/properties.h"

#include <stdlib.h>

/* Evaluates the call with the handle `function` resolved in place. */
#define WITH_FUNCTION(function, call) \
    DRIVER(API_THEN(driver_find_function(function, &(function)), call))
#define WITH_KERNEL(kernel, call) \
    DRIVER_WITHOUT_CONTEXT(kernel_is_valid(kernel) ? (call) : cudaErrorInvalidResourceHandle)

/* What the oldest calls set one at a time. */
typedef struct StagedLaunch {
    Launch launch;
    uint8_t parameters[];
} StagedLaunch;

cudaError_t driver_find_function(const void *handle, Function **function)
{
    if (kernel_is_valid(handle))
        return function_in_context((Kernel *)handle, context_current(), function);
    *function = (Function *)handle;
    return function_is_valid(handle) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

/* The current context stands for its own device, and the primary one for any other. */
static cudaError_t find_on_device(Kernel *kernel, CUdevice device, Function **function)
{
    Context *context = context_current();
    if (!context_is_valid(context) || context->ordinal != device)
        TRY(context_primary(device, &context));
    return function_in_context(kernel, context, function);
}

static cudaError_t get_attribute(const Function *function, CUfunction_attribute attribute,
                                 int *value)
{
    struct cudaFuncAttributes all;
    TRY(function_get_attributes(function, &all));
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout,
    };
    TRY(API_REQUIRE((unsigned)attribute < COUNT_OF(values)));
    return API_RESULT(value, values[attribute]);
}

/* Picks the largest block among those that keep the most threads resident. */
static cudaError_t suggest_block(const Function *function, CUoccupancyB2DSize shared_bytes_for,
                                 size_t shared_bytes, int limit, unsigned flags, int *grid,
                                 int *block)
{
    TRY(API_REQUIRE(grid && block && limit >= 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE));
    int most = (int)function_max_threads(function), best_blocks = 0;
    *block = 0;
    for (int threads = limit && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / WARP_SIZE * WARP_SIZE) {
        int blocks = (int)function_resident_blocks(function, (uint64_t)threads,
                                                   shared_bytes_for ? shared_bytes_for(threads)
                                                                    : shared_bytes);
        if (blocks * threads > best_blocks * *block) {
            best_blocks = blocks;
            *block = threads;
        }
    }
    *grid = best_blocks * properties_shared()->multiProcessorCount;
    return cudaSuccess;
}

static cudaError_t launch(const CUlaunchConfig *configuration, CUfunction function,
                          void **arguments, void **extra, bool cooperative)
{
    TRY(API_REQUIRE(configuration && (configuration->attrs || !configuration->numAttrs)));
    Launch launch = {
        .grid = {configuration->gridDimX, configuration->gridDimY, configuration->gridDimZ},
        .block = {configuration->blockDimX, configuration->blockDimY, configuration->blockDimZ},
        .shared_bytes = configuration->sharedMemBytes,
        .cooperative = cooperative,
        .arguments = arguments,
    };
    TRY(driver_find_function(function, &launch.function));
    TRY(launch_read_extra(&launch, extra));
    for (unsigned i = 0; i < configuration->numAttrs; i++) {
        cudaLaunchAttribute attribute;
        CONVERT(attribute, configuration->attrs[i]);
        TRY(launch_apply_attribute(&launch, attribute.id, &attribute.val));
    }
    return launch_submit(&launch, configuration->hStream);
}

static cudaError_t stage(Function *function)
{
    if (!function->staged)
        function->staged =
            calloc(1, sizeof(StagedLaunch) + function->kernel->image->parameter_bytes);
    return function->staged ? cudaSuccess : cudaErrorMemoryAllocation;
}

static cudaError_t stage_block(Function *function, int x, int y, int z)
{
    TRY(stage(function));
    memcpy(function->staged->launch.block, (int[]){x, y, z}, sizeof function->staged->launch.block);
    return cudaSuccess;
}

/* Padding after the last parameter may be set too, and is dropped. */
static cudaError_t stage_parameters(Function *function, int offset, const void *data, size_t size)
{
    size_t room = function->kernel->image->parameter_bytes;
    TRY(API_REQUIRE(offset >= 0 && (size_t)offset <= room && (data || !size)));
    TRY(stage(function));
    if (size)
        memcpy(function->staged->parameters + offset, data, smaller(size, room - (size_t)offset));
    return cudaSuccess;
}

static cudaError_t launch_staged(Function *function, int width, int height, CUstream stream)
{
    TRY(stage(function));
    Launch launch = function->staged->launch;
    launch.function = function;
    launch.parameters = function->staged->parameters;
    memcpy(launch.grid, (int[]){width, height, 1}, sizeof launch.grid);
    return launch_submit(&launch, stream);
}

DRIVER_LAUNCH(cuLaunchKernel,
              (CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
               unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream,
               void **arguments, void **extra),
              launch(&(CUlaunchConfig){gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes,
                                       stream, NULL, 0},
                     function, arguments, extra, false))

DRIVER_IN_STREAM(cuLaunchCooperativeKernel,
                 (CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                  unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                  CUstream stream, void **arguments),
                 launch(&(CUlaunchConfig){gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes,
                                          stream, NULL, 0},
                        function, arguments, NULL, true))

DRIVER_LAUNCH(cuLaunchKernelEx,
              (const CUlaunchConfig *configuration, CUfunction function, void **arguments,
               void **extra),
              launch(configuration, function, arguments, extra, false))

CUresult cuKernelGetFunction(CUfunction *result, CUkernel kernel)
{
    return DRIVER(result ? driver_find_function(kernel, result) : cudaErrorInvalidValue);
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel)
{
    return WITH_KERNEL(kernel, API_RESULT(library, kernel->program));
}

CUresult cuKernelGetName(const char **name, CUkernel kernel)
{
    return WITH_KERNEL(kernel, API_RESULT(name, kernel->image->name));
}

CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    return WITH_KERNEL(kernel, kernel_get_parameter(kernel, index, offset, size));
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device)
{
    Function *function;
    return WITH_KERNEL(kernel, API_THEN(find_on_device(kernel, device, &function),
                                        get_attribute(function, attribute, value)));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device)
{
    Function *function;
    return WITH_KERNEL(kernel, API_THEN(find_on_device(kernel, device, &function),
                                        function_set_attribute(
                                            function, (enum cudaFuncAttribute)attribute, value)));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    return WITH_FUNCTION(function, get_attribute(function, attribute, value));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    return WITH_FUNCTION(
        function, function_set_attribute(function, (enum cudaFuncAttribute)attribute, value));
}

/* These two are preferences, on which no device can act. */
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference)
{
    return WITH_FUNCTION(function, API_REQUIRE((unsigned)preference <= CU_FUNC_CACHE_PREFER_EQUAL));
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig banks)
{
    return WITH_FUNCTION(function,
                         API_REQUIRE((unsigned)banks <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function)
{
    return WITH_FUNCTION(function, API_RESULT(module, function->module));
}

CUresult cuFuncGetName(const char **name, CUfunction function)
{
    return WITH_FUNCTION(function, API_RESULT(name, function->kernel->image->name));
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size)
{
    return WITH_FUNCTION(function, kernel_get_parameter(function->kernel, index, offset, size));
}

CUresult cuFuncLoad(CUfunction function)
{
    KernelVariant *variant;
    return WITH_FUNCTION(function, kernel_translate(function->kernel, (Variant){0}, &variant));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t sharedBytes)
{
    return WITH_FUNCTION(function, function_occupancy(function, threads, sharedBytes, 0, blocks));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function,
                                                              int threads, size_t sharedBytes,
                                                              unsigned flags)
{
    return WITH_FUNCTION(function,
                         function_occupancy(function, threads, sharedBytes, flags, blocks));
}

CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int blockSizeLimit)
{
    return WITH_FUNCTION(function, suggest_block(function, sharedBytesFor, sharedBytes,
                                                 blockSizeLimit, 0, minGridSize, blockSize));
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize sharedBytesFor,
                                                   size_t sharedBytes, int blockSizeLimit,
                                                   unsigned flags)
{
    return WITH_FUNCTION(function, suggest_block(function, sharedBytesFor, sharedBytes,
                                                 blockSizeLimit, flags, minGridSize, blockSize));
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, CUfunction function,
                                                 int blocks, int threads)
{
    return WITH_FUNCTION(function,
                         function_available_shared(function, blocks, threads, sharedBytes));
}

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
    return WITH_FUNCTION(function, stage_block(function, x, y, z));
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes)
{
    return WITH_FUNCTION(
        function,
        API_THEN(stage(function), (function->staged->launch.shared_bytes = bytes, cudaSuccess)));
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes)
{
    return WITH_FUNCTION(function, API_REQUIRE(bytes <= MAX_PARAMETER_BYTES));
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value)
{
    return WITH_FUNCTION(function, stage_parameters(function, offset, &value, sizeof value));
}

CUresult cuParamSetf(CUfunction function, int offset, float value)
{
    return WITH_FUNCTION(function, stage_parameters(function, offset, &value, sizeof value));
}

CUresult cuParamSetv(CUfunction function, int offset, void *data, unsigned size)
{
    return WITH_FUNCTION(function, stage_parameters(function, offset, data, size));
}

CUresult cuLaunch(CUfunction function)
{
    return cuLaunchGridAsync(function, 1, 1, NULL);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height)
{
    return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
    return WITH_FUNCTION(function, launch_staged(function, width, height, stream));
}
