/* Times the hand-written kernels on the chosen device, with no CUDA runtime in between.
 * Usage: twins_host kernels.metal [large] */
#include "device/device.h"
#include "support/file.h"
#include "workloads.h"

static DeviceError error;

static void require(bool success)
{
    if (success)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static double best_time(Device *device, const DeviceDispatch *dispatch, int launches)
{
    const DeviceFunctions *functions = device->functions;
    DeviceQueue *queue;
    require(functions->queue_create(device, &queue, &error));
    double best = 1e30;
    for (int run = 0; run <= TIMED_RUNS; run++) {
        double start = now();
        for (int i = 0; i < launches; i++)
            require(functions->dispatch(queue, dispatch, &error));
        uint64_t value;
        require(functions->submit(queue, &value, NULL, &error) &&
                functions->wait(queue, value, &error));
        double seconds = now() - start;
        best = seconds < best ? seconds : best;
    }
    functions->queue_destroy(queue);
    return best;
}

static void measure(Device *device, const char *source, const Workload *workload)
{
    const DeviceFunctions *functions = device->functions;
    size_t bytes = workload->elements * sizeof(float);
    DeviceBinding bindings[4] = {[3] = {.bytes = &workload->n, .size = sizeof workload->n}};
    float *host = NULL;
    for (uint32_t i = 0; i < 3; i++) {
        free(host);
        host = make_input(workload, i);
        require(functions->buffer_create(device, BUFFER_DEVICE, bytes, NULL, &bindings[i].buffer,
                                         &error) &&
                functions->buffer_write(device, bindings[i].buffer, 0, host, bytes, &error));
    }
    PipelineDescription description = {.source = source,
                                       .entry = workload->name,
                                       .language = 310,
                                       .threads = {workload->threads[0], workload->threads[1], 1}};
    DeviceDispatch dispatch = {.groups = {workload->groups[0], workload->groups[1], 1},
                               .bindings = bindings,
                               .binding_count = COUNT_OF(bindings)};
    const char *origin;
    require(functions->pipeline_create(device, &description, &dispatch.pipeline, &origin, &error));
    double seconds = best_time(device, &dispatch, workload->launches);
    require(functions->buffer_read(device, bindings[2].buffer, 0, host, bytes, &error));
    report(workload, seconds, host);

    free(host);
    functions->pipeline_destroy(device, dispatch.pipeline);
    for (int i = 0; i < 3; i++)
        functions->buffer_destroy(device, bindings[i].buffer);
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    Bytes source;
    if (count < 2 || !file_read(&arena, arguments[1], &source)) {
        fprintf(stderr, "usage: twins_host kernels.metal [large]\n");
        return EXIT_FAILURE;
    }
    Device *device;
    require(device_open(&device, &error));
    for (int i = 0; i < WORKLOAD_COUNT; i++) {
        Workload workload = describe_workload(i, count > 2);
        measure(device, (const char *)source.data, &workload);
    }
    device->functions->close(device);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
