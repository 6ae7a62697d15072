/* Prefix scans over a tile or a coalesced group. */
#ifndef CUPEL_COOPERATIVE_GROUPS_SCAN_H
#define CUPEL_COOPERATIVE_GROUPS_SCAN_H
#pragma clang system_header

#include "../cooperative_groups.h"
#include "details/collectives.h"

namespace cooperative_groups
{
namespace __v1
{
namespace details
{
/* The first thread's exclusive result is T(). */
template <class T> struct prefixes {
    T inclusive, exclusive;
};

template <class Group, class T, class Operator>
__CUPEL_GROUP__ auto scan_group(const Group &group, T value, Operator &operation)
    -> prefixes<decltype(group.shfl_up(value, 1))>
{
    T inclusive = scan_lanes(group, value, operation), below = group.shfl_up(inclusive, 1);
    return {inclusive, group.thread_rank() ? below : T()};
}

template <unsigned Size, class T, class Operator>
__CUPEL_GROUP__ prefixes<T> scan_group(const warp_tile<Size> &tile, T value, Operator &operation)
{
    prefixes<T> own = scan_group(this_warp(), value, operation);
    unsigned warp = rank_in_block() % Size / 32;
    T before = combine_warps(tile, own.inclusive, warp, operation);
    if (warp == 0)
        return own;
    return {operation(before, own.inclusive), lane() ? operation(before, own.exclusive) : before};
}

/* Adds the group's total to an atomic, and puts what that held before in front of the scan. */
template <class Group, class Atomic, class T, class Operator>
__CUPEL_GROUP__ prefixes<T> scan_and_update(const Group &group, Atomic &atomic, T value,
                                            Operator &operation)
{
    prefixes<T> own = scan_group(group, value, operation);
    T before = T();
    if (group.thread_rank() == group.size() - 1)
        before = update(atomic, own.inclusive, operation, 0);
    before = group.shfl(before, group.size() - 1);
    return {operation(before, own.inclusive),
            group.thread_rank() ? operation(before, own.exclusive) : before};
}
} // namespace details

#define __CUPEL_SCANS(kind)                                                                        \
    template <class Group, class T, class Operator = plus<T>>                                      \
    __CUPEL_GROUP__ details::result_of<Operator, T> kind##_scan(const Group &group, T value,       \
                                                                Operator &&operation = Operator()) \
    {                                                                                              \
        return details::scan_group(group, details::result_of<Operator, T>(value), operation).kind; \
    }                                                                                              \
    template <class Group, class Atomic, class T, class Operator = plus<T>>                        \
    __CUPEL_GROUP__ details::result_of<Operator, T> kind##_scan_update(                            \
        const Group &group, Atomic &&atomic, T value, Operator &&operation = Operator())           \
    {                                                                                              \
        return details::scan_and_update(group, atomic, details::result_of<Operator, T>(value),     \
                                        operation)                                                 \
            .kind;                                                                                 \
    }
__CUPEL_SCANS(inclusive)
__CUPEL_SCANS(exclusive)
#undef __CUPEL_SCANS
} // namespace __v1
} // namespace cooperative_groups

#endif
