/* The runtime API: allocating and describing memory and arrays. */
#include "runtime/api.h"
#include "runtime/array.h"
#include "runtime/registry.h"

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return RUNTIME(memory_user_allocate(MEMORY_DEVICE, size, 0, pointer));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    return RUNTIME(memory_user_allocate_pitch(width, height, pointer, pitch));
}

static cudaError_t allocate_3d(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    size_t rows;
    if (!pointer)
        return cudaErrorInvalidValue;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
        return cudaErrorMemoryAllocation;
    *pointer = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return memory_user_allocate_pitch(extent.width, rows, &pointer->ptr, &pointer->pitch);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    return RUNTIME(allocate_3d(pointer, extent));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    return RUNTIME(memory_user_allocate(MEMORY_MANAGED, size, flags, pointer));
}

cudaError_t cudaFree(void *pointer)
{
    return RUNTIME(memory_user_free(address_of(pointer)));
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return RUNTIME(memory_user_allocate(MEMORY_PINNED, size, 0, pointer));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    return RUNTIME(memory_user_allocate(MEMORY_PINNED, size, flags, pointer));
}

cudaError_t cudaFreeHost(void *pointer)
{
    return RUNTIME(memory_user_free_pinned(pointer));
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    return RUNTIME(memory_register(pointer, size, flags));
}

cudaError_t cudaHostUnregister(void *pointer)
{
    return RUNTIME(memory_unregister(pointer));
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    return RUNTIME(memory_device_pointer(host, flags, device));
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *host)
{
    return RUNTIME(memory_host_flags(host, flags));
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    return RUNTIME(memory_get_info(available, total));
}

static struct cudaPointerAttributes describe(const void *pointer)
{
    static const enum cudaMemoryType types[] = {
        [MEMORY_DEVICE] = cudaMemoryTypeDevice,
        [MEMORY_MANAGED] = cudaMemoryTypeManaged,
        [MEMORY_PINNED] = cudaMemoryTypeHost,
        [MEMORY_REGISTERED] = cudaMemoryTypeHost,
    };
    uint64_t offset;
    const Allocation *allocation = memory_find(address_of(pointer), &offset);
    if (!allocation)
        return (struct cudaPointerAttributes){.device = cudaInvalidDeviceId,
                                              .hostPointer = (void *)pointer};
    return (struct cudaPointerAttributes){
        .type = types[allocation->kind],
        .device = allocation->ordinal,
        .devicePointer = pointer_to(allocation->pointer + offset),
        .hostPointer = allocation->host ? allocation->host + offset : NULL,
    };
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    return RUNTIME(API_RESULT(attributes, describe(pointer)));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location)
{
    return RUNTIME(API_THEN(
        API_REQUIRE(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy),
        memory_check_hint(address_of(pointer), size, location)));
}

RUNTIME_IN_STREAM(cudaMemPrefetchAsync,
                  (const void *pointer, size_t size, struct cudaMemLocation location,
                   unsigned flags, cudaStream_t stream),
                  API_THEN(stream_find(stream, &stream),
                           flags ? cudaErrorInvalidValue
                                 : memory_check_hint(address_of(pointer), size, location)))
RUNTIME_IN_STREAM(cudaStreamAttachMemAsync,
                  (cudaStream_t stream, void *pointer, size_t size, unsigned flags),
                  API_THEN(stream_find(stream, &stream),
                           memory_check_attachment(address_of(pointer), size, flags)))

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    uint64_t address, size;
    return RUNTIME(API_THEN(registry_find_variable(symbol, &address, &size),
                            API_RESULT(pointer, pointer_to(address))));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    uint64_t address, bytes;
    return RUNTIME(
        API_THEN(registry_find_variable(symbol, &address, &bytes), API_RESULT(size, bytes)));
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height, unsigned flags)
{
    struct cudaExtent extent = {width, height, 0};
    return RUNTIME(array_create(format, extent, flags, array));
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned flags)
{
    return RUNTIME(array_create(format, extent, flags, array));
}

cudaError_t cudaFreeArray(cudaArray_t array)
{
    return RUNTIME(array_destroy(array));
}

cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned *flags, cudaArray_t array)
{
    return RUNTIME(array_get_info(array, format, extent, flags));
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array)
{
    return RUNTIME(format ? array_get_info(array, format, NULL, NULL) : cudaErrorInvalidValue);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *format,
                                     struct cudaExtent extent, unsigned levels, unsigned flags)
{
    return RUNTIME(mipmapped_array_create(format, extent, levels, flags, mipmap));
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level)
{
    return RUNTIME(mipmapped_array_level(mipmap, level, array));
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap)
{
    return RUNTIME(mipmapped_array_destroy(mipmap));
}
