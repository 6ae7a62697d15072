#include "runtime/profile/session.h"

#include "runtime/context.h"
#include "runtime/profile/log.h"
#include "support/settings.h"

static double clock_offset;
static enum { CAPTURE_UNUSED, CAPTURE_RUNNING, CAPTURE_OVER } capture;

/* The two clocks are taken for one if the device's reading lies between two of the host's. */
static bool compare_clocks(DeviceError *error)
{
    const DeviceFunctions *functions = runtime.device->functions;
    DeviceQueue *queue;
    if (!functions->queue_create(runtime.device, &queue, error))
        return false;
    uint64_t value;
    double reading = 0, before = (double)profile_now() * 1e-9;
    bool read =
        functions->submit(queue, &value, &reading, error) && functions->wait(queue, value, error);
    double after = (double)profile_now() * 1e-9;
    functions->queue_destroy(queue);
    if (read && (reading < before || reading > after))
        clock_offset = after - reading;
    return read;
}

uint64_t profile_host_time(double device_seconds)
{
    return (uint64_t)((device_seconds + clock_offset) * 1e9);
}

/* A trace is one document, so only the first range is captured. */
static void start_capture(void)
{
    const char *path = setting("CAPTURE");
    const DeviceFunctions *functions = runtime.device->functions;
    if (!path || capture != CAPTURE_UNUSED)
        return;
    DeviceError error;
    capture = CAPTURE_OVER;
    if (!functions->capture_start)
        runtime_say("the %s device writes no GPU trace; use CUPEL_DEVICE=metal",
                    device_chosen_name());
    else if (functions->capture_start(runtime.device, path, &error))
        capture = CAPTURE_RUNNING;
    else
        runtime_say("%s", error.message);
}

void profile_close(void)
{
    if (capture != CAPTURE_RUNNING)
        return;
    capture = CAPTURE_OVER;
    runtime.device->functions->capture_stop(runtime.device);
}

void profile_open(void)
{
    DeviceError error;
    if (profile_is_on() && !compare_clocks(&error))
        runtime_say("%s", error.message);
    if (profile_is_recording())
        start_capture();
}

cudaError_t profile_switch(bool recording)
{
    bool was_recording = profile_is_recording();
    profile_set_recording(recording);
    if (profile_is_recording() == was_recording || !setting("CAPTURE"))
        return cudaSuccess;
    /* Metal captures the command buffers that are both made and committed in between. */
    contexts_wait_all();
    if (recording)
        start_capture();
    else
        profile_close();
    return cudaSuccess;
}
