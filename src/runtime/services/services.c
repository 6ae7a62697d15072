#include "runtime/services/services.h"

#include "runtime/services/print.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Slot 0 is skipped, so that a slot of zeros is never an empty message. */
enum { FIRST_PRINT_SLOT = 1, STRING_LIMIT = 4096 };

/* CUDA's defaults, and the most that the device library's 32-bit counts allow. */
static const struct {
    uint64_t initial, largest;
    KernelFeature feature;
} limit_table[SERVICES_LIMIT_COUNT] = {
    [SERVICES_PRINTF_BYTES] = {8u << 20, UINT64_C(1) << 32, KERNEL_PRINTS},
    [SERVICES_HEAP_BYTES] = {8u << 20, UINT64_C(1) << 42, KERNEL_USES_HEAP},
};

struct HostServices {
    pthread_mutex_t lock;
    Device *device;
    DeviceReader *read;
    void *read_context;
    uint64_t limits[SERVICES_LIMIT_COUNT];
    uint32_t ready; /* the KernelFeatures whose memory exists */
    DeviceBuffer *block, *counters, *print_slots, *heap;
    Services *shared; /* in `block` */
    PrintRing ring;
    uint32_t assertions_reported;
};

HostServices *services_create(Device *device, DeviceReader *read, void *read_context)
{
    HostServices *services = malloc(sizeof *services);
    if (!services)
        return NULL;
    *services = (HostServices){.device = device, .read = read, .read_context = read_context};
    pthread_mutex_init(&services->lock, NULL);
    for (int limit = 0; limit < SERVICES_LIMIT_COUNT; limit++)
        services->limits[limit] = limit_table[limit].initial;
    return services;
}

void services_destroy(HostServices *services)
{
    if (!services)
        return;
    DeviceBuffer *buffers[] = {services->heap, services->print_slots, services->counters,
                               services->block};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (buffers[i])
            services->device->functions->buffer_destroy(services->device, buffers[i]);
    free(services->ring.printed);
    pthread_mutex_destroy(&services->lock);
    free(services);
}

uint64_t services_limit(HostServices *services, ServicesLimit limit)
{
    pthread_mutex_lock(&services->lock);
    uint64_t bytes = services->limits[limit];
    pthread_mutex_unlock(&services->lock);
    return bytes;
}

bool services_set_limit(HostServices *services, ServicesLimit limit, uint64_t bytes)
{
    pthread_mutex_lock(&services->lock);
    bool allowed =
        !(services->ready & limit_table[limit].feature) && bytes <= limit_table[limit].largest;
    if (allowed)
        services->limits[limit] = bytes;
    pthread_mutex_unlock(&services->lock);
    return allowed;
}

/* A buffer of at least `size` bytes, of which the first `cleared` are zero. */
static bool create_buffer(Device *device, BufferKind kind, uint64_t size, uint64_t cleared,
                          DeviceBuffer **result, DeviceError *error)
{
    DeviceBuffer *buffer;
    if (!device->functions->buffer_create(device, kind, align_up(size, device->info.page_bytes),
                                          NULL, &buffer, error))
        return false;
    bool done = true;
    if (cleared) {
        void *zeros = calloc(1, cleared);
        done = zeros ? device->functions->buffer_write(device, buffer, 0, zeros, cleared, error)
                     : device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
        free(zeros);
    }
    if (done)
        *result = buffer;
    else
        device->functions->buffer_destroy(device, buffer);
    return done;
}

static bool prepare_block(HostServices *services, DeviceError *error)
{
    if (!create_buffer(services->device, BUFFER_HOST, sizeof(Services), 0, &services->block, error))
        return false;
    services->shared = memset(services->block->host, 0, sizeof(Services));
    services->shared->core_count = services->device->info.core_count;
    services->shared->print_slots_taken = services->ring.settled = FIRST_PRINT_SLOT;
    return true;
}

static bool prepare_counters(HostServices *services, DeviceError *error)
{
    if (!create_buffer(services->device, BUFFER_DEVICE, sizeof(Counters), sizeof(Counters),
                       &services->counters, error))
        return false;
    services->shared->counters = services->counters->pointer;
    return true;
}

