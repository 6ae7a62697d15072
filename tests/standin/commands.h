/* Command buffers as they are recorded. What they record lives in their arena. */
#ifndef CUPEL_TESTS_STANDIN_COMMANDS_H
#define CUPEL_TESTS_STANDIN_COMMANDS_H

#include "standin/pipelines.h"
#include "standin/resources.h"

#include <stdatomic.h>

enum { SLOT_COUNT = 31 };

typedef struct {
    Object base;
    uint64_t value;
} Event;

typedef struct {
    Object base;
    uint64_t capacity;
    unsigned uncommitted, unfinished;
    LIST(Id) residency_sets;
} Queue;

/* A place in a buffer, or bytes that were given inline. */
typedef struct {
    Buffer *buffer;
    uint8_t *host;
    uint64_t size; /* from there to the end */
} Binding;

typedef struct {
    Pipeline *pipeline;
    MTLSize groups, threads;
    const uint8_t *indirect_groups;
    Binding *arguments; /* in the order of the kernel's; only `size` for threadgroup memory */
    size_t use_count;   /* how many of the pass's uses came before */
} Dispatch;

typedef enum { COMMAND_DISPATCH, COMMAND_COPY, COMMAND_FILL, COMMAND_BARRIER } CommandKind;

typedef struct {
    CommandKind kind;
    Dispatch dispatch;
    uint8_t *to;
    const uint8_t *from;
    uint64_t size;
    uint8_t value;
} Command;

/* A buffer that Metal knows a pass to use. */
typedef struct {
    Buffer *buffer;
    uint64_t usage;
} Use;

typedef struct CommandBuffer CommandBuffer;
typedef enum { PASS_ENCODER, PASS_WAIT, PASS_SIGNAL } PassKind;
typedef LIST(Id) IdList;

/* What is scheduled as a whole: an encoder's commands, or one operation on an event. */
typedef struct Pass {
    struct Pass *earlier, *later; /* among all that are committed and have not run */
    CommandBuffer *owner;
    PassKind kind;
    bool concurrent, done;
    LIST(Command) commands;
    LIST(Use) uses;
    IdList waited_fences, updated_fences;
    Event *event;
    uint64_t value;
} Pass;

typedef struct Block {
    void *isa;
    int32_t flags, reserved;
    void (*invoke)(struct Block *block, Id commands);
    const uint64_t *descriptor; /* the second word is the block's size */
} Block;

/* Its parts are its queue and its error. */
struct CommandBuffer {
    Object base;
    atomic_flag busy;
    bool retains;
    uint64_t status;
    Id encoder; /* the open one */
    LIST(Pass *) passes;
    IdList needs;
    LIST(Block *) handlers;

    IdList residency_sets;
    uint64_t residency_moment;
    CommandBuffer *next; /* among the unfinished, oldest first */
    bool wanted, doomed, handlers_done;
    unsigned polls;
    double commit_time, blocked_since, gpu_seconds, end_time;
};

/* Its first part is its command buffer. */
typedef struct {
    Object base;
    Pass *pass; /* NULL once it has ended */
    Pipeline *pipeline;
    Binding buffers[SLOT_COUNT];
    uint64_t threadgroup_bytes[SLOT_COUNT];
} Encoder;

/* commands.c */

/* What a thread sets while it sends this, or NULL if threads may do so together. Needs no lock. */
atomic_flag *commands_exclusive_flag(Id receiver, const char *selector);
/* The object must live until the command buffer has finished. */
void commands_need(CommandBuffer *commands, void *object);
Pass *commands_add_pass(CommandBuffer *commands, PassKind kind);
void commands_release_needs(CommandBuffer *commands);

/* encoders.c */
Pass *encoder_pass(Id encoder);
void encoder_use(Pass *pass, Buffer *buffer, uint64_t usage);

/* scheduler.c */
double scheduler_now(void);
void scheduler_add(CommandBuffer *commands);
/* The host is waiting for it, so it can be put off no longer. */
void scheduler_want(CommandBuffer *commands);
void scheduler_want_oldest(const Queue *queue);
/* Leaves the lock until a command buffer has finished. */
void scheduler_wait(void);
void scheduler_wake(void);

/* execution.c. Leaves the lock meanwhile. */
bool execute_pass(Pass *pass, DeviceError *error);

#endif
