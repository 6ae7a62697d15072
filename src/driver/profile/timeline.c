/* The trace-event format, which Perfetto and chrome://tracing open. Slices on one track must nest,
 * so each stream is a track, and so is each NVTX domain of each thread. */
#include "driver/profile/profile.h"

#include "support/map.h"

#include <inttypes.h>

typedef struct {
    size_t number;
    const ProfileRecord *first;
    LIST(const ProfileRecord *) pushed;
} Track;

typedef struct {
    Text *out;
    Arena *arena;
    Text key;
    uint64_t origin, end;
    const char *separator;
    Map tracks_by_key, names, processes, open_ranges;
    LIST(Track *) tracks;
} Timeline;

/* The length of the UTF-8 character at `c`, or 0 if there is none. */
static size_t character_length(const uint8_t *c)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*c < 0x80)
        return 1;
    size_t length = *c < 0xc0 || *c >= 0xf8 ? 0 : 2 + (*c >= 0xe0) + (*c >= 0xf0);
    uint32_t code = *c & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3f);
    }
    return code < least[length] || code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? 0 : length;
}

static void add_string(Text *out, const char *string)
{
    text_add(out, "\"");
    for (const uint8_t *c = (const uint8_t *)string; *c;) {
        size_t length = character_length(c);
        if (!length || *c < ' ' || *c == '"' || *c == '\\')
            text_format(out, "\\u%04x", length ? *c : 0xfffd);
        else
            text_append(out, c, length);
        c += length ? length : 1;
    }
    text_add(out, "\"");
}

static void add_time(Text *out, const char *key, uint64_t nanoseconds)
{
    text_format(out, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
                (unsigned)(nanoseconds % 1000));
}

/* The caller closes the brace. */
static void open_event(Timeline *timeline, const char *phase, const char *name, uint32_t process,
                       size_t track)
{
    text_format(timeline->out,
                "%s{\"ph\":\"%s\",\"pid\":%u,\"tid\":%zu,\"name\":", timeline->separator, phase,
                process, track);
    add_string(timeline->out, name);
    timeline->separator = ",\n";
}

static void add_name(Timeline *timeline, const char *what, uint32_t process, size_t track,
                     const char *name)
{
    open_event(timeline, "M", what, process, track);
    text_add(timeline->out, ",\"args\":{\"name\":");
    add_string(timeline->out, name);
    text_add(timeline->out, "}}");
}

static bool is_on_stream(const ProfileRecord *record)
{
    return record->kind <= RECORD_STREAM_NAME;
}

static const char *domain_of(const ProfileRecord *record)
{
    return is_on_stream(record) ? "" : record->group;
}

/* Valid until the next call. */
static const char *key_of(Timeline *timeline, const ProfileRecord *record, uint64_t id,
                          const char *domain)
{
    timeline->key.size = 0;
    text_format(&timeline->key, "%u %d %" PRIu64 " %s", record->process, is_on_stream(record), id,
                domain);
    return timeline->key.data;
}

static Track *find_track(Timeline *timeline, const ProfileRecord *record)
{
    const char *key = key_of(timeline, record, record->track, domain_of(record));
    Track *track = map_get(&timeline->tracks_by_key, key);
    if (!track) {
        track = ARENA_NEW(timeline->arena, Track, 1);
        LIST_PUSH(timeline->arena, &timeline->tracks, track);
        *track = (Track){.number = timeline->tracks.count, .first = record};
        map_put(&timeline->tracks_by_key, arena_string(timeline->arena, key), track);
    }
    return track;
}

static void add_details(Text *out, const ProfileRecord *record)
{
    const char *separator = "";
    text_add(out, ",\"args\":{");
    if (is_on_stream(record)) {
        text_format(out, "\"%s\":%" PRIu64,
                    record->kind == RECORD_KERNEL ? "shared bytes" : "bytes", record->number);
        separator = ",";
    }
    if (*record->group) {
        text_format(out, "%s\"%s\":", separator, is_on_stream(record) ? "variant" : "domain");
        add_string(out, record->group);
        separator = ",";
    }
    for (size_t i = 0; i < MOST_DETAILS; i++) {
        if (!*record->details[i].value)
            continue;
        text_add(out, separator);
        add_string(out, record->details[i].key);
        text_add(out, ":");
        add_string(out, record->details[i].value);
        separator = ",";
    }
    text_add(out, "}");
}

