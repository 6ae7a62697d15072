/* Making queues, and submitting and waiting for their work. */
#include "device/metal/queue.h"

#include <stdlib.h>

/* With this many command buffers unfinished, Metal holds up the next, and so the host. */
enum { MOST_COMMAND_BUFFERS = 256 };

/* Being woken costs more than a small kernel takes. */
#define SPIN_SECONDS 200e-6

bool metal_queue_create(Device *base, DeviceQueue **queue, DeviceError *error)
{
    AUTORELEASE_POOL();
    MetalDevice *device = metal_device(base);
    Id object = mtl_device_new_queue(device->object, MOST_COMMAND_BUFFERS);
    Id fence = mtl_device_new_fence(device->object);
    MetalQueue *made = object && fence ? calloc(1, sizeof *made) : NULL;
    if (!made) {
        objc_drop(fence);
        objc_drop(object);
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "Metal refused another command queue");
    }
    made->device = device;
    made->object = object;
    made->fence = fence;
    pthread_mutex_init(&made->lock, NULL);
    if (device->memory.residency_set) {
        pthread_mutex_lock(&device->memory.lock);
        mtl_queue_add_residency_set(object, device->memory.residency_set);
        pthread_mutex_unlock(&device->memory.lock);
    }

    pthread_mutex_lock(&device->queues.lock);
    made->next = device->queues.first;
    device->queues.first = made;
    pthread_mutex_unlock(&device->queues.lock);
    *queue = (DeviceQueue *)made;
    return true;
}

void metal_queue_destroy(DeviceQueue *handle)
{
    MetalQueue *queue = metal_queue(handle);
    MetalDevice *device = queue->device;
    DeviceError ignored;
    metal_finish(handle, &ignored);

    pthread_mutex_lock(&device->queues.lock);
    MetalQueue **link = &device->queues.first;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&device->queues.lock);

    AUTORELEASE_POOL();
    FOR_EACH (upload, queue->spare_uploads)
        batch_release_upload(device, *upload);
    if (device->memory.residency_set) {
        pthread_mutex_lock(&device->memory.lock);
        mtl_queue_remove_residency_set(queue->object, device->memory.residency_set);
        pthread_mutex_unlock(&device->memory.lock);
    }
    mtl_release(queue->fence);
    mtl_release(queue->object);
    pthread_mutex_destroy(&queue->lock);
    arena_free(&queue->arena);
    free(queue);
}

bool metal_submit(DeviceQueue *handle, uint64_t *value, double *finish_time, DeviceError *error)
{
    (void)error;
    AUTORELEASE_POOL();
    MetalQueue *queue = metal_queue(handle);
    pthread_mutex_lock(&queue->lock);
    batch_commit(queue);

    /* The value and the time ride on the last batch, so an empty submit never reaches Metal. */
    *value = ++queue->value;
    Batch *last = queue->newest;
    *(last ? &last->value : &queue->reached) = *value;
    if (finish_time && last)
        LIST_PUSH(&last->arena, &last->stamps, (Stamp){finish_time, metal_now()});
    else if (finish_time)
        *finish_time = metal_now();
    pthread_mutex_unlock(&queue->lock);
    return true;
}

static bool unlock_and_report(MetalQueue *queue, DeviceError *error)
{
    bool healthy = queue->failure.status == DEVICE_OK;
    if (!healthy)
        *error = queue->failure;
    pthread_mutex_unlock(&queue->lock);
    return healthy;
}

/* Leaves the lock meanwhile. A failed command buffer ends this wait, unlike one on an event. */
static void wait_for_batch(MetalQueue *queue, const Batch *batch)
{
    Id commands = mtl_retain(batch->commands);
    pthread_mutex_unlock(&queue->lock);
    double deadline = metal_now() + SPIN_SECONDS;
    while (!batch_commands_are_done(commands))
        if (metal_now() > deadline)
            mtl_commands_wait(commands);
    mtl_release(commands);
    pthread_mutex_lock(&queue->lock);
    batch_retire(queue);
}

bool metal_wait(DeviceQueue *handle, uint64_t value, DeviceError *error)
{
    AUTORELEASE_POOL();
    MetalQueue *queue = metal_queue(handle);
    pthread_mutex_lock(&queue->lock);
    /* Sleep once, on the last batch that is wanted; the earlier ones are then done or nearly. */
    const Batch *last = queue->reached < value ? queue->oldest : NULL;
    while (last && last->value < value)
        last = last->next;
    if (last)
        wait_for_batch(queue, last);
    while (queue->reached < value && queue->oldest)
        wait_for_batch(queue, queue->oldest);
    return unlock_and_report(queue, error);
}

bool metal_poll(DeviceQueue *handle, uint64_t *reached, DeviceError *error)
{
    AUTORELEASE_POOL();
    MetalQueue *queue = metal_queue(handle);
    pthread_mutex_lock(&queue->lock);
    batch_retire(queue);
    *reached = queue->reached;
    return unlock_and_report(queue, error);
}

bool metal_finish(DeviceQueue *queue, DeviceError *error)
{
    uint64_t value;
    return metal_submit(queue, &value, NULL, error) && metal_wait(queue, value, error);
}

void metal_queues_drain(MetalDevice *device)
{
    /* A failure stays with its queue, for the next wait to report. */
    DeviceError ignored;
    pthread_mutex_lock(&device->queues.lock);
    for (MetalQueue *queue = device->queues.first; queue; queue = queue->next)
        metal_finish((DeviceQueue *)queue, &ignored);
    pthread_mutex_unlock(&device->queues.lock);
}
