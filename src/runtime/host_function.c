#include "runtime/host_function.h"

#include "runtime/capture.h"
#include "runtime/work.h"

typedef struct {
    cudaStreamCallback_t function;
    cudaStream_t handle;
    void *user_data;
} Callback;

static cudaError_t finish_earlier_work(Stream *stream, void *data)
{
    (void)data;
    stream_drain(stream);
    return context_collect(stream->handle.context);
}

static void enter_user_code(void)
{
    runtime.host_functions++;
    this_thread.in_host_function = true;
    runtime_unlock();
}

static void leave_user_code(void)
{
    runtime_lock();
    this_thread.in_host_function = false;
    runtime.host_functions--;
}

static cudaError_t run_function(Stream *stream, void *data)
{
    const struct cudaHostNodeParams *call = data;
    TRY(finish_earlier_work(stream, NULL));
    enter_user_code();
    call->fn(call->userData);
    leave_user_code();
    return cudaSuccess;
}

cudaError_t host_function_enqueue(Stream *stream, struct cudaHostNodeParams call)
{
    return stream_enqueue(stream, (Operation){run_function, NULL, &call, sizeof call, RUN_WAITS});
}

cudaError_t host_function_submit(cudaStream_t stream, cudaHostFn_t function, void *user_data)
{
    if (!function)
        return cudaErrorInvalidValue;
    return work_submit(stream,
                       &(Work){.type = cudaGraphNodeTypeHost, .host = {function, user_data}});
}

static void call_back(Stream *stream, void *data)
{
    const Callback *callback = data;
    if (!stream)
        return;
    cudaError_t status = stream->handle.context->failure;
    enter_user_code();
    callback->function(callback->handle, status, callback->user_data);
    leave_user_code();
}

cudaError_t host_callback_submit(cudaStream_t handle, cudaStreamCallback_t function,
                                 void *user_data, unsigned flags)
{
    Stream *stream;
    if (!function || flags)
        return cudaErrorInvalidValue;
    TRY(stream_find(handle, &stream));
    if (stream->capture)
        return capture_invalidate(stream, cudaErrorStreamCaptureUnsupported);
    TRY(stream_order_with_legacy(stream));
    Callback callback = {function, handle, user_data};
    return stream_enqueue(
        stream, (Operation){finish_earlier_work, call_back, &callback, sizeof callback, RUN_WAITS});
}
