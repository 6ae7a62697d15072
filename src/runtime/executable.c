#include "runtime/executable.h"

#include "runtime/fusion/fusion.h"
#include "runtime/graph_memory.h"
#include "runtime/recording.h"

/* Recording costs a few launches, so a graph that keeps changing is never recorded, or fused
 * again. */
enum { LAUNCHES_BEFORE_RECORDING = 2 };

struct CUgraphExec_st {
    Handle handle;
    Graph *graph;
    Point last_launch; /* launches of one executable graph run in order, whatever their streams */
    /* Programs that update every node do so in order, so a search starts after the last one. */
    Node *last_found;
    uint64_t steady_launches;   /* since it last changed */
    uint64_t modules_destroyed; /* the runtime's count at its last launch */
    bool fused;
};

/* Call before the graph changes. */
static void forget_launches(Executable *executable)
{
    if (executable->steady_launches > LAUNCHES_BEFORE_RECORDING)
        recordings_drop(executable->graph);
    if (executable->fused)
        fusions_drop(executable->graph);
    executable->steady_launches = 0;
    executable->fused = false;
}

static cudaError_t fuse(Executable *executable)
{
    if (executable->fused)
        return cudaSuccess;
    executable->fused = true;
    executable->modules_destroyed = runtime.modules_destroyed;
    return fusions_make(executable->graph);
}

static void destroy(void *object)
{
    Executable *executable = object;
    forget_launches(executable);
    if (executable->graph)
        graph_release(executable->graph);
    point_release(&executable->last_launch);
    handle_free(executable);
}

static const HandleType executable_type = {sizeof(Executable), destroy};

