#include "runtime/graph.h"

#include "runtime/graph_memory.h"

#include <stdlib.h>
#include <string.h>

static void destroy_owned_by_user(void *graph)
{
    graph_release(graph);
}

static const HandleType graph_type = {sizeof(Graph), destroy_owned_by_user};
static const HandleType part_type = {sizeof(Graph), NULL};
static const HandleType node_type = {sizeof(Node), NULL};

static size_t position_in(const NodeSet *set, const Node *node)
{
    size_t i = 0;
    while (i < set->count && set->items[i] != node)
        i++;
    return i;
}

bool node_set_contains(const NodeSet *set, const Node *node)
{
    return position_in(set, node) < set->count;
}

/* The storage doubles whenever the count is a power of two. */
cudaError_t node_set_add(NodeSet *set, Node *node)
{
    if (node_set_contains(set, node))
        return cudaSuccess;
    if (!(set->count & (set->count - 1))) {
        Node **items =
            (Node **)realloc((void *)set->items, larger(2 * set->count, 1) * sizeof(Node *));
        if (!items)
            return cudaErrorMemoryAllocation;
        set->items = items;
    }
    set->items[set->count++] = node;
    return cudaSuccess;
}

static void node_set_remove(NodeSet *set, const Node *node)
{
    size_t i = position_in(set, node);
    if (i < set->count)
        memmove((void *)(set->items + i), (void *)(set->items + i + 1),
                (--set->count - i) * sizeof(Node *));
}

void node_set_clear(NodeSet *set)
{
    free((void *)set->items);
    *set = (NodeSet){0};
}

/* Takes each answer of a query in turn. A list with room to spare ends in NULLs. */
typedef struct {
    Node **nodes;
    size_t room, count;
} Report;

static Report report_start(Node **nodes, size_t room)
{
    for (size_t i = 0; nodes && i < room; i++)
        nodes[i] = NULL;
    return (Report){nodes, nodes ? room : SIZE_MAX, 0};
}

static void report_add(Report *report, Node *node)
{
    if (report->count == report->room)
        return;
    if (report->nodes)
        report->nodes[report->count] = node;
    report->count++;
}

cudaError_t node_set_report(const NodeSet *set, Node **nodes, size_t *count)
{
    if (!count)
        return cudaErrorInvalidValue;
    Report report = report_start(nodes, *count);
    FOR_EACH (node, *set)
        report_add(&report, *node);
    *count = report.count;
    return cudaSuccess;
}

