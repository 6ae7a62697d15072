/* The profiler's calls are in cuda.h. */
#include "cuda.h"
