/* NVRTC's built-in header, precompiled. Parsing it would be most of a small kernel's compilation.
 */
#ifndef CUPEL_DRIVER_PRECOMPILED_H
#define CUPEL_DRIVER_PRECOMPILED_H

#include "driver/build.h"

/* The path of `header` as precompiled under the build's options, made in the kernel cache on first
 * use. NULL if that fails, which costs only time. */
const char *precompiled_header(Build *build, const char *header);

#endif
