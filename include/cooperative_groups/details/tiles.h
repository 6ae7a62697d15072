/* The groups whose threads exchange values: any lanes of a warp, and tiles of a fixed size. */
#ifndef CUPEL_COOPERATIVE_GROUPS_TILES_H
#define CUPEL_COOPERATIVE_GROUPS_TILES_H
#pragma clang system_header

#include "groups.h"

namespace cooperative_groups
{
namespace __v1
{
namespace details
{
/* A trivially copyable value, as the words in which it travels. */
template <class T> struct words_of {
    static constexpr unsigned count = (sizeof(T) + 3) / 4;
    int at[count];

    static __CUPEL_GROUP__ words_of from(const T &value)
    {
        words_of words = {};
        __builtin_memcpy(words.at, &value, sizeof value);
        return words;
    }
    /* T need not have a default constructor. */
    __CUPEL_GROUP__ T value() const
    {
        union storage {
            T value;
            __CUPEL_GROUP__ storage() {}
        } result;
        __builtin_memcpy((void *)&result.value, at, sizeof(T));
        return result.value;
    }
};

template <class T, class Move> __CUPEL_GROUP__ T move_words(const T &value, Move move)
{
    words_of<T> words = words_of<T>::from(value);
#pragma unroll
    for (unsigned i = 0; i < words.count; i++)
        words.at[i] = move(words.at[i]);
    return words.value();
}

/* The bits of `value` under `mask`, packed together. */
__CUPEL_GROUP__ unsigned pack_bits(unsigned value, unsigned mask)
{
    if (mask == 0xffffffff)
        return value;
    unsigned packed = 0;
    for (value &= mask; value; value &= value - 1)
        packed |= 1u << __popc(mask & ((value & -value) - 1));
    return packed;
}

/* A group that is one of several into which its parent was cut. */
class partition : public thread_group
{
  public:
    __CUPEL_GROUP__ unsigned meta_group_rank() const { return _meta_rank; }
    __CUPEL_GROUP__ unsigned meta_group_size() const { return _meta_size; }

  protected:
    __CUPEL_GROUP__ partition(group_kind kind, unsigned members, unsigned meta_rank,
                              unsigned meta_size)
        : thread_group(kind, members), _meta_rank(meta_rank), _meta_size(meta_size)
    {
    }

    unsigned _meta_rank, _meta_size;
};
} // namespace details

class coalesced_group : public details::partition
{
  public:
    __CUPEL_GROUP__ void sync() const { __syncwarp(_members); }
    __CUPEL_GROUP__ unsigned num_threads() const { return __popc(_members); }
    __CUPEL_GROUP__ unsigned size() const { return num_threads(); }
    __CUPEL_GROUP__ unsigned thread_rank() const
    {
        return __popc(_members & details::lanes_below());
    }

