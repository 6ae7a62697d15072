/* The GPU's thread. It runs nothing until the host waits for it, or a while has passed; and then
 * the last pass first, after only those that a fence, an event or a tracked buffer puts before
 * it. */
#include "standin/commands.h"

#include "support/settings.h"

#include <stdio.h>
#include <time.h>

#define EVENT_TIMEOUT_SECONDS 5.0
#define WATCHDOG_SECONDS 2.0
#define UNWANTED_DELAY_SECONDS 0.2

typedef struct {
    const char *name, *text;
    int64_t code;
} Failure;

enum { TIMEOUT, PAGE_FAULT, INTERACTIVITY, VICTIM };
static const Failure failures[] = {
    [TIMEOUT] = {"Timeout", "Caused GPU Timeout Error (00000002", MTLCommandBufferErrorTimeout},
    [PAGE_FAULT] = {"PageFault", "Caused GPU Address Fault Error (0000000b",
                    MTLCommandBufferErrorPageFault},
    [INTERACTIVITY] = {"ImpactingInteractivity", "Impacting Interactivity (0000000e",
                       MTLCommandBufferErrorInternal},
    [VICTIM] = {"InnocentVictim", "Discarded (victim of GPU error/recovery) (00000005",
                MTLCommandBufferErrorInternal},
    {"Hang", "Caused GPU Hang Error (00000003", MTLCommandBufferErrorInternal},
    {"OutOfMemory", "Insufficient Memory (00000008", MTLCommandBufferErrorOutOfMemory},
};

static pthread_cond_t work_changed = PTHREAD_COND_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static CommandBuffer *oldest;
static Pass *latest;

double scheduler_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool lists_meet(IdList left, IdList right)
{
    FOR_EACH (one, left)
        FOR_EACH (other, right)
            if (*one == *other)
                return true;
    return false;
}

static bool tracked_uses_conflict(const Pass *pass, const Pass *earlier)
{
    FOR_EACH (use, pass->uses) {
        if (!buffer_is_tracked(use->buffer))
            continue;
        FOR_EACH (other, earlier->uses)
            if (other->buffer == use->buffer && (use->usage | other->usage) & MTLResourceUsageWrite)
                return true;
    }
    return false;
}

static bool must_follow(const Pass *pass, const Pass *earlier)
{
    bool same_queue = pass->owner->base.parts[0] == earlier->owner->base.parts[0];
    return (earlier->kind == PASS_WAIT && same_queue) ||
           (pass->kind == PASS_SIGNAL && earlier->owner == pass->owner) ||
           lists_meet(pass->waited_fences, earlier->updated_fences) ||
           tracked_uses_conflict(pass, earlier);
}

static bool is_blocked(const Pass *pass)
{
    return pass->kind == PASS_WAIT && pass->event->value < pass->value;
}

static Pass *find_signal(const Pass *wait)
{
    Pass *first = NULL;
    for (Pass *pass = latest; pass; pass = pass->earlier)
        if (pass->kind == PASS_SIGNAL && pass->event == wait->event && pass->value >= wait->value)
            first = pass;
    return first;
}

/* What has to run first for the pass to run: itself, another, or a wait that nothing ends. */
static Pass *first_step(Pass *pass)
{
    enum { LONGEST_EVENT_CHAIN = 1000 }; /* a longer one is a cycle */
    for (int waits = 0;; waits++) {
        for (Pass *earlier = pass->earlier; earlier; earlier = earlier->earlier)
            if (must_follow(pass, earlier))
                pass = earlier;
        Pass *signal = is_blocked(pass) && waits < LONGEST_EVENT_CHAIN ? find_signal(pass) : NULL;
        if (!signal)
            return pass;
        pass = signal;
    }
}

static void retire(Pass *pass)
{
    if (pass->done)
        return;
    pass->done = true;
    if (pass->earlier)
        pass->earlier->later = pass->later;
    *(pass->later ? &pass->later->earlier : &latest) = pass->earlier;
}

