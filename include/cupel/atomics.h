/* atomicAdd and its family, and the __nv_atomic built-ins. */
#ifndef CUPEL_ATOMICS_H
#define CUPEL_ATOMICS_H

#include "../vector_types.h"

/* A function in its three scopes. */
#define __CUPEL_SCOPED(X, name, ...)                    \
    X(name, __MEMORY_SCOPE_DEVICE, __VA_ARGS__)         \
    X(name##_block, __MEMORY_SCOPE_WRKGRP, __VA_ARGS__) \
    X(name##_system, __MEMORY_SCOPE_SYSTEM, __VA_ARGS__)

#define __CUPEL_UPDATE(name, scope, T, operation)                                    \
    __CUPEL_DEVICE__ T name(T *address, T value)                                     \
    {                                                                                \
        return __scoped_atomic_##operation(address, value, __ATOMIC_RELAXED, scope); \
    }
#define __CUPEL_EXCHANGE(name, scope, T)                                          \
    __CUPEL_DEVICE__ T name(T *address, T value)                                  \
    {                                                                             \
        T old;                                                                    \
        __scoped_atomic_exchange(address, &value, &old, __ATOMIC_RELAXED, scope); \
        return old;                                                               \
    }
#define __CUPEL_COMPARE_EXCHANGE(name, scope, T)                                               \
    __CUPEL_DEVICE__ T name(T *address, T expected, T value)                                   \
    {                                                                                          \
        __scoped_atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, \
                                           __ATOMIC_RELAXED, scope);                           \
        return expected;                                                                       \
    }
/* CUDA makes only each element of a vector atomic. */
#define __CUPEL_ADD_VECTORS(name, ...)                                         \
    __CUPEL_DEVICE__ float2 name(float2 *address, float2 value)                \
    {                                                                          \
        float2 old = {name(&address->x, value.x), name(&address->y, value.y)}; \
        return old;                                                            \
    }                                                                          \
    __CUPEL_DEVICE__ float4 name(float4 *address, float4 value)                \
    {                                                                          \
        float4 old = {name(&address->x, value.x), name(&address->y, value.y),  \
                      name(&address->z, value.z), name(&address->w, value.w)}; \
        return old;                                                            \
    }

/* These take any trivially copyable type of 16 bytes. */
#define __CUPEL_WIDEST(name, ...)                              \
    template <class T, class = char[sizeof(T) == 16 ? 1 : -1]> \
    __CUPEL_DEVICE__ T name(T *address, __VA_ARGS__)
#define __CUPEL_EXCHANGE_WIDEST(name, scope, ...)                                 \
    __CUPEL_WIDEST(name, T value)                                                 \
    {                                                                             \
        return __builtin_bit_cast(                                                \
            T, __scoped_atomic_exchange_n((__uint128_t *)address,                 \
                                          __builtin_bit_cast(__uint128_t, value), \
                                          __ATOMIC_RELAXED, scope));              \
    }
#define __CUPEL_COMPARE_EXCHANGE_WIDEST(name, scope, ...)                                 \
    __CUPEL_WIDEST(name, T expected, T value)                                             \
    {                                                                                     \
        __uint128_t old = __builtin_bit_cast(__uint128_t, expected);                      \
        __scoped_atomic_compare_exchange_n((__uint128_t *)address, &old,                  \
                                           __builtin_bit_cast(__uint128_t, value), false, \
                                           __ATOMIC_RELAXED, __ATOMIC_RELAXED, scope);    \
        return __builtin_bit_cast(T, old);                                                \
    }

#define __CUPEL_ORDERED_ATOMICS(T)                          \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicMin, T, fetch_min) \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicMax, T, fetch_max) \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicAnd, T, fetch_and) \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicOr, T, fetch_or)   \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicXor, T, fetch_xor)
#define __CUPEL_INTEGER_ATOMICS(T)                          \
    __CUPEL_ORDERED_ATOMICS(T)                              \
    __CUPEL_SCOPED(__CUPEL_UPDATE, atomicAdd, T, fetch_add) \
    __CUPEL_SCOPED(__CUPEL_EXCHANGE, atomicExch, T)         \
    __CUPEL_SCOPED(__CUPEL_COMPARE_EXCHANGE, atomicCAS, T)

/* These are exactly CUDA's overloads, because programs define the missing ones themselves. */
__CUPEL_INTEGER_ATOMICS(int)
__CUPEL_INTEGER_ATOMICS(unsigned)
__CUPEL_INTEGER_ATOMICS(unsigned long long)
__CUPEL_ORDERED_ATOMICS(long long)
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicSub, int, fetch_sub)
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicSub, unsigned, fetch_sub)
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicInc, unsigned, fetch_uinc)
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicDec, unsigned, fetch_udec)
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicAdd, float, fetch_add)
__CUPEL_SCOPED(__CUPEL_EXCHANGE, atomicExch, float)
__CUPEL_COMPARE_EXCHANGE(atomicCAS, __MEMORY_SCOPE_DEVICE, unsigned short)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CUPEL_SCOPED(__CUPEL_UPDATE, atomicAdd, double, fetch_add)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__CUPEL_SCOPED(__CUPEL_ADD_VECTORS, atomicAdd, )
__CUPEL_SCOPED(__CUPEL_EXCHANGE_WIDEST, atomicExch, )
__CUPEL_SCOPED(__CUPEL_COMPARE_EXCHANGE_WIDEST, atomicCAS, )
#endif

