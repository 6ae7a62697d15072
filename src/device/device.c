#include "device/device.h"

#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>

static const struct {
    const char *name;
    bool (*open)(Device **device, DeviceError *error);
} devices[] = {
#ifdef HAVE_metal
    {"metal", metal_device_open},
#endif
#ifdef HAVE_cpu
    {"cpu", cpu_device_open},
#endif
#ifdef HAVE_nvidia
    {"nvidia", nvidia_device_open},
#endif
    {"", NULL},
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

bool device_open(Device **device, DeviceError *error)
{
    const char *name = device_chosen_name();
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (string_equals(name, devices[i].name))
            return devices[i].open(device, error);
    return device_fail(error, DEVICE_UNAVAILABLE,
                       "CUPEL_DEVICE is '%s', which is none of metal, cpu and nvidia", name);
}
