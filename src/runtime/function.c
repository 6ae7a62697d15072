#include "runtime/function.h"

#include "runtime/properties.h"

/* So few that registers never limit occupancy. */
enum { NOMINAL_REGISTERS = 32 };

uint32_t function_max_threads(const Function *function)
{
    uint32_t bound = function->kernel->image->max_threads;
    uint32_t limit = (uint32_t)properties_shared()->maxThreadsPerBlock;
    return bound ? smaller(bound, limit) : limit;
}

uint32_t function_resident_blocks(const Function *function, uint64_t threads, size_t shared_bytes)
{
    const struct cudaDeviceProp *device = properties_shared();
    if (threads > function_max_threads(function) ||
        shared_bytes > function->max_dynamic_shared_bytes)
        return 0;
    size_t shared =
        function->kernel->image->shared_bytes + shared_bytes + device->reservedSharedMemPerBlock;
    uint64_t blocks = device->maxThreadsPerMultiProcessor / align_up(threads, WARP_SIZE);
    blocks = smaller(blocks, device->sharedMemPerMultiprocessor / shared);
    return smaller(blocks, device->maxBlocksPerMultiProcessor);
}

static size_t constant_bytes(const Image *image)
{
    size_t total = 0;
    FOR_EACH (variable, image->variables)
        total += variable->constant ? variable->size : 0;
    return total;
}

cudaError_t function_get_attributes(const Function *function, struct cudaFuncAttributes *result)
{
    if (!result)
        return cudaErrorInvalidValue;
    const Image *image = &function->kernel->program->image;
    *result = (struct cudaFuncAttributes){
        .sharedSizeBytes = function->kernel->image->shared_bytes,
        .constSizeBytes = constant_bytes(image),
        .localSizeBytes = function->kernel->image->local_bytes,
        .maxThreadsPerBlock = (int)function_max_threads(function),
        .numRegs = NOMINAL_REGISTERS,
        .ptxVersion = (int)image->architecture,
        .binaryVersion = (int)image->architecture,
        .maxDynamicSharedSizeBytes = (int)function->max_dynamic_shared_bytes,
        .preferredShmemCarveout = function->carveout,
    };
    return cudaSuccess;
}

cudaError_t function_set_attribute(Function *function, enum cudaFuncAttribute attribute, int value)
{
    switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
        if (value < 0 ||
            (uint64_t)value + function->kernel->image->shared_bytes > runtime.shared_limit)
            return cudaErrorInvalidValue;
        function->max_dynamic_shared_bytes = (uint32_t)value;
        return cudaSuccess;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
        if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
            return cudaErrorInvalidValue;
        function->carveout = value;
        return cudaSuccess;
    case cudaFuncAttributeRequiredClusterWidth:
    case cudaFuncAttributeRequiredClusterHeight:
    case cudaFuncAttributeRequiredClusterDepth:
        return value > 1 ? runtime_unsupported("a cluster of more than one block") : cudaSuccess;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
    case cudaFuncAttributeClusterSchedulingPolicyPreference: return cudaSuccess;
    default: return cudaErrorInvalidValue;
    }
}

cudaError_t function_occupancy(const Function *function, int threads, size_t shared_bytes,
                               unsigned flags, int *blocks)
{
    if (!blocks || threads <= 0 || (flags & ~(unsigned)cudaOccupancyDisableCachingOverride))
        return cudaErrorInvalidValue;
    *blocks = (int)function_resident_blocks(function, (uint64_t)threads, shared_bytes);
    return cudaSuccess;
}

cudaError_t function_available_shared(const Function *function, int blocks, int threads,
                                      size_t *shared_bytes)
{
    const struct cudaDeviceProp *device = properties_shared();
    if (!shared_bytes || blocks <= 0 || threads <= 0 ||
        function_resident_blocks(function, (uint64_t)threads, 0) < (uint32_t)blocks)
        return cudaErrorInvalidValue;
    size_t share = device->sharedMemPerMultiprocessor / (size_t)blocks;
    *shared_bytes =
        smaller(share - device->reservedSharedMemPerBlock - function->kernel->image->shared_bytes,
                function->max_dynamic_shared_bytes);
    return cudaSuccess;
}

cudaError_t kernel_get_parameter(const Kernel *kernel, size_t index, size_t *offset, size_t *size)
{
    const ImageKernel *image = kernel->image;
    if (!offset || index >= image->parameters.count)
        return cudaErrorInvalidValue;
    *offset = image->parameters.items[index].offset;
    if (size)
        *size = image->parameters.items[index].size;
    return cudaSuccess;
}
