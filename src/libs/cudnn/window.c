#include "libs/cudnn/window.h"

cudnnStatus_t window_set(const char *call, Window *window, int rank, const int *sizes,
                         const int *paddings, const int *strides)
{
    REQUIRE(call, rank > 0 && sizes && paddings && strides);
    SUPPORT(call, rank <= SPATIAL, "a window of %d axes", rank);
    Window made = {.size = {1, 1, 1}, .stride = {1, 1, 1}};
    for (int i = 0, axis = SPATIAL - rank; i < rank; i++, axis++) {
        REQUIRE(call, sizes[i] > 0 && paddings[i] >= 0 && strides[i] > 0);
        SUPPORT(call, (sizes[i] | paddings[i] | strides[i]) < LONGEST_AXIS, "a window this large");
        made.size[axis] = sizes[i];
        made.padding[axis] = paddings[i];
        made.stride[axis] = strides[i];
    }
    *window = made;
    return CUDNN_STATUS_SUCCESS;
}

void window_answer(const int values[SPATIAL], int rank, int capacity, int *answers)
{
    for (int i = 0; answers && i < rank && i < capacity; i++)
        answers[i] = values[SPATIAL - rank + i];
}

cudnnStatus_t window_output(const char *call, const Window *window, int rank, const Tensor *x,
                            int sizes[2 + SPATIAL])
{
    REQUIRE(call, rank && x && x->rank == 2 + rank);
    sizes[0] = x->size[0];
    sizes[1] = x->size[1];
    for (int i = 2, axis = SPATIAL - rank; i < x->rank; i++, axis++) {
        int64_t padded = x->size[i] + 2 * (int64_t)window->padding[axis];
        SUPPORT(call, padded < LONGEST_AXIS, "an axis of 2^28 elements or more");
        REQUIRE(call, padded >= window->size[axis]);
        sizes[i] = 1 + (padded - window->size[axis]) / window->stride[axis];
    }
    return CUDNN_STATUS_SUCCESS;
}
