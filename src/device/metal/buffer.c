/* Buffers, and their residency. Kernels reach memory by raw addresses, which Metal cannot see,
 * so every buffer is declared: once in a residency set where the system has them, or else to each
 * compute encoder. */
#include "device/metal/queue.h"

#include <inttypes.h>
#include <stdlib.h>

/* Virtual machines know the selector but have no residency sets; they lack the Metal 3 family. */
static Id new_residency_set(Id gpu)
{
    if (!objc_responds(gpu, METHOD_device_new_residency_set) ||
        !mtl_device_supports_family(gpu, MTLGPUFamilyMetal3))
        return NULL;
    Id descriptor = objc_instance("MTLResidencySetDescriptor");
    if (!descriptor)
        return NULL;
    Id problem = NULL;
    Id set = mtl_device_new_residency_set(gpu, descriptor, &problem);
    mtl_release(descriptor);
    /* The request stands for the buffers that join later. */
    if (set)
        mtl_residency_request(set);
    return set;
}

bool metal_memory_open(MetalDevice *device, DeviceError *error)
{
    enum { RESIDENCY_SET, RESIDENCY_DECLARE };
    static const char *const methods[] = {[RESIDENCY_SET] = "set", [RESIDENCY_DECLARE] = "declare"};
    int method = RESIDENCY_SET;
    if (!metal_setting_choice("METAL_RESIDENCY", methods, COUNT_OF(methods), &method, error))
        return false;

    device->memory.generation = 1;
    if (method == RESIDENCY_SET)
        device->memory.residency_set = new_residency_set(device->object);
    return metal_window_open(device, error);
}

void metal_memory_close(MetalDevice *device)
{
    if (device->memory.residency_set) {
        mtl_residency_end(device->memory.residency_set);
        mtl_release(device->memory.residency_set);
    }
    metal_window_close(device);
    arena_free(&device->memory.arena);
}

static void make_resident(MetalMemory *memory, Id buffer)
{
    if (memory->residency_set) {
        mtl_residency_add(memory->residency_set, buffer);
        mtl_residency_commit(memory->residency_set);
    } else {
        LIST_PUSH(&memory->arena, &memory->buffers, buffer);
        memory->generation++;
    }
}

static void end_residency(MetalMemory *memory, Id buffer)
{
    if (memory->residency_set) {
        mtl_residency_remove(memory->residency_set, buffer);
        mtl_residency_commit(memory->residency_set);
    }
    for (size_t i = 0; i < memory->buffers.count; i++)
        if (memory->buffers.items[i] == buffer)
            memory->buffers.items[i] = memory->buffers.items[--memory->buffers.count];
}

void metal_declare_buffers(MetalMemory *memory, Id encoder, uint64_t *declared)
{
    if (memory->residency_set || *declared == memory->generation)
        return;
    pthread_mutex_lock(&memory->lock);
    *declared = memory->generation;
    if (memory->buffers.count)
        mtl_compute_use_resources(encoder, memory->buffers.items, memory->buffers.count,
                                  MTLResourceUsageRead | MTLResourceUsageWrite);
    pthread_mutex_unlock(&memory->lock);
}

bool metal_buffer_create(Device *device, BufferKind kind, uint64_t size, void *pages,
                         DeviceBuffer **buffer, DeviceError *error)
{
    if (size > device->info.max_buffer_bytes)
        return device_fail(error, DEVICE_OUT_OF_MEMORY,
                           "%" PRIu64 " bytes are more than Metal's largest buffer, %" PRIu64, size,
                           device->info.max_buffer_bytes);
    MetalBuffer *made = calloc(1, sizeof *made);
    if (!made)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    made->base.size = size;

    AUTORELEASE_POOL();
    MetalMemory *memory = &metal_device(device)->memory;
    pthread_mutex_lock(&memory->lock);
    bool placed = metal_place_buffer(metal_device(device), made, kind, pages, error);
    if (placed)
        make_resident(memory, made->object);
    pthread_mutex_unlock(&memory->lock);

    if (placed)
        *buffer = &made->base;
    else
        free(made);
    return placed;
}

void metal_buffer_destroy(Device *device, DeviceBuffer *buffer)
{
    AUTORELEASE_POOL();
    MetalMemory *memory = &metal_device(device)->memory;
    pthread_mutex_lock(&memory->lock);
    end_residency(memory, metal_buffer(buffer)->object);
    pthread_mutex_unlock(&memory->lock);

    /* A command buffer needs all that was declared to it, whether a kernel touches it or not. */
    if (!memory->residency_set)
        metal_queues_drain(metal_device(device));

    pthread_mutex_lock(&memory->lock);
    metal_release_buffer(metal_buffer(buffer));
    pthread_mutex_unlock(&memory->lock);
    free(buffer);
}
