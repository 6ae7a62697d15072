/* What a texture or surface object points at. The runtime writes it, and kernels only read it. */
#ifndef CUPEL_DEVLIB_TEXTURE_DESCRIPTOR_H
#define CUPEL_DEVLIB_TEXTURE_DESCRIPTOR_H

#include <stdint.h>

enum { TEXTURE_LEVEL_LIMIT = 18 };

/* In the order of cudaTextureAddressMode. */
typedef enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER } AddressMode;

typedef enum {
    TEXTURE_SIGNED = 1 << 0,
    TEXTURE_HALF = 1 << 1,
    TEXTURE_INTEGER_RESULT = 1 << 2,
    TEXTURE_NORMALIZED_VALUES = 1 << 3,
    TEXTURE_SRGB = 1 << 4,
    TEXTURE_NORMALIZED_COORDINATES = 1 << 5,
    TEXTURE_LINEAR = 1 << 6,
    TEXTURE_LINEAR_LEVELS = 1 << 7,
    TEXTURE_SEAMLESS = 1 << 8,
    /* One level of 32-bit channels, with coordinates in texels, clamped. It has a short path. */
    TEXTURE_PLAIN = 1 << 9,
} TextureFlag;

typedef struct {
    uint64_t address, slice_pitch;
    uint32_t pitch;
    uint32_t size[3]; /* none is 0; the last counts slices, layers or faces */
} TextureLevel;

typedef struct {
    uint32_t flags; /* TextureFlag */
    uint32_t channel_count, channel_bytes;
    uint32_t address_modes; /* an AddressMode in two bits for each axis */
    uint32_t border[4];     /* as a fetch returns it */
    /* The bounds lie within the levels that exist. */
    float level_bias, lowest_level, highest_level;
    TextureLevel levels[TEXTURE_LEVEL_LIMIT];
} TextureDescriptor;

#endif
