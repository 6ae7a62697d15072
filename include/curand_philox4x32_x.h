/* The whole device API is in one header. */
#include "curand_kernel.h"
