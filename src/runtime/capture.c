#include "runtime/capture.h"

#include "runtime/graph.h"

#include <stdlib.h>

typedef struct Capture Capture;

/* A stream's part in a capture. */
typedef struct CaptureMember {
    TAILQ_ENTRY(CaptureMember) link;
    Capture *capture;
    Stream *stream;
    NodeSet frontier; /* what its next node depends on */
} Member;

struct Capture {
    TAILQ_ENTRY(Capture) link;
    unsigned long long id;
    enum cudaStreamCaptureMode mode;
    const Thread *thread;
    Graph *graph; /* NULL once the program has destroyed it */
    bool owns_graph, invalidated;
    TAILQ_HEAD(, CaptureMember) members; /* the stream that began it comes first */
};

static TAILQ_HEAD(, Capture) captures = TAILQ_HEAD_INITIALIZER(captures);

#define FOR_EACH_CAPTURE(capture) \
    for (Capture *capture = TAILQ_FIRST(&captures); capture; capture = TAILQ_NEXT(capture, link))
#define FOR_EACH_MEMBER(member, capture)                            \
    for (Member *member = TAILQ_FIRST(&(capture)->members); member; \
         member = TAILQ_NEXT(member, link))

static cudaError_t add_all(NodeSet *set, const cudaGraphNode_t *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(node_set_add(set, nodes[i]));
    return cudaSuccess;
}

static cudaError_t admit(Capture *capture, Stream *stream)
{
    Member *member = calloc(1, sizeof *member);
    if (!member)
        return cudaErrorMemoryAllocation;
    member->capture = capture;
    member->stream = stream;
    TAILQ_INSERT_TAIL(&capture->members, member, link);
    stream->capture = member;
    return cudaSuccess;
}

static void dismiss(Member *member)
{
    TAILQ_REMOVE(&member->capture->members, member, link);
    member->stream->capture = NULL;
    node_set_clear(&member->frontier);
    free(member);
}

/* Destroys the graph too, if the capture still owns it. */
static void dissolve(Capture *capture)
{
    for (Member *next, *member = TAILQ_FIRST(&capture->members); member; member = next) {
        next = TAILQ_NEXT(member, link);
        dismiss(member);
    }
    TAILQ_REMOVE(&captures, capture, link);
    if (capture->owns_graph && capture->graph)
        graph_release(capture->graph);
    free(capture);
}

static cudaError_t start(Capture *capture, Stream *stream, const cudaGraphNode_t *dependencies,
                         size_t count)
{
    if (capture->owns_graph)
        TRY(graph_create(false, &capture->graph));
    TRY(graph_check_nodes(capture->graph, dependencies, count));
    TRY(admit(capture, stream));
    return add_all(&stream->capture->frontier, dependencies, count);
}

cudaError_t capture_begin(cudaStream_t handle, enum cudaStreamCaptureMode mode, Graph *graph,
                          const cudaGraphNode_t *dependencies, size_t count)
{
    static unsigned long long last_id;
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if ((unsigned)mode > cudaStreamCaptureModeRelaxed)
        return cudaErrorInvalidValue;
    if (stream == stream->handle.context->legacy)
        return cudaErrorStreamCaptureUnsupported;
    if (stream->capture)
        return cudaErrorIllegalState;
    Capture *capture = malloc(sizeof *capture);
    if (!capture)
        return cudaErrorMemoryAllocation;
    *capture = (Capture){.id = ++last_id,
                         .mode = mode,
                         .thread = &this_thread,
                         .graph = graph,
                         .owns_graph = !graph};
    TAILQ_INIT(&capture->members);
    TAILQ_INSERT_TAIL(&captures, capture, link);
    cudaError_t status = start(capture, stream, dependencies, count);
    if (status != cudaSuccess)
        dissolve(capture);
    return status;
}

/* Other streams have joined if each node that they end in leads on, or ends the origin too. */
static bool is_joined(const Capture *capture)
{
    const Member *origin = TAILQ_FIRST(&capture->members);
    FOR_EACH_MEMBER (member, capture)
        FOR_EACH (node, member->frontier)
            if (node_check(*node) == cudaSuccess && !(*node)->dependents.count &&
                !node_set_contains(&origin->frontier, *node))
                return false;
    return true;
}

static cudaError_t verdict(const Capture *capture)
{
    if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != &this_thread)
        return cudaErrorStreamCaptureWrongThread;
    if (capture->invalidated)
        return cudaErrorStreamCaptureInvalidated;
    return is_joined(capture) ? cudaSuccess : cudaErrorStreamCaptureUnjoined;
}

cudaError_t capture_end(cudaStream_t handle, Graph **graph)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (!stream->capture)
        return cudaErrorIllegalState;
    Capture *capture = stream->capture->capture;
    if (stream->capture != TAILQ_FIRST(&capture->members))
        return capture_invalidate(stream, cudaErrorStreamCaptureUnmatched);
    cudaError_t status = verdict(capture);
    if (graph)
        *graph = status == cudaSuccess ? capture->graph : NULL;
    if (status == cudaSuccess)
        capture->owns_graph = false;
    dissolve(capture);
    return status;
}

/* Spoils each capture of the context that has a stream of the given sort. */
static bool find_captures(const Context *context, bool blocking_only, bool spoil)
{
    bool found = false;
    FOR_EACH_CAPTURE (capture) {
        FOR_EACH_MEMBER (member, capture) {
            if (member->stream->handle.context != context ||
                (blocking_only && !stream_orders_with_legacy(member->stream)))
                continue;
            capture->invalidated |= spoil;
            found = true;
        }
    }
    return found;
}

