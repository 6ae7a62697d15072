/* Calls that programs link against and cupel lacks. */
#include "libs/common/library.h"

#include <cufftXt.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REFUSE(name, parameters) LIBRARY_REFUSAL(cufftResult, CUFFT_NOT_SUPPORTED, name, parameters)

REFUSE(cufftXtSetCallbackSharedSize, (cufftHandle plan, cufftXtCallbackType type, size_t size))
REFUSE(cufftXtSetJITCallback, (cufftHandle plan, const char *name, const void *image,
                               size_t imageSize, cufftXtCallbackType type, void **callerInfo))
REFUSE(cufftXtSetWorkAreaPolicy, (cufftHandle plan, cufftXtWorkAreaPolicy policy, size_t *workSize))
REFUSE(cufftXtSetGPUs, (cufftHandle plan, int count, int *devices))
REFUSE(cufftXtSetWorkArea, (cufftHandle plan, void **workAreas))
REFUSE(cufftXtMalloc, (cufftHandle plan, cudaLibXtDesc **descriptor, cufftXtSubFormat format))
REFUSE(cufftXtMemcpy, (cufftHandle plan, void *destination, void *source, cufftXtCopyType type))
REFUSE(cufftXtFree, (cudaLibXtDesc * descriptor))
REFUSE(cufftXtExecDescriptor,
       (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction))
REFUSE(cufftXtExecDescriptorC2C,
       (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction))
REFUSE(cufftXtExecDescriptorZ2Z,
       (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction))
REFUSE(cufftXtExecDescriptorR2C, (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output))
REFUSE(cufftXtExecDescriptorC2R, (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output))
REFUSE(cufftXtExecDescriptorD2Z, (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output))
REFUSE(cufftXtExecDescriptorZ2D, (cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output))
