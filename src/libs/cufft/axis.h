/* The transform along one axis of an array, as passes.
 *
 * A length that fits in shared memory is one pass. A longer one is split into two or three digits,
 * with a pass for each (Cooley and Tukey). A length with a large prime factor becomes a cyclic
 * convolution of a convenient size (Bluestein). */
#ifndef CUPEL_LIBS_CUFFT_AXIS_H
#define CUPEL_LIBS_CUFFT_AXIS_H

#include "libs/cufft/pass.h"

/* An array has the batch, and then three axes of which the first may have length 1. */
enum { DIMENSIONS = 4, LAST_AXIS = DIMENSIONS - 1, MAX_DIGITS = 3, MAX_LENGTH = 1 << 29 };

typedef struct {
    void *data;
    Scalar scalar;
    bool real;
    uint64_t extents[DIMENSIONS], strides[DIMENSIONS];
} Array;

typedef struct {
    int dimension;
    bool is_double;
    /* A real transform reads or writes only the first half of the spectrum. */
    uint32_t length, inputs, outputs;
    uint32_t size; /* the length, or that of the convolution */
    int digit_count;
    Line digits[MAX_DIGITS];
    Powers powers;
    void *chirp, *filter; /* of the convolution */
    void *tables;         /* the device memory that holds all the others */
} Axis;

static inline bool axis_convolves(const Axis *axis)
{
    return axis->size != axis->length;
}

static inline size_t axis_point_size(const Axis *axis)
{
    return axis->is_double ? 2 * sizeof(double) : 2 * sizeof(float);
}

/* Chooses the method, and leaves the tables empty. */
Axis axis_design(const Array *source, const Array *target, int dimension);
size_t axis_work_size(const Axis *axis, const Array *source);

/* The caller frees `tables`, even on failure. */
cudaError_t axis_make_tables(Axis *axis);

/* Replaces the filter with its inverse transform, in the order in which the passes leave one. */
cudaError_t axis_transform_filter(const Axis *axis, cudaStream_t stream);

cudaError_t axis_run(const Axis *axis, const Array *source, const Array *target, void *work,
                     bool inverse, cudaStream_t stream);

#endif
