/* The driver API: stream capture and graphs. Copies and fills need no context of their own, since
 * all contexts share one address space. */
#include "runtime/cuda/driver.h"
#include "runtime/executable.h"

/* Evaluates `read`, which fills in `work`, and adds that as a node. */
#define ADD_NODE(work, read) \
    DRIVER(API_THEN(read, graph_add_node(graph, dependencies, count, &(work), node)))

static cudaError_t read_kernel(const CUDA_KERNEL_NODE_PARAMS *kernel, Work *work)
{
    TRY(API_REQUIRE(kernel));
    *work = (Work){.type = cudaGraphNodeTypeKernel,
                   .launch = {.grid = {kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
                              .block = {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
                              .shared_bytes = kernel->sharedMemBytes,
                              .arguments = kernel->kernelParams}};
    TRY(driver_find_function(kernel->func ? (const void *)kernel->func : kernel->kern,
                             &work->launch.function));
    TRY(launch_read_extra(&work->launch, kernel->extra));
    return launch_check(&work->launch);
}

static cudaError_t read_copy(const CUDA_MEMCPY3D *copy, Work *work)
{
    work->type = cudaGraphNodeTypeMemcpy;
    TRY(driver_read_copy(copy, &work->copy));
    return copy_check(&work->copy);
}

static cudaError_t read_fill(const CUDA_MEMSET_NODE_PARAMS *set, Work *work)
{
    TRY(API_REQUIRE(set));
    *work = (Work){.type = cudaGraphNodeTypeMemset,
                   .fill = {set->dst, set->pitch, 0, set->width, set->height, 1, set->value,
                            set->elementSize}};
    return fill_check(&work->fill);
}

static cudaError_t read_host(const CUDA_HOST_NODE_PARAMS *host, Work *work)
{
    TRY(API_REQUIRE(host && host->fn));
    *work = (Work){.type = cudaGraphNodeTypeHost, .host = {host->fn, host->userData}};
    return cudaSuccess;
}

static cudaError_t is_capturing(CUstream stream, CUstreamCaptureStatus *status)
{
    enum cudaStreamCaptureStatus found;
    TRY(capture_get_info(stream, &found, NULL, NULL, NULL, NULL));
    return API_RESULT(status, (CUstreamCaptureStatus)found);
}

static cudaError_t exchange_mode(CUstreamCaptureMode *mode)
{
    TRY(API_REQUIRE(mode));
    enum cudaStreamCaptureMode converted = (enum cudaStreamCaptureMode)(*mode);
    TRY(capture_exchange_mode(&converted));
    return API_RESULT(mode, (CUstreamCaptureMode)converted);
}

static cudaError_t set_attribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                 const CUkernelNodeAttrValue *value)
{
    cudaLaunchAttributeValue converted;
    TRY(API_REQUIRE(value));
    CONVERT(converted, *value);
    return node_set_attribute(node, (cudaLaunchAttributeID)attribute, &converted);
}

CUresult cuGraphInstantiate_v2(CUgraphExec *executable, CUgraph graph, CUgraphNode *errorNode,
                               char *log, size_t logSize)
{
    if (errorNode)
        *errorNode = NULL;
    if (log && logSize)
        *log = 0;
    return cuGraphInstantiate(executable, graph, 0);
}

DRIVER_IN_STREAM(cuStreamBeginCapture, (CUstream stream, CUstreamCaptureMode mode),
                 capture_begin(stream, (enum cudaStreamCaptureMode)mode, NULL, NULL, 0))

DRIVER_IN_STREAM(cuStreamEndCapture, (CUstream stream, CUgraph *graph), capture_end(stream, graph))

DRIVER_IN_STREAM(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status),
                 is_capturing(stream, status))

DRIVER_IN_STREAM(cuGraphUpload, (CUgraphExec executable, CUstream stream),
                 executable_upload(executable, stream))

DRIVER_IN_STREAM(cuGraphLaunch, (CUgraphExec executable, CUstream stream),
                 executable_launch(executable, stream))

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    return DRIVER_WITHOUT_CONTEXT(exchange_mode(mode));
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    return DRIVER_WITHOUT_CONTEXT(flags ? cudaErrorInvalidValue : graph_create(false, graph));
}

CUresult cuGraphClone(CUgraph *clone, CUgraph original)
{
    return DRIVER_WITHOUT_CONTEXT(graph_clone(original, false, clone));
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return DRIVER_WITHOUT_CONTEXT(graph_user_destroy(graph));
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return DRIVER_WITHOUT_CONTEXT(graph_get_nodes(graph, false, nodes, count));
}

CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
    (void)flags;
    return DRIVER_WITHOUT_CONTEXT(graph_write_dot(graph, path));
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                             size_t count)
{
    Work work = {.type = cudaGraphNodeTypeEmpty};
    return ADD_NODE(work, cudaSuccess);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *parameters)
{
    Work work;
    return ADD_NODE(work, read_kernel(parameters, &work));
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context)
{
    (void)context;
    Work work;
    return ADD_NODE(work, read_copy(copy, &work));
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *parameters,
                              CUcontext context)
{
    (void)context;
    Work work;
    return ADD_NODE(work, read_fill(parameters, &work));
}

CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                            size_t count, const CUDA_HOST_NODE_PARAMS *parameters)
{
    Work work;
    return ADD_NODE(work, read_host(parameters, &work));
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                  size_t count, CUgraph child)
{
    Work work = {.type = cudaGraphNodeTypeGraph, .child = child};
    return ADD_NODE(work, graph_check(child));
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value)
{
    return DRIVER(set_attribute(node, attribute, value));
}

CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags)
{
    return DRIVER(executable_create(graph, flags, executable));
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    return DRIVER_WITHOUT_CONTEXT(executable_destroy(executable));
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *parameters)
{
    Work work;
    return DRIVER(
        API_THEN(read_kernel(parameters, &work), executable_set_work(executable, node, &work)));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_MEMCPY3D *copy, CUcontext context)
{
    (void)context;
    Work work;
    return DRIVER(API_THEN(read_copy(copy, &work), executable_set_work(executable, node, &work)));
}
