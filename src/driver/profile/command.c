/* `cupel profile`: runs a program that records what it does, and then shows the records. */
#include "driver/profile/profile.h"

#include "device/device.h"
#include "driver/build.h"
#include "driver/supervise.h"
#include "driver/tools.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *timeline, *capture;
    bool wants_capture, ranged;
    StringList command;
} Request;

static bool parse(Arena *arena, StringList words, Request *request)
{
    size_t i = 0;
    while (i < words.count && words.items[i][0] == '-') {
        const char *word = words.items[i++];
        if (string_equals(word, "--"))
            break;
        if (string_equals(word, "-o") && i < words.count)
            request->timeline = words.items[i++];
        else if (string_equals(word, "--range"))
            request->ranged = true;
        else if (string_equals(word, "--capture"))
            request->wants_capture = true;
        else if (string_starts_with(word, "--capture="))
            request->capture = word + strlen("--capture=");
        else if (!string_equals(word, "-o"))
            return report_fatal("Unknown option '%s'", word);
    }
    if (i == words.count)
        return report_fatal("No program to profile");
    request->command = (StringList){.items = words.items + i, .count = words.count - i};
    const char *program = path_name(words.items[i]);
    if (!request->timeline)
        request->timeline = arena_format(arena, "%s.trace.json", program);
    if (request->wants_capture && !request->capture)
        request->capture = arena_format(arena, "%s.gputrace", program);
    return true;
}

/* Before a run that may be long. */
static bool check_outputs(Arena *arena, const Request *request)
{
    const char *timeline = request->timeline, *capture = request->capture;
    if (file_is_same(timeline, request->command.items[0]))
        return report_fatal("The output would overwrite input file '%s'", timeline);
    if (access(file_exists(timeline) ? timeline : path_parent(arena, timeline), W_OK) != 0)
        return report_fatal("Could not write '%s': %s", timeline, strerror(errno));
    if (!capture)
        return true;
    if (!string_equals(device_chosen_name(), "metal"))
        return report_fatal("--capture needs the metal device, not %s", device_chosen_name());
    if (!string_ends_with(capture, ".gputrace"))
        return report_fatal("Metal needs '%s' to end in .gputrace", capture);
    return !file_exists(capture) ||
           report_fatal("'%s' exists; remove it, or name another with --capture=", capture);
}

static int run_program(Arena *arena, const Request *request, const char *log)
{
    setenv("CUPEL_PROFILE", supervise_absolute(arena, log), 1);
    setenv("CUPEL_NVTX_LIBRARY",
           supervise_absolute(arena, toolkit_path(arena, HOST_IS_APPLE ? "lib/libcupel.dylib"
                                                                       : "lib/libcupel.so")),
           1);
    supervise_set("CUPEL_PROFILE_RANGE", request->ranged ? "1" : NULL);
    supervise_set("CUPEL_CAPTURE",
                  request->capture ? supervise_absolute(arena, request->capture) : NULL);
    if (request->capture)
        setenv("MTL_CAPTURE_ENABLED", "1", 1);
    return supervise_run(arena, request->command);
}

static RecordList read_records(Arena *arena, Bytes log)
{
    RecordList records = {0};
    Map readable = {.arena = arena, .string_keys = true};
    for (WireReader reader = {.rest = log}; reader.rest.size;) {
        ProfileRecord record;
        if (!profile_record_read(&reader, &record)) {
            report_warning("The profile is cut short after %zu records", records.count);
            break;
        }
        if (record.kind == RECORD_KERNEL || record.kind == RECORD_COMPILATION) {
            if (!map_get(&readable, record.name))
                map_put(&readable, record.name, (void *)compiler_demangle(arena, record.name));
            record.name = map_get(&readable, record.name);
        }
        LIST_PUSH(arena, &records, record);
    }
    return records;
}

static bool show(Arena *arena, const Request *request, RecordList records)
{
    Text summary = {.arena = arena}, timeline = {.arena = arena};
    profile_summarise(&summary, records);
    fputs(text_string(&summary), stderr);
    profile_write_timeline(&timeline, records, path_name(request->command.items[0]));
    if (!file_write(request->timeline, text_bytes(&timeline)))
        return report_fatal("Could not write '%s': %s", request->timeline, strerror(errno));
    fprintf(stderr, "\nTimeline, for Perfetto: %s\n", request->timeline);
    if (request->capture && !file_exists(request->capture))
        return report_fatal("The program wrote no GPU trace");
    if (request->capture)
        fprintf(stderr, "GPU trace, for Xcode: %s\n", request->capture);
    return true;
}

int tool_profile(Arena *arena, StringList words)
{
    Request request = {0};
    if (!parse(arena, words, &request) || !check_outputs(arena, &request))
        return 1;
    const char *folder = directory_create_temporary(arena, "cupel");
    if (!folder)
        return !report_fatal("Could not make a folder under TMPDIR: %s", strerror(errno));

    const char *path = arena_format(arena, "%s/records", folder);
    Bytes log;
    int status = file_write(path, string_bytes("")) ? run_program(arena, &request, path) : 1;
    bool recorded = file_read(arena, path, &log) ||
                    report_fatal("Could not keep the profile in '%s': %s", path, strerror(errno));
    directory_remove(folder);
    /* A program that failed before it did anything has said all that there is to say. */
    if (recorded && status && !log.size)
        return status;
    bool shown = recorded && show(arena, &request, read_records(arena, log));
    return status ? status : !shown;
}
