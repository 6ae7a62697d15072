/* Types for what cuGetProcAddress gives. */
#ifndef CUPEL_CUDA_TYPEDEFS_H
#define CUPEL_CUDA_TYPEDEFS_H

#include "cuda.h"

typedef __typeof__(cuInit) *PFN_cuInit, *PFN_cuInit_v2000;
typedef __typeof__(cuDriverGetVersion) *PFN_cuDriverGetVersion, *PFN_cuDriverGetVersion_v2020;
typedef __typeof__(cuGetErrorName) *PFN_cuGetErrorName, *PFN_cuGetErrorName_v6000;
typedef __typeof__(cuGetErrorString) *PFN_cuGetErrorString, *PFN_cuGetErrorString_v6000;
typedef __typeof__(cuDeviceGet) *PFN_cuDeviceGet, *PFN_cuDeviceGet_v2000;
typedef __typeof__(cuDeviceGetAttribute) *PFN_cuDeviceGetAttribute, *PFN_cuDeviceGetAttribute_v2000;
typedef __typeof__(cuCtxGetCurrent) *PFN_cuCtxGetCurrent, *PFN_cuCtxGetCurrent_v4000;
typedef __typeof__(cuCtxSetCurrent) *PFN_cuCtxSetCurrent, *PFN_cuCtxSetCurrent_v4000;
typedef __typeof__(cuLaunchKernel) *PFN_cuLaunchKernel, *PFN_cuLaunchKernel_v4000;
typedef __typeof__(cuGetProcAddress) *PFN_cuGetProcAddress, *PFN_cuGetProcAddress_v12000;
typedef __typeof__(cuPointerGetAttribute) *PFN_cuPointerGetAttribute,
    *PFN_cuPointerGetAttribute_v4000;
typedef __typeof__(cuMemAddressReserve) *PFN_cuMemAddressReserve, *PFN_cuMemAddressReserve_v10020;
typedef __typeof__(cuMemAddressFree) *PFN_cuMemAddressFree, *PFN_cuMemAddressFree_v10020;
typedef __typeof__(cuMemCreate) *PFN_cuMemCreate, *PFN_cuMemCreate_v10020;
typedef __typeof__(cuMemRelease) *PFN_cuMemRelease, *PFN_cuMemRelease_v10020;
typedef __typeof__(cuMemMap) *PFN_cuMemMap, *PFN_cuMemMap_v10020;
typedef __typeof__(cuMemUnmap) *PFN_cuMemUnmap, *PFN_cuMemUnmap_v10020;
typedef __typeof__(cuMemSetAccess) *PFN_cuMemSetAccess, *PFN_cuMemSetAccess_v10020;
typedef __typeof__(cuMemGetAllocationGranularity) *PFN_cuMemGetAllocationGranularity,
    *PFN_cuMemGetAllocationGranularity_v10020;
typedef __typeof__(cuTensorMapEncodeTiled) *PFN_cuTensorMapEncodeTiled,
    *PFN_cuTensorMapEncodeTiled_v12000;
typedef __typeof__(cuTensorMapEncodeIm2col) *PFN_cuTensorMapEncodeIm2col,
    *PFN_cuTensorMapEncodeIm2col_v12000;

#endif
