#include "runtime/work.h"

#include "runtime/capture.h"
#include "runtime/event.h"
#include "runtime/executable.h"
#include "runtime/graph_memory.h"
#include "runtime/host_function.h"

cudaError_t work_enqueue(Stream *stream, const Work *work)
{
    switch (work->type) {
    case cudaGraphNodeTypeKernel: return launch_enqueue(stream, &work->launch);
    case cudaGraphNodeTypeMemcpy: return copy_enqueue(stream, &work->copy);
    case cudaGraphNodeTypeMemset: return fill_enqueue(stream, &work->fill);
    case cudaGraphNodeTypeHost: return host_function_enqueue(stream, work->host);
    case cudaGraphNodeTypeEventRecord: return event_enqueue_record(stream, work->event);
    case cudaGraphNodeTypeWaitEvent: return event_enqueue_wait(stream, work->event);
    case cudaGraphNodeTypeMemAlloc: return graph_memory_enqueue_allocation(stream, work->memory);
    case cudaGraphNodeTypeMemFree: return graph_memory_enqueue_free(stream, work->memory);
    case cudaGraphNodeTypeGraph: return graph_enqueue(stream, work->child);
    case cudaGraphNodeTypeConditional: return conditional_enqueue(stream, work->conditional);
    default: return cudaSuccess;
    }
}

cudaError_t work_submit_to(Stream *stream, const Work *work)
{
    if (stream->capture)
        return capture_add(stream, work);
    TRY(stream_order_with_legacy(stream));
    return work_enqueue(stream, work);
}

cudaError_t work_submit(cudaStream_t handle, const Work *work)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    return work_submit_to(stream, work);
}
