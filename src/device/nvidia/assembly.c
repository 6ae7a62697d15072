/* Has the driver assemble PTX. MSL cannot say how many threadgroups should share a core, and the
 * assembler guesses how many registers to take. Where that guess is plainly wrong, it is asked
 * again. */
#include "device/nvidia/nvidia.h"
#include "support/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    JIT_ERROR_LOG = 5,
    JIT_ERROR_LOG_SIZE = 6,
    FUNCTION_LOCAL_BYTES = 3,
    FUNCTION_REGISTERS = 4
};

static bool assemble(const Driver *driver, const char *ptx, NvidiaCode *code, DeviceError *error)
{
    char log[1024] = "";
    int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)sizeof log};
    NvidiaCode made;
    DriverResult result =
        driver->module_load(&made.module, ptx, COUNT_OF(options), options, values);
    if (result && *log)
        return device_fail(error, DEVICE_COMPILE_FAILED, "NVIDIA's driver refuses the PTX: %s",
                           log);
    if (!result && (result = driver->module_function(&made.function, made.module, NVIDIA_ENTRY)))
        driver->module_unload(made.module);
    if (!result)
        *code = made;
    return nvidia_check(driver, result, "load a kernel", error);
}

static bool assemble_for(const Driver *driver, const char *ptx, unsigned groups_on_core,
                         NvidiaCode *code)
{
    const char *bound = strstr(ptx, ".maxntid");
    Arena arena = {0};
    DeviceError ignored;
    bool fine = bound && assemble(driver,
                                  arena_format(&arena, "%.*s.minnctapersm %u\n%s",
                                               (int)(bound - ptx), ptx, groups_on_core, bound),
                                  code, &ignored);
    arena_free(&arena);
    return fine;
}

static int attribute(const Driver *driver, NvidiaCode code, int which)
{
    int value = 0;
    driver->function_attribute(&value, which, code.function);
    return value;
}

static unsigned thread_count(const DevicePipeline *pipeline)
{
    return pipeline->threads[0] * pipeline->threads[1] * pipeline->threads[2];
}

/* As far as registers go. Each quarter of a core has its own. */
static unsigned groups_on_core(const Driver *driver, NvidiaCode code, unsigned threads)
{
    enum { QUARTERS = 4, QUARTER_REGISTERS = 16384, LANES = 32 };
    unsigned registers =
        (unsigned)align_up((unsigned)attribute(driver, code, FUNCTION_REGISTERS), 8);
    unsigned warps = registers ? QUARTERS * (QUARTER_REGISTERS / (registers * LANES)) : 0;
    return warps / ((threads + LANES - 1) / LANES);
}

/* Where few warps fit, this asks for one more group, and keeps that if little spills. */
static void fit_another_group(const Driver *driver, const char *ptx, DevicePipeline *pipeline)
{
    enum { ENOUGH_THREADS = 512, MOST_REGISTERS = 255, MOST_SPILLED_BYTES = 32 };
    unsigned threads = thread_count(pipeline);
    unsigned groups = groups_on_core(driver, pipeline->code, threads);
    NvidiaCode tighter;
    bool spills_already = attribute(driver, pipeline->code, FUNCTION_REGISTERS) == MOST_REGISTERS &&
                          attribute(driver, pipeline->code, FUNCTION_LOCAL_BYTES);
    if (!groups || groups * threads >= ENOUGH_THREADS || spills_already ||
        !assemble_for(driver, ptx, groups + 1, &tighter))
        return;
    bool better = attribute(driver, tighter, FUNCTION_LOCAL_BYTES) <=
                  attribute(driver, pipeline->code, FUNCTION_LOCAL_BYTES) + MOST_SPILLED_BYTES;
    driver->module_unload(better ? pipeline->code.module : tighter.module);
    if (better)
        pipeline->code = tighter;
}

bool nvidia_assemble(const NvidiaDevice *device, const char *ptx, DevicePipeline *pipeline,
                     DeviceError *error)
{
    enum { QUICKLY_ASSEMBLED_BYTES = 128 << 10 };
    const Driver *driver = nvidia_enter(device);
    if (!assemble(driver, ptx, &pipeline->code, error))
        return false;
    fit_another_group(driver, ptx, pipeline);
    pipeline->ptx = strlen(ptx) <= QUICKLY_ASSEMBLED_BYTES ? strdup(ptx) : NULL;
    return true;
}

void nvidia_unload(const NvidiaDevice *device, DevicePipeline *pipeline)
{
    const Driver *driver = nvidia_enter(device);
    driver->module_unload(pipeline->code.module);
    if (pipeline->roomy.module)
        driver->module_unload(pipeline->roomy.module);
    free(pipeline->ptx);
}

static bool all_start_at_once(const NvidiaDevice *device, const DeviceDispatch *command,
                              NvidiaCode code)
{
    uint64_t groups = (uint64_t)command->groups[0] * command->groups[1] * command->groups[2];
    return groups <= (uint64_t)device->base.info.core_count *
                         groups_on_core(&device->driver, code, thread_count(command->pipeline));
}

/* A small grid leaves registers idle. With them, each warp has more loads under way. */
void *nvidia_function_to_repeat(const NvidiaDevice *device, const DeviceDispatch *command)
{
    DevicePipeline *pipeline = command->pipeline;
    if (pipeline->ptx && all_start_at_once(device, command, pipeline->code)) {
        assemble_for(&device->driver, pipeline->ptx, 1, &pipeline->roomy);
        free(pipeline->ptx);
        pipeline->ptx = NULL;
    }
    return pipeline->roomy.module && all_start_at_once(device, command, pipeline->roomy)
               ? pipeline->roomy.function
               : pipeline->code.function;
}
