/* What cuDNN's host logic asks of its kernels. Arguments have been checked, and every offset into
 * a tensor fits an int. Kernels compute in double if a tensor holds it, and otherwise in float. */
#ifndef CUPEL_LIBS_CUDNN_KERNELS_H
#define CUPEL_LIBS_CUDNN_KERNELS_H

#include "libs/common/steps.h"

#include <cudnn_cnn.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Depth, height and width. A plane has a depth of one. */
enum { SPATIAL = 3 };

/* In both precisions, so that a kernel in float never touches a double. */
typedef struct {
    double wide;
    float narrow;
} Scalar;

/* result = alpha * value + beta * result, where a beta of zero does not read the result. */
typedef struct {
    Scalar alpha, beta;
} Blend;

typedef struct {
    void *data;
    cudnnDataType_t type;
} Array;

/* Turns a flat index into an offset. The fastest axis comes first. */
typedef struct {
    int rank;
    unsigned size[CUDNN_DIM_MAX], stride[CUDNN_DIM_MAX];
} Axes;

/* A tensor as a set of lines, with some of its axes running across them and the rest along. */
typedef struct {
    Array array;
    Axes across, along;
} View;

typedef struct {
    unsigned count, length;
    bool contiguous; /* whether a line's elements are neighbours in memory */
} Lines;

/* Reads an element that is in host memory. */
double host_element(const void *element, cudnnDataType_t type);

/* These extend cudnnOpTensorOp_t. */
enum { OP_COPY = CUDNN_OP_TENSOR_NOT + 1, OP_FILL };

/* c = op(a_alpha * a, b_alpha * b) + beta * c. OP_FILL gives a_alpha itself. */
typedef struct {
    int op;
    bool propagate_nans;
    unsigned count;
    Scalar a_alpha, b_alpha, beta;
    View a, b, c;
} Pointwise;
void queue_pointwise(Steps *steps, const Pointwise *job);

/* The tensors of a layer. It goes forward from x to y unless it has a dx. */
typedef struct {
    Lines lines;
    Blend blend;
    View x, y, dy, dx;
} Layer;

typedef struct {
    cudnnActivationMode_t mode;
    bool propagate_nans;
    Scalar coefficient;
} Activation;
void queue_activation(Steps *steps, const Layer *layer, Activation activation);

void queue_softmax(Steps *steps, const Layer *layer, bool logarithm);

/* y = x * (k + weight * the sum of x * x over a window along the line) ^ -power */
typedef struct {
    int behind, ahead;
    Scalar k, weight, power;
} Response;
void queue_response(Steps *steps, const Layer *layer, Response response);

/* Each array holds one number per line, in the precision of the arithmetic. Training takes the
 * running and the saved pair only if they are there, and so does going backward the saved. */
typedef struct {
    Scalar epsilon, factor;
    Blend gradient_blend;
    const void *scale, *bias;
    void *running_mean, *running_variance, *saved_mean, *saved_inverse_deviation;
    void *scale_gradient, *bias_gradient;
    Axes axes;                    /* from a line to its number */
    bool rectify, propagate_nans; /* training ends in ReLU, and going backward reads y */
    View z;                       /* optional: what is added before that, or its gradient */
} BatchNorm;
void queue_batch_norm_inference(Steps *steps, const Layer *layer, const BatchNorm *norm);
void queue_batch_norm_training(Steps *steps, const Layer *layer, const BatchNorm *norm);

/* The position in a stream of random numbers. */
typedef struct {
    unsigned seed[2], calls[2];
} DropoutState;
void queue_dropout_seed(Steps *steps, DropoutState *state, unsigned long long seed);
/* Copies x to y where `mask` has a bit set. With a state it first draws the mask. */
void queue_dropout(Steps *steps, const Layer *layer, float probability, DropoutState *state,
                   unsigned char *mask);

/* Reduces each line of x to an element of y. */
typedef struct {
    cudnnReduceTensorOp_t op;
    bool propagate_nans;
    unsigned *indices; /* optional */
} Reduction;
void queue_reduction(Steps *steps, const Layer *layer, Reduction reduction);

/* A tensor as batch, channel, depth, height and width. */
typedef struct {
    Array array;
    int size[2 + SPATIAL], stride[2 + SPATIAL];
} Volume;

typedef struct {
    int size[SPATIAL], padding[SPATIAL], stride[SPATIAL];
} Window;

/* Goes forward from x to y unless it has a dx. */
typedef struct {
    cudnnPoolingMode_t mode;
    bool propagate_nans;
    Window window;
    Blend blend;
    Volume x, y, dy, dx;
} Pooling;
void queue_pooling(Steps *steps, const Pooling *job);

/* The rows or the terms of a Product: a batch or channel axis, and then the spatial ones. An index
 * adds to a position in the image, and to an offset in one other operand. */
typedef struct {
    unsigned count;
    bool lead_fastest; /* otherwise the first axis is the slowest */
    int size[1 + SPATIAL];
    int lead_stride; /* in the image */
    int start[SPATIAL], step[SPATIAL];
    int other_start, other_stride[1 + SPATIAL];
} Space;

typedef struct {
    Array array;
    int group_stride, column_stride;
} Grouped;

/* Every pass of a convolution is, for each group, a product of matrices:
 *     result[row, column] = the sum over terms of image[row + term] * matrix[term, column]
 * where the image is zero outside its bounds. */
typedef struct {
    Space rows, terms;
    unsigned columns, groups;
    Grouped image, matrix, result;
    int image_size[SPATIAL], image_stride[SPATIAL];
    Blend blend;
    void *addend; /* what beta multiplies, laid out as the result */
    Grouped bias; /* optional */
    bool rectify, propagate_nans;
} Product;
/* May divide the terms among blocks, taking up to `spare` elements for their sums. */
void queue_product(Steps *steps, const Product *product, size_t spare);

#ifdef __cplusplus
}
#endif

#endif
