/* make_float2 and the other constructors of the built-in vector types. */
#ifndef CUPEL_VECTOR_FUNCTIONS_H
#define CUPEL_VECTOR_FUNCTIONS_H
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __CUPEL_MAKE(type, parameters, ...)    \
    __CUPEL_BOTH__ type make_##type parameters \
    {                                          \
        type vector = {__VA_ARGS__};           \
        return vector;                         \
    }

#define __CUPEL_MAKE_FAMILY(name, T)                \
    __CUPEL_MAKE(name##1, (T x), x)                 \
    __CUPEL_MAKE(name##2, (T x, T y), x, y)         \
    __CUPEL_MAKE(name##3, (T x, T y, T z), x, y, z) \
    __CUPEL_MAKE(name##4, (T x, T y, T z, T w), x, y, z, w)

#define __CUPEL_MAKE_ALIGNED(name, T)                           \
    __CUPEL_MAKE(name##4_16a, (T x, T y, T z, T w), x, y, z, w) \
    __CUPEL_MAKE(name##4_32a, (T x, T y, T z, T w), x, y, z, w)

__CUPEL_NARROW_VECTORS(__CUPEL_MAKE_FAMILY)
__CUPEL_WIDE_VECTORS(__CUPEL_MAKE_FAMILY)
__CUPEL_WIDE_VECTORS(__CUPEL_MAKE_ALIGNED)

#undef __CUPEL_MAKE
#undef __CUPEL_MAKE_FAMILY
#undef __CUPEL_MAKE_ALIGNED

#endif
