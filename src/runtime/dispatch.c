#include "runtime/dispatch.h"

#include "runtime/children.h"
#include "runtime/stream.h"

#include <string.h>

enum {
    POOL_BUDGET = 32 << 20,
    POOL_ALIGNMENT = 256,
    CONTROL_BYTES = POOL_ALIGNMENT, /* at the front of a stream's scratch memory; then the pool */
    FIRST_PASSES = 4,               /* that go out before the host looks whether more are needed */
    MOST_PASSES = 256,
};

_Static_assert(sizeof(LaunchHeader) % 16 == 0, "parameters follow the header without padding");

uint32_t dispatch_threadgroup_length(size_t shared_bytes)
{
    return (uint32_t)align_up(larger(shared_bytes, 1), 16);
}

static uint64_t block_count(const LaunchHeader *header)
{
    return (uint64_t)header->grid[0] * header->grid[1] * header->grid[2];
}

static cudaError_t plan_pool(Dispatch *dispatch, const Launch *launch, const KernelVariant *variant)
{
    const Translation *translation = &variant->translation;
    uint64_t threads =
        align_up((uint64_t)launch->block[0] * launch->block[1] * launch->block[2], WARP_SIZE);
    uint64_t stride = translation->pool_block_bytes + threads * translation->pool_thread_bytes;
    if (translation->features & KERNEL_POOLS_DYNAMIC)
        stride += dispatch_threadgroup_length(launch->shared_bytes);
    if (!stride)
        return cudaSuccess;

    stride = align_up(stride, POOL_ALIGNMENT);
    uint64_t slots = block_count(&dispatch->header);
    if (!(dispatch->features & KERNEL_PAUSES))
        slots = smaller(slots, larger(POOL_BUDGET / stride, 1));
    if (stride > UINT32_MAX || slots > UINT32_MAX)
        return cudaErrorLaunchOutOfResources;
    dispatch->header.pool_stride = (uint32_t)stride;
    dispatch->header.pool_slots = (uint32_t)slots;
    dispatch->slice_blocks = slots;
    return cudaSuccess;
}

