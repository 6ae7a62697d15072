#include "runtime/array.h"

#include "runtime/capture.h"
#include "runtime/properties.h"

enum { CUBE_FACES = 6 };

static void destroy_array(void *object)
{
    struct cudaArray *array = object;
    memory_release(array->memory);
    handle_free(array);
}

/* A mipmap is newer than its levels, so a context that is cleared comes to it first. */
static void destroy_mipmap(void *object)
{
    struct cudaMipmappedArray *mipmap = object;
    for (unsigned i = 0; i < mipmap->level_count; i++)
        destroy_array(mipmap->levels[i]);
    handle_free(mipmap);
}

static const HandleType array_type = {sizeof(struct cudaArray), destroy_array};
static const HandleType mipmap_type = {sizeof(struct cudaMipmappedArray), destroy_mipmap};

bool array_is_valid(cudaArray_const_t array)
{
    return handle_is_valid(array, &array_type);
}

bool mipmapped_array_is_valid(cudaMipmappedArray_const_t mipmap)
{
    return handle_is_valid(mipmap, &mipmap_type);
}

/* 0 unless there are one, two or four channels of one size. */
static uint32_t element_bytes(const struct cudaChannelFormatDesc *format)
{
    int bits = format->x;
    int channels = format->w ? 4 : format->y ? 2 : 1;
    bool sized = bits == 32 || bits == 16 || (bits == 8 && format->f != cudaChannelFormatKindFloat);
    bool uniform = format->y == (channels > 1 ? bits : 0) &&
                   format->z == (channels > 2 ? bits : 0) && format->w == format->z;
    if (!sized || !uniform || (unsigned)format->f > cudaChannelFormatKindFloat)
        return 0;
    return (uint32_t)(channels * bits / 8);
}

static bool extent_suits(struct cudaExtent extent, unsigned flags)
{
    const unsigned known = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                           cudaArrayTextureGather | cudaArrayColorAttachment;
    const struct cudaDeviceProp *device = properties_shared();
    if ((flags & ~known) || !extent.width || extent.width > (size_t)device->maxTexture2D[0] ||
        extent.height > (size_t)device->maxTexture2D[1] ||
        extent.depth > (size_t)device->maxTexture3DAlt[2])
        return false;
    if (flags & cudaArrayCubemap)
        return extent.width == extent.height && extent.depth && extent.depth % CUBE_FACES == 0 &&
               (extent.depth == CUBE_FACES || (flags & cudaArrayLayered));
    return flags & cudaArrayLayered ? extent.depth > 0 : extent.height || !extent.depth;
}

cudaError_t array_create(const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                         unsigned flags, cudaArray_t *created)
{
    if (!created || !format || !extent_suits(extent, flags))
        return cudaErrorInvalidValue;
    if (!element_bytes(format))
        return cudaErrorInvalidChannelDescriptor;
    TRY(capture_check_unsafe_call());
    struct cudaArray *array = handle_create(&array_type, 0, context_current());
    if (!array)
        return cudaErrorMemoryAllocation;
    array->format = *format;
    array->extent = extent;
    array->flags = flags;
    array->element_bytes = element_bytes(format);
    array->pitch = extent.width * array->element_bytes;
    array->slice_pitch = array->pitch * larger(extent.height, 1);
    cudaError_t status =
        memory_allocate(context_current(), MEMORY_DEVICE,
                        array->slice_pitch * larger(extent.depth, 1), &array->memory);
    if (status != cudaSuccess) {
        handle_free(array);
        return status;
    }
    array->address = array->memory->pointer;
    *created = array;
    return cudaSuccess;
}

cudaError_t array_destroy(cudaArray_t array)
{
    if (!array)
        return cudaSuccess;
    if (!array_is_valid(array) || array->is_level)
        return cudaErrorInvalidResourceHandle;
    TRY(context_synchronize(array->handle.context));
    destroy_array(array);
    return cudaSuccess;
}

