/* The driver API: symbols that cuda.h's names have left behind, but that clients still bind. */
#include "runtime/cuda/driver.h"

#undef cuCtxDestroy
#undef cuCtxPopCurrent
#undef cuCtxPushCurrent
#undef cuDeviceGetUuid
#undef cuDevicePrimaryCtxRelease
#undef cuDevicePrimaryCtxReset
#undef cuDevicePrimaryCtxSetFlags
#undef cuEventDestroy
#undef cuEventElapsedTime
#undef cuGetProcAddress
#undef cuGraphAddKernelNode
#undef cuGraphExecKernelNodeSetParams
#undef cuIpcOpenMemHandle
#undef cuMemHostRegister
#undef cuMemcpyDtoDAsync
#undef cuStreamDestroy

#define SAME_AS_V2(name, parameters, ...) \
    EXPORT CUresult name parameters       \
    {                                     \
        return name##_v2(__VA_ARGS__);    \
    }

SAME_AS_V2(cuCtxDestroy, (CUcontext context), context)
SAME_AS_V2(cuCtxPopCurrent, (CUcontext * context), context)
SAME_AS_V2(cuCtxPushCurrent, (CUcontext context), context)
SAME_AS_V2(cuDeviceGetUuid, (CUuuid * uuid, CUdevice device), uuid, device)
SAME_AS_V2(cuDevicePrimaryCtxRelease, (CUdevice device), device)
SAME_AS_V2(cuDevicePrimaryCtxReset, (CUdevice device), device)
SAME_AS_V2(cuDevicePrimaryCtxSetFlags, (CUdevice device, unsigned flags), device, flags)
SAME_AS_V2(cuEventDestroy, (CUevent event), event)
SAME_AS_V2(cuEventElapsedTime, (float *milliseconds, CUevent start, CUevent end), milliseconds,
           start, end)
SAME_AS_V2(cuIpcOpenMemHandle, (CUdeviceptr * pointer, CUipcMemHandle handle, unsigned flags),
           pointer, handle, flags)
SAME_AS_V2(cuMemHostRegister, (void *pointer, size_t size, unsigned flags), pointer, size, flags)
SAME_AS_V2(cuMemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream), to,
           from, size, stream)
SAME_AS_V2(cuStreamDestroy, (CUstream stream), stream)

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
