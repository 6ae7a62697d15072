/* The terms of a footprint, worked out for one launch as linear forms in the thread's indices. */
#ifndef CUPEL_RUNTIME_FUSION_FORMS_H
#define CUPEL_RUNTIME_FUSION_FORMS_H

#include "image/footprint.h"
#include "runtime/launch.h"

/* threadIdx and blockIdx, and then the turns of loops. Each index counts from 0. */
enum { THREAD_INDICES = 6, INDICES = THREAD_INDICES + 4 };

/* constant + the sum of strides[i] * index i + anything from 0 to `slack`. Unless it is wild, no
 * part of that sum reaches 2^62. */
typedef struct {
    int64_t constant, slack, strides[INDICES];
    bool wild; /* it could be anything */
} Form;

typedef struct {
    int64_t low, high; /* both included */
} Interval;

typedef struct {
    const Footprint *footprint;
    Form *forms; /* each equal to its term, modulo 2^bits */
    int64_t last[INDICES];
} Forms;

/* The launch has `parameters`. */
Forms forms_evaluate(Arena *arena, const Footprint *footprint, const Launch *launch);
/* The term's value itself. */
Form forms_value(const Forms *forms, uint32_t term, bool is_signed);
/* left + factor * right */
Form forms_sum(const Forms *forms, Form left, int64_t factor, Form right);
/* The range of the part of the sum that has the indices in `chosen`, one bit for each. */
Interval forms_range(const Forms *forms, const Form *form, unsigned chosen);

#endif
