/* The part of the C library that device code has. */
#ifndef CUPEL_C_LIBRARY_H
#define CUPEL_C_LIBRARY_H

#include "../host_defines.h"

#ifdef __CUDACC_RTC__
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
#else
#include <time.h>
#endif

/* These come before <new>, in which clang builds the device's operator new on malloc. */
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void *pointer) __attribute__((nothrow));
__device__ void *__nv_aligned_device_malloc(size_t size, size_t alignment)
    __attribute__((nothrow, malloc));
__device__ void __assertfail(const char *message, const char *file, unsigned int line,
                             const char *function, size_t character_size) __attribute__((noreturn));
}

__CUPEL_DEVICE__ void *memcpy(void *to, const void *from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}
__CUPEL_DEVICE__ void *memset(void *to, int value, size_t size)
{
    return __builtin_memset(to, value, size);
}
__CUPEL_DEVICE__ clock_t clock()
{
    return (clock_t)(unsigned int)__nvvm_read_ptx_sreg_clock();
}
__CUPEL_DEVICE__ long long clock64()
{
    return __nvvm_read_ptx_sreg_clock64();
}

/* What `assert` calls in glibc and on macOS. The last parameter keeps this apart from the
 * __host__ __device__ function that CCCL declares under NDEBUG. */
__attribute__((noreturn)) __CUPEL_DEVICE__ void __assert_fail(const char *message, const char *file,
                                                              unsigned int line,
                                                              const char *function, int = 0)
{
    __assertfail(message, file, line, function, 1);
}
__attribute__((noreturn)) __CUPEL_DEVICE__ void __assert_rtn(const char *function, const char *file,
                                                             int line, const char *message)
{
    __assertfail(message, file, line, function, 1);
}

namespace std
{
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

#ifdef __CUDACC_RTC__
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
__device__ inline void *operator new(size_t size)
{
    return malloc(size ? size : 1);
}
__device__ inline void *operator new[](size_t size)
{
    return malloc(size ? size : 1);
}
__device__ inline void *operator new(size_t, void *place) throw()
{
    return place;
}
__device__ inline void *operator new[](size_t, void *place) throw()
{
    return place;
}
__device__ inline void operator delete(void *pointer) throw()
{
    free(pointer);
}
__device__ inline void operator delete[](void *pointer) throw()
{
    free(pointer);
}
__device__ inline void operator delete(void *pointer, size_t) throw()
{
    free(pointer);
}
__device__ inline void operator delete[](void *pointer, size_t) throw()
{
    free(pointer);
}
#endif

#endif