static cudaError_t check(const Executable *executable)
{
    return handle_is_valid(executable, &executable_type) ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t precompile(const Graph *graph)
{
    for (size_t place = 0; place < graph->node_count; place += fusion_span(graph->order[place])) {
        const Node *node = graph->order[place];
        unsigned count;
        Graph *const *parts = work_parts(&node->work, &count);
        for (unsigned i = 0; i < count; i++)
            TRY(precompile(parts[i]));
        if (node->work.type == cudaGraphNodeTypeKernel)
            TRY(launch_precompile(fusion_launch(node)));
    }
    return cudaSuccess;
}

static cudaError_t instantiate(Executable *executable, Graph *graph)
{
    TRY(graph_clone(graph, true, &executable->graph));
    TRY(graph_sort(executable->graph));
    TRY(fuse(executable));
    return precompile(executable->graph);
}

cudaError_t executable_create(Graph *graph, unsigned long long flags, Executable **created)
{
    const unsigned known = cudaGraphInstantiateFlagAutoFreeOnLaunch |
                           cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority;
    if (flags & cudaGraphInstantiateFlagDeviceLaunch)
        return runtime_unsupported("launching a graph from a kernel");
    if (!created || (flags & ~(unsigned long long)known))
        return cudaErrorInvalidValue;
    Executable *executable = handle_create(&executable_type, 0, NULL);
    if (!executable)
        return cudaErrorMemoryAllocation;
    cudaError_t status = instantiate(executable, graph);
    if (status != cudaSuccess)
        destroy(executable);
    else
        *created = executable;
    return status;
}

static bool holds_memory(const Graph *graph)
{
    FOR_EACH_NODE (node, graph) {
        unsigned count;
        work_parts(&node->work, &count);
        if (count || node->work.type == cudaGraphNodeTypeMemAlloc)
            return true;
    }
    return graph->condition_count > 0;
}

/* Enqueued work is independent of the graph, but for the memory that the graph owns. */
cudaError_t executable_destroy(Executable *executable)
{
    TRY(check(executable));
    if (holds_memory(executable->graph))
        point_wait(executable->last_launch);
    destroy(executable);
    return cudaSuccess;
}

static cudaError_t enqueue_node(Stream *stream, const Node *node)
{
    if (node->work.type == cudaGraphNodeTypeKernel &&
        !function_is_valid(node->work.launch.function))
        return cudaErrorInvalidDeviceFunction;
    if (node->fused)
        return launch_enqueue(stream, fusion_launch(node));
    return node->disabled ? cudaSuccess : work_enqueue(stream, &node->work);
}

static cudaError_t enqueue_contents(Stream *stream, const Graph *graph)
{
    for (size_t i = 0; i < graph->condition_count; i++) {
        const Condition *condition = &graph->conditions[i];
        Fill fill = fill_linear(graph_memory_allocation(condition->memory)->pointer,
                                condition->default_value, sizeof(unsigned), 1);
        if (condition->has_default)
            TRY(fill_enqueue(stream, &fill));
    }
    for (size_t i = 0, recorded; i < graph->node_count;
         i += larger(recorded, fusion_span(graph->order[i]))) {
        TRY(recording_enqueue(stream, graph->order + i, &recorded));
        if (!recorded)
            TRY(enqueue_node(stream, graph->order[i]));
    }
    return cudaSuccess;
}

/* Enqueueing can block, and another thread may replace the graph meanwhile. */
cudaError_t graph_enqueue(Stream *stream, Graph *graph)
{
    graph->references++;
    cudaError_t status = enqueue_contents(stream, graph);
    graph_release(graph);
    return status;
}

/* The host reads the condition, since Metal has no way to skip a dispatch. */
static cudaError_t run_conditional(Stream *stream, void *data)
{
    const Conditional *conditional = ((Work *)data)->conditional;
    for (;;) {
        unsigned value;
        TRY(stream_drain(stream));
        TRY(context_collect(stream->handle.context));
        TRY(memory_read(graph_memory_allocation(conditional->condition)->pointer, &value,
                        sizeof value));
        unsigned body = conditional->type == cudaGraphCondTypeSwitch ? value : !value;
        if (body >= conditional->body_count)
            return cudaSuccess;
        TRY(graph_sort(conditional->bodies[body]));
        TRY(graph_enqueue(stream, conditional->bodies[body]));
        if (conditional->type != cudaGraphCondTypeWhile)
            return cudaSuccess;
    }
}

static void finish_conditional(Stream *stream, void *work)
{
    (void)stream;
    work_release(work);
}

/* The bodies run later, so they are copied as they are now. */
cudaError_t conditional_enqueue(Stream *stream, const Conditional *conditional)
{
    Work work;
    TRY(work_copy(
        &(Work){.type = cudaGraphNodeTypeConditional, .conditional = (Conditional *)conditional},
        &work));
    return stream_enqueue(
        stream, (Operation){run_conditional, finish_conditional, &work, sizeof work, RUN_WAITS});
}

static cudaError_t count_launch(Executable *executable, Context *context)
{
    if (executable->modules_destroyed != runtime.modules_destroyed)
        forget_launches(executable);
    executable->modules_destroyed = runtime.modules_destroyed;
    if (executable->steady_launches++ != LAUNCHES_BEFORE_RECORDING)
        return cudaSuccess;
    TRY(fuse(executable));
    return recordings_make(executable->graph, context);
}

cudaError_t executable_launch(Executable *executable, cudaStream_t handle)
{
    Stream *stream;
    TRY(check(executable));
    TRY(stream_find(handle, &stream));
    if (stream->capture)
        return capture_add(stream,
                           &(Work){.type = cudaGraphNodeTypeGraph, .child = executable->graph});
    TRY(stream_order_with_legacy(stream));
    TRY(stream_enqueue_wait(stream, executable->last_launch));
    TRY(count_launch(executable, stream->handle.context));
    cudaError_t status = graph_enqueue(stream, executable->graph);
    point_release(&executable->last_launch);
    executable->last_launch = point_at_end(stream);
    return status;
}

cudaError_t executable_upload(Executable *executable, cudaStream_t handle)
{
    Stream *stream;
    TRY(check(executable));
    return stream_find(handle, &stream);
}

static void number_nodes(const Graph *graph)
{
    size_t number = 0;
    FOR_EACH_NODE (node, graph)
        node->number = number++;
}

static bool same_dependencies(const Node *left, const Node *right)
{
    if (left->dependencies.count != right->dependencies.count)
        return false;
    for (size_t i = 0; i < left->dependencies.count; i++)
        if (left->dependencies.items[i]->number != right->dependencies.items[i]->number)
            return false;
    return true;
}

/* Nodes are paired in the order of their making. */
static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *fresh)
{
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateErrorTopologyChanged, NULL, NULL};
    if (old->node_count != fresh->node_count)
        return info;
    number_nodes(old);
    number_nodes(fresh);
    const Node *counterpart = TAILQ_FIRST(&old->nodes);
    FOR_EACH_NODE (node, fresh) {
        unsigned old_count, new_count;
        Graph *const *old_parts = work_parts(&counterpart->work, &old_count);
        Graph *const *new_parts = work_parts(&node->work, &new_count);
        if (node->work.type != counterpart->work.type)
            return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorNodeTypeChanged, node,
                                                   NULL};
        if (!same_dependencies(node, counterpart) || old_count != new_count)
            return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged, node,
                                                   NULL};
        for (unsigned i = 0; i < new_count; i++)
            if ((info = compare(old_parts[i], new_parts[i])).result != cudaGraphExecUpdateSuccess)
                return info;
        counterpart = TAILQ_NEXT(counterpart, link);
    }
    return (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateSuccess, NULL, NULL};
}

