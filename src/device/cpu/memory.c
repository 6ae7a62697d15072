/* The CPU device's buffers. */
#include "device/cpu/cpu.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Both the gap between buffers and their alignment, which suits huge pages. */
enum { SPACING = 2 << 20, REGION_FACTOR = 16, SMALLEST_REGION = 64 << 20 };

static void *map_nothing(uint64_t address, uint64_t size)
{
    return mmap((void *)(uintptr_t)address, size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
}

bool cpu_memory_open(CpuMemory *memory, uint64_t capacity, DeviceError *error)
{
    uint64_t size = align_up(capacity * REGION_FACTOR, SPACING);
    void *region = map_nothing(0, size);
    /* Under a limit on the address space, the program needs some too. */
    for (; region == MAP_FAILED && size > SMALLEST_REGION; size = align_up(size / 2, SPACING)) {
        void *probe = map_nothing(0, size);
        if (probe != MAP_FAILED) {
            munmap(probe, size);
            region = map_nothing(0, align_up(size / 2, SPACING));
        }
    }
    if (region == MAP_FAILED)
        return device_fail(error, DEVICE_OUT_OF_MEMORY,
                           "cannot reserve addresses for the CPU device's memory");
    *memory = (CpuMemory){.start = (uintptr_t)region, .size = size};
    pthread_mutex_init(&memory->lock, NULL);
    return true;
}

void cpu_memory_close(CpuMemory *memory)
{
    munmap((void *)(uintptr_t)memory->start, memory->size);
    pthread_mutex_destroy(&memory->lock);
}

/* Takes the first gap that is large enough. */
static bool place(CpuMemory *memory, CpuBuffer *buffer)
{
    uint64_t size = buffer->base.size, address = align_up(memory->start + SPACING, SPACING);
    CpuBuffer **link = &memory->buffers;
    for (; *link && (*link)->base.pointer < address + size + SPACING; link = &(*link)->next)
        address = align_up((*link)->base.pointer + (*link)->base.size + SPACING, SPACING);
    void *pages = (void *)(uintptr_t)address;
    if (address + size + SPACING > memory->start + memory->size ||
        (!buffer->reserved && mprotect(pages, size, PROT_READ | PROT_WRITE) != 0))
        return false;
#ifdef MADV_HUGEPAGE
    if (size > SPACING)
        madvise(pages, size, MADV_HUGEPAGE);
#endif
    buffer->base.pointer = address;
    buffer->next = *link;
    *link = buffer;
    return true;
}

bool cpu_buffer_create(Device *device, BufferKind kind, uint64_t size, void *pages,
                       DeviceBuffer **out_buffer, DeviceError *error)
{
    CpuMemory *memory = &((CpuDevice *)device)->memory;
    CpuBuffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for a buffer");
    buffer->base = (DeviceBuffer){.pointer = (uintptr_t)pages, .size = size};
    buffer->wrapped = kind == BUFFER_WRAPPED;
    buffer->reserved = kind == BUFFER_RESERVED;
    buffer->file = -1;
    if (buffer->wrapped) {
        memory->wrapped_count++;
    } else {
        pthread_mutex_lock(&memory->lock);
        bool placed = size < memory->size && place(memory, buffer);
        pthread_mutex_unlock(&memory->lock);
        if (!placed) {
            free(buffer);
            return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for a buffer of %llu bytes",
                               (unsigned long long)size);
        }
    }
    if (kind == BUFFER_HOST || kind == BUFFER_WRAPPED)
        buffer->base.host = cpu_buffer_bytes(&buffer->base, 0);
    *out_buffer = &buffer->base;
    return true;
}

void cpu_buffer_destroy(Device *device, DeviceBuffer *base)
{
    CpuMemory *memory = &((CpuDevice *)device)->memory;
    CpuBuffer *buffer = (CpuBuffer *)base;
    if (buffer->wrapped) {
        memory->wrapped_count--;
    } else {
        map_nothing(base->pointer, base->size);
        pthread_mutex_lock(&memory->lock);
        CpuBuffer **link = &memory->buffers;
        while (*link != buffer)
            link = &(*link)->next;
        *link = buffer->next;
        pthread_mutex_unlock(&memory->lock);
    }
    if (buffer->file >= 0)
        close(buffer->file);
    free(buffer);
}

bool cpu_buffer_map(DeviceBuffer *buffer, uint64_t offset, uint64_t size, int file,
                    DeviceError *error)
{
    void *pages = file < 0 ? map_nothing(buffer->pointer + offset, size)
                           : mmap(cpu_buffer_bytes(buffer, offset), size, PROT_READ | PROT_WRITE,
                                  MAP_SHARED | MAP_FIXED, file, 0);
    return pages != MAP_FAILED ||
           device_fail(error, DEVICE_OUT_OF_MEMORY, "cannot map memory: %s", strerror(errno));
}

bool cpu_buffer_share(DeviceBuffer *base, int *shared, DeviceError *error)
{
    CpuBuffer *buffer = (CpuBuffer *)base;
    if (buffer->file < 0) {
        int file = file_create_shared(base->size);
        bool moved =
            (file >= 0 &&
             file_write_descriptor(file, (Bytes){cpu_buffer_bytes(base, 0), base->size})) ||
            device_fail(error, DEVICE_OUT_OF_MEMORY, "cannot share memory: %s", strerror(errno));
        if (!moved || !cpu_buffer_map(base, 0, base->size, file, error)) {
            if (file >= 0)
                close(file);
            return false;
        }
        buffer->file = file;
    }
    *shared = buffer->file;
    return true;
}
