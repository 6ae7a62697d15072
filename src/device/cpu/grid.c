/* Gives turns to the groups that one thread has started. Without hooks that is one at a time, but a
 * group that keeps polling may be waiting for one that has not started, so more are then let in. */
#include "device/cpu/grid.h"

#include "device/cpu/guard.h"
#include "device/cpu/window.h"
#include "mslc/request.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE = 256, /* repetitions of polling loops in one turn */
    CHECKED_PATIENCE = 32,
    ROUNDS_BEFORE_YIELDING = 16,
    ROUNDS_BEFORE_ADMITTING = 1024,
    MAX_RESIDENTS = 256,
    MAX_RESIDENT_BYTES = 8 << 20,
    DYNAMIC_ALIGNMENT = 1024,
    GARBAGE = 0xa5,
};

typedef struct Worker Worker;

typedef struct {
    CpuGroup group; /* first, so that a hook finds the rest */
    Worker *worker;
    CpuWindow *window;
    void *observed; /* the observer's, from the group's first call of it */
    uint32_t slot, held;
    bool busy, has_had_turn;
} Resident;

struct Worker {
    CpuGrid *grid;
    uint64_t next, end; /* the run of groups that it has claimed */
    Resident *residents[MAX_RESIDENTS];
    uint32_t resident_count, busy_count;
    uint32_t polling_rounds; /* since a group last finished */
    DeviceError error;
};

static void translate_lanes(CpuGroup *group, uint64_t *addresses, uint32_t lanes, uint32_t size,
                            uint32_t alignment, uint32_t flags)
{
    Resident *resident = (Resident *)group;
    const CpuHooks *hooks = resident->worker->grid->hooks;
    for (; lanes; lanes &= lanes - 1) {
        uint64_t *address = &addresses[__builtin_ctz(lanes)];
        *address = (uintptr_t)hooks->access(hooks->context, resident->slot, *address, size,
                                            alignment, flags, &resident->worker->error);
        if (!*address)
            cpu_guard_abandon();
    }
}

static void notify(const Resident *resident, void (*hook)(void *context, uint32_t slot))
{
    if (hook)
        hook(resident->worker->grid->hooks->context, resident->slot);
}

static void report_fence(CpuGroup *group)
{
    Resident *resident = (Resident *)group;
    notify(resident, resident->worker->grid->hooks->fence);
}

static void observe(CpuGroup *group, uint32_t word, uint64_t a, uint64_t b)
{
    Resident *resident = (Resident *)group;
    const DeviceObserver *observer = resident->worker->grid->kernel->observer;
    if (!observer)
        return;
    if (!resident->observed)
        resident->observed =
            observer->start(observer, (const void *)(uintptr_t)group->buffers[0], group->window);
    if (!observer->observe(resident->observed, word, a, b, &resident->worker->error))
        cpu_guard_abandon();
}

static void end_observation(Resident *resident, bool completed)
{
    if (resident->observed)
        resident->worker->grid->kernel->observer->finish(resident->observed, completed);
    resident->observed = NULL;
}

static bool add_resident(Worker *worker)
{
    const CpuGrid *grid = worker->grid;
    Resident *resident = malloc(sizeof *resident);
    CpuWindow *window = resident ? cpu_window_acquire(grid->kernel->header.thread_bytes) : NULL;
    if (!window) {
        free(resident);
        return device_fail(&worker->error, DEVICE_OUT_OF_MEMORY,
                           "no memory for the variables of a block's threads");
    }
    *resident = (Resident){
        .group = grid->model, .worker = worker, .window = window, .slot = worker->resident_count};
    resident->group.window = window->base;
    worker->residents[worker->resident_count++] = resident;
    return true;
}

static bool claim_group(Worker *worker, uint32_t *position)
{
    CpuGrid *grid = worker->grid;
    if (worker->next >= worker->end) {
        worker->next = atomic_fetch_add(&grid->claimed, grid->run_length);
        worker->end = worker->next + grid->run_length;
    }
    if (worker->next >= grid->group_count)
        return false;
    uint64_t index = worker->next++;
    if (grid->hooks->reverse_order)
        index = grid->group_count - 1 - index;
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t count = grid->model.count[axis];
        position[axis] = (uint32_t)(index < count ? index : index % count);
        index = index < count ? 0 : index / count;
    }
    return true;
}

