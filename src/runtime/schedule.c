/* Who runs a stream's operations: the caller where it can, and otherwise a thread of the stream's
 * own. That worker also starts commands which nobody is waiting for. */
#include "runtime/stream.h"

#include <stdlib.h>
#include <string.h>

enum {
    HELD_LIMIT = 16384, /* beyond which callers wait, as they do when NVIDIA's queues fill */
    TICK_MILLISECONDS = 1,
    LONGEST_BATCH_TICKS = 20,
    TICKS_BEFORE_SLEEP = 4,
    SLEEP_MILLISECONDS = 1000, /* after which a worker ends */
    WORKER_STACK_BYTES = 8 << 20,
};

typedef struct HeldOperation {
    STAILQ_ENTRY(HeldOperation) link;
    Operation operation;
    _Alignas(16) uint8_t data[];
} HeldOperation;

static cudaError_t run(Stream *stream, const Operation *operation)
{
    cudaError_t status = stream->handle.context->failure;
    if (status == cudaSuccess)
        status = operation->run(stream, operation->data);
    if (operation->finish)
        operation->finish(stream, operation->data);
    return status;
}

static cudaError_t execute(Stream *stream, const Operation *operation)
{
    stream->executor = &this_thread;
    cudaError_t status = run(stream, operation);
    stream->executor = NULL;
    return status;
}

static void execute_oldest(Stream *stream)
{
    HeldOperation *held = STAILQ_FIRST(&stream->held);
    STAILQ_REMOVE_HEAD(&stream->held, link);
    context_fail(stream->handle.context, execute(stream, &held->operation));
    stream_advance(stream);
    free(held);
}

/* Submits once the program has paused for a tick, or has kept a batch open for too long. False
 * when there has been nothing to do for a while. */
static bool watch(Stream *stream)
{
    unsigned quiet_ticks = 0, batch_ticks = 0;
    while (quiet_ticks < TICKS_BEFORE_SLEEP) {
        uint64_t issued = stream->issued;
        runtime_sleep(&stream->wake, TICK_MILLISECONDS);
        quiet_ticks = stream->issued == issued ? quiet_ticks + 1 : 0;
        if (quiet_ticks || ++batch_ticks == LONGEST_BATCH_TICKS) {
            stream_submit(stream, NULL);
            batch_ticks = 0;
        }
        if (stream->destroyed || !STAILQ_EMPTY(&stream->held))
            return true;
    }
    stream->worker_asleep = true;
    runtime_sleep(&stream->wake, SLEEP_MILLISECONDS);
    bool woken = !stream->worker_asleep;
    stream->worker_asleep = false;
    return woken || stream->executor;
}

static void *work(void *argument)
{
    Stream *stream = argument;
    runtime_lock();
    for (bool needed = true; needed;) {
        bool pending = !STAILQ_EMPTY(&stream->held);
        if (stream->executor && (pending || stream->destroyed))
            runtime_wait();
        else if (pending)
            execute_oldest(stream);
        else
            needed = !stream->destroyed && watch(stream);
    }
    stream->has_worker = false;
    if (stream->destroyed)
        stream_dismantle(stream);
    runtime_unlock();
    return NULL;
}

static cudaError_t start_worker(Stream *stream)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
    int cause = pthread_create(&thread, &attributes, work, stream);
    pthread_attr_destroy(&attributes);
    if (cause)
        return runtime_report(cudaErrorOperatingSystem, "cannot start a stream's thread: %s",
                              strerror(cause));
    stream->has_worker = true;
    return cudaSuccess;
}

cudaError_t stream_wake_worker(Stream *stream)
{
    if (!stream->has_worker)
        return start_worker(stream);
    stream->worker_asleep = false;
    pthread_cond_signal(&stream->wake);
    return cudaSuccess;
}

bool stream_is_held(const Stream *stream)
{
    return stream->executor ? stream->executor != &this_thread : !STAILQ_EMPTY(&stream->held);
}

static cudaError_t hold(Stream *stream, const Operation *operation)
{
    HeldOperation *held = malloc(sizeof *held + operation->size);
    cudaError_t status = held ? stream_wake_worker(stream) : cudaErrorMemoryAllocation;
    if (status != cudaSuccess) {
        free(held);
        if (operation->finish)
            operation->finish(NULL, operation->data);
        return status;
    }
    held->operation = *operation;
    held->operation.data = memcpy(held->data, operation->data, operation->size);
    STAILQ_INSERT_TAIL(&stream->held, held, link);
    stream->issued++;
    while (stream->issued - stream->executed > HELD_LIMIT)
        runtime_wait();
    return cudaSuccess;
}

cudaError_t stream_enqueue(Stream *stream, Operation operation)
{
    if (stream->executor == &this_thread)
        return run(stream, &operation);
    if (operation.kind == RUN_WAITS || stream_is_held(stream))
        return hold(stream, &operation);

    stream->issued++;
    cudaError_t status = execute(stream, &operation);
    stream_advance(stream);
    /* A worker that is awake finds the commands at its next tick, without a signal. */
    bool watched = stream->has_worker && !stream->worker_asleep;
    if (stream->unsubmitted && !watched && stream_wake_worker(stream) != cudaSuccess)
        stream_submit(stream, NULL);
    return status;
}

static cudaError_t run_wait(Stream *stream, void *point)
{
    stream_submit(stream, NULL);
    point_wait(*(Point *)point);
    return cudaSuccess;
}

static void finish_wait(Stream *stream, void *point)
{
    (void)stream;
    point_release(point);
}

cudaError_t stream_enqueue_wait(Stream *stream, Point point)
{
    if (point.stream == stream || point_poll(point))
        return cudaSuccess;
    point = point_copy(point);
    return stream_enqueue(stream,
                          (Operation){run_wait, finish_wait, &point, sizeof point, RUN_WAITS});
}
