#include "driver/sanitize.h"

#include "driver/build.h"
#include "driver/supervise.h"
#include "service/sanitizing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STANDARD_OUTPUT "-"

typedef struct {
    const char *tools, *log; /* NULL for standard error */
    bool leaks, shared_reads, needs_cuda;
    int error_status;
    StringList command;
} Request;

/* These of NVIDIA's options choose how much is printed, or tune what has no counterpart. */
static bool is_ignored(const char *name)
{
    static const char *const names[] = {
        "--check-exit-code",
        "--demangle",
        "--destroy-on-device-error",
        "--force-blocking-launches",
        "--launch-timeout",
        "--padding",
        "--print-level",
        "--print-limit",
        "--racecheck-report",
        "--report-api-errors",
        "--show-backtrace",
        "--target-processes",
        "--track-stream-ordered-races",
    };
    return words_contain((StringList){(const char **)names, COUNT_OF(names), 0}, name);
}

static bool read_choice(const char *name, const char *value, const char *yes, bool *choice)
{
    *choice = string_equals(value, yes);
    return *choice || string_equals(value, "no") ||
           report_fatal("Value '%s' is not defined for %s; use %s or no", value, name, yes);
}

static bool apply(Request *request, const char *name, const char *value)
{
    if (string_equals(name, "--tool")) {
        request->tools = value;
        return checks_named(value) ||
               report_fatal("Value '%s' is not defined for --tool; use some of " TOOL_NAMES, value);
    }
    if (string_equals(name, "--leak-check"))
        return read_choice(name, value, "full", &request->leaks);
    if (string_equals(name, "--initcheck-address-space")) {
        request->shared_reads = string_equals(value, "all") || string_equals(value, "shared");
        return request->shared_reads || string_equals(value, "global") ||
               report_fatal("Value '%s' is not defined for %s; use global or all", value, name);
    }
    if (string_equals(name, "--require-cuda-init"))
        return read_choice(name, value, "yes", &request->needs_cuda);
    if (string_equals(name, "--log-file")) {
        request->log = value;
        return *value || report_fatal("--log-file needs a file");
    }
    if (!string_equals(name, "--error-exitcode"))
        return is_ignored(name) || report_fatal("Unknown option '%s'", name);
    char *end;
    long status = strtol(value, &end, 10);
    request->error_status = (int)status;
    return (*value && !*end && status >= 0 && status <= UINT8_MAX) ||
           report_fatal("--error-exitcode needs a number from 0 to 255, not '%s'", value);
}

static bool parse(Arena *arena, StringList words, Request *request)
{
    size_t i = 0;
    while (i < words.count && words.items[i][0] == '-') {
        const char *name = words.items[i++], *equals = strchr(name, '=');
        const char *value = equals ? equals + 1 : i < words.count ? words.items[i] : "";
        if (string_equals(name, "--"))
            break;
        if (equals)
            name = arena_copy(arena, name, (size_t)(equals - name));
        else if (string_equals(name, "--leak-check") && !string_equals(value, "full") &&
                 !string_equals(value, "no"))
            value = "full";
        else
            i++;
        if (!apply(request, name, value))
            return false;
    }
    if (i >= words.count)
        return report_fatal("No program to check");
    request->command = (StringList){.items = words.items + i, .count = words.count - i};
    return true;
}

/* The program's processes append to it too. */
static int open_log(const Request *request)
{
    const char *path = request->log;
    if (!path || string_equals(path, STANDARD_OUTPUT))
        return path ? STDOUT_FILENO : STDERR_FILENO;
    if (file_is_same(path, request->command.items[0])) {
        report_fatal("The output would overwrite input file '%s'", path);
        return -1;
    }
    int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0)
        report_fatal("Could not write '%s': %s", path, strerror(errno));
    return log;
}

static int run_program(Arena *arena, const Request *request, const char *tally)
{
    const char *log = request->log;
    supervise_set("CUPEL_DEVICE", "cpu");
    supervise_set("CUPEL_SANITIZE",
                  arena_format(arena, "%s%s%s", request->tools, request->leaks ? ",leakcheck" : "",
                               request->shared_reads ? ",sharedinit" : ""));
    supervise_set("CUPEL_SANITIZE_TALLY", supervise_absolute(arena, tally));
    supervise_set("CUPEL_SANITIZE_LOG", log && !string_equals(log, STANDARD_OUTPUT)
                                            ? supervise_absolute(arena, log)
                                            : log);
    return supervise_run(arena, request->command);
}

static int conclude(const Request *request, int log, Bytes tally, int status)
{
    size_t count = 0;
    for (size_t i = 0; i < tally.size; i++)
        count += tally.data[i] == TALLY_FINDING;
    if (!tally.size && request->needs_cuda) {
        report_fatal("'%s' made no use of cupel's runtime, so nothing was checked",
                     request->command.items[0]);
        return status ? status : 1;
    }
    const char *plural = count == 1 ? "" : "s";
    if (checks_named(request->tools) == CHECK_RACES)
        dprintf(log,
                REPORT_PREFIX
                " RACECHECK SUMMARY: %zu hazard%s displayed (%zu error%s, 0 warnings)\n",
                count, plural, count, plural);
    else
        dprintf(log, REPORT_PREFIX " ERROR SUMMARY: %zu error%s\n", count, plural);
    return count && request->error_status ? request->error_status : status;
}

static int sanitize(Arena *arena, StringList words, const char *tools, const char *log_path)
{
    Request request = {.tools = tools, .log = log_path, .needs_cuda = true, .error_status = 1};
    int log = parse(arena, words, &request) ? open_log(&request) : -1;
    if (log < 0)
        return 1;
    const char *folder = directory_create_temporary(arena, "cupel");
    if (!folder)
        return !report_fatal("Could not make a folder under TMPDIR: %s", strerror(errno));

    const char *path = arena_format(arena, "%s/tally", folder);
    Bytes tally;
    int status = file_write(path, string_bytes("")) ? run_program(arena, &request, path) : 1;
    bool counted = file_read(arena, path, &tally) ||
                   report_fatal("Could not count the errors in '%s': %s", path, strerror(errno));
    directory_remove(folder);
    return counted ? conclude(&request, log, tally, status) : 1;
}

int tool_sanitize(Arena *arena, StringList words)
{
    return sanitize(arena, words, TOOL_NAMES, NULL);
}

int tool_compute_sanitizer(Arena *arena, StringList words)
{
    const char *first = words.count ? words.items[0] : "";
    if (string_equals(first, "--version") || string_equals(first, "-v"))
        return puts("compute-sanitizer of cupel " CUPEL_VERSION) < 0;
    if (string_equals(first, "--help") || string_equals(first, "-h"))
        return puts("Usage: compute-sanitizer [--tool memcheck|racecheck|synccheck|initcheck]\n"
                    "    [--leak-check full] [--log-file FILE] [--error-exitcode STATUS]\n"
                    "    [--require-cuda-init no] PROGRAM [ARGUMENTS]") < 0;
    return sanitize(arena, words, "memcheck", STANDARD_OUTPUT);
}