/* Takes the group's neighbours along x too, where that turns tiles into long rows. */
static uint32_t claim_neighbours(Worker *worker, uint32_t x)
{
    const CpuGrid *grid = worker->grid;
    if (!grid->kernel->header.joins || grid->kernel->observer || grid->model.count[1] == 1)
        return 0;
    uint64_t more = grid->model.count[0] - 1 - x;
    if (more > worker->end - worker->next)
        more = worker->end - worker->next;
    worker->next += more;
    return (uint32_t)more;
}

static void start_group(Worker *worker, Resident *resident)
{
    const CpuGrid *grid = worker->grid;
    if (!claim_group(worker, resident->group.position))
        return;
    resident->group.width = 1 + claim_neighbours(worker, resident->group.position[0]);
    memset(resident->group.places, 0, sizeof resident->group.places);
    resident->held = 0;
    resident->busy = true;
    resident->has_had_turn = false;
    worker->busy_count++;
    if (grid->hooks->access) {
        memset(resident->group.window + CPU_THREADGROUP_ORIGIN, GARBAGE, grid->threadgroup_bytes);
        memset(resident->group.window + CPU_THREAD_ORIGIN, GARBAGE,
               grid->kernel->header.thread_bytes);
    }
    notify(resident, grid->hooks->group_start);
}

/* Returns whether a warp is polling. A barrier opens when no warp is left outside it. */
static bool give_turn(Worker *worker, Resident *resident)
{
    const CpuGrid *grid = worker->grid;

    resident->group.patience = grid->hooks->access ? CHECKED_PATIENCE : PATIENCE;
    uint32_t reasons = grid->kernel->entry(&resident->group, resident->held);
    resident->held = reasons & CPU_WARP_POLLING ? CPU_WARP_AT_BARRIER : 0;
    resident->has_had_turn = true;

    if (resident->group.misaligned) {
        device_fail(&worker->error, DEVICE_MISALIGNED_ADDRESS,
                    "a thread accessed a misaligned address");
        cpu_guard_abandon();
    }
    if (reasons == 0) {
        resident->busy = false;
        worker->busy_count--;
        worker->polling_rounds = 0;
        end_observation(resident, true);
        notify(resident, grid->hooks->group_finish);
    }
    return reasons & CPU_WARP_POLLING;
}

static bool is_starved(const Worker *worker, const Resident *resident)
{
    const CpuHooks *hooks = worker->grid->hooks;
    return hooks->starved && resident->has_had_turn &&
           hooks->starved(hooks->context, resident->slot);
}

static bool run_round(Worker *worker)
{
    bool polling = false, ran = false;
    for (unsigned attempt = 0; attempt < 2 && !ran; attempt++) {
        for (uint32_t slot = 0; slot < worker->resident_count; slot++) {
            Resident *resident = worker->residents[slot];
            if (resident->busy && (attempt > 0 || !is_starved(worker, resident))) {
                polling |= give_turn(worker, resident);
                ran = true;
            }
        }
    }
    return polling;
}

static bool may_admit(const Worker *worker)
{
    const CpuGrid *grid = worker->grid;
    uint64_t bytes = grid->threadgroup_bytes + grid->kernel->header.thread_bytes;
    return worker->busy_count == worker->resident_count && worker->resident_count < MAX_RESIDENTS &&
           bytes * worker->resident_count < MAX_RESIDENT_BYTES;
}

static bool answer_polling(Worker *worker)
{
    const CpuHooks *hooks = worker->grid->hooks;
    if (hooks->access)
        return !hooks->polling || hooks->polling(hooks->context, &worker->error);
    if (++worker->polling_rounds % ROUNDS_BEFORE_YIELDING == 0)
        sched_yield();
    return worker->polling_rounds < ROUNDS_BEFORE_ADMITTING || !may_admit(worker) ||
           add_resident(worker);
}

