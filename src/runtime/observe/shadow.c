#include "runtime/observe/shadow.h"

#include "runtime/observe/marks.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PADDING = 64 << 10,
    MOST_WITHHELD = 256 << 20,
    FURTHEST_NEIGHBOUR = 1 << 30,
};

typedef TAILQ_HEAD(, Extent) ExtentList;

/* Guards all of these. It is taken after the runtime's lock, or without it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static RangeSet ranges;
static ExtentList present = TAILQ_HEAD_INITIALIZER(present);
static ExtentList withheld = TAILQ_HEAD_INITIALIZER(withheld); /* oldest first */
static ExtentList gone = TAILQ_HEAD_INITIALIZER(gone);
static uint64_t withheld_bytes;
static unsigned readers;
static bool has_failed; /* a context has, and so refused to free */

static void unlock(void)
{
    for (Extent *extent; !readers && (extent = TAILQ_FIRST(&gone));) {
        TAILQ_REMOVE(&gone, extent, link);
        free((void *)extent->written);
        free(extent->allocated.text);
        free(extent->freed.text);
        free(extent);
    }
    pthread_mutex_unlock(&lock);
}

void shadow_enter(void)
{
    pthread_mutex_lock(&lock);
    readers++;
    unlock();
}

void shadow_leave(void)
{
    pthread_mutex_lock(&lock);
    readers--;
    unlock();
}

Extent *shadow_find(uint64_t address)
{
    pthread_mutex_lock(&lock);
    Extent *extent = ranges_owner(&ranges, address);
    unlock();
    return extent;
}

static void drop(Extent *extent)
{
    ranges_remove(&ranges, &extent->range);
    TAILQ_REMOVE(extent->withheld ? &withheld : &present, extent, link);
    TAILQ_INSERT_TAIL(&gone, extent, link);
    extent->state = EXTENT_GONE;
}

/* Like an arena, it has no way to go on without memory. */
static void *allocate_zeros(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        runtime_say("the sanitizer is out of memory");
        abort();
    }
    return memory;
}

/* Only what kernels have freed can still lie there. */
static Extent *insert(uint64_t address, uint64_t size)
{
    for (Range *stale; (stale = ranges_overlapping(&ranges, address, size));)
        drop(stale->owner);
    Extent *extent = allocate_zeros(1, sizeof *extent);
    ranges_insert(&ranges, &extent->range, address, size, extent);
    TAILQ_INSERT_TAIL(&present, extent, link);
    return extent;
}

static void track_writes(Extent *extent)
{
    if (sanitizer_checks & CHECK_INITIALISATION && !extent->written)
        extent->written = allocate_zeros(extent_mark_words(extent), sizeof *extent->written);
}

void shadow_copy(uint64_t to, uint64_t from, uint64_t size)
{
    if (!(sanitizer_checks & CHECK_INITIALISATION))
        return;
    shadow_enter();
    Extent *target = shadow_find(to);
    if (target && target->written)
        extent_copy_marks(target, to, shadow_find(from), from, size);
    shadow_leave();
}

/* What takes effect when a queue comes to it. */
typedef struct {
    void (*apply)(const void *change);
    uint64_t to, from, size;
    bool held;
} Change;

static cudaError_t encode(Stream *stream, void *data)
{
    const Change *change = data;
    DeviceQueue *queue;
    DeviceError error;
    TRY(stream_begin_command(stream, &queue));
    if (!runtime.device->functions->call(queue, change->apply, change, sizeof *change, &error))
        return runtime_report_device(&error);
    return cudaSuccess;
}

static void apply_copy(const void *data)
{
    const Change *change = data;
    shadow_copy(change->to, change->from, change->size);
}

cudaError_t shadow_encode_copy(Stream *stream, uint64_t to, uint64_t from, uint64_t size)
{
    if (!(sanitizer_checks & CHECK_INITIALISATION))
        return cudaSuccess;
    return encode(stream, &(Change){apply_copy, to, from, size, false});
}

