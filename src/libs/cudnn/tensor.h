/* Tensor and filter descriptors, and their forms for kernels. */
#ifndef CUPEL_LIBS_CUDNN_TENSOR_H
#define CUPEL_LIBS_CUDNN_TENSOR_H

#include "libs/cudnn/call.h"

/* The rank is 0 until it is set. Axes beyond the rank have one element. */
typedef struct cudnnTensorStruct {
    cudnnDataType_t type;
    int rank;
    int size[CUDNN_DIM_MAX], stride[CUDNN_DIM_MAX];
} Tensor;

struct cudnnFilterStruct {
    Tensor tensor;
    cudnnTensorFormat_t format;
};

static inline const Tensor *filter_tensor(cudnnFilterDescriptor_t filter)
{
    return filter ? &filter->tensor : NULL;
}

size_t tensor_count(const Tensor *tensor);
bool tensor_same_shape(const Tensor *a, const Tensor *b);
/* Whether each axis of `part` has the size of that of `whole`, or one element. */
bool tensor_broadcasts(const Tensor *part, const Tensor *whole);
/* That the descriptor is set, to a type that kernels take. */
cudnnStatus_t tensor_check(const char *call, const Tensor *tensor);
/* That there is data, of the type and the shape of `model`. */
cudnnStatus_t tensor_check_like(const char *call, const Tensor *tensor, const void *data,
                                const Tensor *model);

/* Sets of axes. */
enum { NO_AXES = 0, BATCH_AXIS = 1, CHANNEL_AXIS = 2, ALL_AXES = (1 << CUDNN_DIM_MAX) - 1 };
/* Those in which `part` has one element. */
unsigned tensor_unit_axes(const Tensor *part);

/* An order in which to visit the elements of a shape, as lines. */
typedef struct {
    const Tensor *shape;
    unsigned along;
    int order[CUDNN_DIM_MAX]; /* the fastest axis first */
} Walk;

Walk walk_row_major(const Tensor *shape, unsigned along);
Walk walk_as_stored(const Tensor *shape, unsigned along);
Lines walk_lines(const Walk *walk);
/* `tensor` must broadcast to the walk's shape. */
View walk_view(const Walk *walk, const Tensor *tensor, const void *data);

/* For a rank of 3 to 5, whose spatial axes become the last. */
Volume tensor_volume(const Tensor *tensor, const void *data);

/* What a layer reads or writes. */
typedef struct {
    const Tensor *tensor;
    const void *data;
} Operand;

/* These check the operands of a layer whose tensors all have one shape, and fill in `layer`. */
cudnnStatus_t layer_forward(const char *call, Layer *layer, unsigned along, const void *alpha,
                            Operand x, const void *beta, Operand y);
cudnnStatus_t layer_backward(const char *call, Layer *layer, unsigned along, const void *alpha,
                             Operand x, Operand y, Operand dy, const void *beta, Operand dx);

#endif
