#include "runtime/stream.h"

#include "runtime/capture.h"
#include "runtime/fusion/fusion.h"
#include "runtime/pool.h"

#include <stdlib.h>

enum { PRIORITY_LEAST = 0, PRIORITY_GREATEST = -5 };

/* Every stream that may have work, destroyed or not, in the order of their ids. */
static TAILQ_HEAD(, CUstream_st) streams = TAILQ_HEAD_INITIALIZER(streams);
static unsigned long long last_id;

#define FOR_EACH_STREAM(stream) \
    for (Stream *stream = TAILQ_FIRST(&streams); stream; stream = TAILQ_NEXT(stream, link))

/* A context destroys its streams before its other objects, with streams_destroy_all. */
static const HandleType stream_type = {sizeof(Stream), NULL};

static int clamp_priority(int priority)
{
    if (priority < PRIORITY_GREATEST)
        return PRIORITY_GREATEST;
    return priority > PRIORITY_LEAST ? PRIORITY_LEAST : priority;
}

cudaError_t stream_priority_range(int *least, int *greatest)
{
    if (least)
        *least = PRIORITY_LEAST;
    if (greatest)
        *greatest = PRIORITY_GREATEST;
    return cudaSuccess;
}

cudaError_t stream_create(Context *context, unsigned flags, int priority, Stream **created)
{
    if (!created || (flags & ~(unsigned)cudaStreamNonBlocking))
        return cudaErrorInvalidValue;
    Stream *stream = handle_create(&stream_type, 0, context);
    if (!stream)
        return cudaErrorMemoryAllocation;
    stream->references = 1;
    stream->flags = flags;
    stream->priority = clamp_priority(priority);
    stream->synchronization_policy = cudaSyncPolicyAuto;
    stream->id = ++last_id;
    STAILQ_INIT(&stream->held);
    STAILQ_INIT(&stream->retiring);
    pthread_cond_init(&stream->wake, NULL);
    TAILQ_INSERT_TAIL(&streams, stream, link);
    *created = stream;
    return cudaSuccess;
}

void stream_release(Stream *stream)
{
    if (--stream->references == 0) {
        pthread_cond_destroy(&stream->wake);
        free(stream);
    }
}

static Point end_of(Stream *stream)
{
    return (Point){stream, stream->issued};
}

void stream_dismantle(Stream *stream)
{
    point_wait(end_of(stream));
    while (stream->waiters)
        runtime_wait();
    if (stream->queue)
        runtime.device->functions->queue_destroy(stream->queue);
    for (Allocation *oldest; (oldest = STAILQ_FIRST(&stream->retiring));) {
        STAILQ_REMOVE_HEAD(&stream->retiring, retiring);
        memory_release(oldest);
    }
    memory_release(stream->scratch);
    memory_release(stream->child_queue);
    TAILQ_REMOVE(&streams, stream, link);
    stream_release(stream);
    runtime_notify();
}

static void destroy(Stream *stream)
{
    capture_abandon(stream);
    handle_withdraw(stream);
    stream->destroyed = true;
    bool finished = !stream->has_worker && point_has_passed(end_of(stream));
    if (finished || stream_wake_worker(stream) != cudaSuccess)
        stream_dismantle(stream);
}

cudaError_t stream_user_destroy(cudaStream_t handle)
{
    if (!handle_is_valid(handle, &stream_type))
        return cudaErrorInvalidResourceHandle;
    destroy(handle);
    return cudaSuccess;
}

static Stream *find_owned(const Thread *owner, const Context *context)
{
    FOR_EACH_STREAM (stream)
        if (stream->owner == owner && !stream->destroyed &&
            (!context || stream->handle.context == context))
            return stream;
    return NULL;
}

static pthread_key_t thread_exit_key;

static void destroy_owned(void *owner)
{
    runtime_lock();
    fusion_flush();
    for (Stream *stream; runtime.device && (stream = find_owned(owner, NULL));)
        destroy(stream);
    runtime_unlock();
}

static void create_thread_exit_key(void)
{
    pthread_key_create(&thread_exit_key, destroy_owned);
}

static cudaError_t find_per_thread(Stream **stream)
{
    static pthread_once_t key_created = PTHREAD_ONCE_INIT;
    *stream = find_owned(&this_thread, context_current());
    if (*stream)
        return cudaSuccess;
    TRY(stream_create(context_current(), cudaStreamDefault, 0, stream));
    (*stream)->owner = &this_thread;
    pthread_once(&key_created, create_thread_exit_key);
    pthread_setspecific(thread_exit_key, &this_thread);
    return cudaSuccess;
}

