/* A pipeline is mslc's PTX for one kernel and one threadgroup shape, loaded as a module. */
#include "device/nvidia/nvidia.h"
#include "service/client.h"

#include <stdlib.h>
#include <string.h>

enum {
    JIT_ERROR_LOG = 5,
    JIT_ERROR_LOG_SIZE = 6,
    FUNCTION_LOCAL_BYTES = 3,
    FUNCTION_REGISTERS = 4
};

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

static bool assemble(const Driver *driver, const char *ptx, DevicePipeline *pipeline,
                     DeviceError *error)
{
    char log[1024] = "";
    int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)sizeof log};
    DriverResult result =
        driver->module_load(&pipeline->module, ptx, COUNT_OF(options), options, values);
    if (result && *log)
        return device_fail(error, DEVICE_COMPILE_FAILED, "NVIDIA's driver refuses the PTX: %s",
                           log);
    if (!result &&
        (result = driver->module_function(&pipeline->function, pipeline->module, NVIDIA_ENTRY)))
        driver->module_unload(pipeline->module);
    return nvidia_check(driver, result, "load a kernel", error);
}

static int attribute(const Driver *driver, const DevicePipeline *pipeline, int which)
{
    int value = 0;
    driver->function_attribute(&value, which, pipeline->function);
    return value;
}

/* MSL cannot say how many threadgroups should share a core, and the assembler takes what registers
 * it likes. Where few warps fit, this asks for one more group, and keeps that if little spills. */
static void fit_another_group(const Driver *driver, const char *ptx, DevicePipeline *pipeline)
{
    enum { CORE_REGISTERS = 65536, ENOUGH_THREADS = 512, MOST_SPILLED_BYTES = 32 };
    unsigned threads = pipeline->threads[0] * pipeline->threads[1] * pipeline->threads[2];
    unsigned registers =
        (unsigned)align_up((unsigned)attribute(driver, pipeline, FUNCTION_REGISTERS), 8);
    unsigned groups = registers ? CORE_REGISTERS / (registers * threads) : 0;
    const char *bound = strstr(ptx, ".maxntid");
    if (!bound || !groups || groups * threads >= ENOUGH_THREADS)
        return;
    Arena arena = {0};
    DevicePipeline tighter = *pipeline;
    DeviceError ignored;
    if (assemble(driver,
                 arena_format(&arena, "%.*s.minnctapersm %u\n%s", (int)(bound - ptx), ptx,
                              groups + 1, bound),
                 &tighter, &ignored)) {
        bool better = attribute(driver, &tighter, FUNCTION_LOCAL_BYTES) <=
                      attribute(driver, pipeline, FUNCTION_LOCAL_BYTES) + MOST_SPILLED_BYTES;
        driver->module_unload(better ? pipeline->module : tighter.module);
        *pipeline = better ? tighter : *pipeline;
    }
    arena_free(&arena);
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

    const Driver *driver = nvidia_enter(device);
    if (!assemble(driver, ptx, pipeline, error))
        return false;
    fit_another_group(driver, ptx, pipeline);
    return true;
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
    nvidia_enter((NvidiaDevice *)device)->module_unload(pipeline->module);
    free(pipeline);
}

void nvidia_add_pipeline_functions(DeviceFunctions *functions)
{
    functions->pipeline_create = pipeline_create;
    functions->pipeline_destroy = pipeline_destroy;
}