uint64_t shadow_padding(uint64_t size)
{
    bool has_room = sanitizer_checks & CHECK_MEMORY && size < heap_available_bytes() / 2;
    return has_room ? smaller(larger(size, HEAP_ALIGNMENT), MOST_PADDING) : 0;
}

void shadow_add(const Allocation *allocation)
{
    if (!sanitizer_checks)
        return;
    pthread_mutex_lock(&lock);
    insert(allocation->pointer, allocation->size);
    unlock();
}

static void set_state(Extent *extent, bool held)
{
    if (held && extent->state == EXTENT_FREED && extent->written)
        extent_mark(extent, extent->range.start, extent->range.size, false);
    extent->state = held ? EXTENT_USABLE : EXTENT_FREED;
}

static void apply_state(const void *data)
{
    const Change *change = data;
    pthread_mutex_lock(&lock);
    Extent *extent = ranges_owner(&ranges, change->to);
    if (extent && extent->pending) {
        extent->pending--;
        set_state(extent, change->held);
    }
    unlock();
}

void shadow_set_held(const Allocation *allocation, bool held, Stream *stream)
{
    if (!sanitizer_checks)
        return;
    Origin here = origin_here();
    pthread_mutex_lock(&lock);
    Extent *extent = ranges_owner(&ranges, allocation->pointer);
    bool waits = stream && (!held || extent->pending);
    *(held ? &extent->allocated : &extent->freed) = here;
    extent->held = held;
    extent->pending += waits;
    /* The host writes the other kinds unseen. */
    if (allocation->kind == MEMORY_DEVICE && held)
        track_writes(extent);
    if (!waits)
        set_state(extent, held);
    unlock();
    /* This fails only with the stream's context, and then no kernel follows. */
    Change change = {.apply = apply_state, .to = allocation->pointer, .held = held};
    if (waits)
        stream_enqueue(stream, (Operation){encode, NULL, &change, sizeof change, RUN_ENCODES});
}

/* A program may leak a million times from one place, which is slow to describe. */
static const char *origin_key(Arena *arena, const Origin *origin)
{
    Text key = {.arena = arena};
    text_add(&key, origin->text ? origin->text : "");
    for (int i = 0; i < origin->caller_count; i++)
        text_format(&key, " %p", origin->callers[i]);
    return text_string(&key);
}

static void check_leak(const Extent *extent)
{
    if (!(sanitizer_checks & CHECK_LEAKS) || !extent->held || has_failed)
        return;
    Arena scratch = {0};
    if (sanitizer_is_new(origin_key(&scratch, &extent->allocated)))
        sanitizer_report(arena_format(&scratch, "Leaked %llu bytes at %p\nallocated at %s",
                                      (unsigned long long)extent->range.size,
                                      pointer_to(extent->range.start),
                                      origin_describe(&scratch, &extent->allocated)));
    arena_free(&scratch);
}

static void withhold_at_most(uint64_t bytes)
{
    while (withheld_bytes > bytes) {
        Extent *oldest = TAILQ_FIRST(&withheld);
        withheld_bytes -= oldest->withheld->size;
        heap_release(oldest->withheld);
        drop(oldest);
    }
}

bool shadow_remove(const Allocation *allocation)
{
    if (!sanitizer_checks)
        return false;
    pthread_mutex_lock(&lock);
    Extent *extent = ranges_owner(&ranges, allocation->pointer);
    check_leak(extent);
    HeapBlock *block = allocation->block;
    bool keeps = block && sanitizer_checks & CHECK_MEMORY && extent->state == EXTENT_FREED;
    if (keeps) {
        withhold_at_most(MOST_WITHHELD - smaller(block->size, MOST_WITHHELD));
        TAILQ_REMOVE(&present, extent, link);
        TAILQ_INSERT_TAIL(&withheld, extent, link);
        extent->withheld = block;
        withheld_bytes += block->size;
    } else {
        drop(extent);
    }
    unlock();
    return keeps;
}