/* A slice ("X"), a mark ("i"), or an end of a range that need not nest ("b", "e"). */
static void add_event(Timeline *timeline, const char *phase, const ProfileRecord *record,
                      uint64_t start, uint64_t end)
{
    static const char *const categories[RECORD_KIND_COUNT] = {[RECORD_KERNEL] = "kernel",
                                                              [RECORD_TRANSFER] = "transfer",
                                                              [RECORD_COMPILATION] = "compile"};
    Text *out = timeline->out;
    const char *name = record->kind == RECORD_COMPILATION
                           ? arena_format(timeline->arena, "load %s", record->name)
                           : record->name;
    open_event(timeline, phase, name, record->process, find_track(timeline, record)->number);
    text_format(out, ",\"cat\":\"%s\"",
                categories[record->kind] ? categories[record->kind] : "nvtx");
    add_time(out, "ts", start - timeline->origin);
    if (*phase == 'X')
        add_time(out, "dur", end - start);
    else if (*phase == 'i')
        text_add(out, ",\"s\":\"t\"");
    else
        text_format(out, ",\"id2\":{\"local\":\"0x%" PRIx64 "\"}", record->number);
    add_details(out, record);
    text_add(out, "}");
}

static void pop(Timeline *timeline, Track *track, uint64_t time)
{
    if (!track->pushed.count)
        return;
    const ProfileRecord *pushed = track->pushed.items[--track->pushed.count];
    add_event(timeline, "X", pushed, pushed->start, time);
}

static void end_range(Timeline *timeline, const ProfileRecord *record, uint64_t time)
{
    const char *key = key_of(timeline, record, record->number, "");
    const ProfileRecord *started = map_get(&timeline->open_ranges, key);
    if (!started)
        return;
    map_put(&timeline->open_ranges, arena_string(timeline->arena, key), NULL);
    add_event(timeline, "e", started, time, time);
}

static void remember(Timeline *timeline, Map *map, const ProfileRecord *record, uint64_t id)
{
    map_put(map, arena_string(timeline->arena, key_of(timeline, record, id, "")), (void *)record);
}

static void add_record(Timeline *timeline, const ProfileRecord *record)
{
    switch (record->kind) {
    case RECORD_STREAM_NAME:
    case RECORD_THREAD_NAME: remember(timeline, &timeline->names, record, record->track); break;
    case RECORD_MARK: add_event(timeline, "i", record, record->start, record->end); break;
    case RECORD_PUSH: {
        Track *track = find_track(timeline, record);
        LIST_PUSH(timeline->arena, &track->pushed, record);
        break;
    }
    case RECORD_POP: pop(timeline, find_track(timeline, record), record->start); break;
    case RECORD_RANGE_START:
        remember(timeline, &timeline->open_ranges, record, record->number);
        add_event(timeline, "b", record, record->start, record->end);
        break;
    case RECORD_RANGE_END: end_range(timeline, record, record->start); break;
    default: add_event(timeline, "X", record, record->start, record->end);
    }
}

static void name_track(Timeline *timeline, const Track *track, const char *program)
{
    const ProfileRecord *first = track->first;
    const ProfileRecord *given =
        map_get(&timeline->names, key_of(timeline, first, first->track, ""));
    const char *name = given
                           ? given->name
                           : arena_format(timeline->arena, "%s %" PRIu64,
                                          is_on_stream(first) ? "stream" : "thread", first->track);
    if (*domain_of(first))
        name = arena_format(timeline->arena, "%s: %s", name, domain_of(first));
    add_name(timeline, "thread_name", first->process, track->number, name);

    const char *process = arena_format(timeline->arena, "%u", first->process);
    if (!map_get_number(&timeline->processes, process))
        add_name(timeline, "process_name", first->process, 0, program);
    map_put_number(&timeline->processes, process, 1);
}

void profile_write_timeline(Text *out, RecordList records, const char *program)
{
    Arena *arena = out->arena;
    const Map empty = {.arena = arena, .string_keys = true};
    Timeline timeline = {.out = out,
                         .arena = arena,
                         .key.arena = arena,
                         .origin = UINT64_MAX,
                         .separator = "",
                         .tracks_by_key = empty,
                         .names = empty,
                         .processes = empty,
                         .open_ranges = empty};
    /* Names have no time. */
    FOR_EACH (record, records) {
        if (record->start && record->start < timeline.origin)
            timeline.origin = record->start;
        if (record->end > timeline.end)
            timeline.end = record->end;
    }

    text_add(out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n");
    FOR_EACH (record, records)
        add_record(&timeline, record);
    /* What the program left open ends with it. */
    FOR_EACH (record, records)
        if (record->kind == RECORD_RANGE_START)
            end_range(&timeline, record, timeline.end);
    FOR_EACH (track, timeline.tracks) {
        while ((*track)->pushed.count)
            pop(&timeline, *track, timeline.end);
        name_track(&timeline, *track, program);
    }
    text_add(out, "\n]}\n");
}
