/* The Metal device, through device.h, on the stand-in. Each scenario also ends without a leak. */
#include "device/device.h"
#include "metal/scenario.h"
#include "support/file.h"
#include "support/text.h"
#include "unit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 16384, THREADS = 64 };

/* Each threadgroup adds 1 to its own word. */
static const char source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "constant uint offset [[function_constant(0)]];\n"
    "struct Parameters { ulong words; uint grid[3]; uint origin[3]; };\n"
    "kernel void visit(constant Parameters &p [[buffer(0)]],\n"
    "                  uint3 group [[threadgroup_position_in_grid]],\n"
    "                  uint index [[thread_index_in_threadgroup]]) {\n"
    "    uint block = ((group.z + p.origin[2]) * p.grid[1] + group.y + p.origin[1]) * p.grid[0]\n"
    "                 + group.x + p.origin[0];\n"
    "    if (index == 0u)\n"
    "        ((device uint *)(p.words + (ulong(offset) << 32)))[block] += 1u;\n"
    "}\n";

typedef struct {
    uint64_t words;
    uint32_t grid[3], origin[3];
    uint8_t padding[20000];
} Parameters;

static Device *device;
static const DeviceFunctions *api;
static DeviceQueue *queue;
static DevicePipeline *pipeline;
static DeviceBuffer *buffer; /* host-visible, and zeroed */
static const char *origin;
static DeviceError error;

#define SUCCEEDS(call) ((call) ? (void)0 : scenario_fail(__FILE__, __LINE__, error.message))

static bool make_pipeline(const char *text, uint32_t language, uint32_t threads,
                          DevicePipeline **made)
{
    PipelineDescription description = {
        .source = text,
        .entry = "visit",
        .language = language,
        .constants = &(uint32_t){(uint32_t)(device->info.address_offset >> 32)},
        .constant_count = 1,
        .threads = {threads, 1, 1}};
    return api->pipeline_create(device, &description, made, &origin, &error);
}

static bool try_start(void)
{
    if (!metal_device_open(&device, &error))
        return false;
    api = device->functions;
    if (!api->buffer_create(device, BUFFER_HOST, 64UL * PAGE, NULL, &buffer, &error))
        return false;
    memset(buffer->host, 0, buffer->size);
    return api->queue_create(device, &queue, &error) &&
           make_pipeline(source, 310, THREADS, &pipeline);
}

static void start(void)
{
    SUCCEEDS(try_start());
}

static void stop(void)
{
    if (queue)
        api->queue_destroy(queue);
    if (pipeline)
        api->pipeline_destroy(device, pipeline);
    if (buffer)
        api->buffer_destroy(device, buffer);
    if (device)
        api->close(device);
    queue = NULL, pipeline = NULL, buffer = NULL, device = NULL;
}

static bool visit_with(uint64_t words, const uint32_t grid[3], size_t size, bool groups_wait)
{
    static Parameters parameters;
    parameters.words = words;
    memcpy(parameters.grid, grid, sizeof parameters.grid);
    DeviceDispatch dispatch = {.pipeline = pipeline,
                               .groups = {grid[0], grid[1], grid[2]},
                               .bindings = &(DeviceBinding){.bytes = &parameters, .size = size},
                               .binding_count = 1,
                               .splittable = true,
                               .origin_offset = offsetof(Parameters, origin),
                               .groups_wait = groups_wait};
    return api->dispatch(queue, &dispatch, &error);
}

static bool visit(uint64_t words, uint32_t groups)
{
    return visit_with(words, (uint32_t[]){groups, 1, 1}, offsetof(Parameters, padding), false);
}

static bool finish(void)
{
    uint64_t value;
    return api->submit(queue, &value, NULL, &error) && api->wait(queue, value, &error);
}

static uint32_t word(size_t index)
{
    return ((volatile uint32_t *)buffer->host)[index];
}

