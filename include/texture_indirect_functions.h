/* tex2D and the other functions that sample a texture object. */
#ifndef CUPEL_TEXTURE_INDIRECT_FUNCTIONS_H
#define CUPEL_TEXTURE_INDIRECT_FUNCTIONS_H

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

#include "texture_types.h"
#include "vector_types.h"

/* Each gives four channels, as floats or as extended integers. `type` is a cudaTextureType. */
extern "C" {
__device__ void __cupel_texture_fetch(unsigned *channels, cudaTextureObject_t texture, int index);
__device__ void __cupel_texture_sample(unsigned *channels, cudaTextureObject_t texture,
                                       unsigned type, float x, float y, float z, int layer,
                                       float level);
__device__ void __cupel_texture_gather(unsigned *channels, cudaTextureObject_t texture, float x,
                                       float y, int channel);
/* The mipmap level for a point and its two gradients. */
__device__ float __cupel_texture_level(cudaTextureObject_t texture, unsigned type,
                                       const float *point, const float *along_x,
                                       const float *along_y);
}

template <class T, bool = __is_class(T)> struct __cupel_channel_type {
    typedef T type;
};
template <class T> struct __cupel_channel_type<T, true> {
    typedef __typeof__(((T *)0)->x) type;
};

template <class T> __CUPEL_DEVICE__ T __cupel_texel(const unsigned *channels)
{
    typedef typename __cupel_channel_type<T>::type Channel;
    _Static_assert(sizeof(Channel) <= 4 && sizeof(T) <= 4 * sizeof(Channel),
                   "a texel has up to four channels of up to 32 bits");
    T texel;
#pragma unroll
    for (unsigned i = 0; i < sizeof(T) / sizeof(Channel); i++)
        __builtin_memcpy((Channel *)&texel + i, &channels[i], sizeof(Channel));
    return texel;
}

#define __CUPEL_LIST(...) __VA_ARGS__

/* A function in its forms: the texel is returned or stored, and no texture is sparse. */
#define __CUPEL_TEXTURE(name, parameters, arguments, ...)                                      \
    template <class T>                                                                         \
    __CUPEL_DEVICE__ T name(cudaTextureObject_t texture, __CUPEL_LIST parameters)              \
    {                                                                                          \
        unsigned channels[4];                                                                  \
        __VA_ARGS__;                                                                           \
        return __cupel_texel<T>(channels);                                                     \
    }                                                                                          \
    template <class T>                                                                         \
    __CUPEL_DEVICE__ void name(T *texel, cudaTextureObject_t texture, __CUPEL_LIST parameters) \
    {                                                                                          \
        *texel = name<T>(texture, __CUPEL_LIST arguments);                                     \
    }
#define __CUPEL_SAMPLER(name, parameters, arguments, ...)                         \
    __CUPEL_TEXTURE(name, parameters, arguments, __VA_ARGS__)                     \
    template <class T>                                                            \
    __CUPEL_DEVICE__ T name(cudaTextureObject_t texture, __CUPEL_LIST parameters, \
                            bool *is_resident)                                    \
    {                                                                             \
        *is_resident = true;                                                      \
        return name<T>(texture, __CUPEL_LIST arguments);                          \
    }

/* A geometry's three functions: with no level, with one, and with gradients. */
#define __CUPEL_GEOMETRY(shape, Gradient, parameters, arguments, layer, ...)                       \
    __CUPEL_SAMPLER(tex##shape##Lod, (__CUPEL_LIST parameters, float level),                       \
                    (__CUPEL_LIST arguments, level),                                               \
                    __cupel_texture_sample(channels, texture, cudaTextureType##shape, __VA_ARGS__, \
                                           layer, level))                                          \
    __CUPEL_SAMPLER(                                                                               \
        tex##shape, parameters, arguments,                                                         \
        __cupel_texture_sample(channels, texture, cudaTextureType##shape, __VA_ARGS__, layer, 0))  \
    __CUPEL_SAMPLER(                                                                               \
        tex##shape##Grad, (__CUPEL_LIST parameters, Gradient dx, Gradient dy),                     \
        (__CUPEL_LIST arguments, dx, dy), const float point[] = {__VA_ARGS__};                     \
        __cupel_texture_sample(channels, texture, cudaTextureType##shape, __VA_ARGS__, layer,      \
                               __cupel_texture_level(texture, cudaTextureType##shape, point,       \
                                                     (float *)&dx, (float *)&dy)))

__CUPEL_TEXTURE(tex1Dfetch, (int x), (x), __cupel_texture_fetch(channels, texture, x))
__CUPEL_GEOMETRY(1D, float, (float x), (x), 0, x, 0, 0)
__CUPEL_GEOMETRY(2D, float2, (float x, float y), (x, y), 0, x, y, 0)
__CUPEL_GEOMETRY(3D, float4, (float x, float y, float z), (x, y, z), 0, x, y, z)
__CUPEL_GEOMETRY(Cubemap, float4, (float x, float y, float z), (x, y, z), 0, x, y, z)
__CUPEL_GEOMETRY(1DLayered, float, (float x, int layer), (x, layer), layer, x, 0, 0)
__CUPEL_GEOMETRY(2DLayered, float2, (float x, float y, int layer), (x, y, layer), layer, x, y, 0)
__CUPEL_GEOMETRY(CubemapLayered, float4, (float x, float y, float z, int layer), (x, y, z, layer),
                 layer, x, y, z)
__CUPEL_TEXTURE(tex2Dgather, (float x, float y, int channel = 0), (x, y, channel),
                __cupel_texture_gather(channels, texture, x, y, channel))

#undef __CUPEL_LIST
#undef __CUPEL_TEXTURE
#undef __CUPEL_SAMPLER
#undef __CUPEL_GEOMETRY

#endif
#endif
