/* surf2Dread and the other functions that read and write a surface object. */
#ifndef CUPEL_SURFACE_INDIRECT_FUNCTIONS_H
#define CUPEL_SURFACE_INDIRECT_FUNCTIONS_H

#if defined(__cplusplus) && defined(__CUDACC__)
#pragma clang system_header

#include "host_defines.h"
#include "surface_types.h"

/* The address of `size` bytes, or null where the boundary mode drops the access. `x` counts bytes,
 * and `z` slices, layers or faces. */
extern "C" __device__ void *__cupel_surface_locate(cudaSurfaceObject_t surface, unsigned size,
                                                   int x, int y, int z, unsigned mode);

#define __CUPEL_SURFACE(shape, y, z, ...)                                                         \
    template <class T>                                                                            \
    __CUPEL_DEVICE__ void surf##shape##read(T *value, cudaSurfaceObject_t surface, __VA_ARGS__,   \
                                            cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)  \
    {                                                                                             \
        const T *place = (const T *)__cupel_surface_locate(surface, sizeof(T), x, y, z, mode);    \
        *value = place ? *place : T();                                                            \
    }                                                                                             \
    template <class T>                                                                            \
    __CUPEL_DEVICE__ T surf##shape##read(cudaSurfaceObject_t surface, __VA_ARGS__,                \
                                         cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)     \
    {                                                                                             \
        const T *place = (const T *)__cupel_surface_locate(surface, sizeof(T), x, y, z, mode);    \
        return place ? *place : T();                                                              \
    }                                                                                             \
    template <class T>                                                                            \
    __CUPEL_DEVICE__ void surf##shape##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,   \
                                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) \
    {                                                                                             \
        if (T *place = (T *)__cupel_surface_locate(surface, sizeof(T), x, y, z, mode))            \
            *place = value;                                                                       \
    }

__CUPEL_SURFACE(1D, 0, 0, int x)
__CUPEL_SURFACE(2D, y, 0, int x, int y)
__CUPEL_SURFACE(3D, y, z, int x, int y, int z)
__CUPEL_SURFACE(1DLayered, 0, layer, int x, int layer)
__CUPEL_SURFACE(2DLayered, y, layer, int x, int y, int layer)
__CUPEL_SURFACE(Cubemap, y, face, int x, int y, int face)
__CUPEL_SURFACE(CubemapLayered, y, layer_face, int x, int y, int layer_face)
#undef __CUPEL_SURFACE

#endif
#endif
