/* The GPU, as its profile describes it. */
#include "standin/commands.h"

#include <dlfcn.h>

static Id the_device(void)
{
    static Id device;
    if (!device)
        device = object_new_held(CLASS_MTLDevice, sizeof *device);
    return device;
}

Id MTLCopyAllDevices(void)
{
    LOCKED();
    /* The list is empty in some sessions that do have a default device. */
    return call_fails(__func__, true) ? NULL
                                      : array_new(profile()->is_virtual ? NULL : the_device());
}

Id MTLCreateSystemDefaultDevice(void)
{
    void *core_graphics = dlopen("CoreGraphics", RTLD_LAZY | RTLD_NOLOAD);
    LOCKED();
    return !core_graphics || call_fails(__func__, true) ? NULL : standin_retain(the_device());
}

/* The rest ask the one device. */
#define PROPERTY(type, name, value) \
    type standin_##name(Id self)    \
    {                               \
        (void)self;                 \
        return value;               \
    }

PROPERTY(Id, device_name, string_new(profile()->gpu_name))
PROPERTY(uint64_t, device_registry_id, 0x100000444)
PROPERTY(Id, device_architecture, object_new_autoreleased(CLASS_MTLArchitecture, sizeof(Object)))
PROPERTY(Id, architecture_name, string_new(profile()->architecture))
PROPERTY(bool, device_has_unified_memory, true)
PROPERTY(uint64_t, device_working_set, profile()->working_set)
PROPERTY(uint64_t, device_max_buffer_length, profile()->largest_buffer)
PROPERTY(uint64_t, device_max_threadgroup_memory, THREADGROUP_BYTES)
PROPERTY(Id, device_new_fence, object_new(CLASS_MTLFence, sizeof(Object)))
PROPERTY(Id, device_new_event, object_new(CLASS_MTLSharedEvent, sizeof(Event)))

bool standin_device_supports_family(Id self, int64_t family)
{
    (void)self;
    if (family == MTLGPUFamilyMetal3)
        return !profile()->is_virtual;
    REQUIRE(family >= MTLGPUFamilyApple1 && family <= MTLGPUFamilyApple10,
            "%lld is no MTLGPUFamily that the stand-in knows", (long long)family);
    return family <= profile()->family;
}
