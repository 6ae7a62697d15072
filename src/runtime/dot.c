/* A graph in Graphviz's language. */
#include "runtime/graph.h"
#include "support/file.h"
#include "support/text.h"

static const char *const type_names[cudaGraphNodeTypeCount] = {
    [cudaGraphNodeTypeKernel] = "kernel",
    [cudaGraphNodeTypeMemcpy] = "memcpy",
    [cudaGraphNodeTypeMemset] = "memset",
    [cudaGraphNodeTypeHost] = "host",
    [cudaGraphNodeTypeGraph] = "graph",
    [cudaGraphNodeTypeEmpty] = "empty",
    [cudaGraphNodeTypeWaitEvent] = "event wait",
    [cudaGraphNodeTypeEventRecord] = "event record",
    [cudaGraphNodeTypeMemAlloc] = "allocation",
    [cudaGraphNodeTypeMemFree] = "free",
    [cudaGraphNodeTypeConditional] = "conditional",
};

static void write_label(Text *out, const Work *work)
{
    text_add(out, type_names[work->type]);
    if (work->type != cudaGraphNodeTypeKernel || !function_is_valid(work->launch.function))
        return;
    text_add(out, " ");
    for (const char *c = work->launch.function->kernel->image->name; *c; c++)
        text_format(out, "%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
}

static void write_nodes(Text *out, const Graph *graph)
{
    FOR_EACH_NODE (node, graph) {
        text_format(out, "node%llu [label=\"", node->id);
        write_label(out, &node->work);
        text_add(out, "\"];\n");
        FOR_EACH (dependency, node->dependencies)
            text_format(out, "node%llu -> node%llu;\n", (*dependency)->id, node->id);
        unsigned count;
        Graph *const *parts = work_parts(&node->work, &count);
        for (unsigned i = 0; i < count; i++) {
            text_format(out, "subgraph cluster%llu_%u {\n", node->id, i);
            write_nodes(out, parts[i]);
            text_add(out, "}\n");
        }
    }
}

cudaError_t graph_write_dot(const Graph *graph, const char *path)
{
    TRY(graph_check(graph));
    if (!path)
        return cudaErrorInvalidValue;
    Arena arena = {0};
    Text text = {.arena = &arena};
    text_add(&text, "digraph {\n");
    write_nodes(&text, graph);
    text_add(&text, "}\n");
    bool written = file_write(path, text_bytes(&text));
    arena_free(&arena);
    return written ? cudaSuccess : cudaErrorOperatingSystem;
}
