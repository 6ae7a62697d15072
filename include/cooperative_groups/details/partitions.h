/* The ways to cut a group into smaller ones. */
#ifndef CUPEL_COOPERATIVE_GROUPS_PARTITIONS_H
#define CUPEL_COOPERATIVE_GROUPS_PARTITIONS_H
#pragma clang system_header

#include "tiles.h"

namespace cooperative_groups
{
namespace __v1
{
namespace details
{
/* The `size` lanes of `members` that are consecutive in rank and include the caller. */
__CUPEL_GROUP__ unsigned tile_of_lanes(unsigned members, unsigned size)
{
    unsigned first_rank = __popc(members & lanes_below()) & -size;
    unsigned first = __fns(members, 0, first_rank + 1),
             end = __fns(members, 0, first_rank + size + 1);
    return members & 0xffffffffu << first & (end < 32 ? (1u << end) - 1 : 0xffffffffu);
}

__CUPEL_GROUP__ void check_tile_size(unsigned size)
{
    if (size == 0 || size > 32 || (size & (size - 1)))
        __trap();
}

template <class Group> __CUPEL_GROUP__ unsigned lanes_of(const Group &group)
{
    static_assert(__is_same(decltype(group.ballot(0)), unsigned), "the group lies within a warp");
    return access::members(group);
}

template <class T> __CUPEL_GROUP__ T label_bits(T label)
{
    return label;
}
template <class T> __CUPEL_GROUP__ unsigned long long label_bits(T *label)
{
    return (unsigned long long)label;
}
} // namespace details

template <unsigned Size, class Parent>
__CUPEL_GROUP__ thread_block_tile<Size, Parent> tiled_partition(const Parent &)
{
    return details::access::make<thread_block_tile<Size, Parent>>();
}

__CUPEL_GROUP__ thread_group tiled_partition(const thread_group &parent, unsigned size)
{
    using details::access;
    details::check_tile_size(size);
    unsigned members = access::kind(parent) == details::lanes
                           ? details::tile_of_lanes(access::members(parent), size)
                           : 0xffffffffu >> (32 - size) << (details::lane() & -size);
    return access::make<thread_group>(details::lanes, members);
}

__CUPEL_GROUP__ coalesced_group tiled_partition(const coalesced_group &parent, unsigned size)
{
    details::check_tile_size(size);
    return details::access::make<coalesced_group>(
        details::tile_of_lanes(details::lanes_of(parent), size), parent.thread_rank() / size,
        (parent.size() + size - 1) / size);
}

/* The parts are ranked by their first lanes. */
template <class Parent, class Label>
__CUPEL_GROUP__ coalesced_group labeled_partition(const Parent &parent, Label label)
{
    unsigned lanes = details::lanes_of(parent),
             members = __match_any_sync(lanes, details::label_bits(label));
    unsigned leaders = __ballot_sync(lanes, (members & details::lanes_below()) == 0);
    return details::access::make<coalesced_group>(
        members, __popc(leaders & ((members & -members) - 1)), __popc(leaders));
}

template <class Parent>
__CUPEL_GROUP__ coalesced_group binary_partition(const Parent &parent, bool predicate)
{
    unsigned lanes = details::lanes_of(parent), ayes = __ballot_sync(lanes, predicate);
    bool is_split = ayes != 0 && ayes != lanes;
    return details::access::make<coalesced_group>(predicate ? ayes : lanes & ~ayes,
                                                  is_split && predicate, 1 + is_split);
}
} // namespace __v1
} // namespace cooperative_groups

#endif
