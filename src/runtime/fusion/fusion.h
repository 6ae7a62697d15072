/* Kernel fusion: launches that follow each other in a graph, or that CUPEL_GRAPH names, run as one
 * kernel where that is proved to change nothing. docs/fusion.md has the rules. */
#ifndef CUPEL_RUNTIME_FUSION_FUSION_H
#define CUPEL_RUNTIME_FUSION_FUSION_H

#include "runtime/launch.h"

/* settings.c */

typedef struct {
    const char *from, *to;
} FusionEdge;

typedef struct {
    bool enabled, explains;
    Arena arena;
    LIST(FusionEdge) edges; /* of CUPEL_GRAPH */
} FusionSettings;

extern FusionSettings fusion_settings;

cudaError_t fusion_read_settings(void);
/* Whether CUPEL_GRAPH has an edge between the kernels; or any edge from one, if `to` is NULL. */
bool fusion_is_named(const Kernel *from, const Kernel *to);

/* graphs.c */

/* Fuses what it can in a sorted graph and its child graphs, which have nothing fused. That holds
 * until a node changes or a module is destroyed. Blocks. */
cudaError_t fusions_make(cudaGraph_t graph);
void fusions_drop(cudaGraph_t graph);
/* How many nodes of the graph's order run as this one: 1 unless it starts a fusion. */
size_t fusion_span(const struct CUgraphNode_st *node);
/* The launch that stands for those nodes, which are kernels. */
const Launch *fusion_launch(const struct CUgraphNode_st *node);

/* streams.c */

/* Submits a launch, or holds it back for the one that CUPEL_GRAPH says will follow. Blocks. */
cudaError_t fusion_submit(const Launch *launch, cudaStream_t handle);
/* Enqueues what was held back. Every call but a launch starts with this. Blocks. */
void fusion_flush(void);

#endif