/* Nodes keep their identities and whether they are enabled. */
static cudaError_t take_work(Executable *executable, const Graph *graph)
{
    if (holds_memory(executable->graph))
        point_wait(executable->last_launch);
    forget_launches(executable);
    Graph *clone;
    TRY(graph_clone(graph, true, &clone));
    const Node *counterpart = TAILQ_FIRST(&executable->graph->nodes);
    FOR_EACH_NODE (node, clone) {
        node->original_id = counterpart->original_id;
        node->disabled = counterpart->disabled;
        counterpart = TAILQ_NEXT(counterpart, link);
    }
    cudaError_t status = graph_sort(clone);
    graph_release(status == cudaSuccess ? executable->graph : clone);
    TRY(status);
    executable->graph = clone;
    executable->last_found = NULL;
    return cudaSuccess;
}

cudaError_t executable_update(Executable *executable, Graph *graph,
                              cudaGraphExecUpdateResultInfo *result)
{
    TRY(check(executable));
    TRY(graph_check(graph));
    if (!result)
        return cudaErrorInvalidValue;
    *result = compare(executable->graph, graph);
    if (result->result != cudaGraphExecUpdateSuccess)
        return cudaErrorGraphExecUpdateFailure;
    cudaError_t status = take_work(executable, graph);
    if (status != cudaSuccess)
        result->result = cudaGraphExecUpdateError;
    return status;
}

static cudaError_t find_counterpart(Executable *executable, const Node *original, Node **found)
{
    TRY(check(executable));
    TRY(node_check(original));
    Node *node = executable->last_found;
    while (node && node->original_id != original->id)
        node = TAILQ_NEXT(node, link);
    *found = node ? node : graph_find_clone(executable->graph, original);
    if (!*found)
        return cudaErrorInvalidValue;
    executable->last_found = (*found)->graph == executable->graph ? *found : NULL;
    return cudaSuccess;
}

cudaError_t executable_set_work(Executable *executable, const Node *original, const Work *work)
{
    Node *node;
    TRY(find_counterpart(executable, original, &node));
    forget_launches(executable);
    if (work->type != cudaGraphNodeTypeGraph)
        return node_set_work(node, work);
    if (compare(node->work.child, work->child).result != cudaGraphExecUpdateSuccess)
        return cudaErrorInvalidValue;
    TRY(node_set_work(node, work));
    return graph_sort(node->work.child);
}

static cudaError_t find_switchable(Executable *executable, const Node *original, Node **node)
{
    TRY(find_counterpart(executable, original, node));
    return (*node)->work.type <= cudaGraphNodeTypeMemset ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t executable_get_enabled(Executable *executable, const Node *original, unsigned *enabled)
{
    Node *node;
    TRY(find_switchable(executable, original, &node));
    if (!enabled)
        return cudaErrorInvalidValue;
    *enabled = !node->disabled;
    return cudaSuccess;
}

cudaError_t executable_set_enabled(Executable *executable, const Node *original, bool enabled)
{
    Node *node;
    TRY(find_switchable(executable, original, &node));
    forget_launches(executable);
    node->disabled = !enabled;
    return cudaSuccess;
}
