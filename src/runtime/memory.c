#include "runtime/memory.h"

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/observe/shadow.h"
#include "runtime/pool.h"
#include "runtime/stream.h"

#include <stdlib.h>

static RangeSet addresses;
static size_t alias_count;

static bool has_alias(const Allocation *allocation)
{
    return allocation->host && address_of(allocation->host) != allocation->pointer;
}

/* Completes an allocation that has its kind, size, buffer and offset. */
static void publish(Allocation *allocation, Context *context)
{
    static unsigned long long last_id;
    allocation->id = ++last_id;
    allocation->pointer = allocation->buffer->pointer + allocation->offset;
    if (allocation->kind != MEMORY_DEVICE)
        allocation->host = (uint8_t *)allocation->buffer->host + allocation->offset;
    ranges_insert(&addresses, &allocation->device_range, allocation->pointer, allocation->size,
                  allocation);
    if (has_alias(allocation)) {
        ranges_insert(&addresses, &allocation->host_range, address_of(allocation->host),
                      allocation->size, allocation);
        alias_count++;
    }
    shadow_add(allocation);
    allocation->context = context;
    if (context) {
        allocation->ordinal = context->ordinal;
        TAILQ_INSERT_TAIL(&context->allocations, allocation, link);
    }
}

cudaError_t memory_allocate(Context *context, MemoryKind kind, uint64_t size, Allocation **made)
{
    if (kind == MEMORY_MANAGED && !runtime.device->info.one_pointer)
        return runtime_report(cudaErrorNotSupported, "managed memory is not available: %s",
                              runtime.device->info.pointer_note);
    BufferKind buffer_kind = kind == MEMORY_DEVICE ? BUFFER_DEVICE : BUFFER_HOST;
    HeapBlock *block;
    if (size > heap_available_bytes()) {
        pools_release_unused();
        shadow_release_withheld();
    }
    TRY(heap_allocate(buffer_kind, size + shadow_padding(size), &block));
    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        heap_release(block);
        return cudaErrorMemoryAllocation;
    }
    *allocation = (Allocation){.kind = kind,
                               .size = size,
                               .buffer = block->buffer,
                               .offset = block->offset,
                               .internal = true,
                               .block = block};
    publish(allocation, context);
    *made = allocation;
    return cudaSuccess;
}

cudaError_t memory_reserve(Context *context, uint64_t offset, uint64_t size, Allocation **made)
{
    Device *device = runtime.device;
    Allocation *allocation = size < UINT64_MAX / 4 ? malloc(sizeof *allocation) : NULL;
    if (!allocation)
        return cudaErrorMemoryAllocation;
    *allocation =
        (Allocation){.kind = MEMORY_DEVICE, .size = size, .offset = offset, .internal = true};
    DeviceError error;
    if (!device->functions->buffer_create(device, BUFFER_RESERVED,
                                          align_up(offset + size, device->info.page_bytes), NULL,
                                          &allocation->buffer, &error)) {
        free(allocation);
        return runtime_report_device(&error);
    }
    publish(allocation, context);
    *made = allocation;
    return cudaSuccess;
}

void memory_release(Allocation *allocation)
{
    if (!allocation)
        return;
    ranges_remove(&addresses, &allocation->device_range);
    if (has_alias(allocation)) {
        ranges_remove(&addresses, &allocation->host_range);
        alias_count--;
    }
    if (allocation->context)
        TAILQ_REMOVE(&allocation->context->allocations, allocation, link);
    bool withheld = shadow_remove(allocation);
    if (!allocation->block)
        runtime.device->functions->buffer_destroy(runtime.device, allocation->buffer);
    else if (!withheld)
        heap_release(allocation->block);
    free(allocation);
}

void memory_release_all(Context *context)
{
    for (Allocation *next, *each = TAILQ_FIRST(&context->allocations); each; each = next) {
        next = TAILQ_NEXT(each, link);
        memory_release(each);
    }
}

Allocation *memory_find(uint64_t address, uint64_t *offset)
{
    Range *range = ranges_overlapping(&addresses, address, 1);
    if (range && offset)
        *offset = address - range->start;
    return range ? range->owner : NULL;
}

bool memory_has_aliases(void)
{
    return alias_count > 0;
}

static cudaError_t locate(uint64_t address, size_t size, DeviceBuffer **buffer, uint64_t *offset)
{
    Allocation *allocation = memory_find(address, offset);
    if (!allocation || size > allocation->size - *offset)
        return cudaErrorInvalidValue;
    *buffer = allocation->buffer;
    *offset += allocation->offset;
    return cudaSuccess;
}