    template <class T> __CUPEL_GROUP__ T shfl(T value, unsigned rank) const
    {
        int lane = rank == 0 ? __ffs(_members) - 1 : __fns(_members, 0, rank + 1);
        return details::move_words(value,
                                   [&](int word) { return __shfl_sync(_members, word, lane); });
    }
    template <class T> __CUPEL_GROUP__ T shfl_up(T value, unsigned delta) const
    {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T> __CUPEL_GROUP__ T shfl_down(T value, unsigned delta) const
    {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }

    __CUPEL_GROUP__ int any(int predicate) const { return __any_sync(_members, predicate); }
    __CUPEL_GROUP__ int all(int predicate) const { return __all_sync(_members, predicate); }
    __CUPEL_GROUP__ unsigned ballot(int predicate) const
    {
        return details::pack_bits(__ballot_sync(_members, predicate), _members);
    }
    template <class T> __CUPEL_GROUP__ unsigned match_any(T value) const
    {
        return details::pack_bits(__match_any_sync(_members, value), _members);
    }
    template <class T> __CUPEL_GROUP__ unsigned match_all(T value, int &same) const
    {
        return details::pack_bits(__match_all_sync(_members, value, &same), _members);
    }

  private:
    friend details::access;
    __CUPEL_GROUP__ coalesced_group(unsigned members, unsigned meta_rank, unsigned meta_size)
        : partition(details::lanes, members, meta_rank, meta_size)
    {
    }
};

namespace details
{
template <unsigned Size> class lane_tile : public partition
{
  public:
    static __CUPEL_GROUP__ void sync() { __syncwarp(mask()); }

    template <class T> __CUPEL_GROUP__ T shfl(T value, int rank) const
    {
        return move_words(value, [=](int word) { return __shfl_sync(mask(), word, rank, Size); });
    }
    template <class T> __CUPEL_GROUP__ T shfl_up(T value, unsigned delta) const
    {
        return move_words(value,
                          [=](int word) { return __shfl_up_sync(mask(), word, delta, Size); });
    }
    template <class T> __CUPEL_GROUP__ T shfl_down(T value, unsigned delta) const
    {
        return move_words(value,
                          [=](int word) { return __shfl_down_sync(mask(), word, delta, Size); });
    }
    template <class T> __CUPEL_GROUP__ T shfl_xor(T value, unsigned bits) const
    {
        return move_words(value,
                          [=](int word) { return __shfl_xor_sync(mask(), word, bits, Size); });
    }

    __CUPEL_GROUP__ int any(int predicate) const { return __any_sync(mask(), predicate); }
    __CUPEL_GROUP__ int all(int predicate) const { return __all_sync(mask(), predicate); }
    __CUPEL_GROUP__ unsigned ballot(int predicate) const
    {
        return __ballot_sync(mask(), predicate) >> first_lane();
    }
    template <class T> __CUPEL_GROUP__ unsigned match_any(T value) const
    {
        return __match_any_sync(mask(), value) >> first_lane();
    }
    template <class T> __CUPEL_GROUP__ unsigned match_all(T value, int &same) const
    {
        return __match_all_sync(mask(), value, &same) >> first_lane();
    }

  protected:
    __CUPEL_GROUP__ lane_tile(unsigned meta_rank, unsigned meta_size)
        : partition(lanes, mask(), meta_rank, meta_size)
    {
    }

  private:
    static __CUPEL_GROUP__ unsigned first_lane() { return lane() & (32 - Size); }
    static __CUPEL_GROUP__ unsigned mask() { return 0xffffffffu >> (32 - Size) << first_lane(); }
};

/* A place for each warp of the block, through which the warps of a tile pass values. */
template <class T> __CUPEL_GROUP__ words_of<T> *warp_places()
{
    static __shared__ words_of<T> places[32];
    return places;
}

template <unsigned Size> class warp_tile : public partition
{
  public:
    static __CUPEL_GROUP__ void sync() { __cupel_tile_barrier(Size, false); }

    /* Every thread names the same rank. */
    template <class T> __CUPEL_GROUP__ T shfl(T value, unsigned rank) const
    {
        words_of<T> *place = warp_places<T>() + rank_in_block() / Size * (Size / 32);
        if (rank_in_block() % Size == rank % Size)
            *place = words_of<T>::from(value);
        sync();
        words_of<T> words = *place;
        sync();
        return words.value();
    }

    __CUPEL_GROUP__ int any(int predicate) const
    {
        return __cupel_tile_barrier(Size, predicate) != 0;
    }
    __CUPEL_GROUP__ int all(int predicate) const
    {
        return __cupel_tile_barrier(Size, !predicate) == 0;
    }

  protected:
    __CUPEL_GROUP__ warp_tile(unsigned meta_rank, unsigned meta_size)
        : partition(warps, Size, meta_rank, meta_size)
    {
    }
};

template <unsigned Size, bool = (Size > 32)> struct tile_base {
    typedef lane_tile<Size> type;
};
template <unsigned Size> struct tile_base<Size, true> {
    typedef warp_tile<Size> type;
};
} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile_base<Size>::type
{
    static_assert(Size && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size is a power of two, up to 1024");

  public:
    static __CUPEL_GROUP__ constexpr unsigned num_threads() { return Size; }
    static __CUPEL_GROUP__ constexpr unsigned size() { return Size; }
    static __CUPEL_GROUP__ unsigned thread_rank()
    {
        return (Size > 32 ? details::rank_in_block() : details::lane()) % Size;
    }

  protected:
    friend details::access;
    __CUPEL_GROUP__ thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : details::tile_base<Size>::type(meta_rank, meta_size)
    {
    }
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void>
{
  public:
    static __CUPEL_GROUP__ unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
    static __CUPEL_GROUP__ unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }

  private:
    friend details::access;
    __CUPEL_GROUP__ thread_block_tile()
        : thread_block_tile<Size, void>(meta_group_rank(), meta_group_size())
    {
    }
};

__CUPEL_GROUP__ coalesced_group coalesced_threads()
{
    return details::access::make<coalesced_group>(__activemask(), 0u, 1u);
}

__CUPEL_GROUP__ thread_block_tile<1> this_thread()
{
    return details::access::make<thread_block_tile<1>>(0u, 1u);
}

template <class Group, class Function, class... Arguments>
__CUPEL_GROUP__ auto invoke_one_broadcast(const Group &group, Function &&function,
                                          Arguments &&...arguments)
    -> __remove_cvref(decltype(function(static_cast<Arguments &&>(arguments)...)))
{
    typedef details::words_of<__remove_cvref(decltype(function(
        static_cast<Arguments &&>(arguments)...)))>
        Words;
    Words words = {};
    if (group.thread_rank() == 0)
        words = Words::from(function(static_cast<Arguments &&>(arguments)...));
    return group.shfl(words, 0).value();
}
} // namespace __v1
} // namespace cooperative_groups

#endif
