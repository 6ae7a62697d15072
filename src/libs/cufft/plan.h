/* A plan: the transform that a caller described, and what it takes to run it. */
#ifndef CUPEL_LIBS_CUFFT_PLAN_H
#define CUPEL_LIBS_CUFFT_PLAN_H

#include "libs/cufft/axis.h"

#include <cufftXt.h>

typedef struct {
    const long long *embed; /* NULL for contiguous data */
    long long stride, distance;
    cudaDataType type;
} Layout;

/* The arguments of cufftXtMakePlanMany, to which all other forms come down. */
typedef struct {
    int rank;
    const long long *sizes;
    long long batch;
    Layout input, output;
    cudaDataType execution_type;
} Request;

typedef struct {
    Array input, output;
    bool contiguous; /* so real rows are padded to the length of their spectra, if in place */
    int axis_count;
    Axis axes[LAST_AXIS]; /* in the order in which they run */
    size_t work_size;
} Transform;

typedef struct Callback {
    void *routine, *information;
    /* Moves each element of `array` to or from the same place in `copy`, through the routine. */
    cudaError_t (*run)(const struct Callback *callback, const Array *array, void *copy,
                       cudaStream_t stream);
} Callback;

typedef struct {
    Transform transform; /* without axes until the plan is made */
    cudaStream_t stream;
    bool allocates, owns_work_area;
    void *work_area;
    Callback load, store;
} Plan;

/* Checks the request and chooses the methods, without touching the device. */
cufftResult transform_design(const Request *request, Transform *transform);

/* The arrays that an axis reads and writes: all complex work is done in the complex operand. */
const Array *transform_source(const Transform *transform, int axis);
const Array *transform_target(const Transform *transform, int axis);

/* Each returns NULL unless the handle is live and, for the second, its plan is made. */
Plan *plan_find(cufftHandle handle);
Plan *plan_find_made(cufftHandle handle);

cufftResult plan_make(cufftHandle handle, const Request *request, size_t *work_size);

/* The callback that a type names, or NULL if it does not suit the plan's data. */
Callback *plan_callback(Plan *plan, cufftXtCallbackType type);

#endif
