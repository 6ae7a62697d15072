#include "runtime/recording.h"

#include "runtime/dispatch.h"
#include "runtime/fusion/fusion.h"
#include "runtime/profile/log.h"

#include <stdlib.h>
#include <string.h>

struct Recording {
    unsigned references; /* its node's, and those of operations */
    Context *context;
    DeviceRecording *on_device; /* or NULL */
    size_t node_count, count;
    DeviceDispatch commands[];
};

/* What a command points at. */
typedef struct {
    DeviceBinding binding;
    uint8_t bytes[];
} Arguments;

static void release(Recording *recording)
{
    if (!recording || --recording->references)
        return;
    if (recording->on_device)
        runtime.device->functions->recording_destroy(runtime.device, recording->on_device);
    for (size_t i = 0; i < recording->count; i++)
        free((void *)recording->commands[i].bindings);
    free(recording);
}

static bool launches_in(const Node *node, const Context *context)
{
    return node->work.type == cudaGraphNodeTypeKernel && !node->disabled &&
           function_is_valid(node->work.launch.function) &&
           node->work.launch.function->handle.context == context;
}

static cudaError_t add_command(Recording *recording, const Dispatch *dispatch)
{
    DeviceBinding binding;
    DeviceDispatch command = dispatch_command(dispatch, &binding);
    Arguments *arguments = malloc(sizeof *arguments + binding.size);
    if (!arguments)
        return cudaErrorMemoryAllocation;
    arguments->binding = binding;
    arguments->binding.bytes = memcpy(arguments->bytes, binding.bytes, binding.size);
    command.bindings = &arguments->binding;
    recording->commands[recording->count++] = command;
    return cudaSuccess;
}

/* How many of the nodes, from the first on, are plain kernels of the context. */
static cudaError_t measure_run(Node *const *nodes, size_t most, Context *context, size_t *count)
{
    for (*count = 0; *count < most && launches_in(nodes[*count], context);
         *count += fusion_span(nodes[*count])) {
        Dispatch dispatch;
        TRY(launch_plan(fusion_launch(nodes[*count]), &dispatch));
        if (!dispatch_is_plain(&dispatch))
            break;
    }
    return cudaSuccess;
}

static cudaError_t fill_in(Recording *recording, Node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i += fusion_span(nodes[i])) {
        Dispatch dispatch;
        TRY(launch_plan(fusion_launch(nodes[i]), &dispatch));
        TRY(add_command(recording, &dispatch));
    }
    const DeviceFunctions *device = runtime.device->functions;
    DeviceError error;
    if (device->recording_create &&
        !device->recording_create(runtime.device, recording->commands, recording->count,
                                  &recording->on_device, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

static cudaError_t record_run(Node *const *nodes, size_t count, Context *context)
{
    Recording *recording = malloc(sizeof *recording + count * sizeof *recording->commands);
    if (!recording)
        return cudaErrorMemoryAllocation;
    *recording = (Recording){.references = 1, .context = context, .node_count = count};
    cudaError_t status = fill_in(recording, nodes, count);
    if (status == cudaSuccess)
        nodes[0]->recording = recording;
    else
        release(recording);
    return status;
}

cudaError_t recordings_make(Graph *graph, Context *context)
{
    for (size_t i = 0, count; i < graph->node_count;
         i += larger(count, fusion_span(graph->order[i]))) {
        Node *const *nodes = graph->order + i;
        TRY(measure_run(nodes, graph->node_count - i, context, &count));
        if (count > fusion_span(nodes[0]))
            TRY(record_run(nodes, count, context));
        else if (nodes[0]->work.type == cudaGraphNodeTypeGraph)
            TRY(recordings_make(nodes[0]->work.child, context));
    }
    return cudaSuccess;
}

void recordings_drop(Graph *graph)
{
    FOR_EACH_NODE (node, graph) {
        release(node->recording);
        node->recording = NULL;
        if (node->work.type == cudaGraphNodeTypeGraph)
            recordings_drop(node->work.child);
    }
}

static cudaError_t run(Stream *stream, void *data)
{
    const Recording *recording = *(Recording **)data;
    const DeviceFunctions *device = runtime.device->functions;
    DeviceQueue *queue;
    DeviceError error;
    if (recording->on_device) {
        TRY(stream_begin_command(stream, &queue));
        return device->replay(queue, recording->on_device, &error) ? cudaSuccess
                                                                   : runtime_report_device(&error);
    }
    for (size_t i = 0; i < recording->count; i++) {
        TRY(stream_begin_command(stream, &queue));
        if (!device->dispatch(queue, &recording->commands[i], &error))
            return runtime_report_device(&error);
    }
    return cudaSuccess;
}

static void finish(Stream *stream, void *data)
{
    (void)stream;
    release(*(Recording **)data);
}

cudaError_t recording_enqueue(Stream *stream, Node *const *nodes, size_t *count)
{
    Recording *recording = nodes[0]->recording;
    *count = 0;
    if (!recording || recording->context != stream->handle.context || profile_is_recording())
        return cudaSuccess;
    *count = recording->node_count;
    for (size_t i = 0; runtime.trace && i < *count; i += fusion_span(nodes[i]))
        TRY(launch_trace(fusion_launch(nodes[i])));
    recording->references++;
    return stream_enqueue(
        stream, (Operation){run, finish, (void *)&recording, sizeof(Recording *), RUN_ENCODES});
}
