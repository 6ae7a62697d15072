/* The driver API: copies and fills. */
#include "runtime/array.h"
#include "runtime/cuda/driver.h"

/* One side of a copy, as the driver API's structs describe it. */
typedef struct {
    CUmemorytype type;
    struct cudaPos position;
    uint64_t address; /* of the memory, or the array */
    size_t pitch, height;
} Place;

static Place at(CUmemorytype type, uint64_t address)
{
    return (Place){.type = type, .address = address};
}

static Place on_host(const void *pointer)
{
    return at(CU_MEMORYTYPE_HOST, address_of(pointer));
}

static Place on_device(CUdeviceptr pointer)
{
    return at(CU_MEMORYTYPE_DEVICE, pointer);
}

static Place anywhere(CUdeviceptr pointer)
{
    return at(CU_MEMORYTYPE_UNIFIED, pointer);
}

static Place in_array(CUarray array, size_t offset)
{
    return (Place){.type = CU_MEMORYTYPE_ARRAY, .position.x = offset, .address = address_of(array)};
}

static uint64_t choose_address(CUmemorytype type, const void *host, CUdeviceptr device,
                               CUarray array)
{
    if (type == CU_MEMORYTYPE_ARRAY)
        return address_of(array);
    return type == CU_MEMORYTYPE_HOST ? address_of(host) : device;
}

