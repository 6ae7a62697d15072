/* What the device library's files share: the thread's place, and relaxed atomics. */
#ifndef CUPEL_DEVLIB_THREAD_H
#define CUPEL_DEVLIB_THREAD_H

#include "devlib/operations.h"
#include "devlib/services.h"

#define ALL_LANES 0xffffffffu

/* Shared memory that the compiler clears when a block starts. */
#define SHARED_ZEROED __attribute__((address_space(3)))

/* How often a wait is retried before the kernel gives up, since a GPU may not be interruptible. */
enum { SPIN_LIMIT = 1 << 28 };

/* Whether the value is a constant once the caller is inlined into a kernel. */
__attribute__((const)) bool __cupel_is_constant(uint32_t value);

#define load_relaxed(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define store_relaxed(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define exchange_relaxed(address, value) __atomic_exchange_n(address, value, __ATOMIC_RELAXED)
#define fetch_relaxed(operation, address, value) \
    __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED)
/* May fail spuriously. On failure `*expected` is what was found. */
#define replace_relaxed(address, expected, value) \
    __atomic_compare_exchange_n(address, expected, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)

static inline GLOBAL Services *services(void)
{
    __cupel_require(KERNEL_USES_SERVICES);
    return (GLOBAL Services *)__cupel_launch_header()->services;
}

static inline GLOBAL Counters *counters(void)
{
    __cupel_require(KERNEL_USES_LOCKS);
    return (GLOBAL Counters *)services()->counters;
}

static inline _Noreturn void stop(Fault fault)
{
    __cupel_fault(fault);
    __cupel_exit();
}

/* The block's place in its grid, counted with x fastest, modulo 2^32. */
static inline uint32_t block_index(void)
{
    uint32_t row = __nvvm_read_ptx_sreg_ctaid_z() * (uint32_t)__nvvm_read_ptx_sreg_nctaid_y() +
                   __nvvm_read_ptx_sreg_ctaid_y();
    return row * __nvvm_read_ptx_sreg_nctaid_x() + __nvvm_read_ptx_sreg_ctaid_x();
}

static inline uint32_t first_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static inline bool is_first_active_lane(void)
{
    return __msl_lane() == first_lane(__msl_active_mask());
}

#endif
