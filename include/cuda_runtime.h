/* The CUDA runtime and, in CUDA source, the device-side language. nvcc includes it by itself. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

/* clang admits device overloads of standard functions only if it sees them first. */
#ifdef __CUDACC__
#include "cupel/device.h"
#endif

#include "driver_types.h"
#include "library_types.h"
#include "vector_functions.h"

#ifndef __CUDACC_RTC__
#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#ifdef __cplusplus
#include "cupel/runtime_overloads.h"
#endif
#endif

#ifdef __CUDACC__
#include "cuda_device_runtime_api.h"
#include "surface_indirect_functions.h"
#include "texture_indirect_functions.h"
#endif

#endif
