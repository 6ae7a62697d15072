/* bfloat16, the top half of a float, alone and in pairs. C gets only the plain structures. */
#ifndef CUPEL_CUDA_BF16_H
#define CUPEL_CUDA_BF16_H
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#ifdef __CUDACC__
__CUPEL_MATH_PURE unsigned short __cupel_bf16_fma(unsigned short, unsigned short, unsigned short);
#endif

namespace __cupel
{
struct Bfloat16 {
    template <class Number>
    static __CUPEL_SMALL unsigned short encode(Number number, cudaRoundMode mode)
    {
        float x = rounded_to_odd(number);
        unsigned bits = same_bits<unsigned>(x);
        bool outward = mode == (bits >> 31 ? cudaRoundMinInf : cudaRoundPosInf);
        bits += mode == cudaRoundNearest ? 0x7fff + (bits >> 16 & 1) : outward ? 0xffff : 0;
        return static_cast<unsigned short>(x != x ? 0x7fff : bits >> 16);
    }
    static __CUPEL_SMALL float decode(unsigned short bits)
    {
        return same_bits<float>(unsigned(bits) << 16);
    }
#ifdef __CUDACC__
    __CUPEL_DEVICE__ unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return __cupel_bf16_fma(a, b, c);
    }
#endif
};
} // namespace __cupel

#define __CUPEL_T __nv_bfloat16
#define __CUPEL_T2 __nv_bfloat162
#define __CUPEL_NAME(before, after) before##bfloat16##after
#define __CUPEL_FORMAT __cupel::Bfloat16
#define __CUPEL_OTHER __half
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __CUPEL_HAS_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __CUPEL_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __CUPEL_HAS_PAIR_OPERATORS 1
#endif
#include "cupel/float16_api.h"

__CUPEL_SMALL __half::__half(const __nv_bfloat16 other)
    : __half(__float2half(__bfloat162float(other)))
{
}
__CUPEL_SMALL __nv_bfloat16::__nv_bfloat16(const __half other)
    : __nv_bfloat16(__float2bfloat16(__half2float(other)))
{
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif

#endif
