#include "device/device.h"

#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    bool (*open)(Device **device, DeviceError *error);
} devices[] = {
    {"metal", metal_device_open},
    {"cpu", cpu_device_open},
    {"nvidia", nvidia_device_open},
};

bool device_fail(DeviceError *error, DeviceStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

const char *device_chosen_name(void)
{
    const char *chosen = setting("DEVICE");
#ifdef __APPLE__
    return chosen ? chosen : "metal";
#else
    return chosen ? chosen : "cpu";
#endif
}

static bool read_memory_fraction(double *fraction, DeviceError *error)
{
    const char *text = setting("MEM_FRACTION");
    char *end = NULL;
    *fraction = text ? strtod(text, &end) : 0.97;
    if (text && (*end || !(*fraction > 0 && *fraction <= 1)))
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "CUPEL_MEM_FRACTION is '%s', and must be above 0 and at most 1", text);
    return true;
}

static bool open_by_name(const char *name, Device **device, DeviceError *error)
{
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (string_equals(name, devices[i].name))
            return devices[i].open(device, error);
    return device_fail(error, DEVICE_UNAVAILABLE,
                       "CUPEL_DEVICE is '%s', which is none of metal, cpu and nvidia", name);
}

bool device_open(Device **device, DeviceError *error)
{
    double fraction;
    if (!read_memory_fraction(&fraction, error) ||
        !open_by_name(device_chosen_name(), device, error))
        return false;
    DeviceInfo *info = &(*device)->info;
    info->memory_bytes = (uint64_t)((double)info->memory_bytes * fraction);
    info->memory_bytes -= info->memory_bytes % info->page_bytes;
    return true;
}