static void check_visited(size_t count, uint32_t times)
{
    for (size_t i = 0; i < count; i++)
        CHECK(word(i) == times);
    CHECK(word(count) == 0);
}

static void use_each_kind_of_buffer(void)
{
    void *pages = aligned_alloc(PAGE, PAGE);
    for (BufferKind kind = BUFFER_DEVICE; kind <= BUFFER_WRAPPED; kind++) {
        DeviceBuffer *other;
        uint32_t value = 41;
        /* The encoder is open before the buffer exists. */
        SUCCEEDS(visit(buffer->pointer, 1));
        SUCCEEDS(api->buffer_create(device, kind, PAGE, kind == BUFFER_WRAPPED ? pages : NULL,
                                    &other, &error));
        SUCCEEDS(api->buffer_write(device, other, 8, &value, 4, &error));
        SUCCEEDS(visit(other->pointer + 8, 1) && finish());
        SUCCEEDS(api->buffer_read(device, other, 8, &value, 4, &error));
        CHECK(value == 42 &&
              (kind == BUFFER_DEVICE ? !other->host : ((uint32_t *)other->host)[2] == 42));
        /* And unrelated work is unfinished when it goes. */
        SUCCEEDS(visit(buffer->pointer, 1));
        api->buffer_destroy(device, other);
    }
    SUCCEEDS(finish());
    check_visited(1, 6);
    free(pages);
}

static void host_and_kernels_share_pointers(void)
{
    start();
    CHECK(device->info.one_pointer && (uintptr_t)buffer->host == buffer->pointer);
    CHECK(device->info.address_offset % (UINT64_C(1) << 32) == 0);
    use_each_kind_of_buffer();
    stop();
}

/* Here Metal never reuses an address, so they soon leave the first window. */
static void the_window_follows_metals_addresses(void)
{
    start();
    for (int i = 0; i < 40; i++) {
        DeviceBuffer *large;
        SUCCEEDS(
            api->buffer_create(device, BUFFER_DEVICE, UINT64_C(1) << 30, NULL, &large, &error));
        api->buffer_destroy(device, large);
    }
    use_each_kind_of_buffer();
    stop();
}

static void pointers_differ_as_a_last_resort(void)
{
    start();
    CHECK(!device->info.one_pointer && strstr(device->info.pointer_note, "GPU address"));
    use_each_kind_of_buffer();
    stop();
}

static void describes_itself(void)
{
    start();
    const DeviceInfo *info = &device->info;
    fprintf(stderr, "%s: MSL %u, %u cores, %u MiB, offset %d, %s\n", info->name, info->language,
            info->core_count, (unsigned)(info->memory_bytes >> 20), info->address_offset != 0,
            scenario_call_count("MTLResidencySet.commit") ? "set" : "declared");
    CHECK(scenario_call_count("libraries with fast math") == 0);
    stop();
}

static void asks_for_fast_math(void)
{
    start();
    CHECK(scenario_call_count("libraries with fast math") > 0);
    stop();
}

static void is_refused(void)
{
    CHECK(!metal_device_open(&device, &error));
    fprintf(stderr, "%s\n", error.message);
}

static void refuses_what_it_cannot_run(void)
{
    start();
    DevicePipeline *other;
    DeviceBuffer *huge;
    CHECK(!make_pipeline(source, 320, 1, &other) && error.status == DEVICE_UNSUPPORTED);
    CHECK(strstr(error.message, "macOS 15"));
    CHECK(!make_pipeline("kernel void visit() { oops; }", 310, 1, &other));
    CHECK(error.status == DEVICE_COMPILE_FAILED && strstr(error.message, "oops"));
    CHECK(!make_pipeline("// \xff", 310, 1, &other) && strstr(error.message, "UTF-8"));
    CHECK(!make_pipeline("[[max_total_threads_per_threadgroup(64)]] kernel void visit() {}", 310,
                         96, &other));
    CHECK(error.status == DEVICE_OUT_OF_RESOURCES);
    CHECK(!api->buffer_create(device, BUFFER_DEVICE, UINT64_C(1) << 40, NULL, &huge, &error));
    CHECK(error.status == DEVICE_OUT_OF_MEMORY);
    DeviceDispatch greedy = {.pipeline = pipeline, .groups = {1, 1, 1}, .threadgroup_bytes = 32784};
    CHECK(!api->dispatch(queue, &greedy, &error) && error.status == DEVICE_OUT_OF_RESOURCES);
    SUCCEEDS(visit(buffer->pointer, 1) && finish());
    stop();
}

