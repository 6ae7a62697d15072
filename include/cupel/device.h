/* Everything that CUDA source may use on the device without including a header. */
#ifndef CUPEL_DEVICE_H
#define CUPEL_DEVICE_H
#pragma clang system_header

#include "../device_launch_parameters.h"
#include "../vector_functions.h"

/* These two come before any C++ library header. */
#include "c_library.h"
#include "math.h"

#include "atomics.h"
#include "integer.h"
#include "memory.h"
#include "simd.h"
#include "warp.h"

/* Programs rely on the host headers that nvcc brings into every file. */
#ifndef __CUDACC_RTC__
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <limits>
#include <new>
#include <utility>
#if __cplusplus >= 201103L
#include <initializer_list>
#include <type_traits>
#endif
#endif

#endif
