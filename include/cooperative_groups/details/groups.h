/* The group of any kind, the block and the grid. */
#ifndef CUPEL_COOPERATIVE_GROUPS_GROUPS_H
#define CUPEL_COOPERATIVE_GROUPS_GROUPS_H
#pragma clang system_header

#include <cupel/device.h>

#define __CUPEL_GROUP__ __device__ __CUPEL_INLINE__

extern "C" __device__ void __cupel_grid_sync();
/* Synchronises the caller's tile of more than 32 threads, and counts its true predicates. */
extern "C" __device__ unsigned __cupel_tile_barrier(unsigned threads, bool predicate);

namespace cooperative_groups
{
/* libcu++ declares thread_block in this namespace. */
namespace __v1
{
namespace details
{
enum group_kind { lanes, warps, block, grid };

__CUPEL_GROUP__ unsigned lane()
{
    return __nvvm_read_ptx_sreg_laneid();
}
__CUPEL_GROUP__ unsigned lanes_below()
{
    return __nvvm_read_ptx_sreg_lanemask_lt();
}
__CUPEL_GROUP__ unsigned block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}
__CUPEL_GROUP__ unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__CUPEL_GROUP__ unsigned long long block_count()
{
    return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
}
__CUPEL_GROUP__ unsigned long long block_rank()
{
    return (unsigned long long)(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

/* Makes groups and reads their masks, which users may not. */
struct access {
    template <class Group, class... Arguments>
    static __CUPEL_GROUP__ Group make(Arguments... arguments)
    {
        return Group(arguments...);
    }
    template <class Group> static __CUPEL_GROUP__ unsigned members(const Group &group)
    {
        return group._members;
    }
    template <class Group> static __CUPEL_GROUP__ group_kind kind(const Group &group)
    {
        return group._kind;
    }
};

/* The whole barrier takes place at the wait, so arriving has nothing to hand over. */
struct arrival_token {
};
} // namespace details

/* Any group converts to this one. Its kind is a constant once the calls are inlined. */
class thread_group
{
  public:
    __CUPEL_GROUP__ void sync() const
    {
        if (_kind == details::lanes)
            __syncwarp(_members);
        else if (_kind == details::warps)
            __cupel_tile_barrier(_members, false);
        else if (_kind == details::block)
            __syncthreads();
        else
            __cupel_grid_sync();
    }
    __CUPEL_GROUP__ unsigned long long num_threads() const
    {
        if (_kind == details::lanes)
            return __popc(_members);
        if (_kind == details::warps)
            return _members;
        return details::block_size() * (_kind == details::grid ? details::block_count() : 1);
    }
    __CUPEL_GROUP__ unsigned long long thread_rank() const
    {
        if (_kind == details::lanes)
            return __popc(_members & details::lanes_below());
        if (_kind == details::warps)
            return details::rank_in_block() & (_members - 1);
        return details::rank_in_block() +
               (_kind == details::grid ? details::block_rank() * details::block_size() : 0);
    }
    __CUPEL_GROUP__ unsigned long long size() const { return num_threads(); }

  protected:
    friend details::access;
    __CUPEL_GROUP__ thread_group(details::group_kind kind, unsigned members)
        : _kind(kind), _members(members)
    {
    }

    details::group_kind _kind;
    unsigned _members; /* a mask of lanes, or the number of threads in a tile of warps */
};

class thread_block : public thread_group
{
  public:
    typedef details::arrival_token arrival_token;

    static __CUPEL_GROUP__ void sync() { __syncthreads(); }
    static __CUPEL_GROUP__ arrival_token barrier_arrive() { return {}; }
    static __CUPEL_GROUP__ void barrier_wait(arrival_token &&) { sync(); }
    static __CUPEL_GROUP__ unsigned num_threads() { return details::block_size(); }
    static __CUPEL_GROUP__ unsigned size() { return num_threads(); }
    static __CUPEL_GROUP__ unsigned thread_rank() { return details::rank_in_block(); }
    static __CUPEL_GROUP__ dim3 group_index() { return blockIdx; }
    static __CUPEL_GROUP__ dim3 thread_index() { return threadIdx; }
    static __CUPEL_GROUP__ dim3 dim_threads() { return blockDim; }
    static __CUPEL_GROUP__ dim3 group_dim() { return blockDim; }

  private:
    friend details::access;
    __CUPEL_GROUP__ thread_block() : thread_group(details::block, 0) {}
};

class grid_group : public thread_group
{
  public:
    typedef details::arrival_token arrival_token;

    /* A grid can synchronise however it was launched. */
    static __CUPEL_GROUP__ bool is_valid() { return true; }
    static __CUPEL_GROUP__ void sync() { __cupel_grid_sync(); }
    static __CUPEL_GROUP__ arrival_token barrier_arrive() { return {}; }
    static __CUPEL_GROUP__ void barrier_wait(arrival_token &&) { sync(); }
    static __CUPEL_GROUP__ unsigned long long num_blocks() { return details::block_count(); }
    static __CUPEL_GROUP__ unsigned long long block_rank() { return details::block_rank(); }
    static __CUPEL_GROUP__ unsigned long long num_threads()
    {
        return num_blocks() * details::block_size();
    }
    static __CUPEL_GROUP__ unsigned long long size() { return num_threads(); }
    static __CUPEL_GROUP__ unsigned long long thread_rank()
    {
        return block_rank() * details::block_size() + details::rank_in_block();
    }
    static __CUPEL_GROUP__ dim3 dim_blocks() { return gridDim; }
    static __CUPEL_GROUP__ dim3 group_dim() { return gridDim; }
    static __CUPEL_GROUP__ dim3 block_index() { return blockIdx; }
    static __CUPEL_GROUP__ dim3 dim_threads()
    {
        return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    }
    static __CUPEL_GROUP__ dim3 thread_index()
    {
        return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                    blockIdx.z * blockDim.z + threadIdx.z);
    }

  private:
    friend details::access;
    __CUPEL_GROUP__ grid_group() : thread_group(details::grid, 0) {}
};

/* Tiles of warps bring their own shared memory, so this holds nothing. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {
};

__CUPEL_GROUP__ thread_block this_thread_block()
{
    return details::access::make<thread_block>();
}
template <unsigned MaxBlockSize>
__CUPEL_GROUP__ thread_block this_thread_block(block_tile_memory<MaxBlockSize> &)
{
    return this_thread_block();
}
__CUPEL_GROUP__ grid_group this_grid()
{
    return details::access::make<grid_group>();
}

template <class Group> __CUPEL_GROUP__ void sync(const Group &group)
{
    group.sync();
}
template <class Group>
__CUPEL_GROUP__ auto thread_rank(const Group &group) -> decltype(group.thread_rank())
{
    return group.thread_rank();
}
template <class Group> __CUPEL_GROUP__ auto group_size(const Group &group) -> decltype(group.size())
{
    return group.size();
}

template <class Group, class Function, class... Arguments>
__CUPEL_GROUP__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function(static_cast<Arguments &&>(arguments)...);
}
} // namespace __v1

using namespace __v1;
} // namespace cooperative_groups

#endif
