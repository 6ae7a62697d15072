/* The runtime API: streams, events and host functions. */
#include "runtime/api.h"
#include "runtime/event.h"
#include "runtime/host_function.h"

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return RUNTIME(stream_create(context_current(), cudaStreamDefault, 0, stream));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return RUNTIME(stream_create(context_current(), flags, 0, stream));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    return RUNTIME(stream_create(context_current(), flags, priority, stream));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return RUNTIME(stream_user_destroy(stream));
}

RUNTIME_IN_STREAM(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags),
                  STREAM_RESULT(stream, flags, stream->flags))
RUNTIME_IN_STREAM(cudaStreamGetPriority, (cudaStream_t stream, int *priority),
                  STREAM_RESULT(stream, priority, stream->priority))
RUNTIME_IN_STREAM(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id),
                  STREAM_RESULT(stream, id, stream->id))
RUNTIME_IN_STREAM(cudaStreamGetDevice, (cudaStream_t stream, int *device),
                  STREAM_RESULT(stream, device, stream->handle.context->ordinal))
RUNTIME_IN_STREAM(cudaStreamGetAttribute,
                  (cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue *value),
                  stream_get_attribute(stream, attribute, value))
RUNTIME_IN_STREAM(cudaStreamSetAttribute,
                  (cudaStream_t stream, cudaStreamAttrID attribute,
                   const cudaStreamAttrValue *value),
                  stream_set_attribute(stream, attribute, value))
RUNTIME_IN_STREAM(cudaStreamQuery, (cudaStream_t stream), stream_query(stream))
RUNTIME_IN_STREAM(cudaStreamSynchronize, (cudaStream_t stream), stream_synchronize(stream))
RUNTIME_IN_STREAM(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
                  event_wait_in_stream(event, stream, flags))
RUNTIME_IN_STREAM(cudaStreamAddCallback,
                  (cudaStream_t stream, cudaStreamCallback_t callback, void *userData,
                   unsigned flags),
                  host_callback_submit(stream, callback, userData, flags))
RUNTIME_IN_STREAM(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void *userData),
                  host_function_submit(stream, function, userData))
RUNTIME_IN_STREAM(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream),
                  event_record(event, stream, 0))
RUNTIME_IN_STREAM(cudaEventRecordWithFlags,
                  (cudaEvent_t event, cudaStream_t stream, unsigned flags),
                  event_record(event, stream, flags))

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return RUNTIME(event_create(cudaEventDefault, event));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return RUNTIME(event_create(flags, event));
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return RUNTIME(event_destroy(event));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return RUNTIME(event_query(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return RUNTIME(event_synchronize(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    return RUNTIME(event_elapsed(start, end, milliseconds));
}
