/* IEEE half precision, alone and in pairs. C gets only the plain structures. */
#ifndef CUPEL_CUDA_FP16_H
#define CUPEL_CUDA_FP16_H
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "host_defines.h"

typedef struct __align__(2) {
    unsigned short x;
} __half_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#include "cupel/small_float.h"

namespace __cupel
{
/* The device has the type itself, and the optimiser narrows float arithmetic to it. */
struct Half {
    typedef SmallFormat<5, 10, 0x7bff> Format;

    static __CUPEL_SMALL unsigned short encode(float x, cudaRoundMode mode)
    {
#ifdef __CUDA_ARCH__
        if (mode == cudaRoundNearest)
            return same_bits<unsigned short>(_Float16(x));
#endif
        return static_cast<unsigned short>(Format::encode(x, mode, false));
    }
    static __CUPEL_SMALL unsigned short encode(double x, cudaRoundMode mode)
    {
        return encode(rounded_to_odd(x), mode);
    }
    /* An integer that float has to round is far out of range. */
    template <class Integer>
    static __CUPEL_SMALL unsigned short encode(Integer x, cudaRoundMode mode)
    {
        return encode(float(x), mode);
    }
    static __CUPEL_SMALL float decode(unsigned short bits)
    {
#ifdef __CUDA_ARCH__
        return float(same_bits<_Float16>(bits));
#else
        return Format::decode(bits);
#endif
    }
#ifdef __CUDACC__
    __CUPEL_DEVICE__ unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return same_bits<unsigned short>(__builtin_fmaf16(
            same_bits<_Float16>(a), same_bits<_Float16>(b), same_bits<_Float16>(c)));
    }
#endif
};
} // namespace __cupel

struct __nv_bfloat16;

#define __CUPEL_T __half
#define __CUPEL_T2 __half2
#define __CUPEL_NAME(before, after) before##half##after
#define __CUPEL_FORMAT __cupel::Half
#define __CUPEL_OTHER __nv_bfloat16
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __CUPEL_HAS_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __CUPEL_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __CUPEL_HAS_PAIR_OPERATORS 1
#endif
#include "cupel/float16_api.h"

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif

#endif
