/* The 6-bit formats, one to a byte. They have neither infinity nor NaN, and always saturate. */
#ifndef CUPEL_CUDA_FP6_H
#define CUPEL_CUDA_FP6_H
#define __CUDA_FP6_H__
#define __CUDA_FP6_TYPES_EXIST__

#include "cuda_fp8.h"

typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;
typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;

#ifdef __cplusplus
namespace __cupel
{
typedef SmallFormat<2, 3, 0x1f> E2M3;
typedef SmallFormat<3, 2, 0x1f> E3M2;

__CUPEL_SMALL unsigned to_fp6(float x, __nv_fp6_interpretation_t format, cudaRoundMode mode)
{
    return format == __NV_E2M3 ? E2M3::encode(x, mode, true) : E3M2::encode(x, mode, true);
}

__CUPEL_SMALL float from_fp6(unsigned code, __nv_fp6_interpretation_t format)
{
    return format == __NV_E2M3 ? E2M3::decode(code) : E3M2::decode(code);
}
} // namespace __cupel

/* clang-format off */
__CUPEL_PACKED_FAMILY(fp6, 8, __nv_fp6_interpretation_t, cudaRoundMode, __nv_fp6_interpretation_t)
__CUPEL_PACKED_TYPES(__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3, 8,
                     __cupel::to_fp6(x, __NV_E2M3, cudaRoundNearest), __cupel::from_fp6(code, __NV_E2M3))
__CUPEL_PACKED_TYPES(__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2, 8,
                     __cupel::to_fp6(x, __NV_E3M2, cudaRoundNearest), __cupel::from_fp6(code, __NV_E3M2))
/* clang-format on */
#endif

#endif
