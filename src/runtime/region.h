/* Rows of memory, located for the device: what copies and fills have in common. */
#ifndef CUPEL_RUNTIME_REGION_H
#define CUPEL_RUNTIME_REGION_H

#include "runtime/copy.h"

typedef struct {
    uint64_t width, height, depth; /* the width in bytes */
} Shape;

typedef struct {
    DeviceBuffer *buffer; /* NULL for pageable memory */
    uint64_t offset;
    uint8_t *host; /* NULL for device memory */
    uint64_t pitch, slice_pitch;
} Region;

bool shape_is_empty(Shape shape);
/* Fails unless the rows lie within one allocation, or in pageable memory where that is allowed. */
cudaError_t region_locate(CopySide side, Shape shape, Region *region);
/* The same bytes in as few rows as both regions allow. */
Shape region_merge_rows(Shape shape, Region *first, Region *second);
/* From the region's start to a row, counting through all slices. */
uint64_t region_row(const Region *region, Shape shape, uint64_t row);

#endif
