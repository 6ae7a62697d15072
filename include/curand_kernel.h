/* cuRAND's device API: a generator for each thread. All but MTGP32 also work on the host. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"

#define __CUPEL_RANDOM __host__ __device__ inline

#include "cupel/curand/mrg32k3a.h"
#include "cupel/curand/mtgp32.h"
#include "cupel/curand/philox.h"
#include "cupel/curand/sobol.h"
#include "cupel/curand/xorwow.h"

#ifdef __CUDACC__
#include "cupel/curand/distributions.h"
#endif

#endif
