/* The life of a batch: opened by its first command, committed when it is full or asked for, and
 * retired once the host has seen it finish. */
#include "device/metal/queue.h"

#include <string.h>
#include <time.h>

enum {
    /* The runtime submits sooner than this, but one grid can become many commands. */
    LONGEST_BATCH = 1024,
    UPLOAD_BYTES = 256 << 10,
    UPLOAD_ALIGNMENT = 256,
};

double metal_now(void)
{
    struct timespec now;
#ifdef __APPLE__
    clock_gettime(CLOCK_UPTIME_RAW, &now);
#else
    clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool open_batch(MetalQueue *queue, DeviceError *error)
{
    /* Callers keep what a command uses alive, so Metal need not. */
    Id commands = mtl_queue_unretained_commands(queue->object);
    if (!commands)
        return device_fail(error, DEVICE_FAILED, "Metal made no command buffer");
    Arena arena = {0};
    queue->open = ARENA_NEW(&arena, Batch, 1);
    *queue->open = (Batch){.arena = arena, .commands = mtl_retain(commands)};
    return true;
}

void batch_end_encoder(MetalQueue *queue)
{
    if (!queue->encoder)
        return;
    if (queue->encoder_kind == ENCODER_COMPUTE)
        mtl_compute_update_fence(queue->encoder, queue->fence);
    else
        mtl_blit_update_fence(queue->encoder, queue->fence);
    queue->fence_updated = true;
    mtl_encoder_end(queue->encoder);
    mtl_release(queue->encoder);
    queue->encoder = NULL;
}

Id batch_encoder(MetalQueue *queue, EncoderKind kind, DeviceError *error)
{
    if (queue->encoder && queue->encoder_kind == kind)
        return queue->encoder;
    batch_end_encoder(queue);
    if (!queue->open && !open_batch(queue, error))
        return NULL;

    Id encoder = kind == ENCODER_COMPUTE ? mtl_commands_compute_encoder(queue->open->commands)
                                         : mtl_commands_blit_encoder(queue->open->commands);
    if (!encoder) {
        device_fail(error, DEVICE_FAILED, "Metal made no command encoder");
        return NULL;
    }
    if (queue->fence_updated && kind == ENCODER_COMPUTE)
        mtl_compute_wait_for_fence(encoder, queue->fence);
    else if (queue->fence_updated)
        mtl_blit_wait_for_fence(encoder, queue->fence);
    queue->encoder = mtl_retain(encoder);
    queue->encoder_kind = kind;
    queue->bound = NULL;
    queue->declared = 0;
    queue->threadgroup_bytes = 0;
    return encoder;
}

void batch_end_command(MetalQueue *queue)
{
    if (++queue->open->command_count < LONGEST_BATCH)
        return;
    batch_commit(queue);
    batch_retire(queue);
}

void batch_commit(MetalQueue *queue)
{
    Batch *batch = queue->open;
    if (!batch)
        return;
    batch_end_encoder(queue);
    batch->value = ++queue->value;
    batch->committed = metal_now();
    mtl_commands_commit(batch->commands);
    *(queue->newest ? &queue->newest->next : &queue->oldest) = batch;
    queue->newest = batch;
    queue->open = NULL;
}

void batch_release_upload(MetalDevice *device, Upload upload)
{
    pthread_mutex_lock(&device->memory.lock);
    objc_drop(upload.buffer);
    pthread_mutex_unlock(&device->memory.lock);
}

static Upload take_upload(MetalQueue *queue, size_t size)
{
    if (size <= UPLOAD_BYTES && queue->spare_uploads.count)
        return queue->spare_uploads.items[--queue->spare_uploads.count];

    Upload upload = {.size = align_up(size, UPLOAD_BYTES)};
    pthread_mutex_lock(&queue->device->memory.lock);
    upload.buffer = mtl_device_new_buffer(queue->device->object, upload.size, METAL_BUFFER_OPTIONS);
    pthread_mutex_unlock(&queue->device->memory.lock);
    upload.contents = upload.buffer ? mtl_buffer_contents(upload.buffer) : NULL;
    return upload;
}

Upload *batch_upload(MetalQueue *queue, size_t size, DeviceError *error)
{
    Batch *batch = queue->open;
    Upload *last = batch->uploads.count ? &batch->uploads.items[batch->uploads.count - 1] : NULL;
    if (!last || align_up(last->used, UPLOAD_ALIGNMENT) + size > last->size) {
        Upload upload = take_upload(queue, size);
        if (!upload.contents) {
            batch_release_upload(queue->device, upload);
            device_fail(error, DEVICE_OUT_OF_MEMORY, "Metal refused a buffer for parameters");
            return NULL;
        }
        upload.used = 0;
        LIST_PUSH(&batch->arena, &batch->uploads, upload);
        last = &batch->uploads.items[batch->uploads.count - 1];
    }
    last->used = align_up(last->used, UPLOAD_ALIGNMENT) + size;
    return last;
}

/* The driver's reason is the name at the end of the description; the code is often just
 * "internal". */
static DeviceStatus classify_failure(const char *description, int64_t code)
{
    static const struct {
        const char *name;
        int64_t code;
        DeviceStatus status;
    } reasons[] = {
        {"ErrorTimeout", MTLCommandBufferErrorTimeout, DEVICE_TIMEOUT},
        {"ErrorImpactingInteractivity", MTLCommandBufferErrorTimeout, DEVICE_TIMEOUT},
        {"ErrorPageFault", MTLCommandBufferErrorPageFault, DEVICE_ILLEGAL_ADDRESS},
        {"ErrorOutOfMemory", MTLCommandBufferErrorOutOfMemory, DEVICE_OUT_OF_MEMORY},
    };
    bool named = strstr(description, "kIOGPUCommandBufferCallback");
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (named ? strstr(description, reasons[i].name) != NULL : code == reasons[i].code)
            return reasons[i].status;
    return DEVICE_FAILED;
}

static void record_failure(MetalQueue *queue, Id commands)
{
    Id problem = mtl_commands_error(commands);
    const char *description = objc_error_text(problem);
    DeviceStatus status = classify_failure(description, problem ? mtl_error_code(problem) : 0);
    device_fail(&queue->failure, status, "Metal stopped the GPU's work: %s%s", description,
                status == DEVICE_TIMEOUT
                    ? "; macOS limits how long a block may keep the GPU from the display"
                    : "");
}

static void record_times(MetalQueue *queue, const Batch *batch, bool succeeded)
{
    double now = metal_now();
    double start = succeeded ? mtl_commands_start_time(batch->commands) : 0;
    double end = succeeded ? mtl_commands_end_time(batch->commands) : 0;
    if (start > 0 && end > start)
        pacing_learn(batch, end - start);
    /* An empty command buffer has no times, and a virtual GPU's may be on another clock. */
    if (!(end >= batch->committed && end <= now))
        end = now;

    queue->finish_time = end > queue->finish_time ? end : queue->finish_time;
    FOR_EACH (stamp, batch->stamps) {
        if (stamp->submitted > queue->finish_time)
            queue->finish_time = stamp->submitted;
        *stamp->finish_time = queue->finish_time;
    }
}

bool batch_commands_are_done(Id commands)
{
    return mtl_commands_status(commands) >= MTLCommandBufferStatusCompleted;
}

void batch_retire(MetalQueue *queue)
{
    while (queue->oldest && batch_commands_are_done(queue->oldest->commands)) {
        Batch *batch = queue->oldest;
        bool succeeded = mtl_commands_status(batch->commands) != MTLCommandBufferStatusError;
        /* Later failures only follow from the first. */
        if (!succeeded && queue->failure.status == DEVICE_OK)
            record_failure(queue, batch->commands);
        record_times(queue, batch, succeeded);
        FOR_EACH (upload, batch->uploads)
            LIST_PUSH(&queue->arena, &queue->spare_uploads, *upload);

        queue->reached = batch->value;
        queue->oldest = batch->next;
        if (!queue->oldest)
            queue->newest = NULL;
        mtl_release(batch->commands);
        Arena arena = batch->arena;
        arena_free(&arena);
    }
}
