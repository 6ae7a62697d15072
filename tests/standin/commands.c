/* Queues, command buffers and events, up to the commit. */
#include "standin/commands.h"

#include <inttypes.h>

enum {
    MOST_RESIDENCY_SETS = 32,
    /* A host that keeps asking is waiting. */
    POLLS_BEFORE_RUNNING = 4,
};

static void destroy_queue(Id self)
{
    FOR_EACH (set, ((Queue *)self)->residency_sets)
        object_drop(*set);
}

Id standin_device_new_queue(Id self, uint64_t capacity)
{
    (void)self;
    REQUIRE(capacity, "a queue needs room for a command buffer");
    Queue *queue = object_new(CLASS_MTLCommandQueue, sizeof *queue);
    queue->base.destroy = destroy_queue;
    queue->capacity = capacity;
    return &queue->base;
}

void standin_queue_add_residency_set(Id self, Id set)
{
    Queue *queue = (Queue *)self;
    REQUIRE(queue->residency_sets.count < MOST_RESIDENCY_SETS,
            "a queue takes at most %d residency sets", MOST_RESIDENCY_SETS);
    LIST_PUSH(&self->arena, &queue->residency_sets,
              object_hold(object_as(set, CLASS_MTLResidencySet)));
}

void standin_queue_remove_residency_set(Id self, Id set)
{
    Queue *queue = (Queue *)self;
    FOR_EACH (member, queue->residency_sets) {
        if (*member == set) {
            *member = queue->residency_sets.items[--queue->residency_sets.count];
            object_drop(set);
            return;
        }
    }
    misuse("a residency set was removed from a queue that lacks it");
}

static Queue *queue_of(Id commands)
{
    return (Queue *)commands->parts[0];
}

void commands_need(CommandBuffer *commands, void *object)
{
    ((Id)object)->needed++;
    LIST_PUSH(&commands->base.arena, &commands->needs,
              commands->retains ? object_hold(object) : object);
}

void commands_release_needs(CommandBuffer *commands)
{
    FOR_EACH (object, commands->needs) {
        (*object)->needed--;
        if (commands->retains)
            object_drop(*object);
    }
    FOR_EACH (set, commands->residency_sets)
        object_drop(*set);
}

static void destroy_commands(Id self)
{
    if (((CommandBuffer *)self)->status == MTLCommandBufferStatusNotEnqueued) {
        commands_release_needs((CommandBuffer *)self);
        queue_of(self)->uncommitted--;
    }
}

static Id new_commands(Queue *queue, bool retains)
{
    REQUIRE(queue->uncommitted < queue->capacity,
            "every command buffer of the queue is uncommitted, so asking for another hangs");
    while (queue->uncommitted + queue->unfinished >= queue->capacity) {
        scheduler_want_oldest(queue);
        scheduler_wait();
    }
    CommandBuffer *commands = object_new_autoreleased(CLASS_MTLCommandBuffer, sizeof *commands);
    commands->base.destroy = destroy_commands;
    commands->retains = retains;
    object_set_part(commands, 0, queue);
    queue->uncommitted++;
    return &commands->base;
}

Id standin_queue_commands(Id self)
{
    return new_commands((Queue *)self, true);
}
Id standin_queue_unretained_commands(Id self)
{
    return new_commands((Queue *)self, false);
}

atomic_flag *commands_exclusive_flag(Id receiver, const char *selector)
{
    static const char *const shareable[] = {
        "retain", "release", "status", "waitUntilCompleted", "error", "GPUStartTime", "GPUEndTime"};
    Id commands =
        class_is_a(receiver->class, CLASS_MTLCommandEncoder) ? receiver->parts[0] : receiver;
    if (commands->class != CLASS_MTLCommandBuffer)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(shareable); i++)
        if (string_equals(selector, shareable[i]))
            return NULL;
    return &((CommandBuffer *)commands)->busy;
}

