/* Copies that a group makes together. Metal has no asynchronous copy, so each thread copies its
 * share at once, and a wait is a barrier. */
#ifndef CUPEL_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define CUPEL_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#pragma clang system_header

#include "../cooperative_groups.h"

namespace cooperative_groups
{
namespace __v1
{
namespace details
{
template <size_t Bytes> struct alignas(Bytes) __attribute__((may_alias)) chunk {
    char at[Bytes];
};

template <size_t Bytes, class Group>
__CUPEL_GROUP__ void copy_chunks(const Group &group, void *to, const void *from, size_t size)
{
    for (size_t i = group.thread_rank(); i < size / Bytes; i += group.size())
        static_cast<chunk<Bytes> *>(to)[i] = static_cast<const chunk<Bytes> *>(from)[i];
}

template <class Group>
__CUPEL_GROUP__ void copy(const Group &group, void *to, const void *from, size_t size)
{
    size_t misalignment = (size_t)to | (size_t)from | size;
    if (misalignment % 16 == 0)
        copy_chunks<16>(group, to, from, size);
    else if (misalignment % 4 == 0)
        copy_chunks<4>(group, to, from, size);
    else
        copy_chunks<1>(group, to, from, size);
}
} // namespace details

template <class Group, class T, class Size>
__CUPEL_GROUP__ void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes)
{
    details::copy(group, to, from, bytes);
}

template <class Group, class T, class ToCount, class FromCount>
__CUPEL_GROUP__ auto memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                                  const FromCount &from_count) -> decltype(void(size_t(from_count)))
{
    details::copy(group, to, from, sizeof(T) * min(size_t(to_count), size_t(from_count)));
}

template <class Group> __CUPEL_GROUP__ void wait(const Group &group)
{
    group.sync();
}
template <unsigned Pending, class Group> __CUPEL_GROUP__ void wait_prior(const Group &group)
{
    group.sync();
}
} // namespace __v1
} // namespace cooperative_groups

#endif
