/* What Apple does not promise and the device depends on, tried on the GPU itself. */
#include "device/metal/queue.h"

#include <string.h>

static const char pointer_source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "struct cu_follow_parameters { ulong cell; ulong offset; };\n"
    "kernel void cu_follow(constant cu_follow_parameters &probe [[buffer(0)]]) {\n"
    "    ulong stored = *(device ulong *)(probe.cell + probe.offset);\n"
    "    if (stored == probe.cell + 8ul) {\n"
    "        device ulong *value = (device ulong *)(stored + probe.offset);\n"
    "        *value = ~*value;\n"
    "    }\n"
    "}\n";

/* Each group takes a ticket, works a while, and waits for the ticket before its own, as a
 * single-pass scan does. Word 0 is the ticket, word 1 counts those that gave up, then the flags. */
static const char progress_source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "kernel void cu_progress(device atomic_uint *words [[buffer(0)]],\n"
    "                        uint index [[thread_index_in_threadgroup]]) {\n"
    "    if (index != 0u)\n"
    "        return;\n"
    "    uint ticket = atomic_fetch_add_explicit(words, 1u, memory_order_relaxed);\n"
    "    device atomic_uint *flags = words + 2;\n"
    "    for (uint work = 0u; work < ticket % 7u * 16u;)\n"
    "        work = atomic_fetch_add_explicit(flags + ticket, 2u, memory_order_relaxed);\n"
    "    for (uint spin = 0u; ticket != 0u; spin++) {\n"
    "        if ((atomic_load_explicit(flags + ticket - 1, memory_order_relaxed) & 1u) != 0u ||\n"
    "            atomic_load_explicit(words + 1, memory_order_relaxed) != 0u)\n"
    "            break;\n"
    "        if (spin == 65536u)\n"
    "            atomic_fetch_add_explicit(words + 1, 1u, memory_order_relaxed);\n"
    "    }\n"
    "    atomic_fetch_or_explicit(flags + ticket, 1u, memory_order_relaxed);\n"
    "}\n";

enum { PROGRESS_GROUPS = 4000, PROGRESS_THREADS = 256 };

/* On a queue of its own, since a failure stays with the queue. */
static bool run_alone(MetalDevice *device, DevicePipeline *pipeline, uint32_t groups,
                      DeviceBinding binding, DeviceError *error)
{
    DeviceQueue *queue;
    if (!metal_queue_create(&device->base, &queue, error))
        return false;
    DeviceDispatch dispatch = {
        .pipeline = pipeline, .groups = {groups, 1, 1}, .bindings = &binding, .binding_count = 1};
    bool ran = metal_dispatch(queue, &dispatch, error) && metal_finish(queue, error);
    metal_queue_destroy(queue);
    return ran;
}

/* The host stores a pointer, a kernel follows it and writes, and the host reads that. */
static bool follows_pointers(MetalDevice *device, DevicePipeline *pipeline, DeviceError *error)
{
    const uint64_t token = 0x6c657075632a2a2aU;
    DeviceBuffer *buffer;
    if (!metal_buffer_create(&device->base, BUFFER_HOST, METAL_PAGE_BYTES, NULL, &buffer, error))
        return false;
    device->memory.mapping = metal_buffer(buffer)->mapping;
    uint64_t *cells = buffer->host;
    cells[0] = buffer->pointer + sizeof *cells;
    cells[1] = token;

    uint64_t parameters[] = {buffer->pointer, device->base.info.address_offset};
    DeviceBinding binding = {.bytes = parameters, .size = sizeof parameters};
    bool followed = run_alone(device, pipeline, 1, binding, error);
    if (followed && cells[1] != ~token)
        followed = device_fail(error, DEVICE_UNSUPPORTED,
                               "kernels on this GPU cannot reach memory by its address; a virtual "
                               "machine needs macOS 15 or later");
    metal_buffer_destroy(&device->base, buffer);
    return followed;
}

bool metal_prove_pointers(MetalDevice *device, DeviceError *error)
{
    static const char *const names[MAPPING_COUNT] = {
        [MAPPING_REMAP] = "remap", [MAPPING_REWRAP] = "rewrap", [MAPPING_SEPARATE] = "separate"};
    int first = MAPPING_REMAP;
    DevicePipeline *pipeline;
    if (!metal_setting_choice("METAL_MAPPING", names, MAPPING_COUNT, &first, error) ||
        !metal_helper_pipeline(device, pointer_source, "cu_follow", 1, &pipeline, error))
        return false;

    bool proved = false;
    const char *reason = "CUPEL_METAL_MAPPING asks for separate addresses";
    for (int mapping = first; mapping < MAPPING_COUNT && !proved; mapping++) {
        device->memory.mapping = (Mapping)mapping;
        proved = follows_pointers(device, pipeline, error);
        if (!proved && mapping != MAPPING_SEPARATE) {
            memcpy(device->pointer_note, error->message, sizeof device->pointer_note - 1);
            reason = device->pointer_note;
        }
    }
    metal_pipeline_destroy(&device->base, pipeline);
    device->base.info.one_pointer = device->memory.mapping != MAPPING_SEPARATE;
    device->base.info.pointer_note = device->base.info.one_pointer ? NULL : reason;
    return proved;
}

/* A probe that cannot run has shown no progress, which is the safe answer. */
static bool probe_progress(MetalDevice *device)
{
    DeviceError ignored;
    DevicePipeline *pipeline;
    DeviceBuffer *buffer;
    bool made = false;
    if (!metal_helper_pipeline(device, progress_source, "cu_progress", PROGRESS_THREADS, &pipeline,
                               &ignored))
        return false;
    if (metal_buffer_create(&device->base, BUFFER_DEVICE, METAL_PAGE_BYTES, NULL, &buffer,
                            &ignored)) {
        uint32_t *words = memset(metal_buffer(buffer)->contents, 0, METAL_PAGE_BYTES);
        made = run_alone(device, pipeline, PROGRESS_GROUPS, (DeviceBinding){.buffer = buffer},
                         &ignored) &&
               words[0] == PROGRESS_GROUPS && words[1] == 0;
        metal_buffer_destroy(&device->base, buffer);
    }
    metal_pipeline_destroy(&device->base, pipeline);
    return made;
}

bool metal_groups_make_progress(Device *base)
{
    MetalDevice *device = metal_device(base);
    pthread_mutex_lock(&device->helpers_lock);
    if (device->progress == PROGRESS_UNKNOWN)
        device->progress = probe_progress(device) ? PROGRESS_MADE : PROGRESS_NOT_MADE;
    bool made = device->progress == PROGRESS_MADE;
    pthread_mutex_unlock(&device->helpers_lock);
    return made;
}
