/* Asynchronous copies to shared memory. Metal has none, so a copy is done at once and there is
 * never anything to wait for. */
#ifndef CUPEL_CUDA_PIPELINE_PRIMITIVES_H
#define CUPEL_CUDA_PIPELINE_PRIMITIVES_H

#include "cuda_awbarrier_primitives.h"

template <class Chunk>
__CUPEL_DEVICE__ void __cupel_copy_chunk(void *to, const void *from, size_t zero_bytes)
{
    if (zero_bytes == 0) {
        __builtin_memcpy((Chunk *)to, (const Chunk *)from, sizeof(Chunk));
        return;
    }
    for (size_t i = 0; i < sizeof(Chunk); i++)
        ((char *)to)[i] = i + zero_bytes < sizeof(Chunk) ? ((const char *)from)[i] : 0;
}

/* The size is 4, 8 or 16, and is both pointers' alignment. The last `zero_bytes` are not read. */
__CUPEL_DEVICE__ void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                              size_t zero_bytes = 0)
{
    if (size == 16)
        __cupel_copy_chunk<uint4>(to, from, zero_bytes);
    else if (size == 8)
        __cupel_copy_chunk<uint2>(to, from, zero_bytes);
    else
        __cupel_copy_chunk<uint1>(to, from, zero_bytes);
}

__CUPEL_DEVICE__ void __pipeline_commit() {}
__CUPEL_DEVICE__ void __pipeline_wait_prior(size_t) {}
__CUPEL_DEVICE__ void __pipeline_arrive_on(__mbarrier_t *) {}

#endif
