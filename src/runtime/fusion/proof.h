/* Shows that two launches of one shape may run thread by thread: wherever one writes a byte that
 * the other reads or writes, it is the same thread in both. */
#ifndef CUPEL_RUNTIME_FUSION_PROOF_H
#define CUPEL_RUNTIME_FUSION_PROOF_H

#include "runtime/fusion/forms.h"

typedef struct {
    Form address;
    int64_t size;
    bool writes;
    LIST(Form) limits; /* none of which is above 0 where it happens */
    Interval bytes;
} Access;

/* All that one launch may touch. */
typedef struct {
    Forms forms;
    LIST(Access) accesses;
} Reach;

/* The launch has `parameters`. */
Reach reach_find(Arena *arena, const Footprint *footprint, const Launch *launch);
/* NULL where it is shown, and otherwise what could happen. */
const char *reach_conflict(const Reach *earlier, const Reach *later);

#endif
