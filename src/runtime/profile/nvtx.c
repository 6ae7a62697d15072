/* The tool's side of nvtx3/nvToolsExt.h, which finds it only under `cupel profile`. It works
 * without a device, so it has a lock of its own. */
#include "runtime/api.h"
#include "runtime/profile/log.h"
#include "runtime/stream.h"
#include "support/map.h"

#include <inttypes.h>
#include <nvtx3/nvToolsExt.h>

typedef struct nvtxDomainRegistration_st {
    const char *name;
    bool tracks_depth;
    pthread_key_t depth; /* of each thread's pushed ranges */
    Map categories;      /* names, by number + 1 */
} Domain;

/* Handles are valid for as long as the process lives. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena handles;
static Map domains = {.arena = &handles, .string_keys = true};
static Map strings = {.arena = &handles, .string_keys = true};

static const char *from_wide(Arena *arena, const wchar_t *wide)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    Text text = {.arena = arena};
    for (; *wide; wide++) {
        uint32_t code = (uint32_t)*wide <= 0x10ffff ? (uint32_t)*wide : 0xfffd;
        int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        text_append(&text, &(uint8_t){leads[following] | code >> 6 * following}, 1);
        while (following--)
            text_append(&text, &(uint8_t){0x80 | (code >> 6 * following & 0x3f)}, 1);
    }
    return text_string(&text);
}

static const char *message_of(Arena *arena, const nvtxEventAttributes_t *event)
{
    if (!event->message.ascii)
        return "";
    switch (event->messageType) {
    case NVTX_MESSAGE_TYPE_ASCII: return event->message.ascii;
    case NVTX_MESSAGE_TYPE_UNICODE: return from_wide(arena, event->message.unicode);
    case NVTX_MESSAGE_TYPE_REGISTERED: return (const char *)event->message.registered;
    default: return "";
    }
}

static const char *payload_of(Arena *arena, const nvtxEventAttributes_t *event)
{
    const union payload_t *payload = &event->payload;
    switch (event->payloadType) {
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT64:
        return arena_format(arena, "%" PRIu64, payload->ullValue);
    case NVTX_PAYLOAD_TYPE_INT64: return arena_format(arena, "%" PRId64, payload->llValue);
    case NVTX_PAYLOAD_TYPE_DOUBLE: return arena_format(arena, "%.17g", payload->dValue);
    case NVTX_PAYLOAD_TYPE_UNSIGNED_INT32: return arena_format(arena, "%u", payload->uiValue);
    case NVTX_PAYLOAD_TYPE_INT32: return arena_format(arena, "%d", payload->iValue);
    case NVTX_PAYLOAD_TYPE_FLOAT: return arena_format(arena, "%.9g", payload->fValue);
    default: return NULL;
    }
}

static const char *intern(const char *text)
{
    char *kept = map_get(&strings, text);
    if (!kept) {
        kept = arena_string(&handles, text);
        map_put(&strings, kept, kept);
    }
    return kept;
}

static Domain *find_domain(const char *name)
{
    Domain *domain = map_get(&domains, name);
    if (domain)
        return domain;
    domain = ARENA_NEW(&handles, Domain, 1);
    *domain = (Domain){.name = intern(name), .categories.arena = &handles};
    domain->tracks_depth = pthread_key_create(&domain->depth, NULL) == 0;
    map_put(&domains, domain->name, domain);
    return domain;
}

static const char *category_of(Arena *arena, const Domain *domain, uint32_t category)
{
    const char *name = map_get(&domain->categories, pointer_to(category + UINT64_C(1)));
    return name || !category ? name : arena_format(arena, "%u", category);
}

static void record(Arena *arena, RecordKind kind, const Domain *domain,
                   const nvtxEventAttributes_t *event, uint64_t id)
{
    uint64_t now = profile_now();
    const char *color =
        event->colorType == NVTX_COLOR_ARGB ? arena_format(arena, "#%08x", event->color) : NULL;
    profile_append((ProfileRecord){
        .kind = kind,
        .track = profile_thread(),
        .start = now,
        .end = now,
        .number = id,
        .name = message_of(arena, event),
        .group = domain->name,
        .details = {{"category", category_of(arena, domain, event->category)},
                    {"payload", payload_of(arena, event)},
                    {"color", color}},
    });
}

/* Gives the level of the range that starts or ends. */
static int64_t change_depth(const Domain *domain, int change)
{
    if (!domain->tracks_depth)
        return NVTX_NO_PUSH_POP_TRACKING;
    int64_t depth = (int64_t)address_of(pthread_getspecific(domain->depth));
    if (depth + change >= 0)
        pthread_setspecific(domain->depth, pointer_to((uint64_t)(depth + change)));
    return change > 0 ? depth : depth - 1;
}

static uint64_t answer(Arena *arena, int call, Domain *domain, const nvtxEventAttributes_t *event,
                       uint64_t number)
{
    static uint64_t last_range;
    const char *message = message_of(arena, event);
    switch (call) {
    case __CUPEL_NVTX_MARK: record(arena, RECORD_MARK, domain, event, 0); return 0;
    case __CUPEL_NVTX_PUSH:
        record(arena, RECORD_PUSH, domain, event, 0);
        return (uint64_t)change_depth(domain, 1);
    case __CUPEL_NVTX_POP:
        record(arena, RECORD_POP, domain, event, 0);
        return (uint64_t)change_depth(domain, -1);
    case __CUPEL_NVTX_START:
        record(arena, RECORD_RANGE_START, domain, event, ++last_range);
        return last_range;
    case __CUPEL_NVTX_END: record(arena, RECORD_RANGE_END, domain, event, number); return 0;
    case __CUPEL_NVTX_DOMAIN: return address_of(find_domain(message));
    case __CUPEL_NVTX_STRING: return address_of(intern(message));
    case __CUPEL_NVTX_NAME_CATEGORY:
        map_put(&domain->categories, pointer_to(number + 1), (void *)intern(message));
        return 0;
    case __CUPEL_NVTX_NAME_THREAD:
        profile_append(
            (ProfileRecord){.kind = RECORD_THREAD_NAME, .track = number, .name = message});
        return 0;
    default: return 0;
    }
}

static void name_stream(cudaStream_t handle, const char *name)
{
    Stream *stream;
    if (api_enter(NEEDS_CONTEXT) && stream_find(handle, &stream) == cudaSuccess)
        profile_append(
            (ProfileRecord){.kind = RECORD_STREAM_NAME, .track = stream->id, .name = name});
    api_leave(cudaSuccess);
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void leave_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void prepare_for_fork(void)
{
    pthread_atfork(take_lock, leave_lock, leave_lock);
}

EXPORT __cupel_nvtx_tool cupel_nvtx_tool;

uint64_t cupel_nvtx_tool(int call, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event,
                         uint64_t number)
{
    static const nvtxEventAttributes_t no_event;
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    if (!profile_is_on())
        return 0;
    pthread_once(&prepared, prepare_for_fork);
    event = event ? event : &no_event;
    Arena arena = {0};
    uint64_t result = 0;
    if (call == __CUPEL_NVTX_NAME_STREAM) {
        name_stream(pointer_to(number), message_of(&arena, event));
    } else {
        take_lock();
        result = answer(&arena, call, domain ? domain : find_domain(""), event, number);
        leave_lock();
    }
    arena_free(&arena);
    return result;
}
