/* Placement heaps. A heap's memory is one buffer, its first part. */
#include "standin/resources.h"

enum { PLACEMENT_ALIGNMENT = 256 };

/* A heap, or its descriptor. */
typedef struct {
    Object base;
    uint64_t size, options;
    int64_t type;
} Heap;

void standin_heap_set_size(Id self, uint64_t size)
{
    ((Heap *)self)->size = size;
}

void standin_heap_set_options(Id self, uint64_t options)
{
    buffer_check_options(options);
    ((Heap *)self)->options = options;
}

void standin_heap_set_type(Id self, int64_t type)
{
    REQUIRE(type == MTLHeapTypeAutomatic || type == MTLHeapTypePlacement,
            "%lld is no MTLHeapType for buffers", (long long)type);
    ((Heap *)self)->type = type;
}

Id standin_device_new_heap(Id self, Id descriptor)
{
    const Heap *wanted = object_as(descriptor, CLASS_MTLHeapDescriptor);
    uint64_t options = wanted->options;
    if (!(options & MTLResourceHazardTrackingModeTracked))
        options |= MTLResourceHazardTrackingModeUntracked;
    Id memory =
        profile()->is_virtual ? NULL : standin_device_new_buffer(self, wanted->size, options);
    if (!memory)
        return NULL;
    Heap *heap = object_new(CLASS_MTLHeap, sizeof *heap);
    heap->size = wanted->size;
    heap->options = options;
    heap->type = wanted->type;
    object_set_part(heap, 0, memory);
    standin_release(memory);
    return &heap->base;
}

Id standin_heap_place_buffer(Id self, uint64_t length, uint64_t options, uint64_t offset)
{
    const Heap *heap = (Heap *)self;
    buffer_check_options(options);
    REQUIRE(length, "Cannot create buffer of zero length");
    REQUIRE(
        !((options ^ heap->options) & (STORAGE_MODE_BITS | MTLResourceCPUCacheModeWriteCombined)),
        "a buffer's storage and cache modes must be its heap's");
    if (heap->type != MTLHeapTypePlacement)
        return NULL;
    REQUIRE(offset % PLACEMENT_ALIGNMENT == 0, "a placement offset is misaligned");
    REQUIRE(offset <= heap->size && length <= heap->size - offset, "a buffer runs past its heap");

    Buffer *memory = (Buffer *)self->parts[0];
    Buffer *buffer = object_new(CLASS_MTLBuffer, sizeof *buffer);
    buffer->address = memory->address + offset;
    buffer->contents = memory->contents + offset;
    buffer->length = length;
    buffer->options = heap->options;
    buffer->in_heap = true;
    object_set_part(buffer, 0, memory);
    return &buffer->base;
}

void standin_resource_make_aliasable(Id self)
{
    REQUIRE(self->class == CLASS_MTLBuffer && ((Buffer *)self)->in_heap,
            "makeAliasable needs a resource from a heap");
}
