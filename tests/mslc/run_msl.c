/* Runs one MSL kernel on the chosen device:
 *     run_msl SOURCE ENTRY GROUPS_X GROUPS_Y GROUPS_Z THREADS_X THREADS_Y THREADS_Z FILE...
 * Each file is a buffer, and is replaced by what the kernel leaves in it. With no arguments, it
 * only opens the device. The exit status is 77 if there is no such device here. */
#include "device/device.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_FILE = 9, SKIPPED = 77 };

static Arena arena;
static DeviceError error;

static void require(bool success)
{
    if (success)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(error.status == DEVICE_UNAVAILABLE ? SKIPPED : EXIT_FAILURE);
}

static Bytes contents_of(const char *path)
{
    Bytes contents;
    require(file_read(&arena, path, &contents) ||
            device_fail(&error, DEVICE_FAILED, "cannot read %s", path));
    return contents;
}

static void run(Device *device, char **arguments, uint32_t file_count)
{
    const DeviceFunctions *functions = device->functions;
    PipelineDescription description = {.source = (const char *)contents_of(arguments[1]).data,
                                       .entry = arguments[2],
                                       .language = device->info.language};
    DeviceBinding *bindings = ARENA_NEW(&arena, DeviceBinding, file_count);
    DeviceDispatch dispatch = {.bindings = bindings, .binding_count = file_count};
    for (int axis = 0; axis < 3; axis++) {
        dispatch.groups[axis] = (uint32_t)strtoul(arguments[3 + axis], NULL, 10);
        description.threads[axis] = (uint32_t)strtoul(arguments[6 + axis], NULL, 10);
    }
    Bytes *files = ARENA_NEW(&arena, Bytes, file_count);
    for (uint32_t i = 0; i < file_count; i++) {
        files[i] = contents_of(arguments[FIRST_FILE + i]);
        require(functions->buffer_create(device, BUFFER_DEVICE,
                                         align_up(files[i].size, device->info.page_bytes), NULL,
                                         &bindings[i].buffer, &error) &&
                functions->buffer_write(device, bindings[i].buffer, 0, files[i].data, files[i].size,
                                        &error));
    }

    const char *origin;
    DeviceQueue *queue = NULL;
    uint64_t value;
    require(functions->pipeline_create(device, &description, &dispatch.pipeline, &origin, &error) &&
            functions->queue_create(device, &queue, &error) &&
            functions->dispatch(queue, &dispatch, &error) &&
            functions->submit(queue, &value, NULL, &error) &&
            functions->wait(queue, value, &error));
    functions->queue_destroy(queue);
    functions->pipeline_destroy(device, dispatch.pipeline);

    for (uint32_t i = 0; i < file_count; i++) {
        uint8_t *result = arena_alloc(&arena, files[i].size);
        require(
            functions->buffer_read(device, bindings[i].buffer, 0, result, files[i].size, &error));
        require(file_write(arguments[FIRST_FILE + i], (Bytes){result, files[i].size}) ||
                device_fail(&error, DEVICE_FAILED, "cannot write %s", arguments[FIRST_FILE + i]));
        functions->buffer_destroy(device, bindings[i].buffer);
    }
}

int main(int count, char **arguments)
{
    Device *device;
    require(device_open(&device, &error));
    if (count >= FIRST_FILE)
        run(device, arguments, (uint32_t)count - FIRST_FILE);
    device->functions->close(device);
    arena_free(&arena);
    return EXIT_SUCCESS;
}