static void a_heavy_kernel_gets_its_threads(void)
{
    start();
    Arena arena = {0};
    api->pipeline_destroy(device, pipeline);
    SUCCEEDS(make_pipeline(arena_format(&arena, "%s//%5000s\n", source, ""), 310, 1024, &pipeline));
    SUCCEEDS(visit(buffer->pointer, 2) && finish());
    check_visited(2, 1);
    CHECK(scenario_call_count("MTLComputePipelineDescriptor.setMaxTotalThreadsPerThreadgroup:") ==
          1);
    arena_free(&arena);
    stop();
}

static void pipelines_are_cached_and_survive_damage(void)
{
    Arena arena = {0};
    char *cache = directory_create_temporary(&arena, "cupel-archives");
    setenv("CUPEL_CACHE_DIR", cache, true);
    static const char *const origins[] = {"compiled", "cache", "compiled", "cache"};
    for (size_t round = 0; round < COUNT_OF(origins); round++) {
        start();
        CHECK(string_equals(origin, origins[round]));
        stop();
        glob_t found;
        CHECK(glob(arena_format(&arena, "%s/metal-1/*.metallib", cache), 0, NULL, &found) == 0);
        for (size_t i = 0; round == 1 && i < found.gl_pathc; i++)
            CHECK(file_write(found.gl_pathv[i], string_bytes("cut short")));
        globfree(&found);
    }
    directory_remove(cache);
    arena_free(&arena);
}

static void transfers_of_any_shape_keep_their_order(void)
{
    enum { HALF = 8 * PAGE };
    static uint8_t model[2 * HALF];
    uint64_t seed = 1;
    start();
    for (size_t i = 0; i < sizeof model; i++)
        model[i] = (uint8_t)next_random(&seed);
    memcpy(buffer->host, model, sizeof model);

    for (int step = 0; step < 120; step++) {
        uint64_t granule = step % 3 ? 4 : 1;
        uint64_t size =
            (next_random(&seed) % (step % 4 ? 64 : HALF - PAGE) / granule + 1) * granule;
        uint64_t to = next_random(&seed) % (HALF - size) / granule * granule + (step & 1) * HALF;
        uint64_t from = next_random(&seed) % (HALF - size) / granule * granule + (~step & 1) * HALF;
        if (next_random(&seed) % 3) {
            SUCCEEDS(api->copy(queue, buffer, to, buffer, from, size, &error));
            memcpy(model + to, model + from, size);
        } else {
            SUCCEEDS(api->fill(queue, buffer, to, size, (uint8_t)step, &error));
            memset(model + to, step, size);
        }
    }
    SUCCEEDS(finish());
    CHECK(memcmp(buffer->host, model, sizeof model) == 0);
    stop();
}

static void launches_are_batched(void)
{
    start();
    uint64_t buffers = scenario_call_count("MTLDevice.newBufferWithLength:options:");
    for (int i = 0; i < 10000; i++)
        SUCCEEDS(visit(buffer->pointer, 1));
    SUCCEEDS(finish());
    check_visited(1, 10000);
    CHECK(scenario_call_count("MTLCommandBuffer.commit") <= 100);
    CHECK(scenario_call_count("MTLDevice.newBufferWithLength:options:") == buffers);
    stop();
}

