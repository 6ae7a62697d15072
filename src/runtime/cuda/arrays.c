/* The driver API: arrays, textures and surfaces. A CUarray is a cudaArray_t. */
#include "runtime/array.h"
#include "runtime/cuda/driver.h"
#include "runtime/textures/object.h"

static const struct {
    CUarray_format format;
    enum cudaChannelFormatKind kind;
    int bits;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

/* What is unknown gives a description that nothing accepts. */
static struct cudaChannelFormatDesc read_format(CUarray_format format, unsigned channels)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        int bits = formats[i].bits;
        if (formats[i].format == format && channels >= 1 && channels <= 4)
            return (struct cudaChannelFormatDesc){bits, channels > 1 ? bits : 0,
                                                  channels > 2 ? bits : 0, channels > 3 ? bits : 0,
                                                  formats[i].kind};
    }
    return (struct cudaChannelFormatDesc){.f = cudaChannelFormatKindNone};
}

static cudaError_t create(const CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray *result)
{
    cudaArray_t array;
    TRY(API_REQUIRE(descriptor && result));
    struct cudaChannelFormatDesc format = read_format(descriptor->Format, descriptor->NumChannels);
    TRY(array_create(&format,
                     (struct cudaExtent){descriptor->Width, descriptor->Height, descriptor->Depth},
                     descriptor->Flags, &array));
    return API_RESULT(result, (CUarray)array);
}

static cudaError_t create_flat(const CUDA_ARRAY_DESCRIPTOR *flat, CUarray *array)
{
    TRY(API_REQUIRE(flat));
    return create(&(CUDA_ARRAY3D_DESCRIPTOR){flat->Width, flat->Height, 0, flat->Format,
                                             flat->NumChannels, 0},
                  array);
}

static cudaError_t create_mipmapped(const CUDA_ARRAY3D_DESCRIPTOR *descriptor, unsigned levels,
                                    CUmipmappedArray *result)
{
    cudaMipmappedArray_t mipmap;
    TRY(API_REQUIRE(descriptor && result));
    struct cudaChannelFormatDesc format = read_format(descriptor->Format, descriptor->NumChannels);
    struct cudaExtent extent = {descriptor->Width, descriptor->Height, descriptor->Depth};
    TRY(mipmapped_array_create(&format, extent, levels, descriptor->Flags, &mipmap));
    return API_RESULT(result, (CUmipmappedArray)mipmap);
}

static cudaError_t find_level(CUmipmappedArray mipmap, unsigned level, CUarray *result)
{
    cudaArray_t array;
    TRY(mipmapped_array_level((cudaMipmappedArray_t)mipmap, level, &array));
    return API_RESULT(result, (CUarray)array);
}

static cudaError_t describe(CUarray handle, CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent;
    unsigned flags;
    TRY(array_get_info((cudaArray_t)handle, &format, &extent, &flags));
    TRY(API_REQUIRE(descriptor));
    *descriptor = (CUDA_ARRAY3D_DESCRIPTOR){
        .Width = extent.width,
        .Height = extent.height,
        .Depth = extent.depth,
        .NumChannels = (unsigned)((format.x + format.y + format.z + format.w) / format.x),
        .Flags = flags};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].kind == format.f && formats[i].bits == format.x)
            descriptor->Format = formats[i].format;
    return cudaSuccess;
}

static cudaError_t describe_flat(CUarray array, CUDA_ARRAY_DESCRIPTOR *flat)
{
    CUDA_ARRAY3D_DESCRIPTOR full;
    TRY(describe(array, &full));
    TRY(API_REQUIRE(flat && !full.Depth));
    *flat = (CUDA_ARRAY_DESCRIPTOR){full.Width, full.Height, full.Format, full.NumChannels};
    return cudaSuccess;
}

