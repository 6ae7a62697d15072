/* The rules for making textures from buffers, and samplers. No kernel can use either: cupel
 * samples from linear memory. */
#include "standin/resources.h"

enum { TEXEL_BYTES = 4, LINEAR_ALIGNMENT = 16 };

typedef struct {
    Object base;
    uint64_t type, width, height;
    bool mipmapped;
} TextureDescriptor;

/* A sampler, or its descriptor. */
typedef struct {
    Object base;
    bool bindless;
} Sampler;

Id standin_texture_describe_2d(Id self, uint64_t format, uint64_t width, uint64_t height,
                               bool mipmapped)
{
    (void)self;
    REQUIRE(format == MTLPixelFormatR32Float, "the stand-in knows no such MTLPixelFormat");
    TextureDescriptor *texture =
        object_new_autoreleased(CLASS_MTLTextureDescriptor, sizeof *texture);
    *texture = (TextureDescriptor){texture->base, MTLTextureType2D, width, height, mipmapped};
    return &texture->base;
}

void standin_texture_set_type(Id self, uint64_t type)
{
    REQUIRE(type <= MTLTextureTypeTextureBuffer, "there is no such MTLTextureType");
    ((TextureDescriptor *)self)->type = type;
}

Id standin_buffer_new_texture(Id self, Id descriptor, uint64_t offset, uint64_t row_bytes)
{
    const TextureDescriptor *wanted = object_as(descriptor, CLASS_MTLTextureDescriptor);
    REQUIRE(wanted->type == MTLTextureType2D || wanted->type == MTLTextureTypeTextureBuffer,
            "a linear texture must be 2D or a texture buffer");
    REQUIRE(!wanted->mipmapped, "a linear texture cannot have mipmaps");
    REQUIRE((offset | row_bytes) % LINEAR_ALIGNMENT == 0,
            "a linear texture's offset and row pitch must be multiples of %d", LINEAR_ALIGNMENT);
    REQUIRE(row_bytes >= wanted->width * TEXEL_BYTES, "a linear texture's row is too short");
    REQUIRE(offset + row_bytes * wanted->height <= ((Buffer *)self)->length,
            "a linear texture runs past its buffer");
    Id texture = object_new(CLASS_MTLTexture, sizeof *texture);
    object_set_part(texture, 0, self);
    return texture;
}

void standin_sampler_set_bindless(Id self, bool bindless)
{
    ((Sampler *)self)->bindless = bindless;
}

Id standin_device_new_sampler(Id self, Id descriptor)
{
    (void)self;
    const Sampler *wanted = object_as(descriptor, CLASS_MTLSamplerDescriptor);
    Sampler *sampler = object_new(CLASS_MTLSamplerState, sizeof *sampler);
    sampler->bindless = wanted->bindless;
    return &sampler->base;
}

MTLResourceID standin_sampler_resource_id(Id self)
{
    REQUIRE(((Sampler *)self)->bindless, "gpuResourceID needs supportArgumentBuffers");
    return (MTLResourceID){(uintptr_t)self};
}
