#include "runtime/compiling.h"

#include "runtime/profile/log.h"

enum { NANOSECONDS = 1000000000, TICK_MILLISECONDS = 100 };

/* Of those that are compiled at once, the first is watched. */
static const Kernel *watched;
static bool has_watcher, has_told;

static bool is_overdue(const Kernel *kernel)
{
    return kernel->compile_time + (profile_now() - kernel->compile_start) >=
           (uint64_t)runtime.compile_notice * NANOSECONDS;
}

static void *watch(void *unused)
{
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    runtime_lock();
    do
        runtime_sleep(&never, TICK_MILLISECONDS);
    while (watched && !is_overdue(watched));
    if (watched) {
        has_told = true;
        runtime_say("still compiling %.200s for its first launch; later runs find it in the cache",
                    watched->image->name);
    }
    has_watcher = false;
    runtime_unlock();
    return unused;
}

void begin_compiling(Kernel *kernel)
{
    kernel->compiling = true;
    kernel->compile_start = profile_now();
    if (!watched && !has_told && runtime.compile_notice) {
        pthread_t thread;
        watched = kernel;
        if (!has_watcher && (has_watcher = pthread_create(&thread, NULL, watch, NULL) == 0))
            pthread_detach(thread);
    }
    runtime_unlock();
}

void end_compiling(Kernel *kernel)
{
    runtime_lock();
    uint64_t now = profile_now();
    if (profile_is_recording())
        profile_append((ProfileRecord){.kind = RECORD_COMPILATION,
                                       .track = profile_thread(),
                                       .start = kernel->compile_start,
                                       .end = now,
                                       .name = kernel->image->name});
    if (watched == kernel)
        watched = NULL;
    kernel->compile_time += now - kernel->compile_start;
    kernel->compiling = false;
    runtime_notify();
}
