/* Integer helpers. They need no linking, so the CUDA libraries have them too. */
#ifndef CUPEL_SUPPORT_NUMBERS_H
#define CUPEL_SUPPORT_NUMBERS_H

#include <stdint.h>

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

static inline uint64_t smaller(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

static inline uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

/* The same two, for signed numbers. */
static inline int64_t least(int64_t left, int64_t right)
{
    return left < right ? left : right;
}

static inline int64_t greatest(int64_t left, int64_t right)
{
    return left > right ? left : right;
}

#endif
