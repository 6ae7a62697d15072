/* Asynchronous copies to shared memory. */
#ifndef CUPEL_CUDA_PIPELINE_PRIMITIVES_H
#define CUPEL_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_awbarrier_primitives.h"

extern "C" {
__device__ void __cupel_copy_async_4(void *to, const void *from, unsigned present);
__device__ void __cupel_copy_async_8(void *to, const void *from, unsigned present);
__device__ void __cupel_copy_async_16(void *to, const void *from, unsigned present);
__device__ void __cupel_copy_wait();
}

/* The size is 4, 8 or 16, and is both pointers' alignment. The last `zero_bytes` are not read. */
__CUPEL_DEVICE__ void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                              size_t zero_bytes = 0)
{
    if (size == 16)
        __cupel_copy_async_16(to, from, size - zero_bytes);
    else if (size == 8)
        __cupel_copy_async_8(to, from, size - zero_bytes);
    else
        __cupel_copy_async_4(to, from, size - zero_bytes);
}

/* A wait is for all copies, so batches need no marks. */
__CUPEL_DEVICE__ void __pipeline_commit() {}
__CUPEL_DEVICE__ void __pipeline_wait_prior(size_t)
{
    __cupel_copy_wait();
}
__CUPEL_DEVICE__ void __pipeline_arrive_on(__mbarrier_t *)
{
    __cupel_copy_wait();
}

#endif
