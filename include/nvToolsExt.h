/* NVTX, under the name that it had before CUDA 13. */
#include "nvtx3/nvToolsExt.h"
