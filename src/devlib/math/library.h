/* The routines that the headers call by name, as include/cupel/math.def lists them. */
#ifndef CUPEL_DEVLIB_MATH_LIBRARY_H
#define CUPEL_DEVLIB_MATH_LIBRARY_H

#include <stdint.h>

/* clang-format off */
/* A shape gives `use` its name, result, parameters and arguments. */
#define SHAPE_UNARY(use, name, T) use(name, T, (T x), (x))
#define SHAPE_BINARY(use, name, T) use(name, T, (T x, T y), (x, y))
#define SHAPE_POWER SHAPE_BINARY
#define SHAPE_TERNARY(use, name, T) use(name, T, (T x, T y, T z), (x, y, z))
#define SHAPE_QUATERNARY(use, name, T) use(name, T, (T x, T y, T z, T w), (x, y, z, w))
#define SHAPE_TO_INT(use, name, T) use(name, int, (T x), (x))
#define SHAPE_TO_LONG(use, name, T) use(name, long, (T x), (x))
#define SHAPE_TO_LONG_LONG(use, name, T) use(name, long long, (T x), (x))
#define SHAPE_SCALE(use, name, T) use(name, T, (T x, int n), (x, n))
#define SHAPE_SCALE_LONG(use, name, T) use(name, T, (T x, long n), (x, n))
#define SHAPE_ORDER(use, name, T) use(name, T, (int n, T x), (n, x))
#define SHAPE_SPLIT_EXPONENT(use, name, T) use(name, T, (T x, int *exponent), (x, exponent))
#define SHAPE_SPLIT_INTEGER(use, name, T) use(name, T, (T x, T *whole), (x, whole))
#define SHAPE_QUOTIENT(use, name, T) use(name, T, (T x, T y, int *quotient), (x, y, quotient))
#define SHAPE_ARRAY(use, name, T) use(name, T, (int count, const T *values), (count, values))
#define SHAPE_PAIR(use, name, T) use(name, void, (T x, T *sine, T *cosine), (x, sine, cosine))

/* Applies `use` to both forms of a row, unless the compiler does that operation itself. */
#define EACH_ROUTINE_PURE(use, shape, name) shape(use, name, double) shape(use, name##f, float)
#define EACH_ROUTINE_STORING EACH_ROUTINE_PURE
#define EACH_ROUTINE_BUILTIN(use, shape, name)

#define DECLARE_ROUTINE(name, result, parameters, arguments) result __nv_##name parameters;
#define __CUPEL_MATH(family, source, shape, name) EACH_ROUTINE_##source(DECLARE_ROUTINE, SHAPE_##shape, name)
#include "cupel/math.def"
#undef __CUPEL_MATH
/* clang-format on */

/* The intrinsics, within the errors that CUDA states for them. */
float __nv_fast_cosf(float x);
float __nv_fast_fdividef(float x, float y);
float __nv_fast_log10f(float x);
float __nv_fast_log2f(float x);
float __nv_fast_logf(float x);
float __nv_fast_powf(float x, float y);
void __nv_fast_sincosf(float x, float *sine, float *cosine);
float __nv_fast_sinf(float x);
float __nv_fast_tanf(float x);
float __nv_frsqrt_rn(float x);

/* For -use_fast_math alone: these are only as good as Metal's fast exp2. */
float __cupel_relaxed_exp10f(float x);
float __cupel_relaxed_exp2f(float x);
float __cupel_relaxed_expf(float x);
float __cupel_relaxed_powf(float x, float y);

#endif
