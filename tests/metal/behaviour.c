/* The stand-in is as unhelpful as Metal is allowed to be. */
#include "metal/raw.h"

#include <dlfcn.h>
#include <float.h>
#include <string.h>

static void leak(void)
{
    raw_start();
}

static void default_device_needs_core_graphics(void)
{
    Id (*create)(void) =
        (Id (*)(void))dlsym(dlopen("Metal", RTLD_LAZY), "MTLCreateSystemDefaultDevice");
    CHECK(!create());
    CHECK(dlopen("CoreGraphics", RTLD_LAZY) && create());
    raw_end();
}

static void text_dies_with_its_pool(void)
{
    raw_start();
    void *pool = apple.objc_autoreleasePoolPush();
    const char *name = raw_string_utf8(raw_device_name(gpu));
    CHECK(strcmp(name, "Apple M5") == 0);
    apple.objc_autoreleasePoolPop(pool);
    CHECK(strcmp(name, "????????") == 0);
    raw_end();
}

static Id compile(const char *source, Id *error)
{
    Id options = objc_instance("MTLCompileOptions");
    raw_options_set_language(options, MTLLanguageVersion3_1);
    return raw_device_new_library(gpu, objc_string(source), options, error);
}

static void refusals_are_nil(void)
{
    raw_start();
    CHECK(!raw_device_new_buffer(gpu, raw_device_max_buffer_length(gpu) + 1, 0));
    CHECK(!raw_library_new_plain_function(raw_library(), objc_string("absent")));
    Id descriptor = objc_instance("MTLHeapDescriptor");
    raw_heap_set_size(descriptor, PAGE);
    CHECK(!raw_heap_place_buffer(raw_device_new_heap(gpu, descriptor), 4, 0, 0));

    Id error = NULL;
    CHECK(!compile("kernel void k(device double *x [[buffer(0)]]) {}", &error));
    CHECK(strstr(objc_error_text(error), "double"));
    raw_end();
}

/* mslc may say so when it compiles, or leave it to the pipeline. */
static void too_much_threadgroup_memory_is_refused(void)
{
    raw_start();
    Id error = NULL;
    Id library = compile("kernel void k(device int *x [[buffer(0)]]) {"
                         "threadgroup int s[8193]; s[x[0]] = 1; x[1] = s[x[2]]; }",
                         &error);
    if (library) {
        Id recipe = objc_instance("MTLComputePipelineDescriptor");
        raw_recipe_set_function(recipe, raw_library_new_plain_function(library, objc_string("k")));
        CHECK(!raw_device_new_pipeline(gpu, recipe, 0, NULL, &error));
    }
    CHECK(strstr(objc_error_text(error), "32768"));
    raw_end();
}

static void addresses_differ_and_come_back(void)
{
    raw_start();
    uint64_t address = raw_buffer_gpu_address(buffer);
    CHECK(address == UINT64_C(84) << 30 && address != (uintptr_t)words);
    raw_release(buffer);
    CHECK(raw_buffer_gpu_address(raw_device_new_buffer(gpu, PAGE, 0)) == address);

    uint32_t task = *apple.mach_task_self_;
    uint64_t pages = 0;
    int32_t protection;
    CHECK(!apple.mach_vm_allocate(task, &pages, PAGE, Mach_VM_FLAGS_ANYWHERE));
    CHECK(apple.mach_vm_remap(task, &address, PAGE, 0, Mach_VM_FLAGS_OVERWRITE, task, pages, false,
                              &protection, &protection,
                              Mach_VM_INHERIT_NONE) == Mach_KERN_NO_SPACE);
    raw_end();
}

static const char *write_through(uint64_t address, uint64_t usage)
{
    Id encoder = raw_commands_compute_encoder(commands);
    raw_compute_set_pipeline(encoder, raw_pipeline(raw_recipe("write_through")));
    raw_compute_set_bytes(encoder, &address, sizeof address, 1);
    if (usage)
        raw_compute_use_resources(encoder, &buffer, 1, usage);
    raw_compute_dispatch(encoder, ONE, ONE);
    raw_encoder_end(encoder);
    return raw_finish();
}