/* A failed command buffer drops its remaining passes, and so signals no event. */
static void finish(CommandBuffer *commands, const Failure *failure)
{
    FOR_EACH (pass, commands->passes)
        retire(*pass);
    CommandBuffer **link = &oldest;
    while (*link != commands)
        link = &(*link)->next;
    *link = commands->next;

    if (failure)
        commands->base.parts[1] =
            error_new(failure->code,
                      arena_format(&commands->base.arena, "%s:kIOGPUCommandBufferCallbackError%s)",
                                   failure->text, failure->name));
    commands->status = failure ? MTLCommandBufferStatusError : MTLCommandBufferStatusCompleted;
    commands->end_time = scheduler_now();
    commands_release_needs(commands);
    ((Queue *)commands->base.parts[0])->unfinished--;
    FOR_EACH (handler, commands->handlers) {
        pthread_mutex_unlock(&standin_lock);
        (*handler)->invoke(*handler, &commands->base);
        pthread_mutex_lock(&standin_lock);
    }
    commands->handlers_done = true;
    object_drop(commands);
    pthread_cond_broadcast(&finished);
}

static const Failure *requested_failure(void)
{
    const char *name = setting("STANDIN_ERROR");
    for (size_t i = 0; name && i < COUNT_OF(failures); i++)
        if (string_equals(name, failures[i].name))
            return &failures[i];
    return &failures[VICTIM];
}

static void run(Pass *pass)
{
    DeviceError error;
    if (pass->owner->doomed) {
        finish(pass->owner, requested_failure());
    } else if (!execute_pass(pass, &error)) {
        fprintf(stderr, "metal stand-in: GPU error: %s\n", error.message);
        REQUIRE(error.status != DEVICE_COMPILE_FAILED,
                "mslc accepted a kernel and cannot build it");
        finish(pass->owner, &failures[error.status == DEVICE_TIMEOUT ? TIMEOUT : PAGE_FAULT]);
    } else if (pass->owner->gpu_seconds > WATCHDOG_SECONDS) {
        finish(pass->owner, &failures[INTERACTIVITY]);
    } else {
        if (pass->kind == PASS_SIGNAL)
            standin_event_set_value(&pass->event->base, pass->value);
        retire(pass);
    }
}

/* Takes one step towards finishing it. Returns false if it can only wait. */
static bool advance(CommandBuffer *commands)
{
    Pass *last = NULL;
    FOR_EACH (pass, commands->passes)
        last = (*pass)->done ? last : *pass;
    if (!last) {
        finish(commands, commands->doomed ? requested_failure() : NULL);
        return true;
    }
    Pass *step = first_step(last);
    if (!is_blocked(step)) {
        run(step);
        return true;
    }
    CommandBuffer *stuck = step->owner;
    stuck->blocked_since = stuck->blocked_since ? stuck->blocked_since : scheduler_now();
    if (scheduler_now() - stuck->blocked_since <
        standin_number("EVENT_TIMEOUT", EVENT_TIMEOUT_SECONDS))
        return false;
    finish(stuck, &failures[TIMEOUT]);
    return true;
}

static bool advance_any(void)
{
    double due = scheduler_now() - standin_number("DELAY", UNWANTED_DELAY_SECONDS);
    for (CommandBuffer *commands = oldest; commands; commands = commands->next)
        if (commands->wanted && advance(commands))
            return true;
    return oldest && oldest->commit_time < due && advance(oldest);
}

static void *run_gpu(void *unused)
{
    enum { TICK_NANOSECONDS = 50000000, NANOSECONDS = 1000000000 };
    pthread_mutex_lock(&standin_lock);
    for (;;) {
        if (advance_any())
            continue;
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / NANOSECONDS;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % NANOSECONDS;
        pthread_cond_timedwait(&work_changed, &standin_lock, &until);
    }
    return unused;
}

void scheduler_add(CommandBuffer *commands)
{
    static bool started;
    pthread_t thread;
    REQUIRE(started || pthread_create(&thread, NULL, run_gpu, NULL) == 0, "cannot start a thread");
    started = true;

    object_hold(commands);
    commands->commit_time = scheduler_now();
    CommandBuffer **link = &oldest;
    while (*link)
        link = &(*link)->next;
    *link = commands;
    FOR_EACH (pass, commands->passes) {
        (*pass)->earlier = latest;
        if (latest)
            latest->later = *pass;
        latest = *pass;
    }
}

void scheduler_wake(void)
{
    pthread_cond_signal(&work_changed);
}

void scheduler_wait(void)
{
    pthread_cond_wait(&finished, &standin_lock);
}

void scheduler_want(CommandBuffer *commands)
{
    commands->wanted = true;
    scheduler_wake();
}

void scheduler_want_oldest(const Queue *queue)
{
    CommandBuffer *commands = oldest;
    while (commands && commands->base.parts[0] != &queue->base)
        commands = commands->next;
    if (commands)
        scheduler_want(commands);
}
