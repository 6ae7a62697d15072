/* The CPU device: MSL runs as the native vector code that mslc builds from it. */
#include "device/cpu/cpu.h"

#include "device/cpu/guard.h"
#include "device/cpu/window.h"
#include "service/client.h"
#include "support/settings.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NEWEST_LANGUAGE = 400, MAX_CORES = 1024 };

static void close_device(Device *base)
{
    CpuDevice *device = (CpuDevice *)base;
    cpu_pool_destroy(device->pool);
    cpu_memory_close(&device->memory);
    cpu_windows_trim();
    cpu_guard_remove();
    free(device);
}

static bool groups_make_progress(Device *device)
{
    (void)device;
    return true;
}

static bool write_buffer(Device *device, DeviceBuffer *buffer, uint64_t offset, const void *data,
                         uint64_t size, DeviceError *error)
{
    (void)device, (void)error;
    memmove(cpu_buffer_bytes(buffer, offset), data, size);
    return true;
}

static bool read_buffer(Device *device, DeviceBuffer *buffer, uint64_t offset, void *data,
                        uint64_t size, DeviceError *error)
{
    (void)device, (void)error;
    memmove(data, cpu_buffer_bytes(buffer, offset), size);
    return true;
}

static bool build_kernel(const PipelineDescription *description, CpuKernel **kernel, bool *cached,
                         DeviceError *error)
{
    MslcRequest request = {
        .source = {.name = description->entry,
                   .text = description->source,
                   .language = description->language,
                   .policy = description->generated},
        .entry = description->entry,
        .constants = description->constants,
        .constant_count = description->constant_count,
        .threads = {description->threads[0], description->threads[1], description->threads[2]},
        .target = MSLC_TARGET_CPU,
        .processor = cpu_processor(),
        .flags = (description->flush_subnormals ? MSLC_FLUSH_SUBNORMALS : 0) |
                 (setting_enabled("EMULATE_FP64") ? MSLC_EMULATE_FP64 : 0),
    };
    Arena arena = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes artifact;
    bool built =
        service_build(&arena, &request, &artifact, cached, &diagnostics)
            ? cpu_kernel_load(artifact, kernel, error)
            : device_fail(error, DEVICE_COMPILE_FAILED, "%s", text_string(&diagnostics.text));
    arena_free(&arena);
    return built;
}

static bool create_pipeline(Device *device, const PipelineDescription *description,
                            DevicePipeline **out_pipeline, const char **origin, DeviceError *error)
{
    (void)device;
    DevicePipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for a pipeline");
    bool cached;
    if (!build_kernel(description, &pipeline->kernel, &cached, error)) {
        free(pipeline);
        return false;
    }
    pipeline->kernel->observer = description->observer;
    *origin = cached ? "cache" : "compiled";
    *out_pipeline = pipeline;
    return true;
}

static void destroy_pipeline(Device *device, DevicePipeline *pipeline)
{
    (void)device;
    cpu_kernel_destroy(pipeline->kernel);
    free(pipeline);
}

static const DeviceFunctions functions = {
    .close = close_device,
    .groups_make_progress = groups_make_progress,
    .buffer_create = cpu_buffer_create,
    .buffer_destroy = cpu_buffer_destroy,
    .buffer_write = write_buffer,
    .buffer_read = read_buffer,
#ifdef __linux__
    .buffer_map = cpu_buffer_map,
    .buffer_share = cpu_buffer_share,
#endif
    .pipeline_create = create_pipeline,
    .pipeline_destroy = destroy_pipeline,
    .queue_create = cpu_queue_create,
    .queue_destroy = cpu_queue_destroy,
    .dispatch = cpu_queue_dispatch,
    .copy = cpu_queue_copy,
    .fill = cpu_queue_fill,
    .call = cpu_queue_call,
    .submit = cpu_queue_submit,
    .wait = cpu_queue_wait,
    .poll = cpu_queue_poll,
};

static uint32_t available_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static bool choose_core_count(uint32_t *count, DeviceError *error)
{
    const char *chosen = setting("CPU_THREADS");
    if (!chosen) {
        *count = available_cores();
        return true;
    }
    char *end;
    long number = strtol(chosen, &end, 10);
    *count = (uint32_t)number;
    return (!*end && number >= 1 && number <= MAX_CORES) ||
           device_fail(error, DEVICE_UNAVAILABLE,
                       "CUPEL_CPU_THREADS is '%s', but must be a number from 1 to %d", chosen,
                       MAX_CORES);
}

static bool describe(DeviceInfo *info, DeviceError *error)
{
    const char *chosen = setting("CPU_PROCESSOR");
    if (chosen && !string_equals(chosen, cpu_processor()))
        return device_fail(error, DEVICE_UNAVAILABLE,
                           "CUPEL_CPU_PROCESSOR is '%s', which this %s processor cannot run",
                           chosen, cpu_processor());
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE),
             memory = page * (uint64_t)sysconf(_SC_PHYS_PAGES);
    *info = (DeviceInfo){.memory_bytes = memory,
                         .max_buffer_bytes = memory,
                         .page_bytes = (uint32_t)page,
                         .language = NEWEST_LANGUAGE,
                         .one_pointer = true,
                         .integrated = true};
    snprintf(info->name, sizeof info->name, "CPU (%s)", cpu_processor());
    return choose_core_count(&info->core_count, error);
}

bool cpu_device_open(Device **out_device, DeviceError *error)
{
    DeviceInfo info = {0};
    if (!describe(&info, error))
        return false;
    CpuDevice *device = calloc(1, sizeof *device);
    CpuPool *pool = device ? cpu_pool_create(info.core_count - 1) : NULL;
    if (!pool) {
        free(device);
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for the CPU device");
    }
    if (!cpu_memory_open(&device->memory, info.memory_bytes, error)) {
        cpu_pool_destroy(pool);
        free(device);
        return false;
    }
    device->base = (Device){.functions = &functions, .info = info};
    device->pool = pool;
    *out_device = &device->base;
    return true;
}
