#include "runtime/textures/describe.h"

#include "runtime/array.h"
#include "runtime/properties.h"

#include <math.h>
#include <string.h>

enum { CUBE_FACES = 6 };

/* The texels that a texture sees. */
typedef struct {
    struct cudaChannelFormatDesc format;
    unsigned array_flags, level_count;
    TextureLevel *levels;
} Texels;

/* The uncompressed view formats, which are also every format there is. */
static struct cudaChannelFormatDesc view_format(enum cudaResourceViewFormat view)
{
    static const struct {
        int bits;
        enum cudaChannelFormatKind kind;
    } channels[] = {
        {8, cudaChannelFormatKindUnsigned},  {8, cudaChannelFormatKindSigned},
        {16, cudaChannelFormatKindUnsigned}, {16, cudaChannelFormatKindSigned},
        {32, cudaChannelFormatKindUnsigned}, {32, cudaChannelFormatKindSigned},
        {16, cudaChannelFormatKindFloat},    {32, cudaChannelFormatKindFloat},
    };
    unsigned index = view - cudaResViewFormatUnsignedChar1, count = 1u << index % 3;
    int bits = channels[index / 3].bits;
    return (struct cudaChannelFormatDesc){bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                                          count > 2 ? bits : 0, channels[index / 3].kind};
}

static bool format_exists(struct cudaChannelFormatDesc format)
{
    for (int view = cudaResViewFormatUnsignedChar1; view <= cudaResViewFormatFloat4; view++) {
        struct cudaChannelFormatDesc known = view_format((enum cudaResourceViewFormat)view);
        if (memcmp(&known, &format, sizeof format) == 0)
            return true;
    }
    return false;
}

static uint32_t texel_bytes(struct cudaChannelFormatDesc format)
{
    return (uint32_t)(format.x + format.y + format.z + format.w) / 8;
}

static void add_array(Texels *texels, cudaArray_const_t array)
{
    struct cudaExtent extent = array->extent;
    texels->format = array->format;
    texels->array_flags = array->flags;
    texels->levels[texels->level_count++] = (TextureLevel){
        .address = array->address,
        .slice_pitch = array->slice_pitch,
        .pitch = (uint32_t)array->pitch,
        .size = {(uint32_t)extent.width, (uint32_t)larger(extent.height, 1),
                 (uint32_t)larger(extent.depth, 1)},
    };
}

static cudaError_t add_memory(Texels *texels, const void *pointer, size_t width, size_t height,
                              size_t pitch)
{
    uint64_t address = (uintptr_t)pointer, offset;
    const Allocation *allocation = memory_find(address, &offset);
    if (!allocation || address % properties_shared()->textureAlignment || !height)
        return cudaErrorInvalidValue;
    texels->levels[texels->level_count++] = (TextureLevel){
        .address = allocation->pointer + offset,
        .pitch = (uint32_t)pitch,
        .size = {(uint32_t)width, (uint32_t)height, 1},
    };
    return cudaSuccess;
}

static cudaError_t add_linear(Texels *texels, const struct cudaResourceDesc *resource)
{
    texels->format = resource->res.linear.desc;
    if (!format_exists(texels->format))
        return cudaErrorInvalidChannelDescriptor;
    size_t width = resource->res.linear.sizeInBytes / texel_bytes(texels->format);
    if (width > (size_t)properties_shared()->maxTexture1DLinear)
        return cudaErrorInvalidValue;
    return add_memory(texels, resource->res.linear.devPtr, width, 1, 0);
}

static cudaError_t add_pitched(Texels *texels, const struct cudaResourceDesc *resource)
{
    texels->format = resource->res.pitch2D.desc;
    if (!format_exists(texels->format))
        return cudaErrorInvalidChannelDescriptor;
    const int *limits = properties_shared()->maxTexture2DLinear;
    size_t width = resource->res.pitch2D.width, height = resource->res.pitch2D.height;
    size_t pitch = resource->res.pitch2D.pitchInBytes;
    if (!width || width > (size_t)limits[0] || height > (size_t)limits[1] ||
        pitch > (size_t)limits[2] || pitch % properties_shared()->texturePitchAlignment ||
        width * texel_bytes(texels->format) > pitch)
        return cudaErrorInvalidValue;
    return add_memory(texels, resource->res.pitch2D.devPtr, width, height, pitch);
}

static cudaError_t add_resource(Texels *texels, const struct cudaResourceDesc *resource)
{
    cudaMipmappedArray_const_t mipmap = resource->res.mipmap.mipmap;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        if (!array_is_valid(resource->res.array.array))
            return cudaErrorInvalidResourceHandle;
        add_array(texels, resource->res.array.array);
        return cudaSuccess;
    case cudaResourceTypeMipmappedArray:
        if (!mipmapped_array_is_valid(mipmap))
            return cudaErrorInvalidResourceHandle;
        for (unsigned i = 0; i < mipmap->level_count && i < TEXTURE_LEVEL_LIMIT; i++)
            add_array(texels, mipmap->levels[i]);
        return cudaSuccess;
    case cudaResourceTypeLinear: return add_linear(texels, resource);
    case cudaResourceTypePitch2D: return add_pitched(texels, resource);
    }
    return cudaErrorInvalidValue;
}

