/* The 8-bit formats: e4m3, e5m2, and e8m0, which is a bare power of two. */
#ifndef CUPEL_CUDA_FP8_H
#define CUPEL_CUDA_FP8_H
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "cuda_bf16.h"

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;
typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

#ifdef __cplusplus
#include "cupel/packed_float.h"

namespace __cupel
{
typedef SmallFormat<4, 3, 0x7e> E4M3;
typedef SmallFormat<5, 2, 0x7b> E5M2;

__CUPEL_SMALL unsigned to_fp8(float x, __nv_saturation_t saturation,
                              __nv_fp8_interpretation_t format)
{
    return format == __NV_E4M3 ? E4M3::encode(x, cudaRoundNearest, saturation == __NV_SATFINITE)
                               : E5M2::encode(x, cudaRoundNearest, saturation == __NV_SATFINITE);
}

__CUPEL_SMALL float from_fp8(unsigned code, __nv_fp8_interpretation_t format)
{
    return format == __NV_E4M3 ? E4M3::decode(code)
                               : Half::decode(static_cast<unsigned short>(code << 8));
}

/* The sign is ignored. Code 0 is 2^-127, and code 255 is NaN. */
__CUPEL_SMALL unsigned to_e8m0(float x, __nv_saturation_t saturation, cudaRoundMode mode)
{
    unsigned size = same_bits<unsigned>(x) & 0x7fffffff;
    unsigned code = (size >> 23) + (mode == cudaRoundPosInf && size > 0x400000 && size << 9 != 0);
    return size > 0x7f800000 ? 255 : code == 255 && saturation == __NV_SATFINITE ? 254 : code;
}

__CUPEL_SMALL float from_e8m0(unsigned code)
{
    code &= 255;
    return same_bits<float>(code == 255 ? 0x7fffffff : code == 0 ? 0x400000 : code << 23);
}
} // namespace __cupel

/* clang-format off */
__CUPEL_PACKED_FAMILY(fp8, 8, __nv_saturation_t, __nv_fp8_interpretation_t, __nv_fp8_interpretation_t)
__CUPEL_PACKING(bfloat162raw, e8m0, 8, __nv_saturation_t, cudaRoundMode)

__CUPEL_PACKED_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, 8,
                     __cupel::to_fp8(x, __NV_SATFINITE, __NV_E4M3), __cupel::from_fp8(code, __NV_E4M3))
__CUPEL_PACKED_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, 8,
                     __cupel::to_fp8(x, __NV_SATFINITE, __NV_E5M2), __cupel::from_fp8(code, __NV_E5M2))
__CUPEL_PACKED_TYPES(__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0, 8,
                     __cupel::to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf), __cupel::from_e8m0(code))
/* clang-format on */

__CUPEL_BOTH__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(const __nv_fp8_storage_t code)
{
    return __float2bfloat16(__cupel::from_e8m0(code));
}

__CUPEL_BOTH__ __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(const __nv_fp8x2_storage_t codes)
{
    return __floats2bfloat162_rn(__cupel::from_e8m0(codes),
                                 __cupel::from_e8m0(unsigned(codes) >> 8));
}
#endif

#endif
