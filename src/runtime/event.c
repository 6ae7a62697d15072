#include "runtime/event.h"

#include "runtime/pool.h"
#include "runtime/work.h"

#include <stdlib.h>

static void forget_recording(Event *event)
{
    point_release(&event->point);
    timestamp_release(event->timestamp);
    event->timestamp = NULL;
    capture_mark_clear(&event->mark);
}

static void destroy(void *event)
{
    forget_recording(event);
    shared_event_release(((Event *)event)->shared);
    handle_free(event);
}

static const HandleType event_type = {sizeof(Event), destroy};

bool event_is_valid(const Event *event)
{
    return handle_is_valid(event, &event_type);
}

cudaError_t event_create(unsigned flags, Event **created)
{
    const unsigned known = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
    if (!created || (flags & ~known) ||
        ((flags & cudaEventInterprocess) && !(flags & cudaEventDisableTiming)))
        return cudaErrorInvalidValue;
    Event *event = handle_create(&event_type, 0, context_current());
    if (!event)
        return cudaErrorMemoryAllocation;
    event->flags = flags;
    event->shared = flags & cudaEventInterprocess ? shared_event_create() : NULL;
    *created = event;
    return cudaSuccess;
}

cudaError_t event_import(const void *handle, Event **created)
{
    SharedEvent *shared;
    TRY(shared_event_import(handle, &shared));
    cudaError_t status = event_create(cudaEventDisableTiming, created);
    if (status != cudaSuccess)
        shared_event_release(shared);
    else
        (*created)->shared = shared;
    return status;
}

cudaError_t event_export(const Event *event, void *handle)
{
    return event_is_valid(event) ? shared_event_export(event->shared, handle)
                                 : cudaErrorInvalidResourceHandle;
}

cudaError_t event_destroy(Event *event)
{
    if (!event_is_valid(event))
        return cudaErrorInvalidResourceHandle;
    destroy(event);
    return cudaSuccess;
}

static cudaError_t run_timestamp(Stream *stream, void *data)
{
    DeviceQueue *queue;
    TRY(stream_begin_command(stream, &queue));
    stream_submit(stream, *(Timestamp **)data);
    return cudaSuccess;
}

static void finish_timestamp(Stream *stream, void *data)
{
    (void)stream;
    timestamp_release(*(Timestamp **)data);
}

static cudaError_t enqueue_timestamp(Stream *stream, Timestamp **made)
{
    Timestamp *timestamp = malloc(sizeof *timestamp);
    if (!timestamp)
        return cudaErrorMemoryAllocation;
    *timestamp = (Timestamp){.references = 2};
    cudaError_t status =
        stream_enqueue(stream, (Operation){run_timestamp, finish_timestamp, (void *)&timestamp,
                                           sizeof(Timestamp *), RUN_ENCODES});
    if (status != cudaSuccess)
        timestamp_release(timestamp);
    else
        *made = timestamp;
    return status;
}

cudaError_t event_enqueue_record(Stream *stream, Event *event)
{
    if (!event_is_valid(event))
        return cudaErrorInvalidResourceHandle;
    if (event->shared)
        return shared_event_enqueue_record(stream, event->shared);
    Timestamp *timestamp = NULL;
    if (!(event->flags & cudaEventDisableTiming))
        TRY(enqueue_timestamp(stream, &timestamp));
    forget_recording(event);
    event->point = point_at_end(stream);
    event->timestamp = timestamp;
    return cudaSuccess;
}

cudaError_t event_enqueue_wait(Stream *stream, Event *event)
{
    if (!event_is_valid(event))
        return cudaErrorInvalidResourceHandle;
    return event->shared ? shared_event_enqueue_wait(stream, event->shared)
                         : stream_enqueue_wait(stream, event->point);
}

cudaError_t event_record(Event *event, cudaStream_t handle, unsigned flags)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (!event_is_valid(event) || event->handle.context != stream->handle.context)
        return cudaErrorInvalidResourceHandle;
    if (flags & ~(unsigned)cudaEventRecordExternal)
        return cudaErrorInvalidValue;
    if (stream->capture && !flags) {
        forget_recording(event);
        return capture_mark(stream, &event->mark);
    }
    return work_submit_to(stream, &(Work){.type = cudaGraphNodeTypeEventRecord, .event = event});
}

cudaError_t event_wait_in_stream(Event *event, cudaStream_t handle, unsigned flags)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (!event_is_valid(event))
        return cudaErrorInvalidResourceHandle;
    if (flags & ~(unsigned)cudaEventWaitExternal)
        return cudaErrorInvalidValue;
    if (capture_mark_is_live(&event->mark))
        return capture_join(stream, &event->mark);
    if (stream->capture && !flags)
        return event->point.stream ? capture_invalidate(stream, cudaErrorStreamCaptureIsolation)
                                   : cudaSuccess;
    return work_submit_to(stream, &(Work){.type = cudaGraphNodeTypeWaitEvent, .event = event});
}

static cudaError_t check_observable(Event *event)
{
    if (!event_is_valid(event))
        return cudaErrorInvalidResourceHandle;
    return capture_check_mark_unobserved(&event->mark);
}

cudaError_t event_query(Event *event)
{
    TRY(check_observable(event));
    bool passed = event->shared ? shared_event_has_passed(event->shared) : point_poll(event->point);
    return passed ? context_collect(event->handle.context) : cudaErrorNotReady;
}

cudaError_t event_synchronize(Event *event)
{
    TRY(check_observable(event));
    Context *context = event->handle.context;
    if (event->shared)
        TRY(shared_event_wait(event->shared));
    else
        point_wait(event->point);
    pools_release_excess();
    return context_collect(context);
}

cudaError_t event_elapsed(Event *start, Event *end, float *milliseconds)
{
    if (!milliseconds)
        return cudaErrorInvalidValue;
    TRY(check_observable(start));
    TRY(check_observable(end));
    if (!start->timestamp || !end->timestamp)
        return cudaErrorInvalidResourceHandle;
    TRY(event_query(start));
    TRY(event_query(end));
    *milliseconds = (float)((end->timestamp->seconds - start->timestamp->seconds) * 1e3);
    return cudaSuccess;
}
