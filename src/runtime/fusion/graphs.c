/* A graph's nodes run one at a time, in its order, so neighbours in that order may be fused
 * whatever edges they have. */
#include "runtime/fusion/chain.h"
#include "runtime/fusion/fusion.h"
#include "runtime/graph.h"

#include <stdlib.h>
#include <string.h>

typedef struct FusedNodes {
    size_t count;
    Launch launch;
    uint8_t parameters[];
} FusedNodes;

static const Launch *launch_at(const Graph *graph, size_t place)
{
    const Node *node = place < graph->node_count ? graph->order[place] : NULL;
    return node && node->work.type == cudaGraphNodeTypeKernel && !node->disabled &&
                   function_is_valid(node->work.launch.function)
               ? &node->work.launch
               : NULL;
}

static cudaError_t keep(Chain *chain, Node *first)
{
    Launch launch;
    TRY(chain_fuse(chain, &launch));
    size_t size = launch.function->kernel->image->parameter_bytes;
    FusedNodes *fused = first->fused = malloc(sizeof *fused + size);
    if (!fused)
        return cudaErrorMemoryAllocation;
    *fused = (FusedNodes){chain->count, launch};
    fused->launch.parameters = memcpy(fused->parameters, launch.parameters, size);
    return cudaSuccess;
}

static cudaError_t fuse_from(const Graph *graph, size_t place)
{
    Chain chain = {0};
    cudaError_t status = cudaSuccess;
    for (bool added = true;
         status == cudaSuccess && added && launch_at(graph, place + chain.count);)
        status = chain_add(&chain, launch_at(graph, place + chain.count), &added);
    if (status == cudaSuccess && chain.count > 1)
        status = keep(&chain, graph->order[place]);
    chain_clear(&chain);
    return status;
}

cudaError_t fusions_make(Graph *graph)
{
    for (size_t i = 0; fusion_settings.enabled && i < graph->node_count;
         i += fusion_span(graph->order[i])) {
        const Work *work = &graph->order[i]->work;
        if (work->type == cudaGraphNodeTypeGraph)
            TRY(fusions_make(work->child));
        else if (launch_at(graph, i + 1))
            TRY(fuse_from(graph, i));
    }
    return cudaSuccess;
}

void fusions_drop(Graph *graph)
{
    FOR_EACH_NODE (node, graph) {
        free(node->fused);
        node->fused = NULL;
        if (node->work.type == cudaGraphNodeTypeGraph)
            fusions_drop(node->work.child);
    }
}

size_t fusion_span(const Node *node)
{
    return node->fused ? node->fused->count : 1;
}

const Launch *fusion_launch(const Node *node)
{
    return node->fused ? &node->fused->launch : &node->work.launch;
}
