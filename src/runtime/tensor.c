#include "runtime/tensor.h"

#include "support/settings.h"

#include <string.h>

enum { TENSOR_LANGUAGE = 400 };

/* By each probe's source: why it failed, or "". They last as long as the device. */
static Arena verdict_arena;
static Map verdicts = {.arena = &verdict_arena, .string_keys = true};

uint32_t tensor_variant_flags(void)
{
    return runtime.device->info.language >= TENSOR_LANGUAGE && !runtime.tensor_exact
               ? VARIANT_RECOVERED
               : 0;
}

/* On a queue of its own, since a failure stays with the queue. */
static bool run_alone(DevicePipeline *pipeline, DeviceBuffer *buffer, DeviceError *error)
{
    const DeviceFunctions *functions = runtime.device->functions;
    DeviceQueue *queue;
    uint64_t submitted;
    if (!functions->queue_create(runtime.device, &queue, error))
        return false;
    DeviceDispatch dispatch = {.pipeline = pipeline,
                               .groups = {1, 1, 1},
                               .bindings = &(DeviceBinding){.buffer = buffer},
                               .binding_count = 1};
    bool ran = functions->dispatch(queue, &dispatch, error) &&
               functions->submit(queue, &submitted, NULL, error) &&
               functions->wait(queue, submitted, error);
    functions->queue_destroy(queue);
    return ran;
}

static bool read_verdicts(DevicePipeline *pipeline, uint32_t lanes[WARP_SIZE], DeviceError *error)
{
    Device *device = runtime.device;
    const DeviceFunctions *functions = device->functions;
    size_t size = WARP_SIZE * sizeof *lanes;
    DeviceBuffer *buffer;
    if (!functions->buffer_create(device, BUFFER_DEVICE, device->info.page_bytes, NULL, &buffer,
                                  error))
        return false;
    bool ran = functions->buffer_write(device, buffer, 0, lanes, size, error) &&
               run_alone(pipeline, buffer, error) &&
               functions->buffer_read(device, buffer, 0, lanes, size, error);
    functions->buffer_destroy(device, buffer);
    return ran;
}

static const char *run_probe(const char *source)
{
    Device *device = runtime.device;
    const PipelineDescription description = {.source = source,
                                             .entry = PROBE_ENTRY,
                                             .language = TENSOR_LANGUAGE,
                                             .threads = {WARP_SIZE, 1, 1}};
    DevicePipeline *pipeline;
    DeviceError error;
    const char *origin;
    uint32_t lanes[WARP_SIZE] = {0};
    bool ran = device->functions->pipeline_create(device, &description, &pipeline, &origin, &error);
    if (ran) {
        ran = read_verdicts(pipeline, lanes, &error);
        device->functions->pipeline_destroy(device, pipeline);
    }
    if (!ran)
        return arena_format(&verdict_arena, "the layout probe cannot run: %s", error.message);
    for (size_t lane = 0; lane < WARP_SIZE; lane++)
        if (lanes[lane] != 1)
            return "the layout probe failed: this GPU lays out cooperative tensors differently "
                   "from M5";
    return "";
}

static const char *objection(const Translation *translation, uint64_t block_threads)
{
    if (*translation->missed || !*translation->probe)
        return translation->missed;
    if (block_threads % WARP_SIZE)
        return "the proof covers only blocks of whole warps";
    if (!map_get(&verdicts, translation->probe))
        map_put(&verdicts, arena_string(&verdict_arena, translation->probe),
                (void *)run_probe(translation->probe));
    return map_get(&verdicts, translation->probe);
}

bool tensor_accepts(Kernel *kernel, const Translation *translation, uint64_t block_threads)
{
    if (!(translation->features & KERNEL_USES_MATRICES))
        return true;
    const char *reason = objection(translation, block_threads);
    if (*reason && !kernel->exact_reported && tensor_variant_flags())
        runtime_say("%s: tensor: exact (%s)", kernel->image->name, reason);
    kernel->exact_reported |= *reason != '\0';
    return !*reason && block_threads % WARP_SIZE == 0;
}

const char *tensor_missed(const Kernel *kernel, const Translation *used, uint64_t block_threads)
{
    if (!(used->features & KERNEL_USES_MATRICES) || *used->probe)
        return "";
    if (!tensor_variant_flags())
        return runtime.tensor_exact ? "CUPEL_TENSOR_EXACT is set" : "the device has no Metal 4";
    const char *reason = used->missed;
    for (const KernelVariant *each = kernel->variants; each && !*reason; each = each->next)
        if ((each->variant.flags & ~VARIANT_RAGGED_ROWS) == VARIANT_RECOVERED)
            reason = objection(&each->translation, block_threads);
    return reason;
}
