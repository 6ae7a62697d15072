/* The driver API: allocating and describing memory. */
#include "runtime/cuda/driver.h"
#include "runtime/pool.h"
#include "runtime/sharing.h"
#include "runtime/virtual.h"

/* Evaluates a call that yields `host_typed`, and gives that to the user as a CUdeviceptr. */
#define AS_ADDRESS(pointer, host_typed, call) \
    API_THEN(API_THEN(API_REQUIRE(pointer), call), API_RESULT(pointer, address_of(host_typed)))

static struct cudaMemLocation read_location(CUmemLocation location)
{
    return (struct cudaMemLocation){(enum cudaMemLocationType)location.type, location.id};
}

static cudaError_t allocate(MemoryKind kind, size_t size, unsigned flags, CUdeviceptr *pointer)
{
    void *memory = NULL;
    return AS_ADDRESS(pointer, memory,
                      size ? memory_user_allocate(kind, size, flags, &memory)
                           : cudaErrorInvalidValue);
}

static cudaError_t allocate_ordered(Pool *pool, bool current_pool, size_t size, CUstream stream,
                                    CUdeviceptr *pointer)
{
    void *memory = NULL;
    return AS_ADDRESS(pointer, memory,
                      current_pool ? pool_allocate_from_current(size, stream, &memory)
                                   : pool_allocate(pool, size, stream, &memory));
}

static cudaError_t get_range(CUdeviceptr pointer, CUdeviceptr *base, size_t *size)
{
    uint64_t offset;
    const Allocation *allocation = memory_find(pointer, &offset);
    if (!allocation)
        return cudaErrorSymbolNotFound;
    if (base)
        *base = pointer - offset;
    if (size)
        *size = allocation->size;
    return cudaSuccess;
}

/* Every attribute of unknown memory is 0. */
static cudaError_t get_attribute(CUdeviceptr pointer, CUpointer_attribute attribute, void *value)
{
    static const Allocation unknown = {0};
    uint64_t offset = 0;
    const Allocation *found = memory_find(pointer, &offset), *memory = found ? found : &unknown;
    bool on_host = memory->kind == MEMORY_PINNED || memory->kind == MEMORY_REGISTERED;
    uint64_t *wide = value;
    unsigned *narrow = value;
    TRY(API_REQUIRE(value));
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: *wide = address_of(memory->context); break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *wide = memory->pointer + offset; break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        *wide = memory->host ? address_of(memory->host + offset) : 0;
        break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: *wide = memory->id; break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *wide = found ? pointer - offset : 0; break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *wide = memory->size; break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        *wide = memory->pooled ? address_of(pool_of(memory->pooled)) : 0;
        break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *narrow = !found ? 0 : on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *narrow = memory->kind == MEMORY_MANAGED; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *narrow = found ? memory->ordinal : CU_DEVICE_INVALID;
        break;
    case CU_POINTER_ATTRIBUTE_MAPPED: *narrow = found != NULL; break;
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        *narrow = found ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0;
        break;
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE: *narrow = 0; break;
    default: return cudaErrorInvalidValue;
    }
    return cudaSuccess;
}

static cudaError_t get_attributes(CUdeviceptr pointer, unsigned count,
                                  const CUpointer_attribute *attributes, void **values)
{
    TRY(API_REQUIRE(attributes && values));
    for (unsigned i = 0; i < count; i++)
        TRY(get_attribute(pointer, attributes[i], values[i]));
    return cudaSuccess;
}

static cudaError_t create_pool(const CUmemPoolProps *properties, Pool **pool)
{
    struct cudaMemPoolProps converted;
    TRY(API_REQUIRE(properties));
    CONVERT(converted, *properties);
    return pool_create(&converted, pool);
}

static cudaError_t get_default_pool(const CUmemLocation *location, CUmemAllocationType type,
                                    Pool **pool)
{
    TRY(API_REQUIRE(location));
    if (location->type != CU_MEM_LOCATION_TYPE_DEVICE || type != CU_MEM_ALLOCATION_TYPE_PINNED)
        return runtime_unsupported("a default pool of host or managed memory");
    return pool_get_default(location->id, pool);
}

