/* What the runtime must know of a kernel to fuse it. */
#ifndef CUPEL_COMPILER_FUSION_FOOTPRINT_H
#define CUPEL_COMPILER_FUSION_FOOTPRINT_H

#include "image/footprint.h"
#include "image/image.h"

bool compiler_find_footprint(Arena *arena, const Image *image, const char *kernel_name,
                             Footprint *footprint, Diagnostics *diagnostics);

#endif