void shadow_release_withheld(void)
{
    pthread_mutex_lock(&lock);
    withhold_at_most(0);
    unlock();
}

uint64_t shadow_withheld_bytes(void)
{
    uint64_t bytes = 0;
    const Extent *extent;
    TAILQ_FOREACH (extent, &withheld, link)
        bytes += extent->withheld->heap ? 0 : extent->withheld->size;
    return bytes;
}

void shadow_end_context(Context *context)
{
    uint64_t heap;
    DeviceError error;
    if (!sanitizer_checks || !context->services ||
        !services_prepare(context->services, 0, &heap, &error))
        return;
    pthread_mutex_lock(&lock);
    has_failed |= context->failure != cudaSuccess;
    for (Extent *next, *extent = TAILQ_FIRST(&present); extent; extent = next) {
        next = TAILQ_NEXT(extent, link);
        if (extent->heap != heap)
            continue;
        check_leak(extent);
        drop(extent);
    }
    unlock();
}

void shadow_allocate(uint64_t heap, uint64_t address, uint64_t size, const char *place)
{
    pthread_mutex_lock(&lock);
    Extent *extent = insert(address, larger(size, 1));
    extent->heap = heap;
    extent->held = true;
    extent->allocated.text = strdup(place);
    track_writes(extent);
    unlock();
}

bool shadow_free(uint64_t address, const char *place)
{
    pthread_mutex_lock(&lock);
    Extent *extent = ranges_owner(&ranges, address);
    bool valid = extent && extent->heap && extent->held && extent->range.start == address;
    if (valid) {
        extent->held = false;
        extent->state = EXTENT_FREED;
        extent->freed.text = strdup(place);
    }
    unlock();
    return valid;
}

const char *shadow_relation(Arena *arena, int64_t offset, uint64_t size)
{
    uint64_t distance = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    bool after = offset >= 0 && distance >= size;
    return arena_format(arena, "is %llu bytes %s", (unsigned long long)(distance - after * size),
                        after        ? "after"
                        : offset < 0 ? "before"
                                     : "inside");
}

static bool is_known(const Origin *origin)
{
    return origin->caller_count || origin->text;
}

/* Of the program's own. Past the end is by far the likelier side, so it counts as nearer. */
static const Extent *find_nearest(uint64_t address)
{
    enum { BEFORE_COST = 4 };
    const ExtentList *lists[] = {&present, &withheld};
    const Extent *nearest = NULL, *extent;
    uint64_t least = FURTHEST_NEIGHBOUR;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        TAILQ_FOREACH (extent, lists[i], link) {
            uint64_t start = extent->range.start, last = start + extent->range.size - 1;
            uint64_t distance = address < start ? smaller(start - address, least) * BEFORE_COST
                                                : address - smaller(address, last);
            if (distance < least && is_known(&extent->allocated)) {
                least = distance;
                nearest = extent;
            }
        }
    }
    return nearest;
}

void shadow_describe(Text *text, uint64_t address)
{
    Arena *arena = text->arena;
    pthread_mutex_lock(&lock);
    const Extent *extent = find_nearest(address);
    text_format(text, "Address 0x%llx ", (unsigned long long)address);
    if (extent) {
        Range range = extent->range;
        bool freed = extent->state == EXTENT_FREED;
        text_format(text, "%s %s allocation of %llu bytes\nallocated at %s\n",
                    shadow_relation(arena, (int64_t)(address - range.start), range.size),
                    freed ? "a freed" : "an", (unsigned long long)range.size,
                    origin_describe(arena, &extent->allocated));
        if (freed)
            text_format(text, "freed at %s\n", origin_describe(arena, &extent->freed));
    } else {
        text_add(text, "is near no allocation of device memory\n");
    }
    unlock();
}
