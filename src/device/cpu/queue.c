/* A queue is a list of commands and a thread that runs them. */
#include "device/cpu/cpu.h"
#include "device/cpu/guard.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Runs of consecutive groups keep a core's memory accesses together. Having this many for each core
 * evens out their work. */
enum { RUNS_PER_CORE = 32, BINDING_ALIGNMENT = 64 };

typedef enum {
    COMMAND_DISPATCH,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_CALL,
    COMMAND_SIGNAL
} CommandKind;

/* A dispatch's or a call's bytes follow it. */
typedef struct Command {
    struct Command *next;
    CommandKind kind;
    union {
        struct {
            const CpuKernel *kernel;
            CpuLaunch launch;
            bool groups_wait;
        } dispatch;
        struct {
            void *to;
            const void *from;
            uint64_t size;
            uint8_t value;
        } transfer;
        void (*function)(const void *data);
        double *finish_time;
    };
} Command;

typedef struct {
    Command *first, *last;
} CommandList;

struct DeviceQueue {
    CpuDevice *device;
    CommandList encoded;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock; /* for all that follows */
    pthread_cond_t submitted, progressed;
    CommandList pending;
    uint64_t promised, reached;
    bool closing, failed;
    DeviceError error;
};

static void append(CommandList *list, CommandList more)
{
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static Command *encode(DeviceQueue *queue, CommandKind kind, size_t extra, DeviceError *error)
{
    Command *command = calloc(1, sizeof *command + extra);
    if (!command) {
        device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for a command");
        return NULL;
    }
    command->kind = kind;
    append(&queue->encoded, (CommandList){command, command});
    return command;
}

static void free_commands(Command *command)
{
    for (Command *next; command; command = next) {
        next = command->next;
        free(command);
    }
}

static bool run_dispatch(CpuDevice *device, const Command *command, DeviceError *error)
{
    static const CpuHooks no_hooks;
    CpuGrid grid;
    if (!cpu_grid_prepare(&grid, command->dispatch.kernel, &command->dispatch.launch, &no_hooks,
                          error))
        return false;
    if (!command->dispatch.groups_wait)
        grid.run_length += grid.group_count / RUNS_PER_CORE / device->base.info.core_count;
    if (device->memory.wrapped_count == 0) {
        grid.model.memory_start = device->memory.start;
        grid.model.memory_size = device->memory.size;
    }
    cpu_pool_run(device->pool, &grid);
    return !grid.failed;
}

/* The lock is held. */
static void reach_next_value(DeviceQueue *queue, double *finish_time)
{
    if (finish_time) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        *finish_time = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    }
    queue->reached++;
    pthread_cond_broadcast(&queue->progressed);
}

static bool run_command(DeviceQueue *queue, const Command *command, DeviceError *error)
{
    switch (command->kind) {
    case COMMAND_DISPATCH: return run_dispatch(queue->device, command, error);
    case COMMAND_COPY:
        memcpy(command->transfer.to, command->transfer.from, command->transfer.size);
        break;
    case COMMAND_FILL:
        memset(command->transfer.to, command->transfer.value, command->transfer.size);
        break;
    case COMMAND_CALL: command->function(command + 1); break;
    case COMMAND_SIGNAL:
        pthread_mutex_lock(&queue->lock);
        reach_next_value(queue, command->finish_time);
        pthread_mutex_unlock(&queue->lock);
        break;
    }
    return true;
}

/* After a failure it runs nothing more. */
static void *serve(void *argument)
{
    DeviceQueue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (!queue->failed && (queue->pending.first || !queue->closing)) {
        Command *commands = queue->pending.first;
        if (!commands) {
            pthread_cond_wait(&queue->submitted, &queue->lock);
            continue;
        }
        queue->pending = (CommandList){0};
        pthread_mutex_unlock(&queue->lock);

        cpu_guard_install();
        bool ran = true;
        for (const Command *command = commands; ran && command; command = command->next)
            ran = run_command(queue, command, &queue->error);
        free_commands(commands);

        pthread_mutex_lock(&queue->lock);
        queue->failed = !ran;
    }
    pthread_cond_broadcast(&queue->progressed);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool cpu_queue_create(Device *device, DeviceQueue **out_queue, DeviceError *error)
{
    DeviceQueue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "no memory for a queue");
    queue->device = (CpuDevice *)device;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->submitted, NULL);
    pthread_cond_init(&queue->progressed, NULL);
    *out_queue = queue;
    return true;
}

