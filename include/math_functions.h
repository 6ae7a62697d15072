/* The math library is part of every CUDA source file. */
#include "cuda_runtime.h"