static cudaError_t view_layers(Texels *texels, unsigned first, unsigned last)
{
    unsigned slices = texels->array_flags & cudaArrayCubemap ? CUBE_FACES : 1;
    unsigned count = texels->array_flags & cudaArrayLayered ? texels->levels->size[2] / slices : 1;
    if (first > last || last >= count)
        return cudaErrorInvalidValue;
    for (unsigned i = 0; texels->array_flags & cudaArrayLayered && i < texels->level_count; i++) {
        texels->levels[i].address += texels->levels[i].slice_pitch * first * slices;
        texels->levels[i].size[2] = (last - first + 1) * slices;
    }
    return cudaSuccess;
}

static cudaError_t apply_view(Texels *texels, const struct cudaResourceViewDesc *view)
{
    if ((unsigned)view->format > cudaResViewFormatUnsignedBlockCompressed7 ||
        view->firstMipmapLevel > view->lastMipmapLevel ||
        view->lastMipmapLevel >= texels->level_count)
        return cudaErrorInvalidValue;
    if (view->format > cudaResViewFormatFloat4)
        return runtime_unsupported("a block-compressed texture");
    if (view->format != cudaResViewFormatNone) {
        if (texel_bytes(view_format(view->format)) != texel_bytes(texels->format))
            return cudaErrorInvalidValue;
        texels->format = view_format(view->format);
    }
    texels->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    memmove(texels->levels, texels->levels + view->firstMipmapLevel,
            texels->level_count * sizeof *texels->levels);
    return view_layers(texels, view->firstLayer, view->lastLayer);
}

static cudaError_t describe_values(TextureDescriptor *descriptor,
                                   struct cudaChannelFormatDesc format,
                                   const struct cudaTextureDesc *sampling)
{
    bool is_float = format.f == cudaChannelFormatKindFloat;
    bool normalized = sampling->readMode == cudaReadModeNormalizedFloat;
    if (normalized && (is_float || format.x == 32))
        return cudaErrorInvalidNormSetting;

    descriptor->channel_bytes = (uint32_t)format.x / 8;
    descriptor->channel_count = texel_bytes(format) / descriptor->channel_bytes;
    if (is_float)
        descriptor->flags |= format.x == 16 ? TEXTURE_HALF : 0;
    else
        descriptor->flags |= normalized ? TEXTURE_NORMALIZED_VALUES : TEXTURE_INTEGER_RESULT;
    if (format.f == cudaChannelFormatKindSigned)
        descriptor->flags |= TEXTURE_SIGNED;
    else if (sampling->sRGB && format.x == 8)
        descriptor->flags |= TEXTURE_SRGB;
    /* The colour of an integer texture's border is the bits that were given. */
    memcpy(descriptor->border, sampling->borderColor, descriptor->channel_count * sizeof(float));
    return cudaSuccess;
}

static cudaError_t describe_sampling(TextureDescriptor *descriptor, const Texels *texels,
                                     const struct cudaTextureDesc *sampling)
{
    if (descriptor->flags & TEXTURE_INTEGER_RESULT && sampling->filterMode == cudaFilterModeLinear)
        return cudaErrorInvalidFilterSetting;
    bool normalized = sampling->normalizedCoords || texels->array_flags & cudaArrayCubemap;
    bool blends_levels = sampling->mipmapFilterMode == cudaFilterModeLinear &&
                         !(descriptor->flags & TEXTURE_INTEGER_RESULT);
    descriptor->flags |= (normalized ? TEXTURE_NORMALIZED_COORDINATES : 0) |
                         (sampling->filterMode == cudaFilterModeLinear ? TEXTURE_LINEAR : 0) |
                         (blends_levels ? TEXTURE_LINEAR_LEVELS : 0) |
                         (sampling->seamlessCubemap ? TEXTURE_SEAMLESS : 0);

    bool plain = !normalized && texels->level_count == 1 && descriptor->channel_bytes == 4;
    for (int axis = 0; axis < 3; axis++) {
        unsigned mode = sampling->addressMode[axis];
        if (mode > ADDRESS_BORDER)
            return cudaErrorInvalidValue;
        /* Only normalised coordinates repeat. */
        if (!normalized && mode != ADDRESS_BORDER)
            mode = ADDRESS_CLAMP;
        descriptor->address_modes |= mode << 2 * axis;
        plain &= mode == ADDRESS_CLAMP;
    }
    descriptor->flags |= plain ? TEXTURE_PLAIN : 0;

    float last_level = (float)(texels->level_count - 1);
    descriptor->level_bias = sampling->mipmapLevelBias;
    descriptor->lowest_level = fminf(fmaxf(sampling->minMipmapLevelClamp, 0), last_level);
    descriptor->highest_level = fminf(fmaxf(sampling->maxMipmapLevelClamp, 0), last_level);
    return cudaSuccess;
}

cudaError_t texture_describe(const struct cudaResourceDesc *resource,
                             const struct cudaTextureDesc *sampling,
                             const struct cudaResourceViewDesc *view, TextureDescriptor *descriptor)
{
    bool is_array = resource->resType == cudaResourceTypeArray ||
                    resource->resType == cudaResourceTypeMipmappedArray;
    if ((view && !is_array) || (unsigned)sampling->filterMode > cudaFilterModeLinear ||
        (unsigned)sampling->readMode > cudaReadModeNormalizedFloat)
        return cudaErrorInvalidValue;

    *descriptor = (TextureDescriptor){0};
    Texels texels = {.levels = descriptor->levels};
    TRY(add_resource(&texels, resource));
    if (view)
        TRY(apply_view(&texels, view));
    TRY(describe_values(descriptor, texels.format, sampling));
    return describe_sampling(descriptor, &texels, sampling);
}
