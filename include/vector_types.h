/* The built-in vector types: plain structs with CUDA's alignment, and no operators. */
#ifndef CUPEL_VECTOR_TYPES_H
#define CUPEL_VECTOR_TYPES_H
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(name, element), for each family of vectors. */
#define __CUPEL_NARROW_VECTORS(X) \
    X(char, signed char)          \
    X(uchar, unsigned char)       \
    X(short, short)               \
    X(ushort, unsigned short)     \
    X(int, int)                   \
    X(uint, unsigned int)         \
    X(float, float)
#define __CUPEL_WIDE_VECTORS(X)      \
    X(long, long)                    \
    X(ulong, unsigned long)          \
    X(longlong, long long)           \
    X(ulonglong, unsigned long long) \
    X(double, double)

#define __CUPEL_VECTOR(name, element, alignment, ...) \
    typedef struct __align__(alignment) name {        \
        element __VA_ARGS__;                          \
    } name;

#define __CUPEL_VECTOR_FAMILY(name, element)                    \
    __CUPEL_VECTOR(name##1, element, sizeof(element), x)        \
    __CUPEL_VECTOR(name##2, element, 2 * sizeof(element), x, y) \
    __CUPEL_VECTOR(name##3, element, sizeof(element), x, y, z)  \
    __CUPEL_VECTOR(name##4, element, sizeof(element) < 4 ? 4 * sizeof(element) : 16, x, y, z, w)

#define __CUPEL_ALIGNED_VECTORS(name, element)           \
    __CUPEL_VECTOR(name##4_16a, element, 16, x, y, z, w) \
    __CUPEL_VECTOR(name##4_32a, element, 32, x, y, z, w)

__CUPEL_NARROW_VECTORS(__CUPEL_VECTOR_FAMILY)
__CUPEL_WIDE_VECTORS(__CUPEL_VECTOR_FAMILY)
__CUPEL_WIDE_VECTORS(__CUPEL_ALIGNED_VECTORS)

#undef __CUPEL_VECTOR
#undef __CUPEL_VECTOR_FAMILY
#undef __CUPEL_ALIGNED_VECTORS

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __CUPEL_CONSTEXPR__ constexpr
#else
#define __CUPEL_CONSTEXPR__
#endif

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __host__ __device__ __CUPEL_CONSTEXPR__ dim3(unsigned int vx = 1, unsigned int vy = 1,
                                                 unsigned int vz = 1)
        : x(vx), y(vy), z(vz)
    {
    }
    __host__ __device__ __CUPEL_CONSTEXPR__ dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
#if __cplusplus >= 201103L
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
    __host__ __device__ operator uint3() const
    {
        uint3 v = {x, y, z};
        return v;
    }
#endif
#endif
} dim3;

#endif
