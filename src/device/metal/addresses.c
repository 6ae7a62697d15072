/* One pointer for CPU and GPU. Metal chooses each buffer's GPU address, and no call asks for one.
 * So the CPU's side follows: a buffer's CUDA pointer is its GPU address less one offset, inside a
 * window of the host's address space that is reserved for this. A host-visible buffer's pages are
 * mapped there, and the rest of the window faults when the host touches it.
 */
#include "device/metal/metal.h"

#include <inttypes.h>
#include <sys/mman.h>

#define GIB (UINT64_C(1) << 30)
#define TIB (UINT64_C(1) << 40)
#define WINDOW_GRANULE (4 * GIB)

enum { REWRAP_ATTEMPTS = 10 };

static void *at(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static bool reserve(uint64_t address, uint64_t size)
{
    void *place = mmap(at(address), size, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (place != MAP_FAILED && place != at(address))
        munmap(place, size);
    return place == at(address);
}

/* Replaces a part of the window with fresh pages. */
static bool replace_pages(uint64_t address, uint64_t size, int protection)
{
    return mmap(at(address), size, protection, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0) !=
           MAP_FAILED;
}

bool metal_window_open(MetalDevice *device, DeviceError *error)
{
    Id probe = mtl_device_new_buffer(device->object, METAL_PAGE_BYTES, METAL_BUFFER_OPTIONS);
    if (!probe)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "Metal refused a buffer of one page");
    uint64_t base = mtl_buffer_gpu_address(probe) / WINDOW_GRANULE * WINDOW_GRANULE;
    uint64_t size = align_up(2 * device->base.info.memory_bytes + 1, WINDOW_GRANULE);
    mtl_release(probe);

    /* An offset of 0 costs kernels nothing, but xnu keeps 64 to 448 GiB from every process, and
     * some GPUs' addresses start there. The others are fixed, since they enter the cache key. */
    static const uint64_t shifts[] = {0, 32 * TIB, 48 * TIB, 64 * TIB, 8 * TIB};
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        if (base + shifts[i] != 0 && reserve(base + shifts[i], size)) {
            device->memory.window = base + shifts[i];
            device->memory.window_bytes = size;
            device->base.info.address_offset = 0 - shifts[i];
            break;
        }
    }
    return true;
}

void metal_window_close(MetalDevice *device)
{
    if (device->memory.window_bytes)
        munmap(at(device->memory.window), device->memory.window_bytes);
}

/* Metal does not say how far its addresses range, so the window grows to meet them. */
static bool window_covers(MetalMemory *memory, uint64_t pointer, uint64_t size)
{
    uint64_t start = pointer / WINDOW_GRANULE * WINDOW_GRANULE;
    if (start < memory->window) {
        if (!start || !reserve(start, memory->window - start))
            return false;
        memory->window_bytes += memory->window - start;
        memory->window = start;
    }
    uint64_t end = memory->window + memory->window_bytes;
    uint64_t wanted_end = align_up(pointer + size, WINDOW_GRANULE);
    if (wanted_end > end) {
        if (!reserve(end, wanted_end - end))
            return false;
        memory->window_bytes += wanted_end - end;
    }
    return true;
}

/* Takes over a new Metal buffer, or nil, and derives its CUDA pointer. */
static bool adopt(MetalDevice *device, MetalBuffer *buffer, Id object, DeviceError *error)
{
    uint64_t size = buffer->base.size;
    buffer->contents = object ? mtl_buffer_contents(object) : NULL;
    if (!buffer->contents) {
        objc_drop(object);
        return device_fail(error, DEVICE_OUT_OF_MEMORY,
                           "Metal refused a buffer of %" PRIu64 " bytes", size);
    }
    buffer->object = object;
    buffer->gpu_address = mtl_buffer_gpu_address(object);
    buffer->base.pointer = buffer->gpu_address - device->base.info.address_offset;

    if (!device->memory.window_bytes || window_covers(&device->memory, buffer->base.pointer, size))
        return true;
    mtl_release(object);
    return device_fail(error, DEVICE_OUT_OF_MEMORY,
                       "Metal put a buffer at 0x%" PRIx64 ", whose pointer the host has in use",
                       buffer->gpu_address);
}

static bool wrap(MetalDevice *device, MetalBuffer *buffer, void *pages, DeviceError *error)
{
    Id object =
        mtl_device_wrap_pages(device->object, pages, buffer->base.size, METAL_BUFFER_OPTIONS, NULL);
    return adopt(device, buffer, object, error);
}

