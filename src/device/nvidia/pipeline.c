/* A pipeline is mslc's PTX for one kernel and one threadgroup shape, loaded as a module. */
#include "device/nvidia/nvidia.h"
#include "service/client.h"

#include <stdlib.h>
#include <string.h>

static bool build(Arena *arena, const NvidiaDevice *device, const PipelineDescription *description,
                  Bytes *artifact, bool *cached, DeviceError *error)
{
    MslcRequest request = {.source = {.name = description->entry,
                                      .text = description->source,
                                      .language = description->language,
                                      .policy = description->generated},
                           .entry = description->entry,
                           .constants = description->constants,
                           .constant_count = description->constant_count,
                           .target = MSLC_TARGET_NVIDIA,
                           .processor = device->processor,
                           .flags = description->flush_subnormals ? MSLC_FLUSH_SUBNORMALS : 0};
    memcpy(request.threads, description->threads, sizeof request.threads);
    Diagnostics diagnostics = {.text.arena = arena};
    return service_build(arena, &request, artifact, cached, &diagnostics) ||
           device_fail(error, DEVICE_COMPILE_FAILED, "%s", text_string(&diagnostics.text));
}

static bool load(const NvidiaDevice *device, Bytes artifact, DevicePipeline *pipeline,
                 DeviceError *error)
{
    WireReader reader = {.rest = artifact};
    const char *ptx = wire_get_string(&reader);
    pipeline->parameter_count = wire_get_count(&reader);
    for (uint32_t i = 0; i < pipeline->parameter_count && i < NVIDIA_MAX_PARAMETERS; i++) {
        pipeline->parameters[i].binding = wire_get_u32(&reader);
        pipeline->parameters[i].size = wire_get_u32(&reader);
    }
    if (reader.failed || reader.rest.size)
        return device_fail(error, DEVICE_COMPILE_FAILED, "mslc's output is damaged");

    return nvidia_assemble(device, ptx, pipeline, error);
}

static bool pipeline_create(Device *base, const PipelineDescription *description,
                            DevicePipeline **created, const char **origin, DeviceError *error)
{
    const NvidiaDevice *device = (NvidiaDevice *)base;
    DevicePipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "the host is out of memory");
    memcpy(pipeline->threads, description->threads, sizeof pipeline->threads);

    Arena arena = {0};
    Bytes artifact;
    bool cached;
    bool fine = build(&arena, device, description, &artifact, &cached, error) &&
                load(device, artifact, pipeline, error);
    arena_free(&arena);
    if (!fine) {
        free(pipeline);
        return false;
    }
    *created = pipeline;
    *origin = cached ? "cache" : "compiled";
    return true;
}

static void pipeline_destroy(Device *device, DevicePipeline *pipeline)
{
    nvidia_unload((NvidiaDevice *)device, pipeline);
    free(pipeline);
}

void nvidia_add_pipeline_functions(DeviceFunctions *functions)
{
    functions->pipeline_create = pipeline_create;
    functions->pipeline_destroy = pipeline_destroy;
}