void cpu_queue_destroy(DeviceQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_signal(&queue->submitted);
    pthread_mutex_unlock(&queue->lock);
    if (queue->has_thread)
        pthread_join(queue->thread, NULL);
    free_commands(queue->pending.first);
    free_commands(queue->encoded.first);
    pthread_cond_destroy(&queue->progressed);
    pthread_cond_destroy(&queue->submitted);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

bool cpu_queue_dispatch(DeviceQueue *queue, const DeviceDispatch *dispatch, DeviceError *error)
{
    if (dispatch->binding_count > CPU_BINDING_COUNT)
        return device_fail(error, DEVICE_OUT_OF_RESOURCES, "a kernel cannot have %u buffers",
                           dispatch->binding_count);
    size_t extra = 0;
    for (uint32_t i = 0; i < dispatch->binding_count; i++)
        extra += dispatch->bindings[i].buffer ? 0 : dispatch->bindings[i].size + BINDING_ALIGNMENT;
    Command *command = encode(queue, COMMAND_DISPATCH, extra, error);
    if (!command)
        return false;

    CpuLaunch *launch = &command->dispatch.launch;
    command->dispatch.kernel = dispatch->pipeline->kernel;
    command->dispatch.groups_wait = dispatch->groups_wait;
    memcpy(launch->groups, dispatch->groups, sizeof launch->groups);
    launch->threadgroup_bytes[0] = dispatch->threadgroup_bytes;
    uint64_t space = (uintptr_t)(command + 1);
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const DeviceBinding *binding = &dispatch->bindings[i];
        if (binding->buffer) {
            launch->buffers[i] = binding->buffer->pointer + binding->offset;
        } else if (binding->size > 0) {
            launch->buffers[i] = align_up(space, BINDING_ALIGNMENT);
            memcpy((void *)(uintptr_t)launch->buffers[i], binding->bytes, binding->size);
            space = launch->buffers[i] + binding->size;
        }
    }
    return true;
}

bool cpu_queue_copy(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                    uint64_t from_offset, uint64_t size, DeviceError *error)
{
    Command *command = encode(queue, COMMAND_COPY, 0, error);
    if (!command)
        return false;
    command->transfer.to = cpu_buffer_bytes(to, to_offset);
    command->transfer.from = cpu_buffer_bytes(from, from_offset);
    command->transfer.size = size;
    return true;
}

bool cpu_queue_fill(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                    uint8_t value, DeviceError *error)
{
    Command *command = encode(queue, COMMAND_FILL, 0, error);
    if (!command)
        return false;
    command->transfer.to = cpu_buffer_bytes(buffer, offset);
    command->transfer.size = size;
    command->transfer.value = value;
    return true;
}

bool cpu_queue_call(DeviceQueue *queue, void (*function)(const void *data), const void *data,
                    size_t size, DeviceError *error)
{
    Command *command = encode(queue, COMMAND_CALL, size, error);
    if (!command)
        return false;
    command->function = function;
    memcpy(command + 1, data, size);
    return true;
}

/* The lock is held. */
static bool hand_over(DeviceQueue *queue, double *finish_time, DeviceError *error)
{
    if (!queue->encoded.first && queue->reached == queue->promised) {
        reach_next_value(queue, finish_time);
        return true;
    }
    if (!queue->has_thread && !(queue->has_thread = cpu_thread_start(&queue->thread, serve, queue)))
        return device_fail(error, DEVICE_OUT_OF_MEMORY, "cannot start a thread for a stream");
    Command *command = encode(queue, COMMAND_SIGNAL, 0, error);
    if (!command)
        return false;
    command->finish_time = finish_time;
    append(&queue->pending, queue->encoded);
    queue->encoded = (CommandList){0};
    return true;
}

bool cpu_queue_submit(DeviceQueue *queue, uint64_t *value, double *finish_time, DeviceError *error)
{
    pthread_mutex_lock(&queue->lock);
    bool submitted = hand_over(queue, finish_time, error);
    if (submitted)
        *value = ++queue->promised;
    bool has_work = queue->pending.first;
    pthread_mutex_unlock(&queue->lock);
    if (has_work)
        pthread_cond_signal(&queue->submitted);
    return submitted;
}

static bool unlock_and_report(DeviceQueue *queue, DeviceError *error)
{
    bool failed = queue->failed;
    if (failed)
        *error = queue->error;
    pthread_mutex_unlock(&queue->lock);
    return !failed;
}

bool cpu_queue_wait(DeviceQueue *queue, uint64_t value, DeviceError *error)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->failed && queue->reached < value)
        pthread_cond_wait(&queue->progressed, &queue->lock);
    return unlock_and_report(queue, error);
}

bool cpu_queue_poll(DeviceQueue *queue, uint64_t *reached, DeviceError *error)
{
    pthread_mutex_lock(&queue->lock);
    *reached = queue->reached;
    return unlock_and_report(queue, error);
}
