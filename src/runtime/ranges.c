#include "runtime/ranges.h"

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

/* A hash of the node's address serves as its random priority. */
static uint64_t priority(const Range *range)
{
    uint64_t bits = (uintptr_t)range * UINT64_C(0x9e3779b97f4a7c15);
    return (bits ^ (bits >> 32)) * UINT64_C(0xd6e8feb86659fd93);
}

static bool follows(const Range *range, const Range *other)
{
    return range->start != other->start ? range->start > other->start
                                        : (uintptr_t)range > (uintptr_t)other;
}

void ranges_insert(RangeSet *set, Range *range, uint64_t start, uint64_t size, void *owner)
{
    *range = (Range){.start = start, .size = size, .owner = owner};
    Range **link = &set->root;
    while (*link && priority(*link) > priority(range))
        link = &(*link)->children[follows(range, *link)];

    /* The subtree that the new node displaces is split between its two sides. */
    Range **ends[2] = {&range->children[0], &range->children[1]};
    for (Range *rest = *link; rest;) {
        bool side = follows(rest, range);
        *ends[side] = rest;
        ends[side] = &rest->children[!side];
        rest = *ends[side];
    }
    *ends[0] = *ends[1] = NULL;
    *link = range;
}

void ranges_remove(RangeSet *set, Range *range)
{
    Range **link = &set->root;
    while (*link != range) {
        assert(*link);
        link = &(*link)->children[follows(range, *link)];
    }
    Range *sides[2] = {range->children[0], range->children[1]};
    while (sides[0] && sides[1]) {
        bool side = priority(sides[1]) > priority(sides[0]);
        *link = sides[side];
        link = &sides[side]->children[!side];
        sides[side] = *link;
    }
    *link = sides[0] ? sides[0] : sides[1];
}

Range *ranges_overlapping(const RangeSet *set, uint64_t start, uint64_t size)
{
    Range *range = set->root;
    while (range) {
        bool after = start >= range->start;
        if (after ? start - range->start < range->size : range->start - start < size)
            break;
        range = range->children[after];
    }
    return range;
}

void *ranges_owner(const RangeSet *set, uint64_t address)
{
    Range *range = ranges_overlapping(set, address, 1);
    return range ? range->owner : NULL;
}
