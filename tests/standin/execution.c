/* Running a pass. Every access of a kernel to device memory comes through here, and faults unless
 * it is aligned and within a buffer that Metal was told of. */
#include "standin/coherence.h"
#include "standin/commands.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* After so many turns of polling, coherent writes arrive even without a fence. */
    TURNS_TO_SETTLE = 16,
    /* After so many in which no group finishes, the GPU counts as hung. */
    TURNS_TO_HANG = 50000000,
};

/* The GPU's times are made up, so that they do not depend on this machine's load. */
#define NANOSECONDS_PER_THREAD 0.1

typedef struct {
    Buffer *buffer;
    bool writable;
} Reach;

typedef struct {
    const Pass *pass;
    const Dispatch *dispatch;
    Arena arena;
    LIST(Reach) reached; /* each needed until the dispatch ends */
    Reach recent;
    Coherence *coherence; /* NULL where there is only one group */
    uint64_t turns;
    _Alignas(16) uint8_t nowhere[64];
} Run;

/* How Metal was told that the dispatch may use the buffer: MTLResourceUsage. */
static uint64_t declared_usage(const Run *run, const Buffer *buffer)
{
    const CommandBuffer *commands = run->pass->owner;
    FOR_EACH (set, commands->residency_sets)
        if (residency_set_has(*set, buffer, commands->residency_moment))
            return MTLResourceUsageRead | MTLResourceUsageWrite;
    uint64_t usage = 0;
    for (size_t i = 0; i < run->dispatch->use_count; i++)
        if (run->pass->uses.items[i].buffer == buffer)
            usage |= run->pass->uses.items[i].usage;
    return usage;
}

static bool holds(const Buffer *buffer, uint64_t address)
{
    return buffer && address - buffer->address < buffer->length;
}

/* Makes the address's buffer the recent one. Returns what is wrong, or NULL. */
static const char *reach(Run *run, uint64_t address)
{
    FOR_EACH (known, run->reached) {
        if (holds(known->buffer, address)) {
            run->recent = *known;
            return NULL;
        }
    }
    LOCKED();
    Buffer *buffer = buffer_at(address);
    uint64_t usage = buffer ? declared_usage(run, buffer) : 0;
    if (!usage)
        return buffer ? "is in a buffer that is not resident" : "is in no live buffer";
    buffer->base.needed++;
    run->recent = (Reach){buffer, usage & MTLResourceUsageWrite};
    LIST_PUSH(&run->arena, &run->reached, run->recent);
    return NULL;
}

static const char *find_fault(Run *run, uint64_t address, uint32_t size, uint32_t alignment,
                              uint32_t flags)
{
    const char *fault = holds(run->recent.buffer, address) ? NULL : reach(run, address);
    if (fault)
        return fault;
    if (address & (alignment - 1))
        return "is misaligned";
    if (!holds(run->recent.buffer, address + size - 1))
        return "runs past its buffer";
    if (flags & CPU_ACCESS_WRITE && !run->recent.writable)
        return "is in a buffer that was declared only for reading";
    return NULL;
}

static void *on_access(void *context, uint32_t slot, uint64_t address, uint32_t size,
                       uint32_t alignment, uint32_t flags, DeviceError *error)
{
    Run *run = context;
    const char *fault = find_fault(run, address, size, alignment, flags);
    if (fault) {
        device_fail(error, DEVICE_ILLEGAL_ADDRESS, "in %s, a %s of %u bytes at 0x%" PRIx64 " %s",
                    run->dispatch->pipeline->kernel->name,
                    flags & CPU_ACCESS_WRITE ? "write" : "read", size, address, fault);
        return NULL;
    }
    uint8_t *memory = run->recent.buffer->contents + (address - run->recent.buffer->address);
    return run->coherence ? coherence_access(run->coherence, slot, memory, size, flags) : memory;
}

/* On a paravirtual GPU under macOS 14, reads through raw addresses give 0 and writes vanish. */
static void *on_vanishing_access(void *context, uint32_t slot, uint64_t address, uint32_t size,
                                 uint32_t alignment, uint32_t flags, DeviceError *error)
{
    Run *run = context;
    for (size_t i = 0; i < run->dispatch->pipeline->kernel->arguments.count; i++)
        if (holds(run->dispatch->arguments[i].buffer, address))
            return on_access(context, slot, address, size, alignment, flags, error);
    return memset(run->nowhere, 0, sizeof run->nowhere);
}

