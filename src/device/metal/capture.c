/* A GPU trace, which Xcode opens. */
#include "device/metal/metal.h"

static Id capture_manager(void)
{
    Id class = apple.objc_getClass("MTLCaptureManager");
    return class ? mtl_capture_manager(class) : NULL;
}

bool metal_capture_start(Device *device, const char *path, DeviceError *error)
{
    AUTORELEASE_POOL();
    Id manager = capture_manager();
    if (!manager || !mtl_capture_supports(manager, MTLCaptureDestinationGPUTraceDocument))
        return device_fail(error, DEVICE_UNSUPPORTED,
                           "Metal cannot capture this process; start it with cupel profile "
                           "--capture, on a Mac that has Xcode");
    Id url = objc_file_url(path), descriptor = objc_instance("MTLCaptureDescriptor");
    Id problem = NULL;
    bool started = false;
    if (url && descriptor) {
        mtl_capture_set_object(descriptor, metal_device(device)->object);
        mtl_capture_set_destination(descriptor, MTLCaptureDestinationGPUTraceDocument);
        mtl_capture_set_url(descriptor, url);
        started = mtl_capture_start(manager, descriptor, &problem);
    }
    objc_drop(descriptor);
    return started || device_fail(error, DEVICE_FAILED, "Metal cannot capture to %s: %s", path,
                                  objc_error_text(problem));
}

void metal_capture_stop(Device *device)
{
    (void)device;
    AUTORELEASE_POOL();
    Id manager = capture_manager();
    if (manager)
        mtl_capture_stop(manager);
}
