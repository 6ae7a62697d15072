#include "runtime/region.h"

#include "runtime/virtual.h"

bool shape_is_empty(Shape shape)
{
    return !shape.width || !shape.height || !shape.depth;
}

static cudaError_t measure(CopySide side, Shape shape, uint64_t *span)
{
    uint64_t slice, volume;
    if (shape.height > 1 && side.pitch < shape.width)
        return cudaErrorInvalidPitchValue;
    if (__builtin_mul_overflow(side.pitch, shape.height - 1, &slice) ||
        __builtin_add_overflow(slice, shape.width, &slice) ||
        (shape.depth > 1 && side.slice_pitch < slice) ||
        __builtin_mul_overflow(side.slice_pitch, shape.depth - 1, &volume) ||
        __builtin_add_overflow(volume, slice, span))
        return cudaErrorInvalidValue;
    return cudaSuccess;
}

cudaError_t region_locate(CopySide side, Shape shape, Region *region)
{
    uint64_t span, offset = 0;
    TRY(measure(side, shape, &span));
    *region = (Region){.pitch = side.pitch, .slice_pitch = side.slice_pitch};
    const Allocation *allocation = memory_find(side.address, &offset);
    if (allocation && allocation->sparse && !virtual_covers(side.address, span))
        return cudaErrorInvalidValue;
    if (allocation && span <= allocation->size - offset) {
        region->buffer = allocation->buffer;
        region->offset = allocation->offset + offset;
        region->host = allocation->host ? allocation->host + offset : NULL;
        return cudaSuccess;
    }
    /* The program may have registered only the first part of its own memory. */
    bool pageable = !allocation || (allocation->kind == MEMORY_REGISTERED &&
                                    side.address == address_of(allocation->host + offset));
    if (!pageable || side.on_device || !side.address)
        return cudaErrorInvalidValue;
    region->host = pointer_to(side.address);
    return cudaSuccess;
}

Shape region_merge_rows(Shape shape, Region *first, Region *second)
{
    for (int round = 0; round < 2; round++) {
        if (shape.height > 1 && (first->pitch != shape.width || second->pitch != shape.width))
            break;
        shape = (Shape){shape.width * shape.height, shape.depth, 1};
        first->pitch = first->slice_pitch;
        second->pitch = second->slice_pitch;
    }
    return shape;
}

uint64_t region_row(const Region *region, Shape shape, uint64_t row)
{
    return row / shape.height * region->slice_pitch + row % shape.height * region->pitch;
}
