/* threadIdx and the other built-in variables. */
#ifndef CUPEL_DEVICE_LAUNCH_PARAMETERS_H
#define CUPEL_DEVICE_LAUNCH_PARAMETERS_H

#include "vector_types.h"

#if defined(__CUDACC__)

/* An empty object whose members read special registers. It may be copied, and converts to both
 * of CUDA's index types. It is no macro, because programs give these names to their own variables.
 */
#define __CUPEL_INDEX_VARIABLE(name, source)                                                     \
    struct __cupel_##name {                                                                      \
        __declspec(property(get = __x)) unsigned int x;                                          \
        __declspec(property(get = __y)) unsigned int y;                                          \
        __declspec(property(get = __z)) unsigned int z;                                          \
        __CUPEL_DEVICE__ unsigned int __x() { return __nvvm_read_ptx_sreg_##source##_x(); }      \
        __CUPEL_DEVICE__ unsigned int __y() { return __nvvm_read_ptx_sreg_##source##_y(); }      \
        __CUPEL_DEVICE__ unsigned int __z() { return __nvvm_read_ptx_sreg_##source##_z(); }      \
        __device__ __CUPEL_INLINE__ operator uint3() const { return dim3(__x(), __y(), __z()); } \
        __device__ __CUPEL_INLINE__ operator dim3() const { return dim3(__x(), __y(), __z()); }  \
    };                                                                                           \
    static const __device__ __cupel_##name name = {};

__CUPEL_INDEX_VARIABLE(threadIdx, tid)
__CUPEL_INDEX_VARIABLE(blockIdx, ctaid)
__CUPEL_INDEX_VARIABLE(blockDim, ntid)
__CUPEL_INDEX_VARIABLE(gridDim, nctaid)
#undef __CUPEL_INDEX_VARIABLE

static const int warpSize = 32;

#else

/* For editors, which read CUDA source as C++. */
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#endif
#endif
