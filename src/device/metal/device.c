/* Finding the GPU, learning what it can do, and closing it again. */
#include "device/metal/queue.h"

#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_MEMORY_FRACTION 0.97

/* An M1's, for a GPU that does not tell. */
enum { DEFAULT_CORE_COUNT = 8 };

bool metal_setting_choice(const char *name, const char *const *choices, int count, int *choice,
                          DeviceError *error)
{
    const char *value = setting(name);
    if (!value)
        return true;
    char list[128] = "";
    for (int i = 0; i < count; i++) {
        if (string_equals(value, choices[i])) {
            *choice = i;
            return true;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "",
                 choices[i]);
    }
    return device_fail(error, DEVICE_UNAVAILABLE, "CUPEL_%s is '%s', and must be one of: %s", name,
                       value, list);
}

/* The list does not depend on a display, but can be empty where the default device is not. */
static Id find_gpu(void)
{
    Id all = apple.MTLCopyAllDevices();
    Id first = all && mtl_array_count(all) ? mtl_array_item(all, 0) : NULL;
    Id gpu = first ? mtl_retain(first) : apple.MTLCreateSystemDefaultDevice();
    objc_drop(all);
    return gpu;
}

/* Only the I/O Registry knows. Core Foundation's strings and numbers are Foundation's too. */
static uint32_t count_cores(Id gpu)
{
    Id key = objc_string("gpu-core-count");
    Id pattern = key ? apple.IORegistryEntryIDMatching(mtl_device_registry_id(gpu)) : NULL;
    /* This takes over the pattern. */
    uint32_t entry = pattern ? apple.IOServiceGetMatchingService(0, pattern) : 0;
    if (!entry)
        return DEFAULT_CORE_COUNT;
    Id number = apple.IORegistryEntryCreateCFProperty(entry, key, NULL, 0);
    uint64_t count = objc_responds(number, METHOD_number_value) ? mtl_number_value(number) : 0;
    objc_drop(number);
    apple.IOObjectRelease(entry);
    return count ? (uint32_t)count : DEFAULT_CORE_COUNT;
}

static bool find_memory_size(Id gpu, uint64_t *size, DeviceError *error)
{
    double fraction = DEFAULT_MEMORY_FRACTION;
    const char *text = setting("MEM_FRACTION");
    char *end = NULL;
    if (text)
        fraction = strtod(text, &end);
    if (text && (*end || !(fraction > 0 && fraction <= 1)))
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "CUPEL_MEM_FRACTION is '%s', and must be above 0 and at most 1", text);

    /* A virtual GPU may recommend nothing. A real one recommends about two thirds. */
    uint64_t working_set = mtl_device_working_set(gpu);
    Id process = working_set ? NULL : mtl_process_info(apple.objc_getClass("NSProcessInfo"));
    if (process)
        working_set = mtl_process_physical_memory(process) / 3 * 2;
    if (!working_set)
        return device_fail(error, DEVICE_FAILED, "macOS does not tell how much memory it has");
    *size = (uint64_t)((double)working_set * fraction) / METAL_PAGE_BYTES * METAL_PAGE_BYTES;
    return true;
}

static bool describe(MetalDevice *device, DeviceError *error)
{
    DeviceInfo *info = &device->base.info;
    Id gpu = device->object;
    snprintf(info->name, sizeof info->name, "%s", objc_text(mtl_device_name(gpu), "Apple GPU"));
    if (!objc_responds(gpu, METHOD_device_architecture))
        return device_fail(error, DEVICE_UNAVAILABLE, "the metal device needs macOS 14 or later");
    if (!mtl_device_has_unified_memory(gpu))
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "%s has memory of its own, and the metal device needs an Apple GPU",
                           info->name);
    info->integrated = true;
    info->page_bytes = METAL_PAGE_BYTES;
    info->max_buffer_bytes = mtl_device_max_buffer_length(gpu);
    info->core_count = count_cores(gpu);
    return find_memory_size(gpu, &info->memory_bytes, error);
}

/* Every buffer has shared storage, which needs no flush. */
static bool write_buffer(Device *device, DeviceBuffer *buffer, uint64_t offset, const void *data,
                         uint64_t size, DeviceError *error)
{
    (void)device, (void)error;
    memmove(metal_buffer(buffer)->contents + offset, data, size);
    return true;
}

static bool read_buffer(Device *device, DeviceBuffer *buffer, uint64_t offset, void *data,
                        uint64_t size, DeviceError *error)
{
    (void)device, (void)error;
    memmove(data, metal_buffer(buffer)->contents + offset, size);
    return true;
}

/* Also undoes a part of metal_device_open. */
static void close_device(Device *base)
{
    AUTORELEASE_POOL();
    MetalDevice *device = metal_device(base);
    if (device->mover)
        metal_pipeline_destroy(base, device->mover);
    metal_compiler_close(device);
    metal_memory_close(device);
    objc_drop(device->object);
    free(device);
}

static const DeviceFunctions functions = {
    .close = close_device,
    .groups_make_progress = metal_groups_make_progress,
    .buffer_create = metal_buffer_create,
    .buffer_destroy = metal_buffer_destroy,
    .buffer_write = write_buffer,
    .buffer_read = read_buffer,
    .pipeline_create = metal_pipeline_create,
    .pipeline_destroy = metal_pipeline_destroy,
    .queue_create = metal_queue_create,
    .queue_destroy = metal_queue_destroy,
    .dispatch = metal_dispatch,
    .copy = metal_copy,
    .fill = metal_fill,
    .submit = metal_submit,
    .wait = metal_wait,
    .poll = metal_poll,
    .capture_start = metal_capture_start,
    .capture_stop = metal_capture_stop,
};

static bool start(MetalDevice *device, DeviceError *error)
{
    static const char *const answers[] = {[PROGRESS_NOT_MADE] = "0", [PROGRESS_MADE] = "1"};
    int progress = PROGRESS_UNKNOWN;
    if (!metal_setting_choice("METAL_PROGRESS", answers, COUNT_OF(answers), &progress, error))
        return false;
    device->progress = (Progress)progress;

    /* Apple's driver reads this as it opens; on some Macs it gives a busy GPU longer to yield. */
    setenv("AGX_RELAX_CDM_CTXSTORE_TIMEOUT", "1", false);
    device->object = find_gpu();
    if (!device->object)
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "Metal offers this process no GPU, as in a sandbox or some virtual "
                           "machines; CUPEL_DEVICE=cpu needs none");
    return describe(device, error) && metal_memory_open(device, error) &&
           metal_compiler_open(device, error) && metal_prove_pointers(device, error);
}

bool metal_device_open(Device **device, DeviceError *error)
{
    if (!objc_load(error))
        return false;
    MetalDevice *made = malloc(sizeof *made);
    if (!made)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    *made = (MetalDevice){
        .base.functions = &functions,
        .memory.lock = PTHREAD_MUTEX_INITIALIZER,
        .compiler.lock = PTHREAD_MUTEX_INITIALIZER,
        .queues.lock = PTHREAD_MUTEX_INITIALIZER,
        .helpers_lock = PTHREAD_MUTEX_INITIALIZER,
    };

    AUTORELEASE_POOL();
    if (!start(made, error)) {
        close_device(&made->base);
        return false;
    }
    *device = &made->base;
    return true;
}
