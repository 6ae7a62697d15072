#include "runtime/profile/activity.h"

#include "runtime/profile/log.h"
#include "runtime/profile/session.h"
#include "runtime/tensor.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It lives as long as `end`, and so is recorded when the device has passed that. */
typedef struct Span {
    Timestamp end;
    Timestamp *start;
    struct Span *parent; /* the kernel that launched this one */
    uint64_t stream, inner;
    Activity activity;
    Operation operation;
    _Alignas(16) uint8_t data[];
} Span;

static _Thread_local Span *running;

static void record_launch(const Activity *launch, ProfileRecord record)
{
    const Translation *translation = launch->translation;
    const uint32_t *grid = launch->grid, *block = launch->block;
    char grid_text[40], block_text[40];
    snprintf(grid_text, sizeof grid_text, "%u,%u,%u", grid[0], grid[1], grid[2]);
    snprintf(block_text, sizeof block_text, "%u,%u,%u", block[0], block[1], block[2]);
    record.kind = RECORD_KERNEL;
    record.name = launch->kernel->image->name;
    record.group = translation->variant_name;
    record.number += launch->kernel->image->shared_bytes;
    record.reason = tensor_missed(launch->kernel, translation, block[0] * block[1] * block[2]);
    record.details[0] = (RecordDetail){"grid", grid_text};
    record.details[1] = (RecordDetail){"block", block_text};

    uint32_t features = translation->features;
    bool pools = translation->pool_block_bytes || (features & KERNEL_POOLS_DYNAMIC);
    record.costs = (features & KERNEL_USES_DOUBLES ? COST_DOUBLES : 0) |
                   (features & KERNEL_USES_FLOAT_ATOMICS ? COST_FLOAT_ATOMICS : 0) |
                   (features & KERNEL_USES_WIDE_ATOMICS ? COST_WIDE_ATOMICS : 0) |
                   (pools && record.number > THREADGROUP_MEMORY_LIMIT ? COST_POOLED_SHARED : 0) |
                   (*record.reason ? COST_MISSED_RECOVERY : 0);
    profile_append(record);
}

static void record_span(const Span *span)
{
    ProfileRecord record = {.kind = RECORD_TRANSFER,
                            .track = span->stream,
                            .start = profile_host_time(span->start->seconds),
                            .number = span->activity.bytes,
                            .name = span->activity.transfer};
    record.end = larger(record.start, profile_host_time(span->end.seconds));
    record.inner = smaller(span->inner, record.end - record.start);
    if (span->parent)
        span->parent->inner += record.end - record.start;
    if (span->activity.kernel)
        record_launch(&span->activity, record);
    else
        profile_append(record);
}

/* Work that failed, or never ran, has no times. */
static void dispose(Timestamp *end)
{
    Span *span = (Span *)end;
    if (end->seconds >= 0 && span->start->seconds >= 0)
        record_span(span);
    timestamp_release(span->start);
    timestamp_release(span->parent ? &span->parent->end : NULL);
    free(span);
}

static cudaError_t stamp(Stream *stream, Timestamp *timestamp)
{
    DeviceQueue *queue;
    TRY(stream_begin_command(stream, &queue));
    stream_submit(stream, timestamp);
    return cudaSuccess;
}

static cudaError_t run(Stream *stream, void *data)
{
    Span *span = *(Span **)data;
    if (!(span->start = malloc(sizeof *span->start)))
        return cudaErrorMemoryAllocation;
    *span->start = (Timestamp){.references = 1, .seconds = -1};
    TRY(stamp(stream, span->start));
    if ((span->parent = running))
        span->parent->end.references++;
    running = span;
    cudaError_t status = span->operation.run(stream, span->data);
    running = span->parent;
    return status == cudaSuccess ? stamp(stream, &span->end) : status;
}

static void finish(Stream *stream, void *data)
{
    (void)stream;
    timestamp_release(&(*(Span **)data)->end);
}

cudaError_t activity_enqueue(Stream *stream, Operation operation, const Activity *activity)
{
    if (!profile_is_recording())
        return stream_enqueue(stream, operation);
    assert(!operation.finish);
    Span *span = malloc(sizeof *span + operation.size);
    if (!span)
        return cudaErrorMemoryAllocation;
    *span = (Span){.end = {.references = 1, .seconds = -1, .dispose = dispose},
                   .stream = stream->id,
                   .activity = *activity,
                   .operation = operation};
    memcpy(span->data, operation.data, operation.size);
    /* Timestamps soon fill the stream's submissions, and the program must not wait for room. */
    RunKind kind = operation.kind == RUN_ENCODES ? RUN_WAITS : operation.kind;
    return stream_enqueue(stream, (Operation){run, finish, (void *)&span, sizeof(Span *), kind});
}