static bool is_fault(const char *error)
{
    return strstr(error, "CallbackErrorPageFault");
}

static void bad_accesses_fault(void)
{
    raw_start();
    uint64_t address = raw_buffer_gpu_address(buffer);
    CHECK(is_fault(write_through(address + 2, MTLResourceUsageWrite)));
    CHECK(is_fault(write_through(address + PAGE, MTLResourceUsageWrite)));
    CHECK(is_fault(write_through((uintptr_t)words, MTLResourceUsageWrite)));
    CHECK(is_fault(write_through(address, MTLResourceUsageRead)));
    CHECK(is_fault(write_through(address, 0)) && words[0] == 0);
    CHECK(!*write_through(address, MTLResourceUsageWrite) && words[0] == 1);
    raw_end();
}

static void a_residency_set_counts_once_committed_and_attached(void)
{
    raw_start();
    uint64_t address = raw_buffer_gpu_address(buffer);
    Id set = raw_device_new_residency_set(gpu, objc_instance("MTLResidencySetDescriptor"), NULL);
    raw_queue_add_residency_set(queue, set);
    raw_residency_add(set, buffer);
    CHECK(is_fault(write_through(address, 0)));
    raw_residency_commit(set);
    CHECK(!*write_through(address, 0));
    raw_queue_remove_residency_set(queue, set);
    CHECK(is_fault(write_through(address, 0)));
    raw_end();
}

static void append(Id encoder, uint32_t digit)
{
    raw_compute_set_pipeline(encoder, raw_pipeline(raw_recipe("append_digit")));
    raw_compute_set_buffer(encoder, buffer, 0, 0);
    raw_compute_set_bytes(encoder, &digit, sizeof digit, 1);
    raw_compute_dispatch(encoder, ONE, ONE);
}

static void append_alone(uint32_t digit, Id fence)
{
    Id encoder = raw_commands_compute_encoder(commands);
    if (fence)
        raw_compute_wait_for_fence(encoder, fence);
    append(encoder, digit);
    if (fence)
        raw_compute_update_fence(encoder, fence);
    raw_encoder_end(encoder);
}

static uint32_t take_digits(void)
{
    CHECK(!*raw_finish());
    uint32_t digits = words[0];
    words[0] = 0;
    return digits;
}

static void encoders_are_ordered_only_by_fences_and_tracking(void)
{
    raw_start();
    append_alone(1, NULL), append_alone(2, NULL);
    CHECK(take_digits() == 21);
    Id fence = raw_device_new_fence(gpu);
    append_alone(1, fence), append_alone(2, fence);
    CHECK(take_digits() == 12);
    buffer = raw_device_new_buffer(gpu, PAGE, 0);
    words = raw_buffer_contents(buffer);
    append_alone(1, NULL), append_alone(2, NULL);
    CHECK(take_digits() == 12);
    raw_end();
}

static void concurrent_dispatches_are_ordered_only_by_barriers(void)
{
    raw_start();
    Id encoder = raw_commands_typed_encoder(commands, MTLDispatchTypeConcurrent);
    append(encoder, 1), append(encoder, 2);
    raw_compute_barrier(encoder, MTLBarrierScopeBuffers);
    append(encoder, 3);
    raw_encoder_end(encoder);
    CHECK(take_digits() == 213);
    raw_end();
}

static void work_waits_until_it_is_wanted(void)
{
    raw_start();
    append_alone(1, NULL);
    Id first = commands;
    raw_commands_commit(first);
    scenario_sleep(20);
    CHECK(words[0] == 0);

    commands = raw_queue_unretained_commands(queue);
    append_alone(2, NULL);
    CHECK(take_digits() == 2);
    while (raw_commands_status(first) != MTLCommandBufferStatusCompleted)
        scenario_sleep(1);
    CHECK(words[0] == 1);
    raw_end();
}

static void events_order_queues(void)
{
    raw_start();
    Id event = raw_device_new_event(gpu);
    append_alone(1, NULL);
    raw_commands_signal_event(commands, event, 1);
    raw_commands_commit(commands);
    commands = raw_queue_commands(raw_device_new_queue(gpu, 1));
    raw_commands_wait_for_event(commands, event, 1);
    append_alone(2, NULL);
    CHECK(take_digits() == 12 && raw_event_value(event) == 1);
    raw_end();
}

