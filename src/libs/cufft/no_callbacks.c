/* A kernel can call only the functions that were linked with it, so the shared library, like
 * NVIDIA's, has no callbacks. */
#include "libs/common/library.h"

#include <cufftXt.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

__attribute__((weak)) cufftResult cufftXtSetCallback(cufftHandle plan, void **routine,
                                                     cufftXtCallbackType type, void **information)
{
    library_unsupported(__func__, "a callback without libcufft_static");
    return CUFFT_NOT_IMPLEMENTED;
}
