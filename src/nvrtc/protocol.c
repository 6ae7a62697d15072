#include "nvrtc/protocol.h"

enum { RTC_PROTOCOL_VERSION = 1 };

static void put_list(Text *out, StringList list)
{
    wire_put_u32(out, (uint32_t)list.count);
    FOR_EACH (item, list)
        wire_put_string(out, *item);
}

static StringList get_list(Arena *arena, WireReader *reader)
{
    StringList list = {0};
    for (uint32_t count = wire_get_count(reader); count; count--)
        LIST_PUSH(arena, &list, wire_get_string(reader));
    return list;
}

Bytes rtc_request_write(Arena *arena, const RtcRequest *request)
{
    Text out = {.arena = arena};
    wire_put_u32(&out, RTC_PROTOCOL_VERSION);
    wire_put_string(&out, request->folder);
    wire_put_string(&out, request->name);
    wire_put_string(&out, request->source);
    put_list(&out, request->options);
    put_list(&out, request->header_names);
    put_list(&out, request->headers);
    put_list(&out, request->expressions);
    return text_bytes(&out);
}

bool rtc_request_read(Arena *arena, Bytes encoded, RtcRequest *request)
{
    WireReader reader = {.rest = encoded};
    if (wire_get_u32(&reader) != RTC_PROTOCOL_VERSION)
        return false;
    request->folder = wire_get_string(&reader);
    request->name = wire_get_string(&reader);
    request->source = wire_get_string(&reader);
    request->options = get_list(arena, &reader);
    request->header_names = get_list(arena, &reader);
    request->headers = get_list(arena, &reader);
    request->expressions = get_list(arena, &reader);
    return !reader.failed && request->headers.count == request->header_names.count;
}

Bytes rtc_answer_write(Arena *arena, const RtcAnswer *answer)
{
    Text out = {.arena = arena};
    wire_put_u32(&out, answer->status);
    wire_put_bytes(&out, answer->log);
    wire_put_bytes(&out, answer->ptx);
    wire_put_bytes(&out, answer->cubin);
    wire_put_bytes(&out, answer->lto);
    put_list(&out, answer->lowered_names);
    return text_bytes(&out);
}

bool rtc_answer_read(Arena *arena, Bytes encoded, RtcAnswer *answer)
{
    WireReader reader = {.rest = encoded};
    answer->status = wire_get_u32(&reader);
    answer->log = wire_get_bytes(&reader);
    answer->ptx = wire_get_bytes(&reader);
    answer->cubin = wire_get_bytes(&reader);
    answer->lto = wire_get_bytes(&reader);
    answer->lowered_names = get_list(arena, &reader);
    return !reader.failed && answer->status <= RTC_BAD_OPTION;
}
