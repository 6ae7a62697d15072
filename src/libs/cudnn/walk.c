/* Checks of tensors, and their forms for kernels. */
#include "libs/cudnn/tensor.h"

#include <string.h>

size_t tensor_count(const Tensor *tensor)
{
    size_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= tensor->size[axis];
    return count;
}

bool tensor_same_shape(const Tensor *a, const Tensor *b)
{
    return memcmp(a->size, b->size, sizeof a->size) == 0;
}

bool tensor_broadcasts(const Tensor *part, const Tensor *whole)
{
    for (int axis = 0; axis < CUDNN_DIM_MAX; axis++)
        if (part->size[axis] != 1 && part->size[axis] != whole->size[axis])
            return false;
    return true;
}

unsigned tensor_unit_axes(const Tensor *part)
{
    unsigned axes = NO_AXES;
    for (int axis = 0; axis < CUDNN_DIM_MAX; axis++)
        axes |= (unsigned)(part->size[axis] == 1) << axis;
    return axes;
}

cudnnStatus_t tensor_check(const char *call, const Tensor *tensor)
{
    REQUIRE(call, tensor && tensor->rank);
    SUPPORT(call, tensor->type <= CUDNN_DATA_HALF || tensor->type == CUDNN_DATA_BFLOAT16,
            "data type %d", (int)tensor->type);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t tensor_check_like(const char *call, const Tensor *tensor, const void *data,
                                const Tensor *model)
{
    TRY(tensor_check(call, tensor));
    REQUIRE(call, data && tensor->type == model->type && tensor_same_shape(tensor, model));
    return CUDNN_STATUS_SUCCESS;
}

Walk walk_row_major(const Tensor *shape, unsigned along)
{
    Walk walk = {.shape = shape, .along = along};
    for (int i = 0; i < shape->rank; i++)
        walk.order[i] = shape->rank - 1 - i;
    return walk;
}

Walk walk_as_stored(const Tensor *shape, unsigned along)
{
    Walk walk = walk_row_major(shape, along);
    for (int i = 1; i < shape->rank; i++) {
        int axis = walk.order[i], place = i;
        for (; place > 0 && shape->stride[walk.order[place - 1]] > shape->stride[axis]; place--)
            walk.order[place] = walk.order[place - 1];
        walk.order[place] = axis;
    }
    return walk;
}

Lines walk_lines(const Walk *walk)
{
    Lines lines = {.count = 1, .length = 1};
    for (int i = 0; i < walk->shape->rank; i++) {
        int axis = walk->order[i];
        bool along = walk->along >> axis & 1;
        if (lines.count * lines.length == 1)
            lines.contiguous = along;
        *(along ? &lines.length : &lines.count) *= walk->shape->size[axis];
    }
    return lines;
}

/* An axis that continues the one before joins it, so a packed tensor takes no division. */
static void append_axis(Axes *axes, unsigned size, unsigned stride)
{
    int last = axes->rank - 1;
    if (last >= 0 && stride == axes->size[last] * axes->stride[last]) {
        axes->size[last] *= size;
        return;
    }
    axes->size[axes->rank] = size;
    axes->stride[axes->rank++] = stride;
}

View walk_view(const Walk *walk, const Tensor *tensor, const void *data)
{
    View view = {.array = {(void *)data, tensor->type}};
    for (int i = 0; i < walk->shape->rank; i++) {
        int axis = walk->order[i];
        if (walk->shape->size[axis] > 1)
            append_axis(walk->along >> axis & 1 ? &view.along : &view.across,
                        walk->shape->size[axis], tensor->size[axis] > 1 ? tensor->stride[axis] : 0);
    }
    return view;
}

Volume tensor_volume(const Tensor *tensor, const void *data)
{
    Volume volume = {.array = {(void *)data, tensor->type}, .size = {1, 1, 1, 1, 1}};
    for (int axis = 0; axis < tensor->rank; axis++) {
        int place = axis < 2 ? axis : axis + 2 + SPATIAL - tensor->rank;
        volume.size[place] = tensor->size[axis];
        volume.stride[place] = tensor->stride[axis];
    }
    return volume;
}

static cudnnStatus_t view_of(const char *call, const Walk *walk, Operand operand, View *view)
{
    TRY(tensor_check_like(call, operand.tensor, operand.data, walk->shape));
    *view = walk_view(walk, operand.tensor, operand.data);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t layer_forward(const char *call, Layer *layer, unsigned along, const void *alpha,
                            Operand x, const void *beta, Operand y)
{
    REQUIRE(call, alpha && beta);
    TRY(tensor_check(call, x.tensor));
    Walk walk = walk_as_stored(x.tensor, along);
    *layer = (Layer){.lines = walk_lines(&walk), .blend = blend_at(alpha, beta, x.tensor->type)};
    TRY(view_of(call, &walk, x, &layer->x));
    return view_of(call, &walk, y, &layer->y);
}

cudnnStatus_t layer_backward(const char *call, Layer *layer, unsigned along, const void *alpha,
                             Operand x, Operand y, Operand dy, const void *beta, Operand dx)
{
    TRY(layer_forward(call, layer, along, alpha, x, beta, y));
    Walk walk = walk_as_stored(x.tensor, along);
    TRY(view_of(call, &walk, dy, &layer->dy));
    return view_of(call, &walk, dx, &layer->dx);
}