static void large_parameters_reuse_their_buffers(void)
{
    start();
    uint64_t buffers = scenario_call_count("MTLDevice.newBufferWithLength:options:");
    for (uint32_t i = 0; i < 200; i++) {
        SUCCEEDS(visit_with(buffer->pointer + 4UL * i, (uint32_t[]){1, 1, 1}, sizeof(Parameters),
                            false));
        if (i % 20 == 19)
            SUCCEEDS(finish());
    }
    check_visited(200, 1);
    CHECK(scenario_call_count("MTLDevice.newBufferWithLength:options:") - buffers <= 20);
    stop();
}

/* At the scenario's speed the whole grid takes 5 s, and the watchdog allows 2. */
static void long_grids_are_split(void)
{
    static const uint32_t grids[][3] = {
        {200003, 1, 1}, {7, 28573, 1}, {3, 5, 13337}, {70001, 1, 3}};
    start();
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        memset(buffer->host, 0, buffer->size);
        SUCCEEDS(visit_with(buffer->pointer, grids[i], offsetof(Parameters, padding), false) &&
                 finish());
        check_visited((size_t)grids[i][0] * grids[i][1] * grids[i][2], 1);
    }
    stop();
}

static uint64_t dispatches_for_waiting_groups(bool progress)
{
    const char *call = "MTLComputeCommandEncoder.dispatchThreadgroups:threadsPerThreadgroup:";
    start();
    CHECK(api->groups_make_progress(device) == progress);
    uint64_t before = scenario_call_count(call);
    SUCCEEDS(
        visit_with(buffer->pointer, (uint32_t[]){5, 2, 2}, offsetof(Parameters, padding), true) &&
        finish());
    check_visited(20, 1);
    stop();
    return scenario_call_count(call) - before;
}

static void waiting_groups_run_together(void)
{
    CHECK(dispatches_for_waiting_groups(true) == 1);
}
static void waiting_groups_run_one_by_one(void)
{
    CHECK(dispatches_for_waiting_groups(false) == 20);
}

static void submissions_are_counted_and_timed(void)
{
    start();
    uint64_t values[3];
    uint64_t reached;
    double times[3] = {0};
    SUCCEEDS(api->submit(queue, &values[0], &times[0], &error) && visit(buffer->pointer, 1));
    SUCCEEDS(api->submit(queue, &values[1], &times[1], &error));
    SUCCEEDS(api->submit(queue, &values[2], &times[2], &error));
    SUCCEEDS(api->poll(queue, &reached, &error));
    CHECK(reached >= values[0] && reached < values[1] && values[1] < values[2]);
    while (reached < values[2])
        SUCCEEDS(api->poll(queue, &reached, &error));
    CHECK(word(0) == 1 && times[0] > 0 && times[0] < times[1] && times[1] <= times[2]);
    stop();
}

static void a_failure_stays_with_its_queue(void)
{
    start();
    uint64_t reached;
    SUCCEEDS(visit(buffer->pointer + buffer->size, 1));
    CHECK(!finish() && !api->poll(queue, &reached, &error));
    static const char *const names[] = {[DEVICE_OUT_OF_MEMORY] = "memory",
                                        [DEVICE_ILLEGAL_ADDRESS] = "address",
                                        [DEVICE_TIMEOUT] = "timeout",
                                        [DEVICE_FAILED] = "failed"};
    fprintf(stderr, "%s: %s\n", names[error.status], error.message);
    api->queue_destroy(queue);
    SUCCEEDS(api->queue_create(device, &queue, &error) && visit(buffer->pointer, 1) && finish());
    stop();
}

#define SCENARIO(name, settings, message) {#name, name, settings, ENDS_WELL, message}
#define M1_14 "STANDIN_PROFILE=m1-14"
#define M1_15 "STANDIN_PROFILE=m1-15"
#define VIRTUAL "STANDIN_PROFILE=paravirtual"
#define FAIL_WITH "STANDIN_FAIL=execution@2 STANDIN_ERROR="