static void a_hopeless_wait_times_out_and_signals_nothing(void)
{
    raw_start();
    Id never = raw_device_new_event(gpu);
    Id after = raw_device_new_event(gpu);
    raw_commands_wait_for_event(commands, never, 1);
    raw_commands_signal_event(commands, after, 1);
    CHECK(strstr(raw_finish(), "CallbackErrorTimeout") && raw_event_value(after) == 0);
    raw_end();
}

static const char *run(const char *kernel, uint64_t groups)
{
    Id encoder = raw_encoder(kernel);
    raw_compute_set_threadgroup_bytes(encoder, 16, 0);
    raw_compute_dispatch(encoder, (MTLSize){groups, 1, 1}, ONE);
    raw_encoder_end(encoder);
    return raw_finish();
}

static void the_watchdog_ends_long_work(void)
{
    raw_start();
    CHECK(!*run("store_constant", 1) && words[0] == 7);
    CHECK(strstr(run("store_constant", 3), "ImpactingInteractivity"));
    raw_end();
}

static void threadgroup_memory_is_garbage(void)
{
    raw_start();
    CHECK(!*run("read_threadgroup", 1) && words[2] != 0 && words[3] != 0);
    raw_end();
}

static void subnormals_flush(void)
{
    raw_start();
    memcpy(words, &(float){FLT_MIN}, sizeof(float));
    CHECK(!*run("halve", 1) && words[0] == 0);
    raw_end();
}

static uint32_t handed_over(const char *kernel)
{
    memset(words, 0, PAGE);
    CHECK(!*run(kernel, 2) && words[1] == 5);
    return words[2];
}

static void writes_reach_other_groups_only_as_promised(void)
{
    raw_start();
    CHECK(handed_over("hand_over_plainly") == 0);
    CHECK(handed_over("hand_over_unfenced") == 0);
    CHECK(handed_over("hand_over_properly") == 5);
    raw_end();
}

static void few_groups_are_resident(void)
{
    raw_start();
    CHECK(!*run("meet", 2) && words[1] == 2);
    memset(words, 0, PAGE);
    CHECK(!*run("meet", 8) && words[1] < 8);
    raw_end();
}

#define SCENARIO(name, settings) {#name, name, settings, ENDS_WELL, NULL}

int main(void)
{
    static const Scenario scenarios[] = {
        {"leaks_are_counted", leak, NULL, ENDS_WITH_LEAK, "leaked 1 MTLBuffer"},
        SCENARIO(default_device_needs_core_graphics, NULL),
        SCENARIO(text_dies_with_its_pool, NULL),
        SCENARIO(refusals_are_nil, NULL),
        SCENARIO(too_much_threadgroup_memory_is_refused, NULL),
        SCENARIO(addresses_differ_and_come_back, "STANDIN_PROFILE=m1-15"),
        SCENARIO(bad_accesses_fault, NULL),
        SCENARIO(a_residency_set_counts_once_committed_and_attached, NULL),
        SCENARIO(encoders_are_ordered_only_by_fences_and_tracking, NULL),
        SCENARIO(concurrent_dispatches_are_ordered_only_by_barriers, NULL),
        SCENARIO(work_waits_until_it_is_wanted, "STANDIN_DELAY=1000"),
        SCENARIO(events_order_queues, NULL),
        SCENARIO(a_hopeless_wait_times_out_and_signals_nothing, "STANDIN_EVENT_TIMEOUT=0.05"),
        SCENARIO(the_watchdog_ends_long_work, "STANDIN_THREAD_NANOSECONDS=1e9"),
        SCENARIO(threadgroup_memory_is_garbage, NULL),
        SCENARIO(subnormals_flush, NULL),
        SCENARIO(writes_reach_other_groups_only_as_promised, NULL),
        SCENARIO(few_groups_are_resident, NULL),
    };
    return scenario_run_all("behaviour", scenarios, COUNT_OF(scenarios));
}