cudaError_t stream_find(cudaStream_t handle, Stream **stream)
{
    if (handle == cudaStreamPerThread || (!handle && this_thread.per_thread_default))
        return find_per_thread(stream);
    if (!handle || handle == cudaStreamLegacy)
        handle = context_current()->legacy;
    if (!handle_is_valid(handle, &stream_type))
        return cudaErrorInvalidResourceHandle;
    *stream = handle;
    return handle->handle.context->failure;
}

cudaError_t stream_get_attribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                 cudaStreamAttrValue *value)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (value && attribute == cudaStreamAttributeAccessPolicyWindow)
        value->accessPolicyWindow = stream->access_policy;
    else if (value && attribute == cudaStreamAttributeSynchronizationPolicy)
        value->syncPolicy = stream->synchronization_policy;
    else if (value && attribute == cudaStreamAttributePriority)
        value->priority = stream->priority;
    else
        return cudaErrorInvalidValue;
    return cudaSuccess;
}

/* All of these are hints, which are kept only to be read back. */
cudaError_t stream_set_attribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                 const cudaStreamAttrValue *value)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (value && attribute == cudaStreamAttributeAccessPolicyWindow)
        stream->access_policy = value->accessPolicyWindow;
    else if (value && attribute == cudaStreamAttributeSynchronizationPolicy)
        stream->synchronization_policy = value->syncPolicy;
    else if (value && attribute == cudaStreamAttributePriority)
        stream->priority = clamp_priority(value->priority);
    else
        return cudaErrorInvalidValue;
    return cudaSuccess;
}

bool stream_orders_with_legacy(const Stream *stream)
{
    return !(stream->flags & cudaStreamNonBlocking);
}

static cudaError_t wait_for_new_work(Stream *stream, Stream *other, uint64_t *awaited)
{
    if (*awaited == other->issued)
        return cudaSuccess;
    *awaited = other->issued;
    return stream_enqueue_wait(stream, end_of(other));
}

/* The list can change while a caller blocks, so each step starts from the front. */
static Stream *find_unfinished(const Context *context, unsigned long long after_id)
{
    FOR_EACH_STREAM (stream)
        if (stream->id > after_id && stream->handle.context == context &&
            !point_has_passed(end_of(stream)))
            return stream;
    return NULL;
}

cudaError_t stream_order_with_legacy(Stream *stream)
{
    Context *context = stream->handle.context;
    if (!stream_orders_with_legacy(stream))
        return cudaSuccess;
    if (stream != context->legacy)
        return wait_for_new_work(stream, context->legacy, &stream->legacy_awaited);

    TRY(capture_check_legacy_use(context));
    unsigned long long id = stream->id;
    for (Stream *other; (other = find_unfinished(context, id));) {
        id = other->id;
        if (stream_orders_with_legacy(other))
            TRY(wait_for_new_work(stream, other, &other->awaited_by_legacy));
    }
    return cudaSuccess;
}

/* The legacy stream counts as busy while a stream that it would wait for is. */
static cudaError_t find_for_waiting(cudaStream_t handle, Stream **stream)
{
    TRY(stream_find(handle, stream));
    if ((*stream)->capture)
        return capture_invalidate(*stream, cudaErrorStreamCaptureUnsupported);
    return *stream == (*stream)->handle.context->legacy ? stream_order_with_legacy(*stream)
                                                        : cudaSuccess;
}

cudaError_t stream_synchronize(cudaStream_t handle)
{
    Stream *stream;
    TRY(find_for_waiting(handle, &stream));
    Context *context = stream->handle.context;
    point_wait(end_of(stream));
    pools_release_excess();
    return context_collect(context);
}

cudaError_t stream_query(cudaStream_t handle)
{
    Stream *stream;
    TRY(find_for_waiting(handle, &stream));
    return point_poll(end_of(stream)) ? context_collect(stream->handle.context) : cudaErrorNotReady;
}

bool streams_are_idle(const Context *context)
{
    return !find_unfinished(context, 0);
}

bool streams_poll_all(void)
{
    bool idle = true;
    FOR_EACH_STREAM (stream)
        idle = point_poll(end_of(stream)) && idle;
    return idle;
}

void streams_wait_all(Context *context)
{
    FOR_EACH_STREAM (stream)
        if (stream->handle.context == context)
            stream_submit(stream, NULL);
    unsigned long long id = 0, newest = last_id;
    for (Stream *stream; (stream = find_unfinished(context, id)) && stream->id <= newest;) {
        id = stream->id;
        point_wait(end_of(stream));
    }
}

static Stream *find_any(const Context *context)
{
    FOR_EACH_STREAM (stream)
        if (stream->handle.context == context)
            return stream;
    return NULL;
}

void streams_destroy_all(Context *context)
{
    for (Stream *stream; (stream = find_any(context));)
        if (stream->destroyed)
            runtime_wait();
        else
            destroy(stream);
}
