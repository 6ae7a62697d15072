#include "runtime/observe/sanitizer.h"

#include "support/file.h"
#include "support/map.h"
#include "support/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

unsigned sanitizer_checks;

static int log_file = STDERR_FILENO, tally_file = -1;

static cudaError_t open_setting(const char *name, int *file)
{
    const char *path = setting(name);
    if (path && string_equals(path, "-"))
        *file = STDOUT_FILENO;
    else if (path && (*file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) < 0)
        return runtime_report(cudaErrorInitializationError, "cannot open CUPEL_%s, %s: %s", name,
                              path, strerror(errno));
    return cudaSuccess;
}

static void tally(char mark)
{
    if (tally_file >= 0)
        file_write_descriptor(tally_file, (Bytes){(const uint8_t *)&mark, 1});
}

cudaError_t sanitizer_open(void)
{
    const char *names = setting("SANITIZE");
    if (!names)
        return cudaSuccess;
    unsigned checks = checks_named(names);
    if (!checks)
        return runtime_report(cudaErrorInitializationError,
                              "CUPEL_SANITIZE is '%s', but must list some of " CHECK_NAMES, names);
    if (!string_equals(device_chosen_name(), "cpu"))
        return runtime_report(cudaErrorInitializationError,
                              "the sanitizer does not run on the %s device; use CUPEL_DEVICE=cpu",
                              device_chosen_name());
    TRY(open_setting("SANITIZE_LOG", &log_file));
    TRY(open_setting("SANITIZE_TALLY", &tally_file));
    sanitizer_checks = checks;
    tally(TALLY_STARTED);
    return cudaSuccess;
}

bool sanitizer_is_new(const char *key)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Arena arena;
    static Map seen = {.arena = &arena, .string_keys = true};
    pthread_mutex_lock(&lock);
    bool first = !map_get_number(&seen, key);
    if (first)
        map_put_number(&seen, arena_string(&arena, key), 1);
    pthread_mutex_unlock(&lock);
    return first;
}

/* One write, so that threads and processes do not mix. */
void sanitizer_report(const char *text)
{
    Arena arena = {0};
    Text report = {.arena = &arena};
    for (const char *line = text; *line;) {
        int length = (int)strcspn(line, "\n");
        text_format(&report, REPORT_PREFIX " %s%.*s\n", line == text ? "" : "    ", length, line);
        line += length + (line[length] == '\n');
    }
    text_add(&report, REPORT_PREFIX "\n");
    tally(TALLY_FINDING);
    file_write_descriptor(log_file, text_bytes(&report));
    arena_free(&arena);
}
