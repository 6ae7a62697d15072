/* The driver API: streams, events and host functions. */
#include "runtime/cuda/driver.h"
#include "runtime/event.h"
#include "runtime/host_function.h"

/* A callback's status is a sticky error, and those have the same numbers in both APIs. */
static cudaStreamCallback_t as_runtime_callback(CUstreamCallback callback)
{
    return (cudaStreamCallback_t)(void (*)(void))callback;
}

static cudaError_t get_contexts(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
    if (green)
        *green = NULL;
    return STREAM_RESULT(stream, context, stream->handle.context);
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    return DRIVER(stream_create(context_current(), flags, 0, stream));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    return DRIVER(stream_create(context_current(), flags, priority, stream));
}

CUresult cuStreamDestroy(CUstream stream)
{
    return DRIVER_WITHOUT_CONTEXT(stream_user_destroy(stream));
}

DRIVER_IN_STREAM(cuStreamGetFlags, (CUstream stream, unsigned *flags),
                 STREAM_RESULT(stream, flags, stream->flags))

DRIVER_IN_STREAM(cuStreamGetPriority, (CUstream stream, int *priority),
                 STREAM_RESULT(stream, priority, stream->priority))

DRIVER_IN_STREAM(cuStreamGetId, (CUstream stream, unsigned long long *id),
                 STREAM_RESULT(stream, id, stream->id))

DRIVER_IN_STREAM(cuStreamGetDevice, (CUstream stream, CUdevice *device),
                 STREAM_RESULT(stream, device, stream->handle.context->ordinal))

DRIVER_IN_STREAM(cuStreamGetCtx, (CUstream stream, CUcontext *context),
                 get_contexts(stream, context, NULL))

DRIVER_IN_STREAM(cuStreamGetCtx_v2, (CUstream stream, CUcontext *context, CUgreenCtx *green),
                 get_contexts(stream, context, green))

DRIVER_IN_STREAM(cuStreamQuery, (CUstream stream), stream_query(stream))

DRIVER_IN_STREAM(cuStreamSynchronize, (CUstream stream), stream_synchronize(stream))

DRIVER_IN_STREAM(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags),
                 event_wait_in_stream(event, stream, flags))

DRIVER_IN_STREAM(cuStreamAddCallback,
                 (CUstream stream, CUstreamCallback callback, void *userData, unsigned flags),
                 host_callback_submit(stream, as_runtime_callback(callback), userData, flags))

DRIVER_IN_STREAM(cuStreamAttachMemAsync,
                 (CUstream stream, CUdeviceptr pointer, size_t size, unsigned flags),
                 API_THEN(stream_find(stream, &stream),
                          memory_check_attachment(pointer, size, flags)))

DRIVER_IN_STREAM(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void *userData),
                 host_function_submit(stream, function, userData))

DRIVER_IN_STREAM(cuEventRecord, (CUevent event, CUstream stream), event_record(event, stream, 0))

DRIVER_IN_STREAM(cuEventRecordWithFlags, (CUevent event, CUstream stream, unsigned flags),
                 event_record(event, stream, flags))

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    return DRIVER(event_create(flags, event));
}

CUresult cuEventDestroy(CUevent event)
{
    return DRIVER_WITHOUT_CONTEXT(event_destroy(event));
}

CUresult cuEventQuery(CUevent event)
{
    return DRIVER_WITHOUT_CONTEXT(event_query(event));
}

CUresult cuEventSynchronize(CUevent event)
{
    return DRIVER_WITHOUT_CONTEXT(event_synchronize(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return DRIVER_WITHOUT_CONTEXT(event_elapsed(start, end, milliseconds));
}
