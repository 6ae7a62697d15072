/* The 4-bit format, two to a byte. It has neither infinity nor NaN, and always saturates. */
#ifndef CUPEL_CUDA_FP4_H
#define CUPEL_CUDA_FP4_H
#define __CUDA_FP4_H__
#define __CUDA_FP4_TYPES_EXIST__

#include "cuda_fp6.h"

typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;
typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;

#ifdef __cplusplus
namespace __cupel
{
typedef SmallFormat<2, 1, 0x7> E2M1;

__CUPEL_SMALL unsigned to_fp4(float x, __nv_fp4_interpretation_t, cudaRoundMode mode)
{
    return E2M1::encode(x, mode, true);
}

__CUPEL_SMALL float from_fp4(unsigned code, __nv_fp4_interpretation_t)
{
    return E2M1::decode(code);
}
} // namespace __cupel

/* clang-format off */
__CUPEL_PACKED_FAMILY(fp4, 4, __nv_fp4_interpretation_t, cudaRoundMode, __nv_fp4_interpretation_t)
__CUPEL_PACKED_TYPES(__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1, 4,
                     __cupel::to_fp4(x, __NV_E2M1, cudaRoundNearest), __cupel::from_fp4(code, __NV_E2M1))
/* clang-format on */
#endif

#endif