static bool prepare_print_ring(HostServices *services, DeviceError *error)
{
    uint32_t count = 64;
    while (count * sizeof(PrintSlot) < services->limits[SERVICES_PRINTF_BYTES])
        count *= 2;
    uint32_t *printed = calloc(count, sizeof *printed);
    if (!printed)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    if (!create_buffer(services->device, BUFFER_HOST, count * sizeof(PrintSlot), 0,
                       &services->print_slots, error)) {
        free(printed);
        return false;
    }
    services->ring.slots = services->print_slots->host;
    services->ring.printed = printed;
    services->shared->print_slot_count = services->ring.slot_count = count;
    services->shared->print_ring = services->print_slots->pointer;
    return true;
}

static bool prepare_heap(HostServices *services, DeviceError *error)
{
    uint64_t page_bytes = align_up(services->limits[SERVICES_HEAP_BYTES], HEAP_PAGE_BYTES);
    uint32_t page_count = (uint32_t)(page_bytes / HEAP_PAGE_BYTES);
    uint64_t index_bytes =
        align_up(sizeof(HeapIndex) + page_count * sizeof(HeapPage), HEAP_PAGE_BYTES);
    if (!create_buffer(services->device, BUFFER_DEVICE, index_bytes + page_bytes, index_bytes,
                       &services->heap, error))
        return false;
    services->shared->heap_index = services->heap->pointer;
    services->shared->heap_pages = services->heap->pointer + index_bytes;
    services->shared->heap_page_count = page_count;
    return true;
}

bool services_prepare(HostServices *services, uint32_t features, uint64_t *pointer,
                      DeviceError *error)
{
    static const struct {
        KernelFeature feature;
        bool (*prepare)(HostServices *, DeviceError *);
    } parts[] = {
        {KERNEL_USES_SERVICES, prepare_block},
        {KERNEL_USES_LOCKS, prepare_counters},
        {KERNEL_PRINTS, prepare_print_ring},
        {KERNEL_USES_HEAP, prepare_heap},
    };

    pthread_mutex_lock(&services->lock);
    uint32_t missing = (features | KERNEL_USES_SERVICES) & ~services->ready;
    bool prepared = true;
    for (size_t i = 0; prepared && i < COUNT_OF(parts); i++) {
        if (missing & parts[i].feature)
            prepared = parts[i].prepare(services, error);
        if (prepared)
            services->ready |= missing & parts[i].feature;
    }
    if (prepared)
        *pointer = services->block->pointer;
    pthread_mutex_unlock(&services->lock);
    return prepared;
}

typedef struct {
    uint64_t pointer;
    char text[STRING_LIMIT];
} DeviceString;

/* Many threads fail one assertion, so a string that was just read is not read again. */
static const char *read_string(HostServices *services, DeviceString *string, uint64_t pointer)
{
    enum { STEP = 64 };
    if (string->pointer == pointer)
        return string->text;
    string->pointer = pointer;
    size_t length = 0, step = STEP;
    while (step && length + step < STRING_LIMIT && !memchr(string->text, 0, length)) {
        if (services->read(services->read_context, pointer + length, string->text + length, step))
            length += step;
        else
            step /= 2;
    }
    string->text[length] = 0;
    return string->text;
}

static void report_assertions(HostServices *services)
{
    uint32_t count = __atomic_load_n(&services->shared->assertion_count, __ATOMIC_ACQUIRE);
    if (count == services->assertions_reported)
        return;
    DeviceString file = {0}, function = {0}, message = {0};
    for (uint32_t i = services->assertions_reported; i < count && i < ASSERTION_LIMIT; i++) {
        const Assertion *failed = &services->shared->assertions[i];
        fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                read_string(services, &file, failed->file), failed->line,
                read_string(services, &function, failed->function), failed->block[0],
                failed->block[1], failed->block[2], failed->thread[0], failed->thread[1],
                failed->thread[2], read_string(services, &message, failed->message));
    }
    if (count > ASSERTION_LIMIT)
        fprintf(stderr, "cupel: assertions failed in %u threads in all\n", count);
    services->assertions_reported = count;
}

Fault services_collect(HostServices *services, bool idle)
{
    Fault fault = FAULT_NONE;
    pthread_mutex_lock(&services->lock);
    if (services->ready & KERNEL_PRINTS) {
        uint32_t taken = __atomic_load_n(&services->shared->print_slots_taken, __ATOMIC_ACQUIRE);
        if (taken != services->ring.settled) {
            print_ring_drain(&services->ring, taken, idle, stdout);
            fflush(stdout);
        }
    }
    if (services->ready & KERNEL_USES_SERVICES) {
        fault = (Fault)__atomic_load_n(&services->shared->fault, __ATOMIC_ACQUIRE);
        report_assertions(services);
    }
    pthread_mutex_unlock(&services->lock);
    return fault;
}
