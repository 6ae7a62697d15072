/* Reductions over a tile or a coalesced group. */
#ifndef CUPEL_COOPERATIVE_GROUPS_REDUCE_H
#define CUPEL_COOPERATIVE_GROUPS_REDUCE_H
#pragma clang system_header

#include "../cooperative_groups.h"
#include "details/collectives.h"

namespace cooperative_groups
{
namespace __v1
{
namespace details
{
template <class T> struct is_word {
};
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
template <> struct is_word<int> {
    typedef int tag;
};
template <> struct is_word<unsigned> {
    typedef int tag;
};
#endif

template <class T, class Operator>
__CUPEL_GROUP__ auto reduce_group(const lane_tile<32> &, T value, Operator &operation,
                                  typename is_word<T>::tag)
    -> decltype(operation._reduce_warp(value))
{
    return operation._reduce_warp(value);
}

template <unsigned Size, class T, class Operator>
__CUPEL_GROUP__ T reduce_group(const lane_tile<Size> &tile, T value, Operator &operation, long)
{
#pragma unroll
    for (unsigned distance = Size / 2; distance; distance /= 2)
        value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

template <unsigned Size, class T, class Operator>
__CUPEL_GROUP__ T reduce_group(const warp_tile<Size> &tile, T value, Operator &operation, long)
{
    return combine_warps(tile, reduce_group(this_warp(), value, operation, 0), Size / 32,
                         operation);
}

template <class T, class Operator>
__CUPEL_GROUP__ T reduce_group(const coalesced_group &group, T value, Operator &operation, long)
{
    return group.shfl(scan_lanes(group, value, operation), group.size() - 1);
}

template <class T, class Value> __CUPEL_GROUP__ void store(T *destination, Value value)
{
    *destination = value;
}
template <class Atomic, class Value> __CUPEL_GROUP__ void store(Atomic &destination, Value value)
{
    destination.store(value);
}
} // namespace details

template <class Group, class T, class Operator>
__CUPEL_GROUP__ details::result_of<Operator, T> reduce(const Group &group, T value,
                                                       Operator &&operation)
{
    return details::reduce_group(group, details::result_of<Operator, T>(value), operation, 0);
}

template <class Group, class Destination, class T, class Operator>
__CUPEL_GROUP__ void reduce_store_async(const Group &group, Destination &&destination, T value,
                                        Operator &&operation)
{
    auto total = reduce(group, value, operation);
    if (group.thread_rank() == 0)
        details::store(destination, total);
}

template <class Group, class Atomic, class T, class Operator>
__CUPEL_GROUP__ void reduce_update_async(const Group &group, Atomic &&atomic, T value,
                                         Operator &&operation)
{
    auto total = reduce(group, value, operation);
    if (group.thread_rank() == 0)
        details::update(atomic, total, operation, 0);
}
} // namespace __v1
} // namespace cooperative_groups

#endif
