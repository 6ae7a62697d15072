#include "cpu/run.h"

#include "device/cpu/grid.h"
#include "device/cpu/guard.h"
#include "mslc/mslc.h"
#include "unit.h"

#include <string.h>

static void *access_directly(void *context, uint32_t slot, uint64_t address, uint32_t size,
                             uint32_t alignment, uint32_t flags, DeviceError *error)
{
    (void)context, (void)slot, (void)size, (void)flags;
    if (address % alignment == 0)
        return (void *)(uintptr_t)address;
    device_fail(error, DEVICE_MISALIGNED_ADDRESS, "misaligned");
    return NULL;
}

static CpuKernel *build(const TestLaunch *test)
{
    MslcRequest request = {.source = {.name = "test.metal", .text = test->source, .language = 320},
                           .entry = "test",
                           .target = MSLC_TARGET_CPU,
                           .processor = test->processor ? test->processor : cpu_processor(),
                           .flags = test->flags};
    for (unsigned axis = 0; axis < 3; axis++)
        request.threads[axis] = test->threads[axis] ? test->threads[axis] : 1;
    Arena arena = {0};
    Diagnostics diagnostics = {.text.arena = &arena};
    Bytes artifact;
    if (!mslc_build(&arena, &request, &artifact, &diagnostics))
        fail_msg("%s", text_string(&diagnostics.text));
    CpuKernel *kernel;
    DeviceError error;
    if (!cpu_kernel_load(artifact, &kernel, &error))
        fail_msg("%s", error.message);
    arena_free(&arena);
    return kernel;
}

DeviceStatus run_kernel(const TestLaunch *test)
{
    CpuKernel *kernel = build(test);
    CpuLaunch launch = {.groups = {test->groups ? test->groups : 1, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(test->buffers); i++)
        launch.buffers[i] = (uintptr_t)test->buffers[i];
    CpuHooks hooks = {0};
    if (test->flags & MSLC_CHECK_ACCESSES)
        hooks = (CpuHooks){.access = access_directly, .resident_groups = 2};

    DeviceError error = {.status = DEVICE_OK};
    CpuGrid grid;
    assert_true(cpu_grid_prepare(&grid, kernel, &launch, &hooks, &error));
    cpu_guard_install();
    cpu_grid_work(&grid);
    cpu_guard_remove();
    cpu_kernel_destroy(kernel);
    return error.status;
}

const char *nth_processor(unsigned index)
{
    static const char *const levels[] = {"x86-64-v4", "x86-64-v3", "x86-64-v4", "x86-64-v2",
                                         "x86-64-v4", "x86-64-v3", "x86-64"};
    const char *level = levels[index % COUNT_OF(levels)];
    return strcmp(level, cpu_processor()) < 0 ? level : cpu_processor();
}
