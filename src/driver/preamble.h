/* The #include lines that open an NVRTC source, precompiled. A program that generates kernels gives
 * them all the same headers, and parsing those is most of each compilation. */
#ifndef CUPEL_DRIVER_PREAMBLE_H
#define CUPEL_DRIVER_PREAMBLE_H

#include "driver/build.h"

/* If the source's preamble has been met before with the build's options, has the build include it
 * from the kernel cache, and returns the source with those lines empty. Otherwise, and on any
 * failure, returns the source as it is. `before` and `after` are text to put around the lines. */
const char *preamble_take(Build *build, const char *source, const char *before, const char *after);

#endif
