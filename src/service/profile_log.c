#include "service/profile_log.h"

enum { LOG_VERSION = 1 };

static void put_string(Text *out, const char *string)
{
    wire_put_string(out, string ? string : "");
}

void profile_record_write(Text *out, const ProfileRecord *record)
{
    wire_put_u32(out, LOG_VERSION);
    wire_put_u32(out, record->kind);
    wire_put_u32(out, record->process);
    wire_put_u64(out, record->track);
    wire_put_u64(out, record->start);
    wire_put_u64(out, record->end);
    wire_put_u64(out, record->inner);
    wire_put_u64(out, record->number);
    wire_put_u32(out, record->costs);
    put_string(out, record->name);
    put_string(out, record->group);
    put_string(out, record->reason);
    for (size_t i = 0; i < MOST_DETAILS; i++) {
        put_string(out, record->details[i].key);
        put_string(out, record->details[i].value);
    }
}

bool profile_record_read(WireReader *log, ProfileRecord *record)
{
    if (wire_get_u32(log) != LOG_VERSION)
        return false;
    record->kind = wire_get_u32(log);
    record->process = wire_get_u32(log);
    record->track = wire_get_u64(log);
    record->start = wire_get_u64(log);
    record->end = wire_get_u64(log);
    record->inner = wire_get_u64(log);
    record->number = wire_get_u64(log);
    record->costs = wire_get_u32(log);
    record->name = wire_get_string(log);
    record->group = wire_get_string(log);
    record->reason = wire_get_string(log);
    for (size_t i = 0; i < MOST_DETAILS; i++) {
        record->details[i].key = wire_get_string(log);
        record->details[i].value = wire_get_string(log);
    }
    return !log->failed && record->kind < RECORD_KIND_COUNT && record->start <= record->end &&
           record->inner <= record->end - record->start;
}
