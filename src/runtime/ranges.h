/* An ordered set of address ranges, as a treap. The nodes live inside the objects that they stand
 * for, so no operation allocates. Ranges are disjoint, or else identical. */
#ifndef CUPEL_RUNTIME_RANGES_H
#define CUPEL_RUNTIME_RANGES_H

#include <stdint.h>

typedef struct Range {
    uint64_t start, size;
    void *owner;
    struct Range *children[2];
} Range;

/* A zeroed set is empty. */
typedef struct {
    Range *root;
} RangeSet;

void ranges_insert(RangeSet *set, Range *range, uint64_t start, uint64_t size, void *owner);
void ranges_remove(RangeSet *set, Range *range);
/* A range that shares an address with the given one, or NULL. `size` is above 0. */
Range *ranges_overlapping(const RangeSet *set, uint64_t start, uint64_t size);
/* The owner of a range that holds the address, or NULL. */
void *ranges_owner(const RangeSet *set, uint64_t address);

#endif