cudaError_t array_get_info(cudaArray_const_t array, struct cudaChannelFormatDesc *format,
                           struct cudaExtent *extent, unsigned *flags)
{
    if (!array_is_valid(array))
        return cudaErrorInvalidResourceHandle;
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return cudaSuccess;
}

static bool spans_within(uint64_t start, uint64_t size, uint64_t limit)
{
    return start <= limit && size <= limit - start;
}

cudaError_t array_side(cudaArray_const_t array, struct cudaPos position, const Copy *copy,
                       CopySide *side)
{
    if (!array_is_valid(array))
        return cudaErrorInvalidResourceHandle;
    if (!spans_within(position.x, copy->width, array->pitch) ||
        !spans_within(position.y, copy->height, larger(array->extent.height, 1)) ||
        !spans_within(position.z, copy->depth, larger(array->extent.depth, 1)))
        return cudaErrorInvalidValue;
    *side = (CopySide){array->address + position.z * array->slice_pitch +
                           position.y * array->pitch + position.x,
                       array->pitch, array->slice_pitch, true};
    return cudaSuccess;
}

/* Rows have no padding, so the allocation's own bounds check the size. */
cudaError_t array_linear_side(cudaArray_const_t array, size_t x, size_t y, size_t size,
                              CopySide *side)
{
    TRY(array_side(array, (struct cudaPos){x, y, 0}, &(Copy){.width = 1, .height = 1, .depth = 1},
                   side));
    side->pitch = size;
    return cudaSuccess;
}

static struct cudaExtent halve(struct cudaExtent extent, unsigned flags)
{
    bool has_depth = extent.depth && !(flags & (cudaArrayLayered | cudaArrayCubemap));
    return (struct cudaExtent){larger(extent.width / 2, 1),
                               extent.height ? larger(extent.height / 2, 1) : 0,
                               has_depth ? larger(extent.depth / 2, 1) : extent.depth};
}

cudaError_t mipmapped_array_create(const struct cudaChannelFormatDesc *format,
                                   struct cudaExtent extent, unsigned level_count, unsigned flags,
                                   cudaMipmappedArray_t *created)
{
    enum { MAX_LEVELS = 32 };
    struct cudaArray *levels[MAX_LEVELS];
    unsigned count = 0;
    cudaError_t status = created ? cudaSuccess : cudaErrorInvalidValue;
    for (bool more = true; more && status == cudaSuccess;) {
        status = array_create(format, extent, flags, &levels[count]);
        count += status == cudaSuccess;
        struct cudaExtent next = halve(extent, flags);
        more = count < level_count && (next.width != extent.width || next.height != extent.height ||
                                       next.depth != extent.depth);
        extent = next;
    }
    struct cudaMipmappedArray *mipmap =
        status == cudaSuccess
            ? handle_create(&mipmap_type, count * sizeof(cudaArray_t), context_current())
            : NULL;
    if (!mipmap) {
        while (count)
            destroy_array(levels[--count]);
        return status != cudaSuccess ? status : cudaErrorMemoryAllocation;
    }
    mipmap->level_count = count;
    for (unsigned i = 0; i < count; i++) {
        mipmap->levels[i] = levels[i];
        levels[i]->is_level = true;
    }
    *created = mipmap;
    return cudaSuccess;
}

cudaError_t mipmapped_array_destroy(cudaMipmappedArray_t mipmap)
{
    if (!mipmap)
        return cudaSuccess;
    if (!mipmapped_array_is_valid(mipmap))
        return cudaErrorInvalidResourceHandle;
    TRY(context_synchronize(mipmap->handle.context));
    destroy_mipmap(mipmap);
    return cudaSuccess;
}

cudaError_t mipmapped_array_level(cudaMipmappedArray_const_t mipmap, unsigned level,
                                  cudaArray_t *array)
{
    if (!mipmapped_array_is_valid(mipmap))
        return cudaErrorInvalidResourceHandle;
    if (!array || level >= mipmap->level_count)
        return cudaErrorInvalidValue;
    *array = mipmap->levels[level];
    return cudaSuccess;
}