Pass *commands_add_pass(CommandBuffer *commands, PassKind kind)
{
    REQUIRE(commands->status == MTLCommandBufferStatusNotEnqueued,
            "a command buffer cannot encode after its commit");
    REQUIRE(!commands->encoder, "%s",
            kind == PASS_ENCODER ? "A command encoder is already encoding to this command buffer"
                                 : "an event cannot be encoded while an encoder is open");
    Pass *pass = ARENA_NEW(&commands->base.arena, Pass, 1);
    *pass = (Pass){.owner = commands, .kind = kind};
    LIST_PUSH(&commands->base.arena, &commands->passes, pass);
    return pass;
}

static void encode_event(Id self, PassKind kind, Id event, uint64_t value)
{
    Pass *pass = commands_add_pass((CommandBuffer *)self, kind);
    pass->event = object_as(event, CLASS_MTLSharedEvent);
    pass->value = value;
    commands_need(pass->owner, event);
}

void standin_commands_wait_for_event(Id self, Id event, uint64_t value)
{
    encode_event(self, PASS_WAIT, event, value);
}

void standin_commands_signal_event(Id self, Id event, uint64_t value)
{
    encode_event(self, PASS_SIGNAL, event, value);
}

uint64_t standin_event_value(Id self)
{
    return ((Event *)self)->value;
}

void standin_event_set_value(Id self, uint64_t value)
{
    Event *event = (Event *)self;
    REQUIRE(value >= event->value, "an event at %" PRIu64 " was signalled with a lower value",
            event->value);
    event->value = value;
    scheduler_wake();
}

void standin_commands_add_handler(Id self, void *handler)
{
    CommandBuffer *commands = (CommandBuffer *)self;
    REQUIRE(commands->status == MTLCommandBufferStatusNotEnqueued,
            "Completed handler provided after commit call");
    LIST_PUSH(&self->arena, &commands->handlers,
              arena_copy(&self->arena, handler, ((Block *)handler)->descriptor[1]));
}

void standin_commands_commit(Id self)
{
    CommandBuffer *commands = (CommandBuffer *)self;
    REQUIRE(commands->status == MTLCommandBufferStatusNotEnqueued,
            "commit an already committed command buffer");
    REQUIRE(!commands->encoder, "commit command buffer with uncommitted encoder");
    commands->status = MTLCommandBufferStatusCommitted;
    commands->doomed = call_fails("execution", true);
    commands->residency_moment = residency_moment();
    Queue *queue = queue_of(self);
    FOR_EACH (set, queue->residency_sets)
        LIST_PUSH(&self->arena, &commands->residency_sets, object_hold(*set));
    queue->uncommitted--;
    queue->unfinished++;
    scheduler_add(commands);
}

void standin_commands_wait(Id self)
{
    CommandBuffer *commands = (CommandBuffer *)self;
    REQUIRE(commands->status != MTLCommandBufferStatusNotEnqueued,
            "waitUntilCompleted before commit hangs");
    scheduler_want(commands);
    while (!commands->handlers_done)
        scheduler_wait();
}

uint64_t standin_commands_status(Id self)
{
    CommandBuffer *commands = (CommandBuffer *)self;
    if (commands->status == MTLCommandBufferStatusCommitted &&
        ++commands->polls == POLLS_BEFORE_RUNNING)
        scheduler_want(commands);
    return commands->status;
}

Id standin_commands_error(Id self)
{
    return object_autorelease(self->parts[1]);
}

double standin_commands_end_time(Id self)
{
    const CommandBuffer *commands = (CommandBuffer *)self;
    REQUIRE(commands->status >= MTLCommandBufferStatusCompleted,
            "GPU times were read before completion");
    return commands->passes.count ? commands->end_time : 0;
}

double standin_commands_start_time(Id self)
{
    return standin_commands_end_time(self) - ((CommandBuffer *)self)->gpu_seconds;
}
