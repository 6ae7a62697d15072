/* Barriers in shared memory at which threads arrive and later wait: PTX's mbarrier. */
#ifndef CUPEL_CUDA_AWBARRIER_PRIMITIVES_H
#define CUPEL_CUDA_AWBARRIER_PRIMITIVES_H

#include "cupel/device.h"

typedef __UINT64_TYPE__ __mbarrier_t;
typedef __UINT64_TYPE__ __mbarrier_token_t;

#define __CUPEL_BARRIER(barrier) "r"((unsigned)__cvta_generic_to_shared(barrier))

__CUPEL_BOTH__ unsigned __mbarrier_maximum_count()
{
    return (1u << 20) - 1;
}

__CUPEL_DEVICE__ void __mbarrier_init(__mbarrier_t *barrier, unsigned count)
{
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::__CUPEL_BARRIER(barrier), "r"(count)
                 : "memory");
}

__CUPEL_DEVICE__ void __mbarrier_inval(__mbarrier_t *barrier)
{
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::__CUPEL_BARRIER(barrier) : "memory");
}

__CUPEL_DEVICE__ __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    __mbarrier_token_t token;
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                 : "=l"(token)
                 : __CUPEL_BARRIER(barrier)
                 : "memory");
    return token;
}

__CUPEL_DEVICE__ __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    __mbarrier_token_t token;
    asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];"
                 : "=l"(token)
                 : __CUPEL_BARRIER(barrier)
                 : "memory");
    return token;
}

__CUPEL_DEVICE__ bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    unsigned done;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : __CUPEL_BARRIER(barrier), "l"(token)
        : "memory");
    return done;
}

__CUPEL_DEVICE__ bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    unsigned done;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : __CUPEL_BARRIER(barrier), "r"((unsigned)parity)
        : "memory");
    return done;
}

/* These may give up after any time, and here do so at once. */
__CUPEL_DEVICE__ bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token, unsigned)
{
    return __mbarrier_test_wait(barrier, token);
}
__CUPEL_DEVICE__ bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, unsigned)
{
    return __mbarrier_test_wait_parity(barrier, parity);
}

__CUPEL_DEVICE__ unsigned __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    unsigned count;
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

#undef __CUPEL_BARRIER

#endif
