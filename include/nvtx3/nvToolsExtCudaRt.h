/* NVTX's names for the runtime API's objects. */
#ifndef CUPEL_NVTX3_NVTOOLSEXTCUDART_H
#define CUPEL_NVTX3_NVTOOLSEXTCUDART_H

#include "../driver_types.h"
#include "nvToolsExt.h"

__CUPEL_NVTX_NAME(CudaDevice, int, __CUPEL_NVTX_NAME_OTHER)
__CUPEL_NVTX_NAME(CudaStream, cudaStream_t, __CUPEL_NVTX_NAME_STREAM)
__CUPEL_NVTX_NAME(CudaEvent, cudaEvent_t, __CUPEL_NVTX_NAME_OTHER)

#endif