/* The `src` or `dst` side of a struct, with what only three dimensions have given apart. */
#define PLACE(copy, side, z, height)                                                            \
    ((Place){(copy)->side##MemoryType,                                                          \
             {(copy)->side##XInBytes, (copy)->side##Y, z},                                      \
             choose_address((copy)->side##MemoryType, (copy)->side##Host, (copy)->side##Device, \
                            (copy)->side##Array),                                               \
             (copy)->side##Pitch,                                                               \
             height})

static cudaError_t read_place(Place place, const Copy *copy, CopySide *side)
{
    TRY(API_REQUIRE(place.type >= CU_MEMORYTYPE_HOST && place.type <= CU_MEMORYTYPE_UNIFIED));
    if (place.type == CU_MEMORYTYPE_ARRAY)
        return array_side(pointer_to(place.address), place.position, copy, side);
    side->pitch = place.pitch ? place.pitch : copy->width;
    side->slice_pitch = side->pitch * (place.height ? place.height : copy->height);
    side->address = place.address + place.position.z * side->slice_pitch +
                    place.position.y * side->pitch + place.position.x;
    side->on_device = place.type == CU_MEMORYTYPE_DEVICE;
    return cudaSuccess;
}

static cudaError_t read_places(Place to, Place from, Copy *copy)
{
    TRY(read_place(to, copy, &copy->to));
    return read_place(from, copy, &copy->from);
}

static cudaError_t copy_1d(Place to, Place from, size_t size, Order order)
{
    Copy copy = copy_linear(0, 0, size);
    TRY(read_places(to, from, &copy));
    return copy_submit(&copy, order);
}

static cudaError_t copy_peer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                             CUcontext from_context, size_t size, Order order)
{
    if (!context_is_valid(to_context) || !context_is_valid(from_context))
        return cudaErrorDeviceUninitialized;
    Copy copy = copy_linear(0, 0, size);
    TRY(read_places(on_device(to), on_device(from), &copy));
    return copy_submit_between_devices(&copy, order);
}

static cudaError_t copy_2d(const CUDA_MEMCPY2D *description, Order order)
{
    TRY(API_REQUIRE(description));
    Copy copy = {.width = description->WidthInBytes, .height = description->Height, .depth = 1};
    TRY(read_places(PLACE(description, dst, 0, 0), PLACE(description, src, 0, 0), &copy));
    return copy_submit(&copy, order);
}

cudaError_t driver_read_copy(const CUDA_MEMCPY3D *description, Copy *copy)
{
    TRY(API_REQUIRE(description));
    *copy = (Copy){.width = description->WidthInBytes,
                   .height = description->Height,
                   .depth = description->Depth};
    return read_places(PLACE(description, dst, description->dstZ, description->dstHeight),
                       PLACE(description, src, description->srcZ, description->srcHeight), copy);
}

static cudaError_t copy_3d(const CUDA_MEMCPY3D *description, Order order)
{
    Copy copy;
    TRY(driver_read_copy(description, &copy));
    return copy_submit(&copy, order);
}

static cudaError_t copy_3d_peer(const CUDA_MEMCPY3D_PEER *peer, Order order)
{
    CUDA_MEMCPY3D description;
    Copy copy;
    TRY(API_REQUIRE(peer));
    CONVERT(description, *peer);
    TRY(driver_read_copy(&description, &copy));
    return copy_submit_between_devices(&copy, order);
}

/* Each attribute covers the copies from its start to the next one's. */
static cudaError_t copy_batch(const CUdeviceptr *to, const CUdeviceptr *from, const size_t *sizes,
                              size_t count, const CUmemcpyAttributes *attributes,
                              const size_t *starts, size_t attribute_count, CUstream stream)
{
    TRY(API_REQUIRE(to && from && sizes && attributes && starts && attribute_count));
    bool must_finish = false;
    for (size_t i = 0, attribute = 0; i < count; i++) {
        attribute += attribute + 1 < attribute_count && starts[attribute + 1] <= i;
        CUmemcpySrcAccessOrder access = attributes[attribute].srcAccessOrder;
        /* A pageable source is otherwise read at once. */
        if (access == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && !memory_find(from[i], NULL))
            TRY(stream_synchronize(stream));
        must_finish |= access == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
        TRY(copy_1d(anywhere(to[i]), anywhere(from[i]), sizes[i], IN_STREAM(stream)));
    }
    return must_finish ? stream_synchronize(stream) : cudaSuccess;
}

static cudaError_t fill_2d(CUdeviceptr to, size_t pitch, uint32_t value, uint32_t element_bytes,
                           size_t width, size_t height, Order order)
{
    return fill_submit(&(Fill){to, pitch, 0, width, height, 1, value, element_bytes}, order);
}

DRIVER_BLOCKING(cuMemcpy, (CUdeviceptr to, CUdeviceptr from, size_t size),
                copy_1d(anywhere(to), anywhere(from), size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream),
                 copy_1d(anywhere(to), anywhere(from), size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyHtoD, (CUdeviceptr to, const void *from, size_t size),
                copy_1d(on_device(to), on_host(from), size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyHtoDAsync,
                 (CUdeviceptr to, const void *from, size_t size, CUstream stream),
                 copy_1d(on_device(to), on_host(from), size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyDtoH, (void *to, CUdeviceptr from, size_t size),
                copy_1d(on_host(to), on_device(from), size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t size, CUstream stream),
                 copy_1d(on_host(to), on_device(from), size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyDtoD, (CUdeviceptr to, CUdeviceptr from, size_t size),
                copy_1d(on_device(to), on_device(from), size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyDtoDAsync,
                 (CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream),
                 copy_1d(on_device(to), on_device(from), size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyPeer,
                (CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                 size_t size),
                copy_peer(to, toContext, from, fromContext, size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyPeerAsync,
                 (CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                  size_t size, CUstream stream),
                 copy_peer(to, toContext, from, fromContext, size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyHtoA, (CUarray to, size_t offset, const void *from, size_t size),
                copy_1d(in_array(to, offset), on_host(from), size, BLOCKING))

DRIVER_BLOCKING(cuMemcpyAtoH, (void *to, CUarray from, size_t offset, size_t size),
                copy_1d(on_host(to), in_array(from, offset), size, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyHtoAAsync,
                 (CUarray to, size_t offset, const void *from, size_t size, CUstream stream),
                 copy_1d(in_array(to, offset), on_host(from), size, IN_STREAM(stream)))

DRIVER_IN_STREAM(cuMemcpyAtoHAsync,
                 (void *to, CUarray from, size_t offset, size_t size, CUstream stream),
                 copy_1d(on_host(to), in_array(from, offset), size, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpyDtoA, (CUarray to, size_t offset, CUdeviceptr from, size_t size),
                copy_1d(in_array(to, offset), on_device(from), size, BLOCKING))

DRIVER_BLOCKING(cuMemcpyAtoD, (CUdeviceptr to, CUarray from, size_t offset, size_t size),
                copy_1d(on_device(to), in_array(from, offset), size, BLOCKING))

DRIVER_BLOCKING(cuMemcpyAtoA,
                (CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t size),
                copy_1d(in_array(to, toOffset), in_array(from, fromOffset), size, BLOCKING))

DRIVER_BLOCKING(cuMemcpy2DUnaligned, (const CUDA_MEMCPY2D *copy), copy_2d(copy, BLOCKING))

DRIVER_IN_STREAM(cuMemcpyBatchAsync,
                 (CUdeviceptr * to, CUdeviceptr *from, size_t *sizes, size_t count,
                  CUmemcpyAttributes *attributes, size_t *attributeStarts, size_t attributeCount,
                  CUstream stream),
                 copy_batch(to, from, sizes, count, attributes, attributeStarts, attributeCount,
                            stream))

DRIVER_BLOCKING(cuMemcpy2D, (const CUDA_MEMCPY2D *copy), copy_2d(copy, BLOCKING))

DRIVER_IN_STREAM(cuMemcpy2DAsync, (const CUDA_MEMCPY2D *copy, CUstream stream),
                 copy_2d(copy, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpy3D, (const CUDA_MEMCPY3D *copy), copy_3d(copy, BLOCKING))

DRIVER_IN_STREAM(cuMemcpy3DAsync, (const CUDA_MEMCPY3D *copy, CUstream stream),
                 copy_3d(copy, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemcpy3DPeer, (const CUDA_MEMCPY3D_PEER *copy), copy_3d_peer(copy, BLOCKING))

DRIVER_IN_STREAM(cuMemcpy3DPeerAsync, (const CUDA_MEMCPY3D_PEER *copy, CUstream stream),
                 copy_3d_peer(copy, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD8, (CUdeviceptr to, unsigned char value, size_t count),
                fill_2d(to, 0, value, sizeof value, count, 1, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD8Async,
                 (CUdeviceptr to, unsigned char value, size_t count, CUstream stream),
                 fill_2d(to, 0, value, sizeof value, count, 1, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD2D8,
                (CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height),
                fill_2d(to, pitch, value, sizeof value, width, height, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD2D8Async,
                 (CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height,
                  CUstream stream),
                 fill_2d(to, pitch, value, sizeof value, width, height, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD16, (CUdeviceptr to, unsigned short value, size_t count),
                fill_2d(to, 0, value, sizeof value, count, 1, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD16Async,
                 (CUdeviceptr to, unsigned short value, size_t count, CUstream stream),
                 fill_2d(to, 0, value, sizeof value, count, 1, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD2D16,
                (CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height),
                fill_2d(to, pitch, value, sizeof value, width, height, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD2D16Async,
                 (CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height,
                  CUstream stream),
                 fill_2d(to, pitch, value, sizeof value, width, height, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD32, (CUdeviceptr to, unsigned value, size_t count),
                fill_2d(to, 0, value, sizeof value, count, 1, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD32Async, (CUdeviceptr to, unsigned value, size_t count, CUstream stream),
                 fill_2d(to, 0, value, sizeof value, count, 1, IN_STREAM(stream)))

DRIVER_BLOCKING(cuMemsetD2D32,
                (CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height),
                fill_2d(to, pitch, value, sizeof value, width, height, BLOCKING))

DRIVER_IN_STREAM(cuMemsetD2D32Async,
                 (CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height,
                  CUstream stream),
                 fill_2d(to, pitch, value, sizeof value, width, height, IN_STREAM(stream)))
