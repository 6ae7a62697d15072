/* Finds NVIDIA's driver. cupel's own library answers to the name libcuda.so.1 too, and exports the
 * same symbols, so the driver is opened by its full path and binds to itself first. */
#include "device/nvidia/nvidia.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <string.h>

#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0
#endif

static const char *const usual_paths[] = {
    "/usr/lib/x86_64-linux-gnu/libcuda.so.1",
    "/usr/lib/aarch64-linux-gnu/libcuda.so.1",
    "/usr/lib64/libcuda.so.1",
    "/usr/lib/libcuda.so.1",
    "/usr/local/nvidia/lib64/libcuda.so.1",
    "/usr/lib/wsl/lib/libcuda.so.1",
};

static const struct {
    const char *symbol;
    size_t offset;
} symbols[] = {
#define FUNCTION(member, symbol, parameters) {symbol, offsetof(Driver, member)},
#include "device/nvidia/driver.def"
#undef FUNCTION
};

static void *open_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    /* Only cupel's has the runtime API as well. */
    if (library && dlsym(library, "cudaMalloc")) {
        dlclose(library);
        return NULL;
    }
    return library;
}

bool nvidia_driver_open(Driver *driver, DeviceError *error)
{
    const char *chosen = setting("NVIDIA_DRIVER");
    void *library = chosen ? open_library(chosen) : NULL;
    for (size_t i = 0; !chosen && !library && i < COUNT_OF(usual_paths); i++)
        library = open_library(usual_paths[i]);
    if (!library && chosen)
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "CUPEL_NVIDIA_DRIVER names %s, which is not NVIDIA's driver", chosen);
    if (!library)
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "NVIDIA's driver was not found; set CUPEL_NVIDIA_DRIVER to the full "
                           "path of its libcuda.so.1");

    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *function = dlsym(library, symbols[i].symbol);
        if (!function)
            return device_fail(error, DEVICE_UNAVAILABLE, "NVIDIA's driver lacks %s",
                               symbols[i].symbol);
        memcpy((char *)driver + symbols[i].offset, (const void *)&function, sizeof function);
    }
    return true;
}

const Driver *nvidia_enter(const NvidiaDevice *device)
{
    device->driver.context_set(device->context);
    return &device->driver;
}

static DeviceStatus status_of(DriverResult result)
{
    switch (result) {
    case DRIVER_OUT_OF_MEMORY: return DEVICE_OUT_OF_MEMORY;
    case DRIVER_ILLEGAL_ADDRESS:
    case DRIVER_INVALID_ADDRESS_SPACE: return DEVICE_ILLEGAL_ADDRESS;
    case DRIVER_OUT_OF_RESOURCES: return DEVICE_OUT_OF_RESOURCES;
    case DRIVER_TIMEOUT: return DEVICE_TIMEOUT;
    case DRIVER_MISALIGNED_ADDRESS: return DEVICE_MISALIGNED_ADDRESS;
    default: return DEVICE_FAILED;
    }
}

bool nvidia_check(const Driver *driver, DriverResult result, const char *action, DeviceError *error)
{
    if (result == DRIVER_SUCCESS)
        return true;
    const char *name = NULL;
    driver->error_name(result, &name);
    return device_fail(error, status_of(result), "cannot %s: NVIDIA's driver reports %s (%d)",
                       action, name ? name : "an unknown error", (int)result);
}
