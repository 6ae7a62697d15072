/* The driver API: calls that programs link against and cupel lacks. Each fails, and names itself.
 */
#include "runtime/cuda/driver.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define UNSUPPORTED driver_result(runtime_unsupported(__func__))

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer)
{
    return UNSUPPORTED;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags)
{
    return UNSUPPORTED;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer)
{
    return UNSUPPORTED;
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    return UNSUPPORTED;
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    return UNSUPPORTED;
}

CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags)
{
    return UNSUPPORTED;
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type)
{
    return UNSUPPORTED;
}

CUresult cuProfilerInitialize(const char *configuration, const char *output, CUoutput_mode mode)
{
    return UNSUPPORTED;
}

CUresult cuModuleGetTexRef(CUtexref *reference, CUmodule module, const char *name)
{
    return UNSUPPORTED;
}

CUresult cuModuleGetSurfRef(CUsurfref *reference, CUmodule module, const char *name)
{
    return UNSUPPORTED;
}

CUresult cuParamSetTexRef(CUfunction function, int unit, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuSurfRefGetArray(CUarray *array, CUsurfref reference)
{
    return UNSUPPORTED;
}

CUresult cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned flags)
{
    return UNSUPPORTED;
}

CUresult cuTexRefCreate(CUtexref *reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefDestroy(CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetAddress(CUdeviceptr *pointer, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref reference, int axis)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetArray(CUarray *array, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetFlags(unsigned *flags, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref reference)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetAddress(size_t *offset, CUtexref reference, CUdeviceptr pointer, size_t size)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetAddress2D(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *descriptor,
                              CUdeviceptr pointer, size_t pitch)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetAddressMode(CUtexref reference, int axis, CUaddress_mode mode)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetArray(CUtexref reference, CUarray array, unsigned flags)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode mode)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetFlags(CUtexref reference, unsigned flags)
{
    return UNSUPPORTED;
}

CUresult cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels)
{
    return UNSUPPORTED;
}
