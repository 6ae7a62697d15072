#include "doctor/rig.h"

#include "support/file.h"
#include "support/settings.h"
#include "support/text.h"

#include <errno.h>
#include <string.h>

static void add_source(Rig *rig, Text *source, const char *file)
{
    const char *path =
        toolkit_path(rig->arena, arena_format(rig->arena, "lib/cupel/doctor/%s.metal", file));
    Bytes text;
    if (file_read(rig->arena, path, &text))
        text_append(source, text.data, text.size);
    else
        rig->failed = !device_fail(&rig->error, DEVICE_FAILED, "%s: %s", path, strerror(errno));
}

void rig_open(Rig *rig, const char *file, uint32_t language, const uint32_t threads[3])
{
    Text source = {.arena = rig->arena};
    add_source(rig, &source, "prelude");
    add_source(rig, &source, file);
    PipelineDescription description = {.source = text_string(&source),
                                       .entry = "probe",
                                       .language = language,
                                       .threads = {threads[0], threads[1], threads[2]}};
    const char *origin;
    Device *device = rig->device;
    RIG_STEP(rig, pipeline_create, device, &description, &rig->pipeline, &origin);
    RIG_STEP(rig, queue_create, device, &rig->queue);
    RIG_STEP(rig, buffer_create, device, BUFFER_HOST, RIG_SCRATCH_BYTES, NULL, &rig->scratch);
    RIG_STEP(rig, buffer_create, device, BUFFER_HOST, device->info.page_bytes, NULL, &rig->verdict);
    if (!rig->failed) {
        memset(rig->scratch->host, 0, rig->scratch->size);
        memset(rig->verdict->host, 0, rig->verdict->size);
    }
}

void rig_close(Rig *rig)
{
    const DeviceFunctions *functions = rig->device->functions;
    if (rig->queue)
        functions->queue_destroy(rig->queue);
    if (rig->pipeline)
        functions->pipeline_destroy(rig->device, rig->pipeline);
    if (rig->scratch)
        functions->buffer_destroy(rig->device, rig->scratch);
    if (rig->verdict)
        functions->buffer_destroy(rig->device, rig->verdict);
}

void rig_dispatch(Rig *rig, uint32_t groups, uint64_t scratch)
{
    uint64_t inputs[] = {scratch + rig->device->info.address_offset, 0};
    DeviceBinding bindings[] = {{.bytes = inputs, .size = sizeof inputs}, {.buffer = rig->verdict}};
    DeviceDispatch dispatch = {.pipeline = rig->pipeline,
                               .groups = {groups, 1, 1},
                               .bindings = bindings,
                               .binding_count = COUNT_OF(bindings),
                               .threadgroup_bytes = 16};
    RIG_STEP(rig, dispatch, rig->queue, &dispatch);
}

void rig_submit(Rig *rig, double *finish_time)
{
    RIG_STEP(rig, submit, rig->queue, &rig->submitted, finish_time);
}

bool rig_finish(Rig *rig)
{
    rig_submit(rig, NULL);
    RIG_STEP(rig, wait, rig->queue, rig->submitted);
    return !rig->failed;
}
