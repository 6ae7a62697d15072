/* The driver API: calls that programs link against and cupel lacks. Each fails, and names itself.
 * They are weak, which keeps them out of `cupel surface`. */
#include "runtime/cuda/driver.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REFUSAL(name, parameters)                         \
    __attribute__((weak)) CUresult name parameters        \
    {                                                     \
        return driver_result(runtime_unsupported(#name)); \
    }

REFUSAL(cuProfilerInitialize, (const char *configuration, const char *output, CUoutput_mode mode))
REFUSAL(cuModuleGetTexRef, (CUtexref * reference, CUmodule module, const char *name))
REFUSAL(cuModuleGetSurfRef, (CUsurfref * reference, CUmodule module, const char *name))
REFUSAL(cuParamSetTexRef, (CUfunction function, int unit, CUtexref reference))
REFUSAL(cuSurfRefGetArray, (CUarray * array, CUsurfref reference))
REFUSAL(cuSurfRefSetArray, (CUsurfref reference, CUarray array, unsigned flags))
REFUSAL(cuTexRefCreate, (CUtexref * reference))
REFUSAL(cuTexRefDestroy, (CUtexref reference))
REFUSAL(cuTexRefGetAddress, (CUdeviceptr * pointer, CUtexref reference))
REFUSAL(cuTexRefGetAddressMode, (CUaddress_mode * mode, CUtexref reference, int axis))
REFUSAL(cuTexRefGetArray, (CUarray * array, CUtexref reference))
REFUSAL(cuTexRefGetFilterMode, (CUfilter_mode * mode, CUtexref reference))
REFUSAL(cuTexRefGetFlags, (unsigned *flags, CUtexref reference))
REFUSAL(cuTexRefGetFormat, (CUarray_format * format, int *channels, CUtexref reference))
REFUSAL(cuTexRefSetAddress, (size_t *offset, CUtexref reference, CUdeviceptr pointer, size_t size))
REFUSAL(cuTexRefSetAddress2D, (CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *descriptor,
                               CUdeviceptr pointer, size_t pitch))
REFUSAL(cuTexRefSetAddressMode, (CUtexref reference, int axis, CUaddress_mode mode))
REFUSAL(cuTexRefSetArray, (CUtexref reference, CUarray array, unsigned flags))
REFUSAL(cuTexRefSetFilterMode, (CUtexref reference, CUfilter_mode mode))
REFUSAL(cuTexRefSetFlags, (CUtexref reference, unsigned flags))
REFUSAL(cuTexRefSetFormat, (CUtexref reference, CUarray_format format, int channels))
REFUSAL(cuTensorMapEncodeTiled,
        (CUtensorMap * map, CUtensorMapDataType type, cuuint32_t rank, void *address,
         const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
         const cuuint32_t *steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
         CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill))
REFUSAL(cuTensorMapEncodeIm2col,
        (CUtensorMap * map, CUtensorMapDataType type, cuuint32_t rank, void *address,
         const cuuint64_t *sizes, const cuuint64_t *strides, const int *lower, const int *upper,
         cuuint32_t channels, cuuint32_t pixels, const cuuint32_t *steps,
         CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
         CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill))
REFUSAL(cuDeviceGetDevResource, (CUdevice device, CUdevResource *resource, CUdevResourceType type))
REFUSAL(cuCtxGetDevResource, (CUcontext context, CUdevResource *resource, CUdevResourceType type))
REFUSAL(cuDevResourceGenerateDesc,
        (CUdevResourceDesc * description, CUdevResource *resources, unsigned int count))
REFUSAL(cuGreenCtxCreate,
        (CUgreenCtx * context, CUdevResourceDesc description, CUdevice device, unsigned int flags))
REFUSAL(cuGreenCtxDestroy, (CUgreenCtx context))
REFUSAL(cuGreenCtxGetId, (CUgreenCtx context, unsigned long long *id))
REFUSAL(cuGreenCtxStreamCreate,
        (CUstream * stream, CUgreenCtx context, unsigned int flags, int priority))
REFUSAL(cuCtxFromGreenCtx, (CUcontext * context, CUgreenCtx green))
REFUSAL(cuGraphicsMapResources,
        (unsigned int count, CUgraphicsResource *resources, CUstream stream))
REFUSAL(cuGraphicsUnmapResources,
        (unsigned int count, CUgraphicsResource *resources, CUstream stream))
REFUSAL(cuGraphicsResourceGetMappedPointer,
        (CUdeviceptr * pointer, size_t *size, CUgraphicsResource resource))
REFUSAL(cuGraphicsSubResourceGetMappedArray,
        (CUarray * array, CUgraphicsResource resource, unsigned int index, unsigned int level))
REFUSAL(cuGraphicsResourceSetMapFlags, (CUgraphicsResource resource, unsigned int flags))
REFUSAL(cuGraphicsUnregisterResource, (CUgraphicsResource resource))

#undef cuGraphicsResourceSetMapFlags
EXPORT CUresult cuGraphicsResourceSetMapFlags(CUgraphicsResource resource, unsigned int flags);
REFUSAL(cuGraphicsResourceSetMapFlags, (CUgraphicsResource resource, unsigned int flags))