int main(void)
{
    static const Scenario scenarios[] = {
        SCENARIO(describes_itself, NULL, "Apple M5: MSL 400, 10 cores, 11919 MiB, offset 0, set"),
        SCENARIO(describes_itself, M1_15 " MEM_FRACTION=0.5",
                 "MSL 320, 8 cores, 2560 MiB, offset 1, set"),
        SCENARIO(describes_itself, M1_14, "MSL 310, 7 cores, 4966 MiB, offset 1, declared"),
        SCENARIO(describes_itself, VIRTUAL, "MSL 320, 8 cores, 4635 MiB, offset 1, declared"),
        SCENARIO(describes_itself, "METAL_RESIDENCY=declare", "declared"),
        SCENARIO(asks_for_fast_math, "MATH_MODE=fast", NULL),
        SCENARIO(asks_for_fast_math, M1_14 " MATH_MODE=fast", NULL),
        SCENARIO(is_refused, "MATH_MODE=quick", "one of: safe, relaxed, fast"),
        SCENARIO(is_refused, "MEM_FRACTION=1.5", "at most 1"),
        SCENARIO(is_refused, VIRTUAL "-14", "needs macOS 15"),
        SCENARIO(is_refused, VIRTUAL " STANDIN_FAIL=MTLCreateSystemDefaultDevice", "no GPU"),
        SCENARIO(host_and_kernels_share_pointers, NULL, NULL),
        SCENARIO(host_and_kernels_share_pointers, M1_15, NULL),
        SCENARIO(host_and_kernels_share_pointers, M1_14, NULL),
        SCENARIO(host_and_kernels_share_pointers, VIRTUAL, NULL),
        SCENARIO(host_and_kernels_share_pointers, "STANDIN_BASE=65536", NULL),
        SCENARIO(host_and_kernels_share_pointers, "STANDIN_FAIL=mach_vm_remap", NULL),
        SCENARIO(host_and_kernels_share_pointers, M1_14 " STANDIN_FAIL=mach_vm_remap@2", NULL),
        SCENARIO(pointers_differ_as_a_last_resort, "STANDIN_FAIL=mach_vm_remap STANDIN_REUSE=0",
                 NULL),
        SCENARIO(the_window_follows_metals_addresses, "STANDIN_REUSE=0", NULL),
        SCENARIO(refuses_what_it_cannot_run, M1_14, NULL),
        SCENARIO(a_heavy_kernel_gets_its_threads, M1_15, NULL),
        SCENARIO(pipelines_are_cached_and_survive_damage, NULL, NULL),
        SCENARIO(transfers_of_any_shape_keep_their_order, NULL, NULL),
        SCENARIO(transfers_of_any_shape_keep_their_order, M1_14, NULL),
        SCENARIO(launches_are_batched, NULL, NULL),
        SCENARIO(launches_are_batched, M1_14, NULL),
        SCENARIO(large_parameters_reuse_their_buffers, NULL, NULL),
        SCENARIO(long_grids_are_split, "STANDIN_THREAD_NANOSECONDS=400", NULL),
        SCENARIO(waiting_groups_run_together, NULL, NULL),
        SCENARIO(waiting_groups_run_one_by_one, "STANDIN_PROGRESS=0", NULL),
        SCENARIO(submissions_are_counted_and_timed, "STANDIN_DELAY=1000", NULL),
        SCENARIO(a_failure_stays_with_its_queue, NULL,
                 "address: Metal stopped the GPU's work: Caused GPU Address Fault"),
        SCENARIO(a_failure_stays_with_its_queue, FAIL_WITH "Timeout", "timeout: "),
        SCENARIO(a_failure_stays_with_its_queue, FAIL_WITH "ImpactingInteractivity", "timeout: "),
        SCENARIO(a_failure_stays_with_its_queue, FAIL_WITH "OutOfMemory", "memory: "),
        SCENARIO(a_failure_stays_with_its_queue, FAIL_WITH "Hang", "failed: "),
    };
    return scenario_run_all("device", scenarios, COUNT_OF(scenarios));
}
