/* The driver API: symbols that cuda.h's names have left behind, but that clients still bind. */
#include "runtime/cuda/driver.h"

#undef cuDeviceGetUuid
#undef cuDevicePrimaryCtxRelease
#undef cuEventElapsedTime
#undef cuGetProcAddress
#undef cuGraphAddKernelNode
#undef cuGraphExecKernelNodeSetParams

EXPORT CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    return cuDeviceGetUuid_v2(uuid, device);
}

EXPORT CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    return cuDevicePrimaryCtxRelease_v2(device);
}

EXPORT CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return cuEventElapsedTime_v2(milliseconds, start, end);
}

EXPORT CUresult cuGetProcAddress(const char *symbol, void **function, int version, cuuint64_t flags)
{
    CUresult result = cuGetProcAddress_v2(symbol, function, version, flags, NULL);
    return result == CUDA_SUCCESS && !*function ? CUDA_ERROR_NOT_FOUND : result;
}

/* The older struct ends before `kern`. */
static const CUDA_KERNEL_NODE_PARAMS *widen(const void *older, CUDA_KERNEL_NODE_PARAMS *parameters)
{
    *parameters = (CUDA_KERNEL_NODE_PARAMS){0};
    return older ? memcpy(parameters, older, offsetof(CUDA_KERNEL_NODE_PARAMS, kern)) : NULL;
}

EXPORT CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph,
                                     const CUgraphNode *dependencies, size_t count,
                                     const void *older)
{
    CUDA_KERNEL_NODE_PARAMS parameters;
    return cuGraphAddKernelNode_v2(node, graph, dependencies, count, widen(older, &parameters));
}

EXPORT CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                               const void *older)
{
    CUDA_KERNEL_NODE_PARAMS parameters;
    return cuGraphExecKernelNodeSetParams_v2(executable, node, widen(older, &parameters));
}
