#include "runtime/profile/log.h"

#include "runtime/runtime.h"
#include "support/file.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int log_file = -1;
static bool ranged;
static atomic_bool recording;

static void open_log(void)
{
    const char *path = setting("PROFILE");
    ranged = setting_enabled("PROFILE_RANGE");
    recording = !ranged;
    if (path && (log_file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0)
        runtime_say("cannot open the profile %s: %s; use cupel profile, which sets CUPEL_PROFILE",
                    path, strerror(errno));
}

bool profile_is_on(void)
{
    static pthread_once_t opened = PTHREAD_ONCE_INIT;
    pthread_once(&opened, open_log);
    return log_file >= 0;
}

bool profile_is_recording(void)
{
    return profile_is_on() && recording;
}

void profile_set_recording(bool wanted)
{
    if (profile_is_on() && ranged)
        recording = wanted;
}

/* One write for each record, so that processes do not mix and a crash loses none. */
void profile_append(ProfileRecord record)
{
    static atomic_bool failed;
    if (failed)
        return;
    Arena arena = {0};
    Text encoded = {.arena = &arena};
    record.process = (uint32_t)getpid();
    profile_record_write(&encoded, &record);
    if (!file_write_descriptor(log_file, text_bytes(&encoded)) && !atomic_exchange(&failed, true))
        runtime_say("the profile ends here: %s; make room under TMPDIR", strerror(errno));
    arena_free(&arena);
}

uint64_t profile_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t profile_thread(void)
{
#ifdef __APPLE__
    uint64_t thread = 0;
    pthread_threadid_np(NULL, &thread);
    return thread;
#else
    return (uint64_t)gettid();
#endif
}
