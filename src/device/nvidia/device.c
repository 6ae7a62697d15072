#include "device/nvidia/nvidia.h"

#include <stdlib.h>
#include <unistd.h>

enum { ATTRIBUTE_MULTIPROCESSORS = 16, ATTRIBUTE_MAJOR_VERSION = 75 };

static void close_device(Device *base)
{
    NvidiaDevice *device = (NvidiaDevice *)base;
    nvidia_enter(device)->event_destroy(device->clock_event);
    device->driver.context_release(device->handle);
    pthread_mutex_destroy(&device->clock_lock);
    free(device);
}

/* A block that has started keeps its multiprocessor until it ends. */
static bool groups_make_progress(Device *device)
{
    (void)device;
    return true;
}

static DeviceFunctions functions = {.close = close_device,
                                    .groups_make_progress = groups_make_progress};

static void complete_functions(void)
{
    nvidia_add_buffer_functions(&functions);
    nvidia_add_pipeline_functions(&functions);
    nvidia_add_queue_functions(&functions);
    nvidia_add_recording_functions(&functions);
}

static bool describe(NvidiaDevice *device, DeviceError *error)
{
    const Driver *driver = &device->driver;
    DeviceInfo *info = &device->base.info;
    size_t memory = 0;
    int cores = 0, major = 0;
    DriverResult result = driver->initialize(0);
    if (!result)
        result = driver->device_get(&device->handle, 0);
    if (!result)
        result = driver->device_name(info->name, sizeof info->name, device->handle);
    if (!result)
        result = driver->device_memory(&memory, device->handle);
    if (!result)
        result = driver->device_attribute(&cores, ATTRIBUTE_MULTIPROCESSORS, device->handle);
    if (!result)
        result = driver->device_attribute(&major, ATTRIBUTE_MAJOR_VERSION, device->handle);
    if (!nvidia_check(driver, result, "find a GPU", error)) {
        error->status = DEVICE_UNAVAILABLE;
        return false;
    }
    if (major < 8)
        return device_fail(error, DEVICE_UNAVAILABLE, "%s is older than compute capability 8.0",
                           info->name);

    device->processor = major == 8 ? "sm_80" : "sm_90";
    info->memory_bytes = info->max_buffer_bytes = memory;
    info->page_bytes = (uint32_t)sysconf(_SC_PAGESIZE);
    info->core_count = (uint32_t)cores;
    info->language = 400;
    info->one_pointer = true;
    return true;
}

static bool start(NvidiaDevice *device, DeviceError *error)
{
    const Driver *driver = &device->driver;
    DriverResult result = driver->context_retain(&device->context, device->handle);
    if (result)
        return nvidia_check(driver, result, "create a context", error);
    result = nvidia_enter(device)->event_create(&device->clock_event, 0);
    if (!result)
        result = driver->event_record(device->clock_event, NULL);
    if (!result)
        result = driver->event_wait(device->clock_event);
    if (result)
        driver->context_release(device->handle);
    return nvidia_check(driver, result, "start the clock", error);
}

bool nvidia_device_open(Device **opened, DeviceError *error)
{
    NvidiaDevice *device = calloc(1, sizeof *device);
    if (!device)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    if (!nvidia_driver_open(&device->driver, error) || !describe(device, error) ||
        !start(device, error)) {
        free(device);
        return false;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, complete_functions);
    device->base.functions = &functions;
    pthread_mutex_init(&device->clock_lock, NULL);
    *opened = &device->base;
    return true;
}
