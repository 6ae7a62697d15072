/* Where an access to a surface lands. The header makes the access, at its own width. */
#include "devlib/texture/descriptor.h"
#include "devlib/thread.h"

/* In the order of cudaSurfaceBoundaryMode. */
typedef enum { BOUNDARY_ZERO, BOUNDARY_CLAMP, BOUNDARY_TRAP } BoundaryMode;

static uint32_t clamp_index(int32_t index, uint32_t last)
{
    return index < 0 ? 0 : (uint32_t)index > last ? last : (uint32_t)index;
}

void *__cupel_surface_locate(uint64_t handle, uint32_t size, int32_t x, int32_t y, int32_t z,
                             uint32_t mode)
{
    const GLOBAL TextureDescriptor *surface = (const GLOBAL TextureDescriptor *)handle;
    const GLOBAL TextureLevel *level = surface->levels;
    uint32_t row_bytes = level->size[0] * surface->channel_count * surface->channel_bytes;
    uint32_t byte = clamp_index(x, row_bytes - size) & -size;
    uint32_t row = clamp_index(y, level->size[1] - 1), slice = clamp_index(z, level->size[2] - 1);

    bool inside = byte == ((uint32_t)x & -size) && row == (uint32_t)y && slice == (uint32_t)z;
    bool dropped = size > row_bytes || (!inside && mode != BOUNDARY_CLAMP);
    if (dropped && mode == BOUNDARY_TRAP)
        __cupel_fault(FAULT_ILLEGAL_ADDRESS);
    uint64_t address =
        level->address + slice * level->slice_pitch + (uint64_t)row * level->pitch + byte;
    return (void *)(GLOBAL void *)(dropped ? 0 : address);
}
