/* The runtime API: copies and fills. */
#include "runtime/api.h"
#include "runtime/array.h"
#include "runtime/registry.h"

/* Defines a call that blocks, and its Async form with one more parameter. */
#define UNPACK(...) __VA_ARGS__
#define BOTH_FORMS(name, parameters, function, ...)                          \
    RUNTIME_BLOCKING(name, parameters, function(__VA_ARGS__, BLOCKING))      \
    RUNTIME_IN_STREAM(name##Async, (UNPACK parameters, cudaStream_t stream), \
                      function(__VA_ARGS__, IN_STREAM(stream)))

/* One side of a 2-D copy: an array and a place in it, or else a pointer and its pitch. */
typedef struct {
    cudaArray_const_t array;
    size_t x, y;
    const void *pointer;
    size_t pitch;
    bool is_array;
} Plane;

static Plane in_array(cudaArray_const_t array, size_t x, size_t y)
{
    return (Plane){.array = array, .x = x, .y = y, .is_array = true};
}

static Plane in_memory(const void *pointer, size_t pitch)
{
    return (Plane){.pointer = pointer, .pitch = pitch};
}

static cudaError_t submit(Copy *copy, enum cudaMemcpyKind kind, Order order)
{
    TRY(copy_set_kind(copy, kind));
    return copy_submit(copy, order);
}

static cudaError_t copy_1d(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
                           Order order)
{
    Copy copy = copy_linear(address_of(to), address_of(from), size);
    return submit(&copy, kind, order);
}

static cudaError_t copy_peer(void *to, int to_device, const void *from, int from_device,
                             size_t size, Order order)
{
    TRY(runtime_check_ordinal(to_device));
    TRY(runtime_check_ordinal(from_device));
    Copy copy = copy_linear(address_of(to), address_of(from), size);
    copy.to.on_device = copy.from.on_device = true;
    return copy_submit_between_devices(&copy, order);
}

static cudaError_t locate_symbol(const void *symbol, size_t offset, size_t size, CopySide *side)
{
    uint64_t address, symbol_size;
    TRY(registry_find_variable(symbol, &address, &symbol_size));
    if (offset > symbol_size || size > symbol_size - offset)
        return cudaErrorInvalidValue;
    side->address = address + offset;
    side->on_device = true;
    return cudaSuccess;
}

static cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                                  enum cudaMemcpyKind kind, Order order)
{
    Copy copy = copy_linear(0, address_of(from), size);
    TRY(locate_symbol(symbol, offset, size, &copy.to));
    return submit(&copy, kind, order);
}

static cudaError_t copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                                    enum cudaMemcpyKind kind, Order order)
{
    Copy copy = copy_linear(address_of(to), 0, size);
    TRY(locate_symbol(symbol, offset, size, &copy.from));
    return submit(&copy, kind, order);
}

static cudaError_t locate_plane(Plane plane, const Copy *copy, CopySide *side)
{
    if (plane.is_array)
        return array_side(plane.array, (struct cudaPos){plane.x, plane.y, 0}, copy, side);
    *side = (CopySide){.address = address_of(plane.pointer), .pitch = plane.pitch};
    return copy->height > 1 && plane.pitch < copy->width ? cudaErrorInvalidPitchValue : cudaSuccess;
}

static cudaError_t copy_2d(Plane to, Plane from, size_t width, size_t height,
                           enum cudaMemcpyKind kind, Order order)
{
    Copy copy = {.width = width, .height = height, .depth = 1};
    TRY(locate_plane(to, &copy, &copy.to));
    TRY(locate_plane(from, &copy, &copy.from));
    return submit(&copy, kind, order);
}

static cudaError_t copy_to_array(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                                 enum cudaMemcpyKind kind, Order order)
{
    Copy copy = copy_linear(0, address_of(from), size);
    TRY(array_linear_side(to, x, y, size, &copy.to));
    return submit(&copy, kind, order);
}

