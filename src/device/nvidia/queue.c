/* A queue is a stream. Commands start at once, and a submission is an event after them. */
#include "device/nvidia/nvidia.h"

#include <stdlib.h>
#include <string.h>

enum { STREAM_NON_BLOCKING = 1, EVENT_WITHOUT_TIMING = 2 };

typedef struct Submission Submission;
struct Submission {
    Submission *next;
    uint64_t value;
    void *event;
    double *finish_time;
    unsigned waiters; /* it is freed only after they have woken */
};

struct DeviceQueue {
    NvidiaDevice *device;
    void *stream;
    NvidiaArguments arguments;
    pthread_mutex_t lock; /* of everything below */
    Submission *oldest, **end;
    uint64_t submitted, reached;
    DriverResult failure;
};

static bool queue_create(Device *device, DeviceQueue **created, DeviceError *error)
{
    DeviceQueue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    queue->device = (NvidiaDevice *)device;
    const Driver *driver = nvidia_enter(queue->device);
    if (!nvidia_check(driver, driver->stream_create(&queue->stream, STREAM_NON_BLOCKING),
                      "create a stream", error)) {
        free(queue);
        return false;
    }
    queue->end = &queue->oldest;
    pthread_mutex_init(&queue->lock, NULL);
    *created = queue;
    return true;
}

static void drop_oldest(DeviceQueue *queue)
{
    Submission *submission = queue->oldest;
    queue->oldest = submission->next;
    if (!queue->oldest)
        queue->end = &queue->oldest;
    if (submission->event)
        queue->device->driver.event_destroy(submission->event);
    free(submission);
}

