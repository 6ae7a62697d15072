/* Graphs: nodes of work, and the order between them. */
#ifndef CUPEL_RUNTIME_GRAPH_H
#define CUPEL_RUNTIME_GRAPH_H

#include "runtime/capture.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;

/* The word that decides a conditional node. Its address is the user's handle. */
typedef struct Condition {
    struct PoolBlock *memory;
    bool has_default;
    unsigned default_value;
} Condition;

typedef struct Conditional {
    struct PoolBlock *condition;
    enum cudaGraphConditionalNodeType type;
    unsigned body_count;
    Graph *bodies[];
} Conditional;

struct CUgraphNode_st {
    Handle handle;
    TAILQ_ENTRY(CUgraphNode_st) link;
    Graph *graph;
    unsigned long long id, original_id; /* the latter of the node that it is a clone of */
    Work work;                          /* which owns its parameters, child graphs and references */
    bool disabled;
    struct Recording *recording; /* of the nodes from here on, in an executable graph */
    struct FusedNodes *fused;    /* likewise */
    NodeSet dependencies, dependents;
    union {
        Node *twin;     /* while the graph is being cloned */
        size_t waiting; /* while it is being sorted */
        size_t number;  /* while it is being compared */
    };
};

struct CUgraph_st {
    Handle handle;
    TAILQ_HEAD(, CUgraphNode_st) nodes; /* in the order of their making */
    size_t node_count;
    Node **order; /* once graph_sort has succeeded, until the graph changes */
    Condition *conditions;
    size_t condition_count;
    unsigned references; /* of a part: its owner's, and those of work in flight */
};

#define FOR_EACH_NODE(node, graph) \
    for (Node *node = TAILQ_FIRST(&(graph)->nodes); node; node = TAILQ_NEXT(node, link))

/* graph.c: structure */

bool node_set_contains(const NodeSet *set, const Node *node);
/* Does nothing if the node is there already. */
cudaError_t node_set_add(NodeSet *set, Node *node);
void node_set_clear(NodeSet *set);
/* Answers as CUDA's queries do: with the count alone where `nodes` is NULL. */
cudaError_t node_set_report(const NodeSet *set, Node **nodes, size_t *count);

cudaError_t graph_check(const Graph *graph);
cudaError_t node_check(const Node *node);
/* A part belongs to a node or an executable graph, and ends with graph_release. */
cudaError_t graph_create(bool is_part, Graph **graph);
cudaError_t graph_clone(const Graph *original, bool is_part, Graph **clone);
void graph_release(Graph *graph);
cudaError_t graph_user_destroy(Graph *graph);
cudaError_t graph_check_nodes(const Graph *graph, const cudaGraphNode_t *nodes, size_t count);
/* Copies what the work points at. */
cudaError_t graph_add_node(Graph *graph, const cudaGraphNode_t *dependencies, size_t count,
                           const Work *work, Node **node);
cudaError_t node_set_work(Node *node, const Work *work);
cudaError_t node_destroy(Node *node);
cudaError_t graph_change_edges(Graph *graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to,
                               size_t count, bool add);
cudaError_t graph_get_nodes(const Graph *graph, bool roots_only, Node **nodes, size_t *count);
cudaError_t graph_get_edges(const Graph *graph, Node **from, Node **to, size_t *count);
/* Searches the graphs within it too. NULL if there is none. */
Node *graph_find_clone(const Graph *graph, const Node *original);
/* Orders it and the graphs within it. Fails if there is a cycle. */
cudaError_t graph_sort(Graph *graph);
cudaError_t graph_add_condition(Graph *graph, unsigned default_value, unsigned flags,
                                cudaGraphConditionalHandle *handle);

/* node.c: the work in nodes */

/* The graphs within the work. */
Graph *const *work_parts(const Work *work, unsigned *count);
cudaError_t work_copy(const Work *work, Work *copy);
void work_release(Work *work);
/* Adds a node from the runtime API's description, and fills in that description's results. */
cudaError_t graph_add_described(Graph *graph, const cudaGraphNode_t *dependencies, size_t count,
                                struct cudaGraphNodeParams *description, Node **node);
/* In the graph itself, or in `executable` if that is not NULL. */
cudaError_t node_set_described(cudaGraphExec_t executable, Node *node,
                               const struct cudaGraphNodeParams *description);
/* Fails unless the node is of the description's type. */
cudaError_t node_describe(const Node *node, struct cudaGraphNodeParams *description);
cudaError_t node_set_attribute(Node *node, cudaLaunchAttributeID attribute,
                               const cudaLaunchAttributeValue *value);

/* dot.c */

cudaError_t graph_write_dot(const Graph *graph, const char *path);

#endif
