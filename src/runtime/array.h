/* CUDA arrays, which are plain rows of device memory: the device library does the sampling. */
#ifndef CUPEL_RUNTIME_ARRAY_H
#define CUPEL_RUNTIME_ARRAY_H

#include "runtime/copy.h"

struct cudaArray {
    Handle handle;
    struct cudaChannelFormatDesc format;
    struct cudaExtent extent; /* as the user gave it, with 0 for a missing dimension */
    unsigned flags;
    uint32_t element_bytes;
    uint64_t address, pitch, slice_pitch;
    Allocation *memory;
    bool is_level; /* of a mipmapped array, which owns it */
};

struct cudaMipmappedArray {
    Handle handle;
    unsigned level_count;
    struct cudaArray *levels[];
};

bool array_is_valid(cudaArray_const_t array);
cudaError_t array_create(const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                         unsigned flags, cudaArray_t *array);
/* Blocks until the device is idle. Takes NULL. */
cudaError_t array_destroy(cudaArray_t array);
/* Each result is optional. */
cudaError_t array_get_info(cudaArray_const_t array, struct cudaChannelFormatDesc *format,
                           struct cudaExtent *extent, unsigned *flags);
/* Makes one side of a copy whose size is set. The position's x counts bytes. */
cudaError_t array_side(cudaArray_const_t array, struct cudaPos position, const Copy *copy,
                       CopySide *side);
/* The same for `size` bytes that run on from row to row. */
cudaError_t array_linear_side(cudaArray_const_t array, size_t x, size_t y, size_t size,
                              CopySide *side);

bool mipmapped_array_is_valid(cudaMipmappedArray_const_t mipmap);
cudaError_t mipmapped_array_create(const struct cudaChannelFormatDesc *format,
                                   struct cudaExtent extent, unsigned level_count, unsigned flags,
                                   cudaMipmappedArray_t *mipmap);
cudaError_t mipmapped_array_destroy(cudaMipmappedArray_t mipmap);
cudaError_t mipmapped_array_level(cudaMipmappedArray_const_t mipmap, unsigned level,
                                  cudaArray_t *array);

#endif
