/* How far a stream's work has come on the device. */
#include "runtime/stream.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* With MAX_SUBMISSIONS, this bounds how far the host runs ahead, and so its memory. */
enum { COMMANDS_PER_SUBMISSION = 512 };

void timestamp_release(Timestamp *timestamp)
{
    if (!timestamp || --timestamp->references)
        return;
    if (timestamp->dispose)
        timestamp->dispose(timestamp);
    else
        free(timestamp);
}

static void fail(Stream *stream, const DeviceError *error)
{
    Context *context = stream->handle.context;
    if (context->failure == cudaSuccess)
        context_fail(context, runtime_report_device(error));
}

static void complete(Stream *stream, uint64_t position)
{
    stream->completed = position;
    /* After a failure commands may still be running, so memory stays until the queue has gone. */
    if (stream->handle.context->failure != cudaSuccess)
        return;
    for (Allocation *oldest;
         (oldest = STAILQ_FIRST(&stream->retiring)) && oldest->last_use <= position;) {
        STAILQ_REMOVE_HEAD(&stream->retiring, retiring);
        memory_release(oldest);
    }
}

static void retire(Stream *stream, uint64_t reached)
{
    while (stream->submission_count && stream->submissions[0].value <= reached) {
        Submission oldest = stream->submissions[0];
        memmove(stream->submissions, stream->submissions + 1,
                --stream->submission_count * sizeof oldest);
        timestamp_release(oldest.timestamp);
        complete(stream, oldest.position);
    }
}

/* Passes the operations that left nothing on the device to wait for. */
static void settle(Stream *stream)
{
    if (stream->unsubmitted)
        return;
    if (stream->submission_count)
        stream->submissions[stream->submission_count - 1].position = stream->executed;
    else
        complete(stream, stream->executed);
}

void stream_advance(Stream *stream)
{
    stream->executed++;
    settle(stream);
    runtime_notify();
}

static void await(Stream *stream, uint64_t value)
{
    DeviceQueue *queue = stream->queue;
    DeviceError error;
    stream->waiters++;
    runtime_unlock();
    bool succeeded = runtime.device->functions->wait(queue, value, &error);
    runtime_lock();
    if (!succeeded)
        fail(stream, &error);
    retire(stream, value);
    if (--stream->waiters == 0 && stream->destroyed)
        runtime_notify();
}

static void poll_queue(Stream *stream)
{
    uint64_t reached;
    DeviceError error;
    if (!stream->submission_count)
        return;
    if (!runtime.device->functions->poll(stream->queue, &reached, &error)) {
        fail(stream, &error);
        reached = UINT64_MAX;
    }
    retire(stream, reached);
}

void stream_submit(Stream *stream, Timestamp *timestamp)
{
    if (!stream->unsubmitted)
        return;
    assert(stream->submission_count < MAX_SUBMISSIONS);

    Submission submission = {.position = stream->executed, .timestamp = timestamp};
    DeviceError error;
    stream->unsubmitted = 0;
    if (runtime.device->functions->submit(stream->queue, &submission.value,
                                          timestamp ? &timestamp->seconds : NULL, &error)) {
        stream->submissions[stream->submission_count++] = submission;
        if (timestamp)
            timestamp->references++;
    } else {
        fail(stream, &error);
        settle(stream);
    }
}

cudaError_t stream_begin_command(Stream *stream, DeviceQueue **queue)
{
    DeviceError error;
    if (!stream->queue &&
        !runtime.device->functions->queue_create(runtime.device, &stream->queue, &error))
        return runtime_report_device(&error);
    if (stream->unsubmitted >= COMMANDS_PER_SUBMISSION)
        stream_submit(stream, NULL);
    /* So that the command's submission finds room without blocking. */
    while (!stream->unsubmitted && stream->submission_count == MAX_SUBMISSIONS)
        await(stream, stream->submissions[0].value);
    TRY(stream->handle.context->failure);
    stream->unsubmitted++;
    *queue = stream->queue;
    return cudaSuccess;
}

cudaError_t stream_drain(Stream *stream)
{
    stream_submit(stream, NULL);
    if (stream->submission_count)
        await(stream, stream->submissions[stream->submission_count - 1].value);
    return stream->handle.context->failure;
}

void stream_release_later(Stream *stream, Allocation *allocation)
{
    allocation->internal = true;
    allocation->last_use = stream->issued;
    STAILQ_INSERT_TAIL(&stream->retiring, allocation, retiring);
    complete(stream, stream->completed);
}

Point point_at_end(Stream *stream)
{
    return point_copy((Point){stream, stream->issued});
}

Point point_copy(Point point)
{
    if (point.stream)
        point.stream->references++;
    return point;
}

void point_release(Point *point)
{
    if (point->stream)
        stream_release(point->stream);
    *point = (Point){0};
}

bool point_has_passed(Point point)
{
    return !point.stream || point.stream->completed >= point.position;
}

static const Submission *find_submission(Point point)
{
    for (unsigned i = 0; i < point.stream->submission_count; i++)
        if (point.stream->submissions[i].position >= point.position)
            return &point.stream->submissions[i];
    return NULL;
}

bool point_poll(Point point)
{
    if (point_has_passed(point))
        return true;
    if (!find_submission(point) && point.stream->executed >= point.position)
        stream_submit(point.stream, NULL);
    poll_queue(point.stream);
    return point_has_passed(point);
}

void point_wait(Point point)
{
    point = point_copy(point);
    while (!point_has_passed(point)) {
        const Submission *submission = find_submission(point);
        if (submission)
            await(point.stream, submission->value);
        else if (point.stream->executed >= point.position)
            stream_submit(point.stream, NULL);
        else
            runtime_wait();
    }
    point_release(&point);
}