/* Gives the format of the resource's elements too. */
static cudaError_t read_resource(const CUDA_RESOURCE_DESC *given, struct cudaResourceDesc *resource,
                                 struct cudaChannelFormatDesc *format)
{
    TRY(API_REQUIRE(given));
    *resource = (struct cudaResourceDesc){.resType = (enum cudaResourceType)given->resType};
    cudaArray_t array = (cudaArray_t)given->res.array.hArray;
    switch (given->resType) {
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        resource->res.mipmap.mipmap = (cudaMipmappedArray_t)given->res.mipmap.hMipmappedArray;
        TRY(mipmapped_array_level(resource->res.mipmap.mipmap, 0, &array));
        return array_get_info(array, format, NULL, NULL);
    case CU_RESOURCE_TYPE_ARRAY:
        resource->res.array.array = array;
        return array_get_info(array, format, NULL, NULL);
    case CU_RESOURCE_TYPE_LINEAR:
        resource->res.linear.devPtr = pointer_to(given->res.linear.devPtr);
        resource->res.linear.desc = *format =
            read_format(given->res.linear.format, given->res.linear.numChannels);
        resource->res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_PITCH2D:
        resource->res.pitch2D.devPtr = pointer_to(given->res.pitch2D.devPtr);
        resource->res.pitch2D.desc = *format =
            read_format(given->res.pitch2D.format, given->res.pitch2D.numChannels);
        resource->res.pitch2D.width = given->res.pitch2D.width;
        resource->res.pitch2D.height = given->res.pitch2D.height;
        resource->res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
        return cudaSuccess;
    default: return cudaErrorInvalidValue;
    }
}

/* Here narrow integers are read as normalised floats unless a flag says otherwise. */
static struct cudaTextureDesc read_sampling(const CUDA_TEXTURE_DESC *given,
                                            struct cudaChannelFormatDesc format)
{
    bool normalised = !(given->flags & CU_TRSF_READ_AS_INTEGER) &&
                      format.f != cudaChannelFormatKindFloat && format.x < 32;
    struct cudaTextureDesc sampling = {
        .filterMode = (enum cudaTextureFilterMode)given->filterMode,
        .readMode = normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = !!(given->flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(given->flags & CU_TRSF_NORMALIZED_COORDINATES),
        .maxAnisotropy = given->maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)given->mipmapFilterMode,
        .mipmapLevelBias = given->mipmapLevelBias,
        .minMipmapLevelClamp = given->minMipmapLevelClamp,
        .maxMipmapLevelClamp = given->maxMipmapLevelClamp,
        .disableTrilinearOptimization = !!(given->flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(given->flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    CONVERT(sampling.addressMode, given->addressMode);
    CONVERT(sampling.borderColor, given->borderColor);
    return sampling;
}

static cudaError_t create_texture(const CUDA_RESOURCE_DESC *given,
                                  const CUDA_TEXTURE_DESC *given_sampling,
                                  const CUDA_RESOURCE_VIEW_DESC *given_view, CUtexObject *texture)
{
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format;
    struct cudaResourceViewDesc view;
    TRY(API_REQUIRE(given_sampling));
    TRY(read_resource(given, &resource, &format));
    struct cudaTextureDesc sampling = read_sampling(given_sampling, format);
    if (given_view)
        CONVERT(view, *given_view);
    return texture_object_create(&resource, &sampling, given_view ? &view : NULL, texture);
}

static cudaError_t create_surface(const CUDA_RESOURCE_DESC *given, CUsurfObject *surface)
{
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format;
    TRY(read_resource(given, &resource, &format));
    return surface_object_create(&resource, surface);
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor)
{
    return DRIVER(create_flat(descriptor, array));
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor)
{
    return DRIVER(create(descriptor, array));
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array)
{
    return DRIVER(describe_flat(array, descriptor));
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array)
{
    return DRIVER(describe(array, descriptor));
}

CUresult cuArrayDestroy(CUarray array)
{
    return DRIVER(array_destroy((cudaArray_t)array));
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                                unsigned levels)
{
    return DRIVER(create_mipmapped(descriptor, levels, mipmap));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level)
{
    return DRIVER(find_level(mipmap, level, array));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    return DRIVER(mipmapped_array_destroy((cudaMipmappedArray_t)mipmap));
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    return DRIVER(create_texture(resource, sampling, view, texture));
}

CUresult cuTexObjectDestroy(CUtexObject texture)
{
    return DRIVER(object_destroy(OBJECT_TEXTURE, texture));
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource)
{
    return DRIVER(create_surface(resource, surface));
}

CUresult cuSurfObjectDestroy(CUsurfObject surface)
{
    return DRIVER(object_destroy(OBJECT_SURFACE, surface));
}