cudaError_t memory_write(uint64_t address, const void *data, size_t size)
{
    DeviceBuffer *buffer;
    uint64_t offset;
    DeviceError error;
    TRY(locate(address, size, &buffer, &offset));
    if (!runtime.device->functions->buffer_write(runtime.device, buffer, offset, data, size,
                                                 &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

cudaError_t memory_read(uint64_t address, void *data, size_t size)
{
    DeviceBuffer *buffer;
    uint64_t offset;
    DeviceError error;
    TRY(locate(address, size, &buffer, &offset));
    if (!runtime.device->functions->buffer_read(runtime.device, buffer, offset, data, size, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

static bool flags_suit(MemoryKind kind, unsigned flags)
{
    const unsigned pinned =
        cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    if (kind == MEMORY_MANAGED)
        return flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
    return !(flags & ~pinned);
}

cudaError_t memory_user_allocate(MemoryKind kind, size_t size, unsigned flags, void **pointer)
{
    if (!pointer || !flags_suit(kind, flags))
        return cudaErrorInvalidValue;
    *pointer = NULL;
    TRY(capture_check_unsafe_call());
    if (!size)
        return cudaSuccess;
    Allocation *allocation;
    TRY(memory_allocate(context_current(), kind, size, &allocation));
    allocation->internal = false;
    allocation->flags = flags;
    shadow_set_held(allocation, true, NULL);
    *pointer = allocation->host ? allocation->host : pointer_to(allocation->pointer);
    return cudaSuccess;
}

cudaError_t memory_user_allocate_pitch(size_t width, size_t height, void **pointer, size_t *pitch)
{
    size_t padded = align_up(width, HEAP_ALIGNMENT), size;
    if (!pitch)
        return cudaErrorInvalidValue;
    if (padded < width || __builtin_mul_overflow(padded, height, &size))
        return cudaErrorMemoryAllocation;
    TRY(memory_user_allocate(MEMORY_DEVICE, size, 0, pointer));
    *pitch = padded;
    return cudaSuccess;
}

static Allocation *find_start(uint64_t address)
{
    uint64_t offset;
    Allocation *allocation = memory_find(address, &offset);
    return allocation && !offset && !allocation->internal ? allocation : NULL;
}

/* Another device can be using the memory too, if it is the host's or a peer has access. */
static cudaError_t release_when_unused(Allocation *allocation)
{
    TRY(capture_check_unsafe_call());
    for (Context *other = NULL; (other = context_next(other));)
        if (allocation->host || other->ordinal == allocation->ordinal ||
            (other->peers >> allocation->ordinal) & 1)
            streams_wait_all(other);
    TRY(context_collect(context_current()));
    shadow_set_held(allocation, false, NULL);
    if (allocation->pooled)
        pool_reclaim(allocation->pooled);
    else
        memory_release(allocation);
    return cudaSuccess;
}

cudaError_t memory_user_free(uint64_t address)
{
    if (!address)
        return cudaSuccess;
    Allocation *allocation = find_start(address);
    if (!allocation || (allocation->kind != MEMORY_DEVICE && allocation->kind != MEMORY_MANAGED))
        return cudaErrorInvalidValue;
    return release_when_unused(allocation);
}

cudaError_t memory_user_free_pinned(void *pointer)
{
    if (!pointer)
        return cudaSuccess;
    Allocation *allocation = find_start(address_of(pointer));
    if (!allocation || allocation->kind != MEMORY_PINNED)
        return cudaErrorInvalidValue;
    return release_when_unused(allocation);
}

cudaError_t memory_register(void *pointer, size_t size, unsigned flags)
{
    const unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped |
                           cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;
    uint64_t start = address_of(pointer), page = runtime.device->info.page_bytes;
    if (!pointer || !size || size > runtime.device->info.max_buffer_bytes || (flags & ~known))
        return cudaErrorInvalidValue;
    Range *taken = ranges_overlapping(&addresses, start, size);
    if (taken)
        return ((Allocation *)taken->owner)->kind == MEMORY_REGISTERED
                   ? cudaErrorHostMemoryAlreadyRegistered
                   : cudaErrorInvalidValue;

    Allocation *allocation = malloc(sizeof *allocation);
    if (!allocation)
        return cudaErrorMemoryAllocation;
    uint64_t offset = start % page;
    *allocation =
        (Allocation){.kind = MEMORY_REGISTERED, .size = size, .offset = offset, .flags = flags};
    DeviceError error;
    if (!runtime.device->functions->buffer_create(
            runtime.device, BUFFER_WRAPPED, align_up(offset + size, page),
            pointer_to(start - offset), &allocation->buffer, &error)) {
        free(allocation);
        return runtime_report_device(&error);
    }
    publish(allocation, context_current());
    return cudaSuccess;
}

cudaError_t memory_unregister(void *pointer)
{
    Allocation *allocation = find_start(address_of(pointer));
    if (!allocation || allocation->kind != MEMORY_REGISTERED)
        return pointer ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    return release_when_unused(allocation);
}

cudaError_t memory_device_pointer(void *host, unsigned flags, void **pointer)
{
    uint64_t offset;
    Allocation *allocation = memory_find(address_of(host), &offset);
    if (!pointer || flags || !allocation || !allocation->host)
        return cudaErrorInvalidValue;
    *pointer = pointer_to(allocation->pointer + offset);
    return cudaSuccess;
}

cudaError_t memory_host_flags(void *host, unsigned *flags)
{
    Allocation *allocation = memory_find(address_of(host), NULL);
    if (!flags || !allocation || allocation->kind != MEMORY_PINNED)
        return cudaErrorInvalidValue;
    *flags = allocation->flags | cudaHostAllocMapped;
    return cudaSuccess;
}

cudaError_t memory_get_info(size_t *available, size_t *total)
{
    if (available)
        *available = heap_available_bytes() + shadow_withheld_bytes();
    if (total)
        *total = runtime.device->info.memory_bytes;
    return cudaSuccess;
}

cudaError_t memory_check_hint(uint64_t address, size_t size, struct cudaMemLocation location)
{
    uint64_t offset;
    Allocation *allocation = memory_find(address, &offset);
    if (!allocation || allocation->kind != MEMORY_MANAGED || size > allocation->size - offset)
        return cudaErrorInvalidValue;
    return location.type == cudaMemLocationTypeDevice ? runtime_check_ordinal(location.id)
                                                      : cudaSuccess;
}

cudaError_t memory_check_attachment(uint64_t address, size_t size, unsigned flags)
{
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
        return cudaErrorInvalidValue;
    return memory_check_hint(address, size, (struct cudaMemLocation){cudaMemLocationTypeHost, 0});
}