cudaError_t dispatch_plan(Dispatch *dispatch, const Launch *launch, const KernelVariant *variant,
                          const Pipeline *pipeline)
{
    Device *device = runtime.device;
    Module *module = launch->function->module;
    Context *context = module->handle.context;
    uint32_t features = variant->translation.features;
    bool threadgroup_dynamic =
        (features & KERNEL_USES_DYNAMIC_SHARED) && !(variant->variant.flags & VARIANT_POOL_DYNAMIC);
    dispatch->module = module;
    dispatch->pipeline = pipeline->code;
    dispatch->features = features;
    dispatch->threadgroup_bytes =
        threadgroup_dynamic ? dispatch_threadgroup_length(launch->shared_bytes) : 0;
    dispatch->parameter_bytes = launch->function->kernel->image->parameter_bytes;
    dispatch->slice_blocks = UINT64_MAX;
    dispatch->activity = (Activity){
        .kernel = launch->function->kernel,
        .translation = &variant->translation,
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .bytes = launch->shared_bytes,
    };
    dispatch->header = (LaunchHeader){
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .dynamic_shared_bytes = (uint32_t)launch->shared_bytes,
        .segments = {module->segments[0], module->segments[1]},
        .stack_bytes = (uint32_t)context->limits[cudaLimitStackSize],
    };
    memset(dispatch->parameters + dispatch->parameter_bytes, 0, -dispatch->parameter_bytes % 16);
    TRY(plan_pool(dispatch, launch, variant));
    if ((features & KERNEL_WAITS_ON_BLOCKS) && !device->functions->groups_make_progress(device))
        dispatch->slice_blocks = 1;

    DeviceError error;
    if ((features & KERNEL_USES_SERVICES) &&
        !services_prepare(context->services, features, &dispatch->header.services, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

/* A queue runs one command at a time, so all of a stream's launches can share its scratch. */
static cudaError_t provide_scratch(Stream *stream, Dispatch *dispatch)
{
    LaunchHeader *header = &dispatch->header;
    uint64_t size = CONTROL_BYTES + (uint64_t)header->pool_stride * header->pool_slots;
    if (!stream->scratch || stream->scratch->size < size) {
        Allocation *grown;
        TRY(memory_allocate(stream->handle.context, MEMORY_DEVICE, size, &grown));
        if (stream->scratch)
            stream_release_later(stream, stream->scratch);
        stream->scratch = grown;
    }
    header->pool = stream->scratch->pointer + CONTROL_BYTES;
    return cudaSuccess;
}

static cudaError_t clear(Stream *stream, const Allocation *control, size_t size)
{
    DeviceQueue *queue;
    DeviceError error;
    TRY(stream_begin_command(stream, &queue));
    if (!runtime.device->functions->fill(queue, control->buffer, control->offset, size, 0, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

static size_t buffer_bytes(const Dispatch *dispatch)
{
    return sizeof(LaunchHeader) + align_up(dispatch->parameter_bytes, 16);
}

DeviceDispatch dispatch_command(const Dispatch *dispatch, DeviceBinding *binding)
{
    const LaunchHeader *header = &dispatch->header;
    *binding = (DeviceBinding){.bytes = header, .size = buffer_bytes(dispatch)};
    return (DeviceDispatch){
        .pipeline = dispatch->pipeline,
        .groups = {header->grid[0], header->grid[1], header->grid[2]},
        .bindings = binding,
        .binding_count = 1,
        .threadgroup_bytes = dispatch->threadgroup_bytes,
        .splittable = true,
        .origin_offset = offsetof(LaunchHeader, block_origin),
        .groups_wait = dispatch->features & KERNEL_WAITS_ON_BLOCKS,
    };
}

static cudaError_t encode_slice(Stream *stream, const Dispatch *dispatch, const uint32_t shape[3])
{
    const LaunchHeader *header = &dispatch->header;
    DeviceBinding binding;
    DeviceDispatch command = dispatch_command(dispatch, &binding);
    for (int axis = 0; axis < 3; axis++)
        command.groups[axis] =
            smaller(shape[axis], header->grid[axis] - header->block_origin[axis]);
    DeviceQueue *queue;
    DeviceError error;
    TRY(stream_begin_command(stream, &queue));
    if (!runtime.device->functions->dispatch(queue, &command, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

/* A slice is part of a row, some whole rows or some whole planes, so its blocks are consecutive. */
static cudaError_t encode_grid(Stream *stream, Dispatch *dispatch)
{
    const uint32_t *grid = dispatch->header.grid;
    uint32_t shape[3], *origin = dispatch->header.block_origin;
    uint64_t room = dispatch->slice_blocks;
    for (int axis = 0; axis < 3; axis++) {
        shape[axis] = smaller(grid[axis], larger(room, 1));
        room /= grid[axis];
    }
    for (origin[2] = 0; origin[2] < grid[2]; origin[2] += shape[2])
        for (origin[1] = 0; origin[1] < grid[1]; origin[1] += shape[1])
            for (origin[0] = 0; origin[0] < grid[0]; origin[0] += shape[0])
                TRY(encode_slice(stream, dispatch, shape));
    return cudaSuccess;
}

/* Spare passes do nothing, and cost far less than asking the device after each one. */
static cudaError_t run_passes(Stream *stream, Dispatch *dispatch, const Allocation *control)
{
    LaunchHeader *header = &dispatch->header;
    for (uint32_t batch = FIRST_PASSES;; batch = smaller(2 * (uint64_t)batch, MOST_PASSES)) {
        for (uint32_t i = 0; i < batch; i++, header->pass++) {
            if (header->pass && (dispatch->features & KERNEL_WAITS_ON_BLOCKS))
                TRY(clear(stream, control, offsetof(LaunchControl, paused)));
            TRY(encode_grid(stream, dispatch));
        }
        LaunchControl state;
        TRY(stream_drain(stream));
        TRY(memory_read(control->pointer, &state, sizeof state));
        if (state.paused < header->pass)
            return cudaSuccess;
    }
}

static bool is_controlled(const Dispatch *dispatch)
{
    return dispatch->features & (KERNEL_LAUNCHES_CHILDREN | KERNEL_WAITS_ON_BLOCKS | KERNEL_PAUSES);
}

bool dispatch_is_plain(const Dispatch *dispatch)
{
    return !is_controlled(dispatch) && !dispatch->header.pool_slots;
}

static cudaError_t run(Stream *stream, void *data)
{
    Dispatch *dispatch = data;
    if (dispatch_is_plain(dispatch))
        return encode_grid(stream, dispatch);

    bool launches = dispatch->features & KERNEL_LAUNCHES_CHILDREN;
    TRY(provide_scratch(stream, dispatch));
    const Allocation *control = stream->scratch;
    size_t control_bytes = sizeof(LaunchControl);
    if (launches)
        TRY(children_provide_queue(stream, &control, &control_bytes));
    dispatch->header.control = control->pointer;
    if (is_controlled(dispatch))
        TRY(clear(stream, control, control_bytes));
    TRY(dispatch->features & KERNEL_PAUSES ? run_passes(stream, dispatch, control)
                                           : encode_grid(stream, dispatch));
    return launches ? children_run(stream, dispatch->module) : cudaSuccess;
}

cudaError_t dispatch_enqueue(Stream *stream, Dispatch *dispatch)
{
    bool waits = dispatch->features & (KERNEL_PAUSES | KERNEL_LAUNCHES_CHILDREN);
    return activity_enqueue(stream,
                            (Operation){.run = run,
                                        .data = dispatch,
                                        .size = offsetof(Dispatch, header) + buffer_bytes(dispatch),
                                        .kind = waits ? RUN_WAITS : RUN_ENCODES},
                            &dispatch->activity);
}
