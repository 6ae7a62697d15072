/* The driver API: memory and events that processes share. */
#include "runtime/cuda/driver.h"
#include "runtime/event.h"
#include "runtime/virtual.h"

static cudaError_t open_memory(const CUipcMemHandle *handle, CUdeviceptr *pointer)
{
    void *memory;
    TRY(API_REQUIRE(pointer));
    TRY(sharing_import_memory(handle, &memory));
    return API_RESULT(pointer, address_of(memory));
}

static cudaError_t check_request(const void *result, CUmemAllocationHandleType type)
{
    TRY(sharing_check());
    return API_REQUIRE(result && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
}

static cudaError_t import_physical(int file, CUmemGenericAllocationHandle *handle)
{
    Physical *physical;
    TRY(physical_import(file, &physical));
    return API_RESULT(handle, address_of(physical));
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer)
{
    return DRIVER(sharing_export_memory(pointer, handle));
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags)
{
    return DRIVER(flags > CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS ? cudaErrorInvalidValue
                                                             : open_memory(&handle, pointer));
}

CUresult cuIpcCloseMemHandle(CUdeviceptr pointer)
{
    return DRIVER(sharing_close_memory(pointer));
}

CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event)
{
    return DRIVER(event_export(event, handle));
}

CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle)
{
    return DRIVER(event_import(&handle, event));
}

CUresult cuMemExportToShareableHandle(void *shareable, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long flags)
{
    return DRIVER_WITHOUT_CONTEXT(API_THEN(check_request(flags ? NULL : shareable, type),
                                           physical_export(pointer_to(handle), shareable)));
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *handle, void *shareable,
                                        CUmemAllocationHandleType type)
{
    return DRIVER_WITHOUT_CONTEXT(
        API_THEN(check_request(handle, type), import_physical((int)address_of(shareable), handle)));
}
