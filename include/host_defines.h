/* CUDA's qualifiers. Outside CUDA source they vanish, so that one header serves both compilers. */
#ifndef CUPEL_HOST_DEFINES_H
#define CUPEL_HOST_DEFINES_H
#define __HOST_DEFINES_H__

#if defined(__CUDACC__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#ifdef __CUDA_ARCH__
/* clang puts constexpr tables in constant memory too. The note tells the user's variables apart. */
#define __constant__ __attribute__((constant, annotate("cupel.constant")))
#define __managed__ __attribute__((device, annotate("cupel.managed")))
#else
#define __constant__ __attribute__((constant))
/* nvcc finds the host's managed variables by their section, and redirects accesses to them. */
#define __managed__ __attribute__((device, section("cupel,managed")))
#endif
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
/* __noinline__ is a keyword to clang. As a macro it would break the C++ library's headers. */
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __inline_hint__ __inline__
#define __nv_pure__ __attribute__((pure))
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __thread__ __thread
#define __device_builtin__
#define __cudart_builtin__

#define CUDARTAPI
#define CUDART_CB

/* How the toolkit's own small functions are declared. They have no lines of their own, so that
 * messages and profiles name the line that calls them. */
#if defined(__CUDACC__)
#define __CUPEL_INLINE__ __inline__ __attribute__((always_inline, nodebug))
#else
#define __CUPEL_INLINE__ __inline__
#endif
#define __CUPEL_DEVICE__ static __device__ __CUPEL_INLINE__
#define __CUPEL_BOTH__ static __host__ __device__ __CUPEL_INLINE__

#endif