static cudaError_t get_pool_access(Pool *pool, const CUmemLocation *location,
                                   CUmemAccess_flags *flags)
{
    enum cudaMemAccessFlags access;
    TRY(API_REQUIRE(location));
    struct cudaMemLocation converted = read_location(*location);
    TRY(pool_get_access(pool, &converted, &access));
    return API_RESULT(flags, (CUmemAccess_flags)access);
}

static cudaError_t set_pool_access(Pool *pool, const CUmemAccessDesc *access, size_t count)
{
    TRY(API_REQUIRE(access));
    for (size_t i = 0; i < count; i++) {
        struct cudaMemAccessDesc converted;
        CONVERT(converted, access[i]);
        TRY(pool_set_access(pool, &converted, 1));
    }
    return cudaSuccess;
}

static cudaError_t create_physical(size_t size, const CUmemAllocationProp *properties,
                                   CUmemGenericAllocationHandle *handle)
{
    Physical *physical = NULL;
    TRY(API_REQUIRE(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED));
    if (properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE)
        return runtime_unsupported("cuMemCreate of host memory");
    if (properties->requestedHandleTypes)
        TRY(sharing_check());
    return AS_ADDRESS(handle, physical, physical_create(properties->location.id, size, &physical));
}

static cudaError_t describe_physical(CUmemGenericAllocationHandle handle,
                                     CUmemAllocationProp *properties)
{
    CUmemAllocationProp result = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                  .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    TRY(physical_get_ordinal(pointer_to(handle), &result.location.id));
    return API_RESULT(properties, result);
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    return DRIVER(memory_get_info(available, total));
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size)
{
    return DRIVER(allocate(MEMORY_DEVICE, size, 0, pointer));
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags)
{
    return DRIVER(allocate(MEMORY_MANAGED, size, flags, pointer));
}

CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned elementBytes)
{
    void *memory = NULL;
    bool valid = width && height && (elementBytes == 4 || elementBytes == 8 || elementBytes == 16);
    return DRIVER(AS_ADDRESS(pointer, memory,
                             valid ? memory_user_allocate_pitch(width, height, &memory, pitch)
                                   : cudaErrorInvalidValue));
}

CUresult cuMemFree(CUdeviceptr pointer)
{
    return DRIVER(memory_user_free(pointer));
}

CUresult cuMemAllocHost(void **pointer, size_t size)
{
    return DRIVER(memory_user_allocate(MEMORY_PINNED, size, 0, pointer));
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags)
{
    return DRIVER(memory_user_allocate(MEMORY_PINNED, size, flags, pointer));
}

CUresult cuMemFreeHost(void *pointer)
{
    return DRIVER(memory_user_free_pinned(pointer));
}

CUresult cuMemHostRegister(void *pointer, size_t size, unsigned flags)
{
    return DRIVER(memory_register(pointer, size, flags));
}

CUresult cuMemHostUnregister(void *pointer)
{
    return DRIVER(memory_unregister(pointer));
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *device, void *host, unsigned flags)
{
    void *memory = NULL;
    return DRIVER(AS_ADDRESS(device, memory, memory_device_pointer(host, flags, &memory)));
}

CUresult cuMemHostGetFlags(unsigned *flags, void *host)
{
    return DRIVER(memory_host_flags(host, flags));
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr pointer)
{
    return DRIVER(get_range(pointer, base, size));
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    return DRIVER_WITHOUT_CONTEXT(memory_find(pointer, NULL)
                                      ? get_attribute(pointer, attribute, value)
                                      : cudaErrorInvalidValue);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr pointer)
{
    return DRIVER_WITHOUT_CONTEXT(get_attributes(pointer, count, attributes, values));
}

CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUmemLocation location)
{
    bool known =
        advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY;
    return DRIVER(known ? memory_check_hint(pointer, size, read_location(location))
                        : cudaErrorInvalidValue);
}

DRIVER_IN_STREAM(cuMemPrefetchAsync,
                 (CUdeviceptr pointer, size_t size, CUmemLocation location, unsigned flags,
                  CUstream stream),
                 API_THEN(stream_find(stream, &stream),
                          flags ? cudaErrorInvalidValue
                                : memory_check_hint(pointer, size, read_location(location))))

DRIVER_IN_STREAM(cuMemAllocAsync, (CUdeviceptr * pointer, size_t size, CUstream stream),
                 allocate_ordered(NULL, true, size, stream, pointer))

DRIVER_IN_STREAM(cuMemAllocFromPoolAsync,
                 (CUdeviceptr * pointer, size_t size, CUmemoryPool pool, CUstream stream),
                 allocate_ordered(pool, false, size, stream, pointer))

DRIVER_IN_STREAM(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream), pool_free(pointer, stream))

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(pool_get_default(device, pool));
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(pool_get_current(device, pool));
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool)
{
    return DRIVER_WITHOUT_CONTEXT(pool_set_current(device, pool));
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                CUmemAllocationType type)
{
    return DRIVER_WITHOUT_CONTEXT(get_default_pool(location, type, pool));
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    return DRIVER_WITHOUT_CONTEXT(create_pool(properties, pool));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool)
{
    return DRIVER_WITHOUT_CONTEXT(pool_user_destroy(pool));
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytesToKeep)
{
    return DRIVER_WITHOUT_CONTEXT(pool_trim(pool, bytesToKeep));
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    return DRIVER_WITHOUT_CONTEXT(pool_get_attribute(pool, (enum cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    return DRIVER_WITHOUT_CONTEXT(pool_set_attribute(pool, (enum cudaMemPoolAttr)attribute, value));
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location)
{
    return DRIVER_WITHOUT_CONTEXT(get_pool_access(pool, location, flags));
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *access, size_t count)
{
    return DRIVER_WITHOUT_CONTEXT(set_pool_access(pool, access, count));
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option)
{
    bool valid = properties && option <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED;
    return DRIVER_WITHOUT_CONTEXT(valid ? API_RESULT(granularity, VIRTUAL_GRANULARITY)
                                        : cudaErrorInvalidValue);
}

CUresult cuMemAddressReserve(CUdeviceptr *pointer, size_t size, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags)
{
    uint64_t address = hint;
    return DRIVER_WITHOUT_CONTEXT(API_THEN(
        pointer && !flags ? virtual_reserve(size, alignment, &address) : cudaErrorInvalidValue,
        API_RESULT(pointer, address)));
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t size)
{
    return DRIVER_WITHOUT_CONTEXT(virtual_free(pointer, size));
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags)
{
    return DRIVER_WITHOUT_CONTEXT(flags ? cudaErrorInvalidValue
                                        : create_physical(size, properties, handle));
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    return DRIVER_WITHOUT_CONTEXT(physical_release(pointer_to(handle)));
}

CUresult cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags)
{
    return DRIVER_WITHOUT_CONTEXT(offset || flags ? cudaErrorInvalidValue
                                                  : virtual_map(pointer, size, pointer_to(handle)));
}

CUresult cuMemUnmap(CUdeviceptr pointer, size_t size)
{
    return DRIVER_WITHOUT_CONTEXT(virtual_unmap(pointer, size));
}

/* Every device can reach mapped memory from the start. */
CUresult cuMemSetAccess(CUdeviceptr pointer, size_t size, const CUmemAccessDesc *access,
                        size_t count)
{
    return DRIVER_WITHOUT_CONTEXT(access && count ? virtual_check_mapped(pointer, size)
                                                  : cudaErrorInvalidValue);
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle)
{
    return DRIVER_WITHOUT_CONTEXT(describe_physical(handle, properties));
}
