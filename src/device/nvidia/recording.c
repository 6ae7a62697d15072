/* A recording is the driver's executable graph of a chain of kernels. The GPU goes from one to the
 * next sooner than in a stream, and does not wait for the host to launch each. */
#include "device/nvidia/nvidia.h"

#include <stdlib.h>
#include <string.h>

static bool add_chain(const NvidiaDevice *device, void *graph, const DeviceDispatch *dispatches,
                      size_t count, DeviceError *error)
{
    const Driver *driver = &device->driver;
    NvidiaArguments *arguments = malloc(sizeof *arguments);
    if (!arguments)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    void *node = NULL;
    bool fine = true;
    for (size_t i = 0; fine && i < count; i++) {
        const DeviceDispatch *command = &dispatches[i];
        DriverKernelNode kernel = {.function = nvidia_function_to_repeat(device, command),
                                   .shared_bytes = command->threadgroup_bytes,
                                   .parameters = arguments->values};
        memcpy(kernel.groups, command->groups, sizeof kernel.groups);
        memcpy(kernel.threads, command->pipeline->threads, sizeof kernel.threads);
        void *previous = node;
        fine =
            nvidia_gather_arguments(command, arguments, error) &&
            nvidia_check(driver, driver->graph_add_kernel(&node, graph, &previous, i > 0, &kernel),
                         "add a kernel to a graph", error);
    }
    free(arguments);
    return fine;
}

static bool recording_create(Device *device, const DeviceDispatch *dispatches, size_t count,
                             DeviceRecording **created, DeviceError *error)
{
    const Driver *driver = nvidia_enter((NvidiaDevice *)device);
    void *graph;
    if (!nvidia_check(driver, driver->graph_create(&graph, 0), "create a graph", error))
        return false;
    bool fine = add_chain((NvidiaDevice *)device, graph, dispatches, count, error) &&
                nvidia_check(driver, driver->executable_create(created, graph, 0),
                             "instantiate a graph", error);
    driver->graph_destroy(graph);
    return fine;
}

static void recording_destroy(Device *device, DeviceRecording *recording)
{
    nvidia_enter((NvidiaDevice *)device)->executable_destroy(recording);
}

void nvidia_add_recording_functions(DeviceFunctions *functions)
{
    functions->recording_create = recording_create;
    functions->recording_destroy = recording_destroy;
}
