/* Under the driver's unified addressing a GPU address is the CUDA pointer itself, and pinned host
 * memory has the same address on both sides. */
#include "device/nvidia/nvidia.h"
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum { HOST_DEVICE_MAP = 2 };

typedef struct {
    DeviceBuffer base;
    BufferKind kind;
    /* As the driver gave them, before aligning to a page. */
    uint64_t allocation;
    void *host_allocation;
} NvidiaBuffer;

static DriverResult acquire(const Driver *driver, NvidiaBuffer *buffer, uint64_t page, void *pages)
{
    DeviceBuffer *base = &buffer->base;
    DriverResult result;
    if (buffer->kind == BUFFER_DEVICE) {
        result = driver->allocate(&buffer->allocation, base->size + page);
        base->pointer = align_up(buffer->allocation, page);
    } else if (buffer->kind == BUFFER_HOST) {
        result =
            driver->host_allocate(&buffer->host_allocation, base->size + page, HOST_DEVICE_MAP);
        base->pointer = align_up((uintptr_t)buffer->host_allocation, page);
        base->host = (void *)(uintptr_t)base->pointer;
    } else {
        base->host = pages;
        result = driver->host_register(pages, base->size, HOST_DEVICE_MAP);
        if (!result && (result = driver->host_address(&base->pointer, pages, 0)))
            driver->host_unregister(pages);
    }
    return result;
}

static bool buffer_create(Device *device, BufferKind kind, uint64_t size, void *pages,
                          DeviceBuffer **created, DeviceError *error)
{
    const Driver *driver = nvidia_enter((NvidiaDevice *)device);
    NvidiaBuffer *buffer = size <= device->info.max_buffer_bytes ? malloc(sizeof *buffer) : NULL;
    if (!buffer)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "cannot allocate %llu bytes",
                           (unsigned long long)size);
    *buffer = (NvidiaBuffer){.base.size = size, .kind = kind};
    if (!nvidia_check(driver, acquire(driver, buffer, device->info.page_bytes, pages),
                      "allocate memory", error)) {
        free(buffer);
        return false;
    }
    *created = &buffer->base;
    return true;
}

static void buffer_destroy(Device *device, DeviceBuffer *base)
{
    const Driver *driver = nvidia_enter((NvidiaDevice *)device);
    NvidiaBuffer *buffer = (NvidiaBuffer *)base;
    if (buffer->kind == BUFFER_DEVICE)
        driver->free(buffer->allocation);
    else if (buffer->kind == BUFFER_HOST)
        driver->host_free(buffer->host_allocation);
    else
        driver->host_unregister(base->host);
    free(buffer);
}

static bool buffer_write(Device *device, DeviceBuffer *buffer, uint64_t offset, const void *data,
                         uint64_t size, DeviceError *error)
{
    if (buffer->host) {
        memmove((char *)buffer->host + offset, data, size);
        return true;
    }
    const Driver *driver = nvidia_enter((NvidiaDevice *)device);
    /* The copy may return once the data is staged. No queue uses the stream that it is on. */
    DriverResult result = driver->write(buffer->pointer + offset, data, size);
    return nvidia_check(driver, result ? result : driver->stream_wait(NULL), "copy to the GPU",
                        error);
}

static bool buffer_read(Device *device, DeviceBuffer *buffer, uint64_t offset, void *data,
                        uint64_t size, DeviceError *error)
{
    if (buffer->host) {
        memmove(data, (const char *)buffer->host + offset, size);
        return true;
    }
    const Driver *driver = nvidia_enter((NvidiaDevice *)device);
    return nvidia_check(driver, driver->read(data, buffer->pointer + offset, size),
                        "copy from the GPU", error);
}

void nvidia_add_buffer_functions(DeviceFunctions *functions)
{
    functions->buffer_create = buffer_create;
    functions->buffer_destroy = buffer_destroy;
    functions->buffer_write = buffer_write;
    functions->buffer_read = buffer_read;
}
