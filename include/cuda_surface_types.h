/* What NVIDIA declares here comes with cuda_runtime.h. */
#include "cuda_runtime.h"