cudaError_t capture_get_info(cudaStream_t handle, enum cudaStreamCaptureStatus *status,
                             unsigned long long *id, Graph **graph,
                             const cudaGraphNode_t **dependencies, size_t *count)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (!status)
        return cudaErrorInvalidValue;
    *status = cudaStreamCaptureStatusNone;
    if (stream == stream->handle.context->legacy &&
        find_captures(stream->handle.context, true, false))
        return cudaErrorStreamCaptureImplicit;
    const Member *member = stream->capture;
    if (!member)
        return cudaSuccess;
    *status = member->capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive;
    if (id)
        *id = member->capture->id;
    if (graph)
        *graph = member->capture->graph;
    if (dependencies)
        *dependencies = member->frontier.items;
    if (count)
        *count = member->frontier.count;
    return cudaSuccess;
}

static cudaError_t check_active(const Stream *stream)
{
    return stream->capture->capture->invalidated ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

/* The nodes may be the frontier's own, from capture_get_info. */
static cudaError_t replace(NodeSet *set, const cudaGraphNode_t *nodes, size_t count)
{
    NodeSet old = *set;
    *set = (NodeSet){0};
    cudaError_t status = add_all(set, nodes, count);
    node_set_clear(&old);
    return status;
}

cudaError_t capture_update_dependencies(cudaStream_t handle, const cudaGraphNode_t *dependencies,
                                        size_t count, unsigned flags)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    if (!stream->capture)
        return cudaErrorIllegalState;
    TRY(check_active(stream));
    TRY(graph_check_nodes(stream->capture->capture->graph, dependencies, count));
    if (flags > cudaStreamSetCaptureDependencies)
        return cudaErrorInvalidValue;
    NodeSet *frontier = &stream->capture->frontier;
    return flags ? replace(frontier, dependencies, count) : add_all(frontier, dependencies, count);
}

cudaError_t capture_exchange_mode(enum cudaStreamCaptureMode *mode)
{
    if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
        return cudaErrorInvalidValue;
    enum cudaStreamCaptureMode old = this_thread.capture_mode;
    this_thread.capture_mode = *mode;
    *mode = old;
    return cudaSuccess;
}

cudaError_t capture_invalidate(Stream *stream, cudaError_t status)
{
    stream->capture->capture->invalidated = true;
    return status;
}

cudaError_t capture_add(Stream *stream, const Work *work)
{
    TRY(check_active(stream));
    Member *member = stream->capture;
    Node *node;
    cudaError_t status = graph_add_node(member->capture->graph, member->frontier.items,
                                        member->frontier.count, work, &node);
    if (status == cudaSuccess)
        status = replace(&member->frontier, &node, 1);
    return status == cudaSuccess ? status : capture_invalidate(stream, status);
}

cudaError_t capture_mark(Stream *stream, CaptureMark *mark)
{
    TRY(check_active(stream));
    mark->capture_id = stream->capture->capture->id;
    return add_all(&mark->nodes, stream->capture->frontier.items, stream->capture->frontier.count);
}

static Capture *capture_of(const CaptureMark *mark)
{
    FOR_EACH_CAPTURE (capture)
        if (capture->id == mark->capture_id)
            return capture;
    return NULL;
}

bool capture_mark_is_live(const CaptureMark *mark)
{
    return capture_of(mark) != NULL;
}

void capture_mark_clear(CaptureMark *mark)
{
    mark->capture_id = 0;
    node_set_clear(&mark->nodes);
}

cudaError_t capture_join(Stream *stream, const CaptureMark *mark)
{
    Capture *capture = capture_of(mark);
    if (stream == stream->handle.context->legacy) {
        capture->invalidated = true;
        return cudaErrorStreamCaptureImplicit;
    }
    if (stream->capture && stream->capture->capture != capture) {
        capture->invalidated = true;
        return capture_invalidate(stream, cudaErrorStreamCaptureMerge);
    }
    if (!stream->capture)
        TRY(admit(capture, stream));
    TRY(check_active(stream));
    return add_all(&stream->capture->frontier, mark->nodes.items, mark->nodes.count);
}

void capture_abandon(Stream *stream)
{
    Member *member = stream->capture;
    if (member && member == TAILQ_FIRST(&member->capture->members))
        dissolve(member->capture);
    else if (member)
        dismiss(member);
}

void capture_forget_graph(const Graph *graph)
{
    FOR_EACH_CAPTURE (capture) {
        if (capture->graph == graph) {
            capture->graph = NULL;
            capture->invalidated = true;
        }
    }
}

static bool forbids_unsafe_calls(const Capture *capture)
{
    if (this_thread.capture_mode == cudaStreamCaptureModeRelaxed)
        return false;
    if (capture->thread == &this_thread)
        return capture->mode != cudaStreamCaptureModeRelaxed;
    return capture->mode == cudaStreamCaptureModeGlobal &&
           this_thread.capture_mode == cudaStreamCaptureModeGlobal;
}

cudaError_t capture_check_unsafe_call(void)
{
    cudaError_t status = cudaSuccess;
    FOR_EACH_CAPTURE (capture) {
        if (forbids_unsafe_calls(capture)) {
            capture->invalidated = true;
            status = cudaErrorStreamCaptureUnsupported;
        }
    }
    return status;
}

cudaError_t capture_check_legacy_use(const Context *context)
{
    return find_captures(context, true, true) ? cudaErrorStreamCaptureImplicit : cudaSuccess;
}

cudaError_t capture_check_context_wait(const Context *context)
{
    return find_captures(context, false, true) ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t capture_check_mark_unobserved(const CaptureMark *mark)
{
    Capture *capture = capture_of(mark);
    if (capture)
        capture->invalidated = true;
    return capture ? cudaErrorCapturedEvent : cudaSuccess;
}