static void on_fence(void *context, uint32_t slot)
{
    Run *run = context;
    if (run->coherence)
        coherence_fence(run->coherence, slot);
}

static void on_group_start(void *context, uint32_t slot)
{
    Run *run = context;
    if (run->coherence)
        coherence_group_start(run->coherence, slot);
}

static void on_group_finish(void *context, uint32_t slot)
{
    Run *run = context;
    run->turns = 0;
    if (run->coherence)
        coherence_group_finish(run->coherence, slot);
}

static bool on_polling(void *context, DeviceError *error)
{
    Run *run = context;
    if (++run->turns % TURNS_TO_SETTLE == 0 && run->coherence)
        coherence_settle(run->coherence);
    return run->turns < TURNS_TO_HANG ||
           device_fail(error, DEVICE_TIMEOUT, "%s spins, and no threadgroup finishes",
                       run->dispatch->pipeline->kernel->name);
}

static bool first_slot_starves(void *context, uint32_t slot)
{
    (void)context;
    return slot == 0;
}

static CpuLaunch describe_launch(const Dispatch *dispatch)
{
    MTLSize groups = dispatch->groups;
    CpuLaunch launch = {
        .groups = {(uint32_t)groups.width, (uint32_t)groups.height, (uint32_t)groups.depth}};
    if (dispatch->indirect_groups)
        memcpy(launch.groups, dispatch->indirect_groups, sizeof launch.groups);

    const Binding *binding = dispatch->arguments;
    FOR_EACH (argument, dispatch->pipeline->kernel->arguments) {
        if (argument->kind == MSLC_ARGUMENT_THREADGROUP)
            launch.threadgroup_bytes[argument->index] = (uint32_t)binding->size;
        else if (argument->kind == MSLC_ARGUMENT_CONSTANT)
            launch.buffers[argument->index] = (uintptr_t)binding->host;
        else
            launch.buffers[argument->index] =
                binding->buffer->address + binding->buffer->length - binding->size;
        binding++;
    }
    return launch;
}

static bool execute_dispatch(const Pass *pass, const Dispatch *dispatch, DeviceError *error)
{
    CpuLaunch launch = describe_launch(dispatch);
    MTLSize shape = dispatch->threads;
    uint64_t groups = (uint64_t)launch.groups[0] * launch.groups[1] * launch.groups[2];
    pass->owner->gpu_seconds += (double)(groups * shape.width * shape.height * shape.depth) *
                                standin_number("THREAD_NANOSECONDS", NANOSECONDS_PER_THREAD) * 1e-9;

    Run run = {.pass = pass, .dispatch = dispatch};
    run.coherence = groups > 1 ? coherence_start(&run.arena) : NULL;
    CpuHooks hooks = {
        .context = &run,
        .resident_groups = RESIDENT_GROUPS,
        .reverse_order = true,
        .access = profile()->is_virtual && profile()->macos < 15 ? on_vanishing_access : on_access,
        .fence = on_fence,
        .group_start = on_group_start,
        .group_finish = on_group_finish,
        .polling = on_polling,
        .starved = standin_number("PROGRESS", 1) ? NULL : first_slot_starves,
    };
    const CpuKernel *kernel = pipeline_kernel(dispatch->pipeline, shape, error);
    bool ran = kernel && (!groups || cpu_execute_checked(kernel, &launch, &hooks, error));

    LOCKED();
    FOR_EACH (known, run.reached)
        known->buffer->base.needed--;
    arena_free(&run.arena);
    return ran;
}

static bool execute_command(const Pass *pass, const Command *command, DeviceError *error)
{
    if (command->kind == COMMAND_COPY)
        memmove(command->to, command->from, command->size);
    if (command->kind == COMMAND_FILL)
        memset(command->to, command->value, command->size);
    return command->kind != COMMAND_DISPATCH || execute_dispatch(pass, &command->dispatch, error);
}

/* Commands that nothing orders run last to first. */
bool execute_pass(Pass *pass, DeviceError *error)
{
    const Command *commands = pass->commands.items;
    size_t count = pass->commands.count;
    bool ran = true;
    pthread_mutex_unlock(&standin_lock);
    for (size_t first = 0, end; ran && first < count; first = end) {
        end = first + 1;
        while (pass->concurrent && end < count && commands[end].kind != COMMAND_BARRIER)
            end++;
        for (size_t i = end; ran && i-- > first;)
            ran = execute_command(pass, &commands[i], error);
    }
    pthread_mutex_lock(&standin_lock);
    return ran;
}
