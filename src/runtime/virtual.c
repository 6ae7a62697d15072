#include "runtime/virtual.h"

#include "runtime/copy.h"

typedef struct {
    Handle handle;
    Range range;
    Allocation *memory;
} Reservation;

struct Physical {
    Handle handle;
    int ordinal;
    size_t size;
    bool released;
    Range mapping;     /* it has an owner while it is mapped */
    Allocation *saved; /* its contents, once it has been unmapped */
};

static RangeSet reservations, mappings;

static void destroy_reservation(void *object)
{
    Reservation *reservation = object;
    ranges_remove(&reservations, &reservation->range);
    memory_release(reservation->memory);
    handle_free(reservation);
}

static void destroy_physical(void *object)
{
    Physical *physical = object;
    if (physical->mapping.owner)
        ranges_remove(&mappings, &physical->mapping);
    memory_release(physical->saved);
    handle_free(physical);
}

static const HandleType reservation_type = {sizeof(Reservation), destroy_reservation};
static const HandleType physical_type = {sizeof(Physical), destroy_physical};

static bool is_granular(uint64_t size)
{
    return size && size % VIRTUAL_GRANULARITY == 0;
}

cudaError_t virtual_reserve(size_t size, size_t alignment, uint64_t *address)
{
    if (!is_granular(size) || (alignment & (alignment - 1)))
        return cudaErrorInvalidValue;
    alignment = larger(alignment, VIRTUAL_GRANULARITY);
    Reservation *reservation =
        size + alignment > size ? handle_create(&reservation_type, 0, NULL) : NULL;
    if (!reservation)
        return cudaErrorMemoryAllocation;
    cudaError_t status =
        memory_allocate(NULL, MEMORY_DEVICE, size + alignment, &reservation->memory);
    if (status != cudaSuccess) {
        handle_free(reservation);
        return runtime_report(
            status, "cannot reserve %zu bytes of addresses, since Metal backs them all with memory",
            size);
    }
    *address = align_up(reservation->memory->pointer, alignment);
    ranges_insert(&reservations, &reservation->range, *address, size, reservation);
    return cudaSuccess;
}

cudaError_t virtual_free(uint64_t address, size_t size)
{
    Reservation *reservation = ranges_owner(&reservations, address);
    if (!reservation || reservation->range.start != address || reservation->range.size != size ||
        ranges_overlapping(&mappings, address, size))
        return cudaErrorInvalidValue;
    destroy_reservation(reservation);
    return cudaSuccess;
}

cudaError_t physical_create(int ordinal, size_t size, Physical **created)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!is_granular(size))
        return cudaErrorInvalidValue;
    Physical *physical =
        size <= runtime.device->info.memory_bytes ? handle_create(&physical_type, 0, NULL) : NULL;
    if (!physical)
        return cudaErrorMemoryAllocation;
    physical->ordinal = ordinal;
    physical->size = size;
    *created = physical;
    return cudaSuccess;
}

static cudaError_t check(const Physical *physical)
{
    return handle_is_valid(physical, &physical_type) && !physical->released ? cudaSuccess
                                                                            : cudaErrorInvalidValue;
}

cudaError_t physical_release(Physical *physical)
{
    TRY(check(physical));
    physical->released = true;
    if (!physical->mapping.owner)
        destroy_physical(physical);
    return cudaSuccess;
}

cudaError_t physical_get_ordinal(const Physical *physical, int *ordinal)
{
    TRY(check(physical));
    *ordinal = physical->ordinal;
    return cudaSuccess;
}

static cudaError_t copy_now(uint64_t to, uint64_t from, size_t size)
{
    Copy copy = copy_linear(to, from, size);
    return copy_submit_between_devices(&copy, BLOCKING);
}

cudaError_t virtual_map(uint64_t address, size_t size, Physical *physical)
{
    TRY(check(physical));
    const Reservation *reservation = ranges_owner(&reservations, address);
    if (!reservation || address % VIRTUAL_GRANULARITY || size != physical->size ||
        size > reservation->range.start + reservation->range.size - address ||
        ranges_overlapping(&mappings, address, size))
        return cudaErrorInvalidValue;
    if (physical->mapping.owner)
        return runtime_unsupported("mapping one allocation at two addresses");
    if (physical->saved)
        TRY(copy_now(address, physical->saved->pointer, size));
    memory_release(physical->saved);
    physical->saved = NULL;
    ranges_insert(&mappings, &physical->mapping, address, size, physical);
    return cudaSuccess;
}

cudaError_t virtual_check_mapped(uint64_t address, size_t size)
{
    uint64_t done = 0;
    while (done < size) {
        const Physical *physical = ranges_owner(&mappings, address + done);
        if (!physical || physical->mapping.start != address + done)
            return cudaErrorInvalidValue;
        done += physical->size;
    }
    return size && done == size ? cudaSuccess : cudaErrorInvalidValue;
}

static cudaError_t unmap(Physical *physical)
{
    if (physical->released) {
        destroy_physical(physical);
        return cudaSuccess;
    }
    if (!physical->saved)
        TRY(memory_allocate(NULL, MEMORY_DEVICE, physical->size, &physical->saved));
    TRY(copy_now(physical->saved->pointer, physical->mapping.start, physical->size));
    ranges_remove(&mappings, &physical->mapping);
    physical->mapping.owner = NULL;
    return cudaSuccess;
}

cudaError_t virtual_unmap(uint64_t address, size_t size)
{
    TRY(virtual_check_mapped(address, size));
    contexts_wait_all();
    for (Range *mapping; (mapping = ranges_overlapping(&mappings, address, size));)
        TRY(unmap(mapping->owner));
    return cudaSuccess;
}