/* Pages can be placed only at a pointer that starts one. */
static bool is_mappable(const MetalDevice *device, const MetalBuffer *buffer)
{
    return device->memory.window_bytes && buffer->base.pointer % METAL_PAGE_BYTES == 0;
}

static bool alias_pages(const MetalBuffer *buffer, uint64_t pages)
{
    uint32_t task = *apple.mach_task_self_;
    uint64_t target = buffer->base.pointer;
    int32_t protection = 0;
    int32_t most_protection = 0;
    return apple.mach_vm_remap(task, &target, buffer->base.size, 0,
                               Mach_VM_FLAGS_FIXED | Mach_VM_FLAGS_OVERWRITE, task, pages, false,
                               &protection, &most_protection,
                               Mach_VM_INHERIT_NONE) == Mach_KERN_SUCCESS;
}

static bool place_by_remapping(MetalDevice *device, MetalBuffer *buffer, DeviceError *error)
{
    uint32_t task = *apple.mach_task_self_;
    uint64_t size = buffer->base.size;
    uint64_t pages = 0;
    if (apple.mach_vm_allocate(task, &pages, size, Mach_VM_FLAGS_ANYWHERE) != Mach_KERN_SUCCESS)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "macOS refused %" PRIu64 " bytes", size);

    if (wrap(device, buffer, at(pages), error)) {
        if (is_mappable(device, buffer) && alias_pages(buffer, pages))
            return true;
        mtl_release(buffer->object);
        device_fail(error, DEVICE_OUT_OF_MEMORY, "macOS would not map a buffer's pages twice");
    }
    apple.mach_vm_deallocate(task, pages, size);
    return false;
}

/* Metal tends to give a released buffer's GPU address to the next of that size. Each guess is an
 * address that was free a moment ago, so its part of the window is unused. */
static bool place_by_rewrapping(MetalDevice *device, MetalBuffer *buffer, DeviceError *error)
{
    uint64_t size = buffer->base.size;
    if (!adopt(device, buffer, mtl_device_new_buffer(device->object, size, METAL_BUFFER_OPTIONS),
               error))
        return false;
    mtl_release(buffer->object);

    for (int attempt = 0; attempt < REWRAP_ATTEMPTS && is_mappable(device, buffer); attempt++) {
        uint64_t guess = buffer->base.pointer;
        if (!replace_pages(guess, size, PROT_READ | PROT_WRITE))
            break;
        bool wrapped = wrap(device, buffer, at(guess), error);
        if (wrapped && buffer->base.pointer == guess)
            return true;
        if (wrapped)
            mtl_release(buffer->object);
        replace_pages(guess, size, PROT_NONE);
        if (!wrapped)
            return false;
    }
    return device_fail(error, DEVICE_OUT_OF_MEMORY,
                       "Metal never gave a buffer the GPU address that matches its CPU address");
}

bool metal_place_buffer(MetalDevice *device, MetalBuffer *buffer, BufferKind kind, void *pages,
                        DeviceError *error)
{
    buffer->mapping = kind == BUFFER_HOST ? device->memory.mapping : MAPPING_SEPARATE;
    if (buffer->mapping == MAPPING_REMAP && !place_by_remapping(device, buffer, error))
        buffer->mapping = MAPPING_REWRAP;
    if (buffer->mapping == MAPPING_REWRAP && !place_by_rewrapping(device, buffer, error))
        return false;
    if (buffer->mapping != MAPPING_SEPARATE) {
        buffer->base.host = at(buffer->base.pointer);
        return true;
    }

    uint64_t size = buffer->base.size;
    bool made =
        kind == BUFFER_WRAPPED
            ? wrap(device, buffer, pages, error)
            : adopt(device, buffer,
                    mtl_device_new_buffer(device->object, size, METAL_BUFFER_OPTIONS), error);
    buffer->base.host = kind == BUFFER_DEVICE ? NULL : buffer->contents;
    return made;
}

void metal_release_buffer(MetalBuffer *buffer)
{
    mtl_release(buffer->object);
    if (buffer->mapping != MAPPING_SEPARATE)
        replace_pages(buffer->base.pointer, buffer->base.size, PROT_NONE);
    if (buffer->mapping == MAPPING_REMAP)
        apple.mach_vm_deallocate(*apple.mach_task_self_, (uintptr_t)buffer->contents,
                                 buffer->base.size);
}
