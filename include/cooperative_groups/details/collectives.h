/* What reductions and scans share: the operators, and the passing of totals between warps. */
#ifndef CUPEL_COOPERATIVE_GROUPS_COLLECTIVES_H
#define CUPEL_COOPERATIVE_GROUPS_COLLECTIVES_H
#pragma clang system_header

#include "partitions.h"

namespace cooperative_groups
{
namespace __v1
{
/* An operator, the warp reduction that does it for 32-bit integers, and its atomic form. */
#define __CUPEL_OPERATOR(name, result, reduction)                                         \
    template <class T> struct name {                                                      \
        __CUPEL_GROUP__ T operator()(T a, T b) const { return result; }                   \
        static __CUPEL_GROUP__ T _reduce_warp(T value)                                    \
        {                                                                                 \
            return __reduce_##reduction##_sync(0xffffffff, value);                        \
        }                                                                                 \
        template <class Atomic> static __CUPEL_GROUP__ T _update(Atomic &atomic, T value) \
        {                                                                                 \
            return atomic.fetch_##reduction(value);                                       \
        }                                                                                 \
    };
__CUPEL_OPERATOR(plus, a + b, add)
__CUPEL_OPERATOR(less, b < a ? b : a, min)
__CUPEL_OPERATOR(greater, a < b ? b : a, max)
__CUPEL_OPERATOR(bit_and, (a & b), and)
__CUPEL_OPERATOR(bit_or, a | b, or)
__CUPEL_OPERATOR(bit_xor, a ^ b, xor)
#undef __CUPEL_OPERATOR

namespace details
{
template <class Operator, class T>
using result_of =
    __remove_cvref(decltype((*(__remove_reference_t(Operator) *)0)(*(T *)0, *(T *)0)));

/* The last argument prefers an operator's own atomic form to the general loop. */
template <class Atomic, class T, class Operator>
__CUPEL_GROUP__ auto update(Atomic &atomic, T value, Operator &operation, int)
    -> decltype(operation._update(atomic, value))
{
    return operation._update(atomic, value);
}

template <class Atomic, class T, class Operator>
__CUPEL_GROUP__ T update(Atomic &atomic, T value, Operator &operation, long)
{
    T old = atomic.load();
    while (!atomic.compare_exchange_weak(old, operation(old, value))) {
    }
    return old;
}

template <class Group, class T, class Operator>
__CUPEL_GROUP__ T scan_lanes(const Group &group, T value, Operator &operation)
{
#pragma unroll
    for (unsigned delta = 1; delta < 32; delta *= 2) {
        if (delta >= group.size())
            break;
        T below = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta)
            value = operation(below, value);
    }
    return value;
}

__CUPEL_GROUP__ thread_block_tile<32> this_warp()
{
    return access::make<thread_block_tile<32>>(0u, 1u);
}

/* Combines the totals of the tile's first `count` warps, or of its first if `count` is 0. Each
 * warp's total is in its last lane. */
template <unsigned Size, class T, class Operator>
__CUPEL_GROUP__ T combine_warps(const warp_tile<Size> &tile, T total, unsigned count,
                                Operator &operation)
{
    words_of<T> *places = warp_places<T>() + rank_in_block() / Size * (Size / 32);
    if (lane() == 31)
        places[rank_in_block() % Size / 32] = words_of<T>::from(total);
    tile.sync();
    T result = places[0].value();
    for (unsigned warp = 1; warp < count; warp++)
        result = operation(result, places[warp].value());
    tile.sync();
    return result;
}
} // namespace details
} // namespace __v1
} // namespace cooperative_groups

#endif
