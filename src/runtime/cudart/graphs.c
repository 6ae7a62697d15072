/* The runtime API: stream capture and graphs.
 *
 * Edge data can only permit two kernels to overlap, which they never do here. So it is ignored, and
 * every edge reads back as an ordinary one. */
#include "runtime/api.h"
#include "runtime/executable.h"
#include "runtime/graph_memory.h"

#include <string.h>

typedef struct cudaGraphNodeParams Description;

static cudaError_t with_plain_edges(cudaError_t status, cudaGraphEdgeData *edges,
                                    const size_t *count)
{
    if (status == cudaSuccess && edges)
        memset(edges, 0, *count * sizeof *edges);
    return status;
}

static cudaError_t get_capture_info(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                                    unsigned long long *id, cudaGraph_t *graph,
                                    const cudaGraphNode_t **dependencies,
                                    const cudaGraphEdgeData **edges, size_t *count)
{
    if (edges)
        *edges = NULL;
    return capture_get_info(stream, status, id, graph, dependencies, count);
}

/* NULL where the struct is missing. */
#define DESCRIBE(Type, member, parameters) \
    ((parameters) ? &(Description){.type = cudaGraphNodeType##Type, .member = *(parameters)} : NULL)

static Description *describe_kernel(const struct cudaKernelNodeParams *parameters,
                                    Description *description)
{
    _Static_assert(sizeof *parameters == sizeof description->kernel,
                   "the two forms are one layout");
    if (!parameters)
        return NULL;
    description->type = cudaGraphNodeTypeKernel;
    memcpy(&description->kernel, parameters, sizeof *parameters);
    return description;
}

static Description describe_linear_copy(void *to, const void *from, size_t size,
                                        enum cudaMemcpyKind kind)
{
    return (Description){.type = cudaGraphNodeTypeMemcpy,
                         .memcpy.copyParams = {.srcPtr = {(void *)from, size, size, 1},
                                               .dstPtr = {to, size, size, 1},
                                               .extent = {size, 1, 1},
                                               .kind = kind}};
}

static cudaError_t get_member(cudaGraphNode_t node, enum cudaGraphNodeType type, size_t offset,
                              void *result, size_t size)
{
    Description description = {.type = type};
    TRY(result ? node_describe(node, &description) : cudaErrorInvalidValue);
    memcpy(result, (char *)&description + offset, size);
    return cudaSuccess;
}

#define GET_MEMBER(node, Type, member, result)                                       \
    RUNTIME(get_member(node, cudaGraphNodeType##Type, offsetof(Description, member), \
                       (void *)(result), sizeof(__typeof__(*(result)))))

static cudaError_t set_in_executable(cudaGraphExec_t executable, cudaGraphNode_t node,
                                     const Description *description)
{
    return executable ? node_set_described(executable, node, description) : cudaErrorInvalidValue;
}

static cudaError_t add_allocation(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count,
                                  struct cudaMemAllocNodeParams *parameters)
{
    Description *description = DESCRIBE(MemAlloc, alloc, parameters);
    TRY(graph_add_described(graph, dependencies, count, description, node));
    parameters->dptr = description->alloc.dptr;
    return cudaSuccess;
}

static cudaError_t find_in_clone(cudaGraphNode_t original, cudaGraph_t clone, cudaGraphNode_t *node)
{
    TRY(node_check(original));
    TRY(graph_check(clone));
    Node *found = graph_find_clone(clone, original);
    return found ? API_RESULT(node, found) : cudaErrorInvalidValue;
}

RUNTIME_IN_STREAM(cudaStreamBeginCapture, (cudaStream_t stream, enum cudaStreamCaptureMode mode),
                  capture_begin(stream, mode, NULL, NULL, 0))

RUNTIME_IN_STREAM(cudaStreamBeginCaptureToGraph,
                  (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *dependencies,
                   const cudaGraphEdgeData *edges, size_t count, enum cudaStreamCaptureMode mode),
                  ((void)edges, API_THEN(graph_check(graph),
                                         capture_begin(stream, mode, graph, dependencies, count))))

RUNTIME_IN_STREAM(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph),
                  capture_end(stream, graph))

RUNTIME_IN_STREAM(cudaStreamIsCapturing,
                  (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
                  capture_get_info(stream, status, NULL, NULL, NULL, NULL))

RUNTIME_IN_STREAM(cudaStreamGetCaptureInfo,
                  (cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                   unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **dependencies,
                   const cudaGraphEdgeData **edges, size_t *count),
                  get_capture_info(stream, status, id, graph, dependencies, edges, count))

RUNTIME_IN_STREAM(cudaStreamUpdateCaptureDependencies,
                  (cudaStream_t stream, cudaGraphNode_t *dependencies,
                   const cudaGraphEdgeData *edges, size_t count, unsigned flags),
                  ((void)edges, capture_update_dependencies(stream, dependencies, count, flags)))

RUNTIME_IN_STREAM(cudaGraphUpload, (cudaGraphExec_t executable, cudaStream_t stream),
                  executable_upload(executable, stream))

RUNTIME_IN_STREAM(cudaGraphLaunch, (cudaGraphExec_t executable, cudaStream_t stream),
                  executable_launch(executable, stream))

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
    return RUNTIME(capture_exchange_mode(mode));
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    return RUNTIME(flags ? cudaErrorInvalidValue : graph_create(false, graph));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t original)
{
    return RUNTIME(graph_clone(original, false, clone));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return RUNTIME(graph_user_destroy(graph));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return RUNTIME(graph_get_nodes(graph, false, nodes, count));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return RUNTIME(graph_get_nodes(graph, true, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count)
{
    return RUNTIME(with_plain_edges(graph_get_edges(graph, from, to, count), edges, count));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count)
{
    (void)edges;
    return RUNTIME(graph_change_edges(graph, from, to, count, true));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count)
{
    (void)edges;
    return RUNTIME(graph_change_edges(graph, from, to, count, false));
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags)
{
    (void)flags;
    return RUNTIME(graph_write_dot(graph, path));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned defaultValue, unsigned flags)
{
    return RUNTIME(graph_add_condition(graph, defaultValue, flags, handle));
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies, const cudaGraphEdgeData *edges,
                             size_t count, struct cudaGraphNodeParams *parameters)
{
    (void)edges;
    return RUNTIME(graph_add_described(graph, dependencies, count, parameters, node));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t count)
{
    Description description = {.type = cudaGraphNodeTypeEmpty};
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaKernelNodeParams *parameters)
{
    Description description;
    return RUNTIME(graph_add_described(graph, dependencies, count,
                                       describe_kernel(parameters, &description), node));
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaMemcpy3DParms *parameters)
{
    return RUNTIME(graph_add_described(graph, dependencies, count,
                                       DESCRIBE(Memcpy, memcpy.copyParams, parameters), node));
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count, void *to,
                                     const void *from, size_t size, enum cudaMemcpyKind kind)
{
    Description description = describe_linear_copy(to, from, size, kind);
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t count,
                                   const struct cudaMemsetParams *parameters)
{
    return RUNTIME(graph_add_described(graph, dependencies, count,
                                       DESCRIBE(Memset, memset, parameters), node));
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t count,
                                 const struct cudaHostNodeParams *parameters)
{
    return RUNTIME(
        graph_add_described(graph, dependencies, count, DESCRIBE(Host, host, parameters), node));
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t count,
                                       cudaGraph_t child)
{
    Description description = {.type = cudaGraphNodeTypeGraph, .graph.graph = child};
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies, size_t count,
                                        cudaEvent_t event)
{
    Description description = {.type = cudaGraphNodeTypeEventRecord, .eventRecord.event = event};
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t count,
                                      cudaEvent_t event)
{
    Description description = {.type = cudaGraphNodeTypeWaitEvent, .eventWait.event = event};
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t count,
                                     struct cudaMemAllocNodeParams *parameters)
{
    return RUNTIME(add_allocation(node, graph, dependencies, count, parameters));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t count,
                                    void *pointer)
{
    Description description = {.type = cudaGraphNodeTypeMemFree, .free.dptr = pointer};
    return RUNTIME(graph_add_described(graph, dependencies, count, &description, node));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    return RUNTIME(node_destroy(node));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type)
{
    return RUNTIME(API_THEN(node_check(node), API_RESULT(type, node->work.type)));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count)
{
    return RUNTIME(API_THEN(
        node_check(node),
        with_plain_edges(node_set_report(&node->dependencies, nodes, count), edges, count)));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count)
{
    return RUNTIME(
        API_THEN(node_check(node),
                 with_plain_edges(node_set_report(&node->dependents, nodes, count), edges, count)));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone)
{
    return RUNTIME(find_in_clone(original, clone, node));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters)
{
    return RUNTIME(node_set_described(NULL, node, parameters));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                         struct cudaKernelNodeParams *parameters)
{
    return GET_MEMBER(node, Kernel, kernel, parameters);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *parameters)
{
    Description description;
    return RUNTIME(node_set_described(NULL, node, describe_kernel(parameters, &description)));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value)
{
    return RUNTIME(node_set_attribute(node, attribute, value));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *parameters)
{
    return GET_MEMBER(node, Memcpy, memcpy.copyParams, parameters);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemcpy3DParms *parameters)
{
    return RUNTIME(node_set_described(NULL, node, DESCRIBE(Memcpy, memcpy.copyParams, parameters)));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, enum cudaMemcpyKind kind)
{
    Description description = describe_linear_copy(to, from, size, kind);
    return RUNTIME(node_set_described(NULL, node, &description));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *parameters)
{
    return GET_MEMBER(node, Memset, memset, parameters);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *parameters)
{
    return RUNTIME(node_set_described(NULL, node, DESCRIBE(Memset, memset, parameters)));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *parameters)
{
    return GET_MEMBER(node, Host, host, parameters);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *parameters)
{
    return RUNTIME(node_set_described(NULL, node, DESCRIBE(Host, host, parameters)));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph)
{
    return GET_MEMBER(node, Graph, graph.graph, graph);
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           struct cudaMemAllocNodeParams *parameters)
{
    return GET_MEMBER(node, MemAlloc, alloc, parameters);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    return RUNTIME(executable_create(graph, flags, executable));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return RUNTIME(executable_create(graph, flags, executable));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return RUNTIME(executable_destroy(executable));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result)
{
    return RUNTIME(executable_update(executable, graph, result));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters)
{
    return RUNTIME(set_in_executable(executable, node, parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *parameters)
{
    Description description;
    return RUNTIME(set_in_executable(executable, node, describe_kernel(parameters, &description)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *parameters)
{
    return RUNTIME(
        set_in_executable(executable, node, DESCRIBE(Memcpy, memcpy.copyParams, parameters)));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void *to, const void *from, size_t size,
                                               enum cudaMemcpyKind kind)
{
    Description description = describe_linear_copy(to, from, size, kind);
    return RUNTIME(set_in_executable(executable, node, &description));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *parameters)
{
    return RUNTIME(set_in_executable(executable, node, DESCRIBE(Memset, memset, parameters)));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *parameters)
{
    return RUNTIME(set_in_executable(executable, node, DESCRIBE(Host, host, parameters)));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    Description description = {.type = cudaGraphNodeTypeGraph, .graph.graph = child};
    return RUNTIME(set_in_executable(executable, node, &description));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned *enabled)
{
    return RUNTIME(executable_get_enabled(executable, node, enabled));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned enabled)
{
    return RUNTIME(executable_set_enabled(executable, node, enabled));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value)
{
    return RUNTIME(graph_memory_get_attribute(device, attribute, value));
}

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    return RUNTIME(graph_memory_trim(device));
}
