/* A fused kernel runs several kernels of an image in turn. Its name says all there is to know of
 * it: in "scale(0,8)+shift(0,16)", each number is the offset of a part's parameter among the fused
 * kernel's. Parts that share an offset are given the same value. */
#ifndef CUPEL_IMAGE_FUSED_H
#define CUPEL_IMAGE_FUSED_H

#include "image/image.h"

typedef struct {
    ImageKernel whole;       /* with the parameters of all parts */
    LIST(ImageKernel) parts; /* each with its parameters where the whole has them */
} FusedKernel;

/* Adds a part to a name, which starts empty. */
void fused_name_add(Text *name, const ImageKernel *part, const uint32_t *offsets);
/* False if the name is not that of a fusion of the image's kernels. */
bool fused_name_read(Arena *arena, const Image *image, const char *name, FusedKernel *fused);

#endif