static void queue_destroy(DeviceQueue *queue)
{
    const Driver *driver = nvidia_enter(queue->device);
    driver->stream_wait(queue->stream);
    while (queue->oldest)
        drop_oldest(queue);
    driver->stream_destroy(queue->stream);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

bool nvidia_gather_arguments(const DeviceDispatch *command, NvidiaArguments *arguments,
                             DeviceError *error)
{
    const DevicePipeline *pipeline = command->pipeline;
    char *next = arguments->bytes;
    for (uint32_t i = 0; i < pipeline->parameter_count; i++) {
        NvidiaParameter parameter = pipeline->parameters[i];
        const DeviceBinding *binding = parameter.binding < command->binding_count
                                           ? &command->bindings[parameter.binding]
                                           : NULL;
        if (!binding || (parameter.size ? !binding->bytes : !binding->buffer))
            return device_fail(error, DEVICE_UNSUPPORTED, "the nvidia device needs %s as buffer %u",
                               parameter.size ? "bytes" : "a buffer", parameter.binding);
        arguments->values[i] = next;
        if (parameter.size) {
            memcpy(next, binding->bytes,
                   binding->size < parameter.size ? binding->size : parameter.size);
            next += parameter.size;
        } else {
            uint64_t address = binding->buffer->pointer + binding->offset;
            memcpy(next, &address, sizeof address);
            next += sizeof address;
        }
    }
    return true;
}

static bool dispatch(DeviceQueue *queue, const DeviceDispatch *command, DeviceError *error)
{
    if (!nvidia_gather_arguments(command, &queue->arguments, error))
        return false;
    const DevicePipeline *pipeline = command->pipeline;
    const Driver *driver = nvidia_enter(queue->device);
    const uint32_t *groups = command->groups, *threads = pipeline->threads;
    return nvidia_check(driver,
                        driver->launch(pipeline->code.function, groups[0], groups[1], groups[2],
                                       threads[0], threads[1], threads[2],
                                       command->threadgroup_bytes, queue->stream,
                                       queue->arguments.values, NULL),
                        "launch a kernel", error);
}

static bool replay(DeviceQueue *queue, DeviceRecording *recording, DeviceError *error)
{
    const Driver *driver = nvidia_enter(queue->device);
    return nvidia_check(driver, driver->executable_launch(recording, queue->stream),
                        "launch a graph", error);
}

static bool copy(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                 uint64_t from_offset, uint64_t size, DeviceError *error)
{
    const Driver *driver = nvidia_enter(queue->device);
    return nvidia_check(
        driver,
        driver->copy(to->pointer + to_offset, from->pointer + from_offset, size, queue->stream),
        "copy memory", error);
}

static bool fill(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                 uint8_t value, DeviceError *error)
{
    const Driver *driver = nvidia_enter(queue->device);
    return nvidia_check(driver, driver->fill(buffer->pointer + offset, value, size, queue->stream),
                        "fill memory", error);
}

static bool submit(DeviceQueue *queue, uint64_t *value, double *finish_time, DeviceError *error)
{
    Submission *submission = calloc(1, sizeof *submission);
    if (!submission)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    const Driver *driver = nvidia_enter(queue->device);
    DriverResult result =
        driver->event_create(&submission->event, finish_time ? 0 : EVENT_WITHOUT_TIMING);
    if (!result && (result = driver->event_record(submission->event, queue->stream)))
        driver->event_destroy(submission->event);
    if (!nvidia_check(driver, result, "run the commands", error)) {
        free(submission);
        return false;
    }
    pthread_mutex_lock(&queue->lock);
    submission->finish_time = finish_time;
    submission->value = *value = ++queue->submitted;
    *queue->end = submission;
    queue->end = &submission->next;
    pthread_mutex_unlock(&queue->lock);
    return true;
}

/* The time at which a finished submission's event happened. */
static double read_clock(NvidiaDevice *device, Submission *submission)
{
    float milliseconds = 0;
    pthread_mutex_lock(&device->clock_lock);
    device->driver.event_elapsed(&milliseconds, device->clock_event, submission->event);
    double seconds = device->clock_seconds + milliseconds / 1e3;
    if (!submission->waiters) {
        void *previous = device->clock_event;
        device->clock_event = submission->event;
        device->clock_seconds = seconds;
        submission->event = previous;
    }
    pthread_mutex_unlock(&device->clock_lock);
    return seconds;
}

/* With the lock held. */
static void retire(DeviceQueue *queue)
{
    for (Submission *at = queue->oldest; at && !queue->failure; at = at->next) {
        if (at->value <= queue->reached)
            continue;
        DriverResult result = queue->device->driver.event_query(at->event);
        if (result) {
            queue->failure = result == DRIVER_NOT_READY ? DRIVER_SUCCESS : result;
            break;
        }
        if (at->finish_time)
            *at->finish_time = read_clock(queue->device, at);
        queue->reached = at->value;
    }
    while (queue->oldest && queue->oldest->value <= queue->reached && !queue->oldest->waiters)
        drop_oldest(queue);
}

static bool queue_poll(DeviceQueue *queue, uint64_t *reached, DeviceError *error)
{
    const Driver *driver = nvidia_enter(queue->device);
    pthread_mutex_lock(&queue->lock);
    retire(queue);
    *reached = queue->reached;
    DriverResult result = queue->failure;
    pthread_mutex_unlock(&queue->lock);
    return nvidia_check(driver, result, "run the commands", error);
}

static bool queue_wait(DeviceQueue *queue, uint64_t value, DeviceError *error)
{
    const Driver *driver = nvidia_enter(queue->device);
    pthread_mutex_lock(&queue->lock);
    Submission *awaited = value > queue->reached ? queue->oldest : NULL;
    while (awaited && awaited->value < value)
        awaited = awaited->next;
    if (awaited) {
        awaited->waiters++;
        pthread_mutex_unlock(&queue->lock);
        driver->event_wait(awaited->event);
        pthread_mutex_lock(&queue->lock);
        awaited->waiters--;
    }
    pthread_mutex_unlock(&queue->lock);
    uint64_t reached;
    return queue_poll(queue, &reached, error);
}

void nvidia_add_queue_functions(DeviceFunctions *functions)
{
    functions->queue_create = queue_create;
    functions->queue_destroy = queue_destroy;
    functions->dispatch = dispatch;
    functions->replay = replay;
    functions->copy = copy;
    functions->fill = fill;
    functions->submit = submit;
    functions->wait = queue_wait;
    functions->poll = queue_poll;
}