static cudaError_t copy_from_array(void *to, cudaArray_const_t from, size_t x, size_t y,
                                   size_t size, enum cudaMemcpyKind kind, Order order)
{
    Copy copy = copy_linear(address_of(to), 0, size);
    TRY(array_linear_side(from, x, y, size, &copy.from));
    return submit(&copy, kind, order);
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *parameters, Order order)
{
    Copy copy;
    TRY(copy_from_parameters(parameters, &copy));
    return copy_submit(&copy, order);
}

static cudaError_t copy_3d_peer(const struct cudaMemcpy3DPeerParms *peer, Order order)
{
    if (!peer)
        return cudaErrorInvalidValue;
    TRY(runtime_check_ordinal(peer->srcDevice));
    TRY(runtime_check_ordinal(peer->dstDevice));
    struct cudaMemcpy3DParms parameters = {
        peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
        peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
    Copy copy;
    TRY(copy_from_parameters(&parameters, &copy));
    return copy_submit_between_devices(&copy, order);
}

static cudaError_t fill_3d(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                           Order order)
{
    Fill fill = {address_of(to.ptr), to.pitch,     to.pitch * to.ysize, extent.width,
                 extent.height,      extent.depth, (uint8_t)value,      1};
    return fill_submit(&fill, order);
}

static cudaError_t fill_2d(void *to, size_t pitch, int value, size_t width, size_t height,
                           Order order)
{
    return fill_3d((struct cudaPitchedPtr){to, pitch, width, height}, value,
                   (struct cudaExtent){width, height, 1}, order);
}

BOTH_FORMS(cudaMemcpy, (void *to, const void *from, size_t size, enum cudaMemcpyKind kind), copy_1d,
           to, from, size, kind)
BOTH_FORMS(cudaMemcpyPeer, (void *to, int toDevice, const void *from, int fromDevice, size_t size),
           copy_peer, to, toDevice, from, fromDevice, size)
BOTH_FORMS(cudaMemcpyToSymbol,
           (const void *symbol, const void *from, size_t size, size_t offset,
            enum cudaMemcpyKind kind),
           copy_to_symbol, symbol, from, size, offset, kind)
BOTH_FORMS(cudaMemcpyFromSymbol,
           (void *to, const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind),
           copy_from_symbol, to, symbol, size, offset, kind)
BOTH_FORMS(cudaMemcpy2D,
           (void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           copy_2d, in_memory(to, toPitch), in_memory(from, fromPitch), width, height, kind)
BOTH_FORMS(cudaMemcpy2DToArray,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           copy_2d, in_array(to, x, y), in_memory(from, pitch), width, height, kind)
BOTH_FORMS(cudaMemcpy2DFromArray,
           (void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
            size_t height, enum cudaMemcpyKind kind),
           copy_2d, in_memory(to, pitch), in_array(from, x, y), width, height, kind)
RUNTIME_BLOCKING(cudaMemcpy2DArrayToArray,
                 (cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                  size_t fromY, size_t width, size_t height, enum cudaMemcpyKind kind),
                 copy_2d(in_array(to, toX, toY), in_array(from, fromX, fromY), width, height, kind,
                         BLOCKING))
BOTH_FORMS(cudaMemcpyToArray,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
            enum cudaMemcpyKind kind),
           copy_to_array, to, x, y, from, size, kind)
BOTH_FORMS(cudaMemcpyFromArray,
           (void *to, cudaArray_const_t from, size_t x, size_t y, size_t size,
            enum cudaMemcpyKind kind),
           copy_from_array, to, from, x, y, size, kind)
BOTH_FORMS(cudaMemcpy3D, (const struct cudaMemcpy3DParms *parameters), copy_3d, parameters)
BOTH_FORMS(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *parameters), copy_3d_peer,
           parameters)
BOTH_FORMS(cudaMemset, (void *to, int value, size_t size), fill_2d, to, size, value, size, 1)
BOTH_FORMS(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height), fill_2d,
           to, pitch, value, width, height)
BOTH_FORMS(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent extent), fill_3d,
           to, value, extent)
