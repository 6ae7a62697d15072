#include "runtime/virtual.h"

#include "runtime/copy.h"
#include "support/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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
    unsigned mapping_count;
    int file;          /* or -1 */
    Allocation *saved; /* without a file: its contents, once it has been unmapped */
};

typedef struct {
    Handle handle;
    Range range;
    Physical *physical;
} Mapping;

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
    if (physical->file >= 0)
        close(physical->file);
    memory_release(physical->saved);
    handle_free(physical);
}

static void destroy_mapping(void *object)
{
    Mapping *mapping = object;
    ranges_remove(&mappings, &mapping->range);
    if (!--mapping->physical->mapping_count && mapping->physical->released)
        destroy_physical(mapping->physical);
    handle_free(mapping);
}

static const HandleType mapping_type = {sizeof(Mapping), destroy_mapping};
static const HandleType reservation_type = {sizeof(Reservation), destroy_reservation};
static const HandleType physical_type = {sizeof(Physical), destroy_physical};

static bool is_granular(uint64_t size)
{
    return size && size % VIRTUAL_GRANULARITY == 0;
}

bool virtual_maps_pages(void)
{
    return runtime.device->functions->buffer_map;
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
        virtual_maps_pages()
            ? memory_reserve(NULL, 0, size + alignment, &reservation->memory)
            : memory_allocate(NULL, MEMORY_DEVICE, size + alignment, &reservation->memory);
    if (status != cudaSuccess) {
        handle_free(reservation);
        return virtual_maps_pages() ? status
                                    : runtime_report(status,
                                                     "cannot reserve %zu bytes of addresses, since "
                                                     "Metal backs them all with memory",
                                                     size);
    }
    reservation->memory->sparse = true;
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

/* Takes over the file. */
static cudaError_t create(int ordinal, size_t size, int file, Physical **created)
{
    Physical *physical =
        file >= 0 || !virtual_maps_pages() ? handle_create(&physical_type, 0, NULL) : NULL;
    if (!physical) {
        if (file >= 0)
            close(file);
        return cudaErrorMemoryAllocation;
    }
    physical->ordinal = ordinal;
    physical->size = size;
    physical->file = file;
    *created = physical;
    return cudaSuccess;
}

cudaError_t physical_create(int ordinal, size_t size, Physical **created)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!is_granular(size))
        return cudaErrorInvalidValue;
    if (size > runtime.device->info.memory_bytes)
        return cudaErrorMemoryAllocation;
    return create(ordinal, size, virtual_maps_pages() ? file_create_shared(size) : -1, created);
}

cudaError_t physical_import(int file, Physical **created)
{
    struct stat status;
    if (fstat(file, &status) != 0 || !is_granular((uint64_t)status.st_size))
        return cudaErrorInvalidValue;
    return create(0, (size_t)status.st_size, fcntl(file, F_DUPFD_CLOEXEC, 0), created);
}

static cudaError_t check(const Physical *physical)
{
    return handle_is_valid(physical, &physical_type) && !physical->released ? cudaSuccess
                                                                            : cudaErrorInvalidValue;
}

cudaError_t physical_export(const Physical *physical, int *file)
{
    TRY(check(physical));
    return (*file = dup(physical->file)) < 0 ? cudaErrorOperatingSystem : cudaSuccess;
}

cudaError_t physical_release(Physical *physical)
{
    TRY(check(physical));
    physical->released = true;
    if (!physical->mapping_count)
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
    /* Mappings belong to no context, so the caller need not have one. */
    Context *context;
    TRY(context_start(0, 0, &context));
    Copy copy = copy_linear(to, from, size);
    cudaError_t status = copy_submit_between_devices(&copy, BLOCKING);
    context_destroy(context);
    return status;
}

static cudaError_t map_pages(uint64_t address, size_t size, int file)
{
    uint64_t offset;
    DeviceBuffer *buffer = memory_find(address, &offset)->buffer;
    DeviceError error;
    return runtime.device->functions->buffer_map(buffer, offset, size, file, &error)
               ? cudaSuccess
               : runtime_report_device(&error);
}

cudaError_t virtual_map(uint64_t address, size_t size, Physical *physical)
{
    TRY(check(physical));
    const Reservation *reservation = ranges_owner(&reservations, address);
    if (!reservation || address % VIRTUAL_GRANULARITY || size != physical->size ||
        size > reservation->range.start + reservation->range.size - address ||
        ranges_overlapping(&mappings, address, size))
        return cudaErrorInvalidValue;
    if (physical->mapping_count && physical->file < 0)
        return runtime_unsupported("mapping one allocation at two addresses on this device");
    if (physical->file >= 0)
        TRY(map_pages(address, size, physical->file));
    Mapping *mapping = handle_create(&mapping_type, 0, NULL);
    if (!mapping)
        return cudaErrorMemoryAllocation;
    mapping->physical = physical;
    physical->mapping_count++;
    ranges_insert(&mappings, &mapping->range, address, size, mapping);
    if (physical->saved)
        TRY(copy_now(address, physical->saved->pointer, size));
    memory_release(physical->saved);
    physical->saved = NULL;
    return cudaSuccess;
}

bool virtual_covers(uint64_t address, size_t size)
{
    uint64_t end = address;
    for (const Range *range;
         end - address < size && (range = ranges_overlapping(&mappings, end, 1));)
        end = range->start + range->size;
    return end - address >= size;
}

cudaError_t virtual_check_mapped(uint64_t address, size_t size)
{
    if (!size || !virtual_covers(address, size))
        return cudaErrorInvalidValue;
    const Range *first = ranges_overlapping(&mappings, address, 1),
                *last = ranges_overlapping(&mappings, address + size - 1, 1);
    return first->start == address && last->start + last->size == address + size
               ? cudaSuccess
               : cudaErrorInvalidValue;
}

static cudaError_t unmap(Mapping *mapping)
{
    Physical *physical = mapping->physical;
    if (physical->file >= 0) {
        TRY(map_pages(mapping->range.start, physical->size, -1));
    } else if (!physical->released) {
        if (!physical->saved)
            TRY(memory_allocate(NULL, MEMORY_DEVICE, physical->size, &physical->saved));
        TRY(copy_now(physical->saved->pointer, mapping->range.start, physical->size));
    }
    destroy_mapping(mapping);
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
