/* Encoding a grid, in as many parts as the watchdog and the GPU's counters call for. */
#include "device/metal/queue.h"

#include <string.h>

enum {
    INLINE_BYTES = 4096, /* setBytes takes no more */
    /* Metal wants a binding to cover its type's tail padding too. */
    BINDING_GRANULE = 16,
};

/* A box of threadgroups that are consecutive when counted with x fastest. */
typedef struct {
    uint32_t origin[3], size[3];
} Part;

static uint64_t part_groups(const Part *part)
{
    return (uint64_t)part->size[0] * part->size[1] * part->size[2];
}

/* The largest box at the part's origin: a run of one row, whole rows, or whole planes. */
static void size_part(Part *part, const uint32_t grid[3], uint64_t limit)
{
    for (int axis = 0; axis < 3; axis++) {
        uint32_t left = grid[axis] - part->origin[axis];
        part->size[axis] = limit < left ? (uint32_t)limit : left;
        limit = part->size[axis] == grid[axis] ? limit / grid[axis] : 1;
    }
}

/* Returns false after the last part. */
static bool advance_part(Part *part, const uint32_t grid[3])
{
    for (int axis = 0; axis < 3; axis++) {
        part->origin[axis] += part->size[axis];
        if (part->origin[axis] < grid[axis])
            return true;
        part->origin[axis] = 0;
    }
    return false;
}

static void add_origin(uint8_t *place, const Part *part)
{
    uint32_t words[3];
    memcpy(words, place, sizeof words);
    for (int axis = 0; axis < 3; axis++)
        words[axis] += part->origin[axis];
    memcpy(place, words, sizeof words);
}

static bool bind_bytes(MetalQueue *queue, const DeviceDispatch *dispatch, uint32_t index,
                       const Part *part, DeviceError *error)
{
    const DeviceBinding *binding = &dispatch->bindings[index];
    size_t size = binding->size ? align_up(binding->size, BINDING_GRANULE) : BINDING_GRANULE;
    uint8_t inline_bytes[INLINE_BYTES];
    uint8_t *bytes = inline_bytes;
    const Upload *upload = NULL;
    if (size > INLINE_BYTES) {
        upload = batch_upload(queue, size, error);
        if (!upload)
            return false;
        bytes = upload->contents + upload->used - size;
    }
    memset(bytes + size - BINDING_GRANULE, 0, BINDING_GRANULE);
    if (binding->size)
        memcpy(bytes, binding->bytes, binding->size);
    if (index == 0 && dispatch->splittable)
        add_origin(bytes + dispatch->origin_offset, part);

    if (upload)
        mtl_compute_set_buffer(queue->encoder, upload->buffer, upload->used - size, index);
    else
        mtl_compute_set_bytes(queue->encoder, bytes, size, index);
    return true;
}

static bool encode_part(MetalQueue *queue, const DeviceDispatch *dispatch, const Part *part,
                        DeviceError *error)
{
    MetalPipeline *pipeline = metal_pipeline(dispatch->pipeline);
    if (queue->open && !pacing_fits(queue->open, pipeline, part_groups(part))) {
        batch_commit(queue);
        batch_retire(queue);
    }
    Id encoder = batch_encoder(queue, ENCODER_COMPUTE, error);
    if (!encoder)
        return false;
    metal_declare_buffers(&queue->device->memory, encoder, &queue->declared);

    for (uint32_t index = 0; index < dispatch->binding_count; index++) {
        const DeviceBinding *binding = &dispatch->bindings[index];
        if (binding->buffer)
            mtl_compute_set_buffer(encoder, metal_buffer(binding->buffer)->object, binding->offset,
                                   index);
        else if (!bind_bytes(queue, dispatch, index, part, error))
            return false;
    }
    if (queue->bound != pipeline)
        mtl_compute_set_pipeline(encoder, pipeline->state);
    queue->bound = pipeline;
    /* An earlier kernel's length would still count against this one's limit. */
    if (queue->threadgroup_bytes != dispatch->threadgroup_bytes)
        mtl_compute_set_threadgroup_bytes(encoder, dispatch->threadgroup_bytes, 0);
    queue->threadgroup_bytes = dispatch->threadgroup_bytes;

    mtl_compute_dispatch(encoder, (MTLSize){part->size[0], part->size[1], part->size[2]},
                         pipeline->threads);
    pacing_charge(queue->open, pipeline, part_groups(part));
    batch_end_command(queue);
    return true;
}

static bool check_limits(const DeviceDispatch *dispatch, DeviceError *error)
{
    const MetalPipeline *pipeline = metal_pipeline(dispatch->pipeline);
    if (dispatch->threadgroup_bytes > pipeline->threadgroup_bytes_left)
        return device_fail(error, DEVICE_OUT_OF_RESOURCES,
                           "the kernel has %u bytes of threadgroup memory left, and %u are asked",
                           pipeline->threadgroup_bytes_left, dispatch->threadgroup_bytes);
    const uint32_t *groups = dispatch->groups;
    MTLSize threads = pipeline->threads;
    uint64_t any_axis =
        groups[0] * threads.width | groups[1] * threads.height | groups[2] * threads.depth;
    if (any_axis > UINT32_MAX && !dispatch->splittable)
        return device_fail(error, DEVICE_OUT_OF_RESOURCES,
                           "Metal runs fewer than 2^32 threads along one axis of a grid");
    return true;
}

static uint64_t group_limit(const DeviceDispatch *dispatch, bool one_by_one)
{
    if (!dispatch->splittable)
        return UINT64_MAX;
    return one_by_one ? 1 : pacing_group_limit(metal_pipeline(dispatch->pipeline));
}

bool metal_dispatch(DeviceQueue *handle, const DeviceDispatch *dispatch, DeviceError *error)
{
    MetalQueue *queue = metal_queue(handle);
    if (!check_limits(dispatch, error))
        return false;
    bool one_by_one = dispatch->splittable && dispatch->groups_wait &&
                      !metal_groups_make_progress(&queue->device->base);

    Part part = {0};
    bool encoded;
    do {
        AUTORELEASE_POOL();
        size_part(&part, dispatch->groups, group_limit(dispatch, one_by_one));
        pthread_mutex_lock(&queue->lock);
        encoded = encode_part(queue, dispatch, &part, error);
        pthread_mutex_unlock(&queue->lock);
    } while (encoded && advance_part(&part, dispatch->groups));
    return encoded;
}