#undef __CUPEL_SCOPED
#undef __CUPEL_UPDATE
#undef __CUPEL_EXCHANGE
#undef __CUPEL_COMPARE_EXCHANGE
#undef __CUPEL_ADD_VECTORS
#undef __CUPEL_WIDEST
#undef __CUPEL_EXCHANGE_WIDEST
#undef __CUPEL_COMPARE_EXCHANGE_WIDEST
#undef __CUPEL_ORDERED_ATOMICS
#undef __CUPEL_INTEGER_ATOMICS

enum {
    __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};

enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

/* A built-in takes its scope last, and may leave it out. A scope wider than a block is the device.
 */
#define __CUPEL_SCOPE(...)                                                                  \
    ((__VA_OPT__(true ? __VA_ARGS__ :) __NV_THREAD_SCOPE_SYSTEM) <= __NV_THREAD_SCOPE_BLOCK \
         ? __MEMORY_SCOPE_WRKGRP                                                            \
         : __MEMORY_SCOPE_DEVICE)
#define __nv_atomic_fetch_add(address, value, order, ...) \
    __scoped_atomic_fetch_add(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_sub(address, value, order, ...) \
    __scoped_atomic_fetch_sub(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_and(address, value, order, ...) \
    __scoped_atomic_fetch_and(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_or(address, value, order, ...) \
    __scoped_atomic_fetch_or(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_xor(address, value, order, ...) \
    __scoped_atomic_fetch_xor(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_min(address, value, order, ...) \
    __scoped_atomic_fetch_min(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_fetch_max(address, value, order, ...) \
    __scoped_atomic_fetch_max(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_exchange_n(address, value, order, ...) \
    __scoped_atomic_exchange_n(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_store(address, value, order, ...) \
    __scoped_atomic_store(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_store_n(address, value, order, ...) \
    __scoped_atomic_store_n(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_load(address, value, order, ...) \
    __scoped_atomic_load(address, value, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_add(...) ((void)__nv_atomic_fetch_add(__VA_ARGS__))
#define __nv_atomic_sub(...) ((void)__nv_atomic_fetch_sub(__VA_ARGS__))
#define __nv_atomic_and(...) ((void)__nv_atomic_fetch_and(__VA_ARGS__))
#define __nv_atomic_or(...) ((void)__nv_atomic_fetch_or(__VA_ARGS__))
#define __nv_atomic_xor(...) ((void)__nv_atomic_fetch_xor(__VA_ARGS__))
#define __nv_atomic_min(...) ((void)__nv_atomic_fetch_min(__VA_ARGS__))
#define __nv_atomic_max(...) ((void)__nv_atomic_fetch_max(__VA_ARGS__))
#define __nv_atomic_load_n(address, order, ...) \
    __scoped_atomic_load_n(address, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_exchange(address, value, old, order, ...) \
    __scoped_atomic_exchange(address, value, old, order, __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_compare_exchange(address, expected, value, weak, success, failure, ...) \
    __scoped_atomic_compare_exchange(address, expected, value, false, success, failure,     \
                                     __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_compare_exchange_n(address, expected, value, weak, success, failure, ...) \
    __scoped_atomic_compare_exchange_n(address, expected, value, false, success, failure,     \
                                       __CUPEL_SCOPE(__VA_ARGS__))
#define __nv_atomic_thread_fence(order, ...) \
    __scoped_atomic_thread_fence(order, __CUPEL_SCOPE(__VA_ARGS__))

#endif
