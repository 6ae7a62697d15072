/* Barriers, and the functions in which the lanes of a warp take part together. */
#ifndef CUPEL_WARP_H
#define CUPEL_WARP_H

#include "../host_defines.h"

/* __syncthreads is built into clang. */
__CUPEL_DEVICE__ int __syncthreads_count(int predicate)
{
    return __nvvm_bar0_popc(predicate);
}
__CUPEL_DEVICE__ int __syncthreads_and(int predicate)
{
    return __nvvm_bar0_and(predicate);
}
__CUPEL_DEVICE__ int __syncthreads_or(int predicate)
{
    return __nvvm_bar0_or(predicate);
}
__CUPEL_DEVICE__ void __barrier_sync(unsigned id)
{
    __nvvm_barrier_sync(id);
}
__CUPEL_DEVICE__ void __barrier_sync_count(unsigned id, unsigned threads)
{
    __nvvm_barrier_sync_cnt(id, threads);
}
__CUPEL_DEVICE__ void __syncwarp(unsigned mask = 0xffffffff)
{
    __nvvm_bar_warp_sync(mask);
}
__CUPEL_DEVICE__ void __nanosleep(unsigned nanoseconds)
{
    __nvvm_nanosleep(nanoseconds);
}
__CUPEL_DEVICE__ void __trap()
{
    __builtin_trap();
}
__CUPEL_DEVICE__ void __brkpt()
{
    __builtin_trap();
}
/* There are no hardware counters to advance. */
__CUPEL_DEVICE__ void __prof_trigger(int) {}

__CUPEL_DEVICE__ unsigned __activemask()
{
    return __nvvm_activemask();
}
__CUPEL_DEVICE__ int __all_sync(unsigned mask, int predicate)
{
    return __nvvm_vote_all_sync(mask, predicate);
}
__CUPEL_DEVICE__ int __any_sync(unsigned mask, int predicate)
{
    return __nvvm_vote_any_sync(mask, predicate);
}
__CUPEL_DEVICE__ int __uni_sync(unsigned mask, int predicate)
{
    return __nvvm_vote_uni_sync(mask, predicate);
}
__CUPEL_DEVICE__ unsigned __ballot_sync(unsigned mask, int predicate)
{
    return __nvvm_vote_ballot_sync(mask, predicate);
}

/* X(type, bits), for the types that shuffles and matches take. */
#define __CUPEL_WARP_TYPES(X) \
    X(int, 32)                \
    X(unsigned, 32)           \
    X(float, 32)              \
    X(long, 64) X(unsigned long, 64) X(long long, 64) X(unsigned long long, 64) X(double, 64)

/* `bound` is the lane of a segment beyond which there is no source. */
#define __CUPEL_SHUFFLE_BITS(mode, bound)                                                        \
    __CUPEL_DEVICE__ __INT32_TYPE__ __cupel_shuffle_##mode(unsigned mask, __INT32_TYPE__ bits,   \
                                                           int lane, int width)                  \
    {                                                                                            \
        return __nvvm_shfl_sync_##mode##_i32(mask, bits, lane, (32 - width) << 8 | bound);       \
    }                                                                                            \
    __CUPEL_DEVICE__ __INT64_TYPE__ __cupel_shuffle_##mode(unsigned mask, __INT64_TYPE__ bits,   \
                                                           int lane, int width)                  \
    {                                                                                            \
        unsigned long long low = (unsigned)__cupel_shuffle_##mode(mask, (int)bits, lane, width); \
        unsigned long long high = __cupel_shuffle_##mode(mask, (int)(bits >> 32), lane, width);  \
        return high << 32 | low;                                                                 \
    }
__CUPEL_SHUFFLE_BITS(idx, 31)
__CUPEL_SHUFFLE_BITS(up, 0)
__CUPEL_SHUFFLE_BITS(down, 31)
__CUPEL_SHUFFLE_BITS(bfly, 31)

/* The form without a mask, which CUDA has retired, involves the active lanes. */
#define __CUPEL_SHUFFLE(name, mode, Lane, T, bits)                                                 \
    __CUPEL_DEVICE__ T name##_sync(unsigned mask, T value, Lane lane, int width = 32)              \
    {                                                                                              \
        return __builtin_bit_cast(                                                                 \
            T, __cupel_shuffle_##mode(mask, __builtin_bit_cast(__INT##bits##_TYPE__, value), lane, \
                                      width));                                                     \
    }                                                                                              \
    __CUPEL_RETIRED(__CUPEL_DEVICE__ T name(T value, Lane lane, int width = 32) {                  \
        return name##_sync(__activemask(), value, lane, width);                                    \
    })

/* Programs may define the retired names themselves, and a function overrides a template. */
#define __CUPEL_RETIRED(...) template <int = 0> __VA_ARGS__

#define __CUPEL_WARP_FUNCTIONS(T, bits)                                                        \
    __CUPEL_SHUFFLE(__shfl, idx, int, T, bits)                                                 \
    __CUPEL_SHUFFLE(__shfl_up, up, unsigned, T, bits)                                          \
    __CUPEL_SHUFFLE(__shfl_down, down, unsigned, T, bits)                                      \
    __CUPEL_SHUFFLE(__shfl_xor, bfly, int, T, bits)                                            \
    __CUPEL_DEVICE__ unsigned __match_any_sync(unsigned mask, T value)                         \
    {                                                                                          \
        return __nvvm_match_any_sync_i##bits(mask,                                             \
                                             __builtin_bit_cast(__INT##bits##_TYPE__, value)); \
    }                                                                                          \
    __CUPEL_DEVICE__ unsigned __match_all_sync(unsigned mask, T value, int *same)              \
    {                                                                                          \
        return __nvvm_match_all_sync_i##bits##p(                                               \
            mask, __builtin_bit_cast(__INT##bits##_TYPE__, value), same);                      \
    }
__CUPEL_WARP_TYPES(__CUPEL_WARP_FUNCTIONS)

__CUPEL_RETIRED(__CUPEL_DEVICE__ int __all(int predicate) {
    return __all_sync(__activemask(), predicate);
})
__CUPEL_RETIRED(__CUPEL_DEVICE__ int __any(int predicate) {
    return __any_sync(__activemask(), predicate);
})
__CUPEL_RETIRED(__CUPEL_DEVICE__ unsigned __ballot(int predicate) {
    return __ballot_sync(__activemask(), predicate);
})

#define __CUPEL_REDUCE(name, T, operation)                            \
    __CUPEL_DEVICE__ T __reduce_##name##_sync(unsigned mask, T value) \
    {                                                                 \
        return __nvvm_redux_sync_##operation(value, mask);            \
    }
__CUPEL_REDUCE(add, int, add)
__CUPEL_REDUCE(min, int, min)
__CUPEL_REDUCE(max, int, max)
__CUPEL_REDUCE(add, unsigned, add)
__CUPEL_REDUCE(min, unsigned, umin)
__CUPEL_REDUCE(max, unsigned, umax)
__CUPEL_REDUCE(and, unsigned, and)
__CUPEL_REDUCE(or, unsigned, or)
__CUPEL_REDUCE(xor, unsigned, xor)

#undef __CUPEL_WARP_TYPES
#undef __CUPEL_SHUFFLE_BITS
#undef __CUPEL_SHUFFLE
#undef __CUPEL_RETIRED
#undef __CUPEL_WARP_FUNCTIONS
#undef __CUPEL_REDUCE

#endif