cudaError_t graph_check(const Graph *graph)
{
    bool valid = handle_is_valid(graph, &graph_type) || handle_is_valid(graph, &part_type);
    return valid ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t node_check(const Node *node)
{
    return handle_is_valid(node, &node_type) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t graph_create(bool is_part, Graph **created)
{
    if (!created)
        return cudaErrorInvalidValue;
    Graph *graph = handle_create(is_part ? &part_type : &graph_type, 0, NULL);
    if (!graph)
        return cudaErrorMemoryAllocation;
    TAILQ_INIT(&graph->nodes);
    graph->references = 1;
    *created = graph;
    return cudaSuccess;
}

static void forget_order(Graph *graph)
{
    free((void *)graph->order);
    graph->order = NULL;
}

static void free_node(Node *node)
{
    forget_order(node->graph);
    TAILQ_REMOVE(&node->graph->nodes, node, link);
    node->graph->node_count--;
    node_set_clear(&node->dependencies);
    node_set_clear(&node->dependents);
    work_release(&node->work);
    handle_free(node);
}

void graph_release(Graph *graph)
{
    if (--graph->references)
        return;
    capture_forget_graph(graph);
    while (!TAILQ_EMPTY(&graph->nodes))
        free_node(TAILQ_FIRST(&graph->nodes));
    for (size_t i = 0; i < graph->condition_count; i++)
        graph_memory_release(graph->conditions[i].memory);
    free(graph->conditions);
    forget_order(graph);
    handle_free(graph);
}

cudaError_t graph_user_destroy(Graph *graph)
{
    if (!handle_is_valid(graph, &graph_type))
        return cudaErrorInvalidValue;
    graph_release(graph);
    return cudaSuccess;
}

cudaError_t node_destroy(Node *node)
{
    TRY(node_check(node));
    FOR_EACH (dependency, node->dependencies)
        node_set_remove(&(*dependency)->dependents, node);
    FOR_EACH (dependent, node->dependents)
        node_set_remove(&(*dependent)->dependencies, node);
    free_node(node);
    return cudaSuccess;
}

static cudaError_t add_edge(Node *from, Node *to)
{
    forget_order(to->graph);
    if (from == to || node_set_contains(&to->dependencies, from))
        return cudaErrorInvalidValue;
    TRY(node_set_add(&to->dependencies, from));
    cudaError_t status = node_set_add(&from->dependents, to);
    if (status != cudaSuccess)
        node_set_remove(&to->dependencies, from);
    return status;
}

static cudaError_t remove_edge(Node *from, Node *to)
{
    if (!node_set_contains(&to->dependencies, from))
        return cudaErrorInvalidValue;
    node_set_remove(&to->dependencies, from);
    node_set_remove(&from->dependents, to);
    return cudaSuccess;
}

cudaError_t graph_check_nodes(const Graph *graph, const cudaGraphNode_t *nodes, size_t count)
{
    TRY(graph_check(graph));
    for (size_t i = 0; i < count; i++)
        if (!nodes || node_check(nodes[i]) != cudaSuccess || nodes[i]->graph != graph)
            return cudaErrorInvalidValue;
    return cudaSuccess;
}

cudaError_t graph_add_node(Graph *graph, const cudaGraphNode_t *dependencies, size_t count,
                           const Work *work, Node **added)
{
    static unsigned long long last_id;
    TRY(graph_check_nodes(graph, dependencies, count));
    if (!added)
        return cudaErrorInvalidValue;
    Work copy;
    TRY(work_copy(work, &copy));
    Node *node = handle_create(&node_type, 0, NULL);
    if (!node) {
        work_release(&copy);
        return cudaErrorMemoryAllocation;
    }
    node->graph = graph;
    node->id = ++last_id;
    node->work = copy;
    TAILQ_INSERT_TAIL(&graph->nodes, node, link);
    graph->node_count++;
    forget_order(graph);

    cudaError_t status = cudaSuccess;
    for (size_t i = 0; status == cudaSuccess && i < count; i++)
        status = add_edge(dependencies[i], node);
    if (status != cudaSuccess)
        node_destroy(node);
    else
        *added = node;
    return status;
}

/* Programs hold on to the `kernelParams` that a node gave them, and set it again and again. So the
 * new arguments move to where the old ones lay, and the two launches trade storage. */
static void keep_argument_storage(Launch *old, Launch *fresh)
{
    const ImageKernel *image = fresh->function->kernel->image;
    void **kept = old->arguments;
    for (size_t i = 0; i < image->parameters.count; i++) {
        kept[i] = (char *)kept + ((char *)fresh->arguments[i] - (char *)fresh->arguments);
        memcpy(kept[i], fresh->arguments[i], image->parameters.items[i].size);
    }
    old->arguments = fresh->arguments;
    fresh->arguments = kept;
}

cudaError_t node_set_work(Node *node, const Work *work)
{
    Work copy;
    if (work->type != node->work.type)
        return cudaErrorInvalidValue;
    TRY(work_copy(work, &copy));
    if (work->type == cudaGraphNodeTypeKernel && copy.launch.function == node->work.launch.function)
        keep_argument_storage(&node->work.launch, &copy.launch);
    work_release(&node->work);
    node->work = copy;
    return cudaSuccess;
}

cudaError_t graph_change_edges(Graph *graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                               size_t count, bool add)
{
    TRY(graph_check_nodes(graph, from, count));
    TRY(graph_check_nodes(graph, to, count));
    for (size_t i = 0; i < count; i++)
        TRY(add ? add_edge(from[i], to[i]) : remove_edge(from[i], to[i]));
    return cudaSuccess;
}

static cudaError_t keep_condition(Graph *graph, Condition condition)
{
    Condition *grown = realloc(graph->conditions, (graph->condition_count + 1) * sizeof *grown);
    if (!grown)
        return cudaErrorMemoryAllocation;
    graph->conditions = grown;
    graph->conditions[graph->condition_count++] = condition;
    graph_memory_retain(condition.memory);
    return cudaSuccess;
}

cudaError_t graph_add_condition(Graph *graph, unsigned default_value, unsigned flags,
                                cudaGraphConditionalHandle *handle)
{
    TRY(graph_check(graph));
    if (!handle || (flags & ~(unsigned)cudaGraphCondAssignDefault))
        return cudaErrorInvalidValue;
    Condition condition = {.has_default = flags, .default_value = default_value};
    TRY(graph_memory_create(context_current()->ordinal, sizeof(unsigned), &condition.memory));
    *handle = graph_memory_allocation(condition.memory)->pointer;
    cudaError_t status = memory_write(*handle, &default_value, sizeof default_value);
    if (status == cudaSuccess)
        status = keep_condition(graph, condition);
    graph_memory_release(condition.memory);
    return status;
}

static cudaError_t copy_contents(const Graph *original, Graph *clone)
{
    FOR_EACH_NODE (node, original) {
        TRY(graph_add_node(clone, NULL, 0, &node->work, &node->twin));
        node->twin->original_id = node->id;
        node->twin->disabled = node->disabled;
    }
    FOR_EACH_NODE (node, original)
        FOR_EACH (dependency, node->dependencies)
            TRY(add_edge((*dependency)->twin, node->twin));
    for (size_t i = 0; i < original->condition_count; i++)
        TRY(keep_condition(clone, original->conditions[i]));
    return cudaSuccess;
}

cudaError_t graph_clone(const Graph *original, bool is_part, Graph **cloned)
{
    Graph *clone;
    TRY(graph_check(original));
    if (!cloned)
        return cudaErrorInvalidValue;
    TRY(graph_create(is_part, &clone));
    cudaError_t status = copy_contents(original, clone);
    if (status != cudaSuccess)
        graph_release(clone);
    else
        *cloned = clone;
    return status;
}

cudaError_t graph_get_nodes(const Graph *graph, bool roots_only, Node **nodes, size_t *count)
{
    TRY(graph_check(graph));
    if (!count)
        return cudaErrorInvalidValue;
    Report report = report_start(nodes, *count);
    FOR_EACH_NODE (node, graph)
        if (!roots_only || !node->dependencies.count)
            report_add(&report, node);
    *count = report.count;
    return cudaSuccess;
}

cudaError_t graph_get_edges(const Graph *graph, Node **from, Node **to, size_t *count)
{
    TRY(graph_check(graph));
    if (!count || !from != !to)
        return cudaErrorInvalidValue;
    Report sources = report_start(from, *count), targets = report_start(to, *count);
    FOR_EACH_NODE (node, graph) {
        FOR_EACH (dependency, node->dependencies) {
            report_add(&sources, *dependency);
            report_add(&targets, node);
        }
    }
    *count = sources.count;
    return cudaSuccess;
}

Node *graph_find_clone(const Graph *graph, const Node *original)
{
    FOR_EACH_NODE (node, graph) {
        Node *found = node->original_id == original->id ? node : NULL;
        unsigned count;
        Graph *const *parts = work_parts(&node->work, &count);
        for (unsigned i = 0; !found && i < count; i++)
            found = graph_find_clone(parts[i], original);
        if (found)
            return found;
    }
    return NULL;
}

static cudaError_t sort_parts(const Graph *graph)
{
    FOR_EACH_NODE (node, graph) {
        unsigned count;
        Graph *const *parts = work_parts(&node->work, &count);
        for (unsigned i = 0; i < count; i++)
            TRY(graph_sort(parts[i]));
    }
    return cudaSuccess;
}

/* Kahn's algorithm, with the order itself as the queue. */
cudaError_t graph_sort(Graph *graph)
{
    TRY(sort_parts(graph));
    if (graph->order)
        return cudaSuccess;
    Node **order = (Node **)malloc((graph->node_count + 1) * sizeof(Node *));
    if (!order)
        return cudaErrorMemoryAllocation;
    size_t count = 0;
    FOR_EACH_NODE (node, graph) {
        node->waiting = node->dependencies.count;
        if (!node->waiting)
            order[count++] = node;
    }
    for (size_t i = 0; i < count; i++)
        FOR_EACH (dependent, order[i]->dependents)
            if (--(*dependent)->waiting == 0)
                order[count++] = *dependent;
    graph->order = order;
    if (count == graph->node_count)
        return cudaSuccess;
    forget_order(graph);
    return cudaErrorInvalidValue;
}