static void run_groups(void *context)
{
    Worker *worker = context;
    const CpuGrid *grid = worker->grid;
    do {
        if (!add_resident(worker))
            cpu_guard_abandon();
    } while (worker->resident_count < grid->hooks->resident_groups &&
             worker->resident_count < grid->group_count && worker->resident_count < MAX_RESIDENTS);

    while (!atomic_load_explicit(&grid->failed, memory_order_relaxed)) {
        for (uint32_t slot = 0; slot < worker->resident_count; slot++)
            if (!worker->residents[slot]->busy)
                start_group(worker, worker->residents[slot]);
        if (worker->busy_count == 0)
            return;
        if (run_round(worker) && !answer_polling(worker))
            cpu_guard_abandon();
    }
}

static void describe_fault(Worker *worker, GuardOutcome outcome, uintptr_t address)
{
    if (outcome == GUARD_MISALIGNED_ADDRESS) {
        device_fail(&worker->error, DEVICE_MISALIGNED_ADDRESS,
                    "a thread accessed the misaligned address %p", (void *)address);
        return;
    }
    for (uint32_t slot = 0; slot < worker->resident_count; slot++) {
        const CpuWindow *window = worker->residents[slot]->window;
        if (address - (uintptr_t)window->reservation < window->reservation_size) {
            device_fail(&worker->error, DEVICE_ILLEGAL_ADDRESS,
                        "a thread accessed shared or local memory out of bounds");
            return;
        }
    }
    if (address)
        device_fail(&worker->error, DEVICE_ILLEGAL_ADDRESS,
                    "a thread accessed %p, which is not device memory", (void *)address);
    else
        device_fail(&worker->error, DEVICE_ILLEGAL_ADDRESS,
                    "a thread accessed an address that is not device memory");
}

void cpu_grid_work(CpuGrid *grid)
{
    Worker worker = {.grid = grid};
    uintptr_t address;
    GuardOutcome outcome = cpu_guard_run(
        run_groups, &worker, grid->kernel->header.flags & MSLC_FLUSH_SUBNORMALS, &address);
    if (outcome != GUARD_RETURNED && !atomic_exchange(&grid->failed, true)) {
        if (outcome != GUARD_ABANDONED)
            describe_fault(&worker, outcome, address);
        *grid->error = worker.error;
    }
    for (uint32_t slot = 0; slot < worker.resident_count; slot++) {
        end_observation(worker.residents[slot], false);
        cpu_window_release(worker.residents[slot]->window);
        free(worker.residents[slot]);
    }
}

bool cpu_grid_prepare(CpuGrid *grid, const CpuKernel *kernel, const CpuLaunch *launch,
                      const CpuHooks *hooks, DeviceError *error)
{
    *grid = (CpuGrid){.kernel = kernel,
                      .hooks = hooks,
                      .model = {.memory_size = UINT64_MAX,
                                .translate = translate_lanes,
                                .fence = report_fence,
                                .observe = observe},
                      .group_count =
                          (uint64_t)launch->groups[0] * launch->groups[1] * launch->groups[2],
                      .run_length = 1,
                      .error = error};
    memcpy(grid->model.count, launch->groups, sizeof launch->groups);
    memcpy(grid->model.buffers, launch->buffers, sizeof launch->buffers);

    uint64_t used = align_up(kernel->header.threadgroup_bytes, DYNAMIC_ALIGNMENT);
    for (unsigned i = 0; i < CPU_BINDING_COUNT; i++) {
        grid->model.threadgroup_offsets[i] = (uint32_t)(CPU_THREADGROUP_ORIGIN + used);
        used += align_up(launch->threadgroup_bytes[i], 16);
    }
    grid->threadgroup_bytes = (uint32_t)used;
    if (used > CPU_THREADGROUP_END - CPU_THREADGROUP_ORIGIN)
        return device_fail(error, DEVICE_OUT_OF_RESOURCES,
                           "a threadgroup cannot have %llu bytes of memory",
                           (unsigned long long)used);
    return true;
}

bool cpu_execute_checked(const CpuKernel *kernel, const CpuLaunch *launch, const CpuHooks *hooks,
                         DeviceError *error)
{
    CpuGrid grid;
    if (!cpu_grid_prepare(&grid, kernel, launch, hooks, error))
        return false;
    cpu_guard_install();
    cpu_grid_work(&grid);
    return !grid.failed;
}
