/* What pooling and convolution share: a window that slides over the spatial axes of a tensor. */
#ifndef CUPEL_LIBS_CUDNN_WINDOW_H
#define CUPEL_LIBS_CUDNN_WINDOW_H

#include "libs/cudnn/tensor.h"

/* A window of `rank` axes has them last. Those before have one element and no padding. */
cudnnStatus_t window_set(const char *call, Window *window, int rank, const int *sizes,
                         const int *paddings, const int *strides);
/* Writes up to `capacity` of a window's values, if there is anywhere to write them. */
void window_answer(const int values[SPATIAL], int rank, int capacity, int *answers);
/* The sizes of the result for an input `x`, with the channels of `x`. */
cudnnStatus_t window_output(const char *call, const Window *window, int rank, const Tensor *x,
                            int sizes[2 + SPATIAL]);

/* Keeps sums of positions far from overflow. */
enum { LONGEST_AXIS = 1 << 28 };

#endif
