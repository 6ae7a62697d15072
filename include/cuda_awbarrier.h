/* The C++ interface to barriers is <cuda/barrier>. */
#include "cuda_awbarrier_primitives.h"
