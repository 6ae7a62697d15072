#include "runtime/launch.h"

#include "runtime/dispatch.h"
#include "runtime/function.h"
#include "runtime/fusion/fusion.h"
#include "runtime/observe/observer.h"
#include "runtime/properties.h"
#include "runtime/stream.h"
#include "runtime/tensor.h"

#include <stdio.h>
#include <string.h>

/* The markers of the driver API's `extra` list. */
enum { EXTRA_END, EXTRA_BUFFER_POINTER, EXTRA_BUFFER_SIZE };

static uint64_t volume(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

static bool fits(const uint32_t size[3], const int limit[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!size[axis] || size[axis] > (uint32_t)limit[axis])
            return false;
    return true;
}

cudaError_t launch_check(const Launch *launch)
{
    const Function *function = launch->function;
    const ImageKernel *image = function->kernel->image;
    const struct cudaDeviceProp *device = properties_shared();
    if (!fits(launch->grid, device->maxGridSize) || !fits(launch->block, device->maxThreadsDim) ||
        volume(launch->block) > function_max_threads(function) ||
        launch->shared_bytes > function->max_dynamic_shared_bytes ||
        image->parameter_bytes > MAX_PARAMETER_BYTES)
        return cudaErrorInvalidValue;
    if (image->parameters.count && !launch->arguments && !launch->parameters)
        return cudaErrorInvalidValue;
    if (launch->cooperative &&
        volume(launch->grid) >
            (uint64_t)device->multiProcessorCount *
                function_resident_blocks(function, volume(launch->block), launch->shared_bytes))
        return cudaErrorCooperativeLaunchTooLarge;
    return cudaSuccess;
}

cudaError_t launch_read_extra(Launch *launch, void **extra)
{
    const ImageKernel *image = launch->function->kernel->image;
    size_t size = 0;
    if (!extra)
        return cudaSuccess;
    if (launch->arguments)
        return cudaErrorInvalidValue;
    for (; address_of(extra[0]) != EXTRA_END; extra += 2) {
        if (address_of(extra[0]) == EXTRA_BUFFER_POINTER)
            launch->parameters = extra[1];
        else if (address_of(extra[0]) == EXTRA_BUFFER_SIZE && extra[1])
            size = *(const size_t *)extra[1];
        else
            return cudaErrorInvalidValue;
    }
    FOR_EACH (parameter, image->parameters)
        if (parameter->offset + parameter->size > size)
            return cudaErrorInvalidValue;
    return cudaSuccess;
}

cudaError_t launch_apply_attribute(Launch *launch, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value)
{
    switch (attribute) {
    case cudaLaunchAttributeCooperative: launch->cooperative = value->cooperative; break;
    case cudaLaunchAttributeClusterDimension:
        if (value->clusterDim.x > 1 || value->clusterDim.y > 1 || value->clusterDim.z > 1)
            return runtime_unsupported("a cluster of more than one block");
        break;
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
        return runtime_unsupported("an event as a launch attribute");
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
        return runtime_unsupported("a graph node that kernels can update");
    default:
        /* The others are hints, or permit an overlap that need not be taken. */
        if ((unsigned)attribute > cudaLaunchAttributePreferredSharedMemoryCarveout)
            return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

void launch_pack_arguments(const Launch *launch, uint8_t *parameters)
{
    const ImageKernel *image = launch->function->kernel->image;
    memset(parameters, 0, image->parameter_bytes);
    for (size_t i = 0; i < image->parameters.count; i++) {
        ImageParameter parameter = image->parameters.items[i];
        memcpy(parameters + parameter.offset,
               launch->arguments ? launch->arguments[i] : launch->parameters + parameter.offset,
               parameter.size);
    }
}

/* Programs pass kernels the host's pointer to registered memory, which NVIDIA's hardware allows.
 * Where the device knows that memory by another address, a pointer argument is given that one. */
static void translate_host_pointers(const ImageKernel *image, uint8_t *parameters)
{
    FOR_EACH (parameter, image->parameters) {
        uint64_t word, offset;
        if (parameter->size != sizeof word && runtime.device->info.one_pointer)
            continue;
        uint8_t *place = parameters + parameter->offset, *end = place + parameter->size;
        for (; place + sizeof word <= end; place += sizeof word) {
            memcpy(&word, place, sizeof word);
            const Allocation *allocation = memory_find(word, &offset);
            word = allocation ? allocation->pointer + offset : word;
            memcpy(place, &word, sizeof word);
        }
    }
}

static bool has_ragged_rows(const uint32_t block[3])
{
    return block[0] > WARP_SIZE && block[0] % WARP_SIZE && block[1] * block[2] > 1;
}

static cudaError_t choose_variant(const Launch *launch, KernelVariant **chosen)
{
    Kernel *kernel = launch->function->kernel;
    uint32_t observed = observer_variant_flags(kernel->program);
    Variant variant = {.flags = observed ? observed : tensor_variant_flags()};
    if (has_ragged_rows(launch->block))
        variant.flags |= VARIANT_RAGGED_ROWS;
    TRY(kernel_translate(kernel, variant, chosen));
    const Translation *plain = &(*chosen)->translation;
    if (!observed && !tensor_accepts(kernel, plain, volume(launch->block)))
        variant.flags &= ~VARIANT_RECOVERED;
    size_t stack_bytes = launch->function->handle.context->limits[cudaLimitStackSize];
    if ((plain->features & KERNEL_USES_STACK) && stack_bytes > DEFAULT_STACK_BYTES)
        variant.stack_bytes = (uint32_t)stack_bytes;
    /* Threadgroup memory would not survive a pause. */
    bool needs_pool = (plain->features & KERNEL_PAUSES) ||
                      plain->threadgroup_bytes + dispatch_threadgroup_length(launch->shared_bytes) >
                          THREADGROUP_MEMORY_LIMIT;
    if ((plain->features & KERNEL_USES_DYNAMIC_SHARED) && needs_pool)
        variant.flags |= VARIANT_POOL_DYNAMIC;
    if ((plain->features & KERNEL_USES_MATRICES) && (plain->features & KERNEL_STAGES_COPIES) &&
        (needs_pool || plain->pool_block_bytes) && !observed) {
        memcpy(variant.block, launch->block, sizeof variant.block);
        variant.shared_bytes = (uint32_t)launch->shared_bytes;
    }
    return kernel_translate(kernel, variant, chosen);
}

static void report_pooling(const Launch *launch, const Translation *translation)
{
    Kernel *kernel = launch->function->kernel;
    size_t wanted = kernel->image->shared_bytes + launch->shared_bytes;
    bool pools = translation->pool_block_bytes || (translation->features & KERNEL_POOLS_DYNAMIC);
    if (!pools || wanted <= THREADGROUP_MEMORY_LIMIT || kernel->pooling_reported)
        return;
    kernel->pooling_reported = true;
    runtime_say("%s uses %zu bytes of shared memory and Metal has %d, so some of it lies in "
                "device memory, which is slower; CUPEL_SHARED_LIMIT lowers the reported limit",
                kernel->image->name, wanted, THREADGROUP_MEMORY_LIMIT);
}

static void report_lockstep(Kernel *kernel, const Translation *translation)
{
    if (!(translation->features & KERNEL_ASSUMES_LOCKSTEP) || kernel->lockstep_reported)
        return;
    kernel->lockstep_reported = true;
    runtime_say("%s has too many warp operations for them to meet from two sides of a branch; "
                "if they must, move them out of the branch",
                kernel->image->name);
}

static cudaError_t compile(const Launch *launch, KernelVariant **variant, Pipeline **pipeline)
{
    TRY(choose_variant(launch, variant));
    return kernel_compile(launch->function->kernel, *variant, launch->block, pipeline);
}

cudaError_t launch_precompile(const Launch *launch)
{
    KernelVariant *variant;
    Pipeline *pipeline;
    return compile(launch, &variant, &pipeline);
}

cudaError_t launch_trace(const Launch *launch)
{
    KernelVariant *variant;
    Pipeline *pipeline;
    TRY(compile(launch, &variant, &pipeline));
    fprintf(stderr,
            "cupel: launch kernel=%s device=%s variant=%s source=%s grid=%u,%u,%u block=%u,%u,%u\n",
            launch->function->kernel->image->name, device_chosen_name(),
            variant->translation.variant_name, pipeline->origin, launch->grid[0], launch->grid[1],
            launch->grid[2], launch->block[0], launch->block[1], launch->block[2]);
    return cudaSuccess;
}

cudaError_t launch_plan(const Launch *launch, Dispatch *dispatch)
{
    KernelVariant *variant;
    Pipeline *pipeline;
    TRY(compile(launch, &variant, &pipeline));
    report_pooling(launch, &variant->translation);
    report_lockstep(launch->function->kernel, &variant->translation);
    TRY(dispatch_plan(dispatch, launch, variant, pipeline));
    launch_pack_arguments(launch, dispatch->parameters);
    if (memory_has_aliases())
        translate_host_pointers(launch->function->kernel->image, dispatch->parameters);
    return cudaSuccess;
}

cudaError_t launch_enqueue(Stream *stream, const Launch *launch)
{
    if (launch->function->handle.context != stream->handle.context)
        return cudaErrorInvalidResourceHandle;
    Dispatch dispatch;
    TRY(launch_plan(launch, &dispatch));
    if (runtime.trace)
        TRY(launch_trace(launch));
    return dispatch_enqueue(stream, &dispatch);
}

cudaError_t launch_submit(const Launch *launch, cudaStream_t stream)
{
    TRY(launch_check(launch));
    return fusion_submit(launch, stream);
}
