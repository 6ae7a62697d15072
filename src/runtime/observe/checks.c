/* The sanitizer as a watcher of blocks: hands each event to the checks, and words their findings.
 */
#include "runtime/observe/checks.h"

bool finding_is_first(const CheckedBlock *block, const Site *site, Finding finding)
{
    const ObservedKernel *kernel = block->base.kernel;
    atomic_uint *reported = &kernel->reported[site - kernel->observation.sites.items];
    return !(*reported & finding) && !(atomic_fetch_or(reported, finding) & finding);
}

const char *finding_place(CheckedBlock *block, const Site *site)
{
    const char *kernel = block->base.kernel->observation.kernel;
    return *site->place ? arena_format(&block->base.arena, "%s in %s", kernel, site->place)
                        : kernel;
}

const char *finding_thread(CheckedBlock *block, uint32_t thread)
{
    uint32_t index[3];
    block_thread_index(&block->base, thread, index);
    return arena_format(&block->base.arena, "thread (%u,%u,%u)", index[0], index[1], index[2]);
}

void finding_report(CheckedBlock *block, Event event, const char *heading, const char *details)
{
    Arena *arena = &block->base.arena;
    const uint32_t *index = block->base.index;
    const char *key = arena_format(arena, "%s\nat %s", heading, finding_place(block, event.site));
    if (!sanitizer_is_new(key))
        return;
    sanitizer_report(
        arena_format(arena, "%s\nby %s in block (%u,%u,%u)\n%s%s", key,
                     finding_thread(block, event.thread), index[0], index[1], index[2], details,
                     *event.site->place ? "" : "Build with -lineinfo to see source lines\n"));
}

static void start(Block *base)
{
    CheckedBlock *block = (CheckedBlock *)base;
    shadow_enter();
    accesses_start(block);
    races_start(block);
    barriers_start(block);
}

static void finish(Block *base, bool completed)
{
    if (completed)
        barriers_finish((CheckedBlock *)base);
    shadow_leave();
}

static bool check_free(CheckedBlock *block, Event event, DeviceError *error)
{
    if (!event.a || shadow_free(event.a, finding_place(block, event.site)) ||
        !(sanitizer_checks & CHECK_MEMORY))
        return true;
    Text details = {.arena = &block->base.arena};
    shadow_describe(&details, event.a);
    finding_report(block, event, "Malloc/Free error: free of what malloc does not hold",
                   text_string(&details));
    return device_fail(error, DEVICE_FAILED, "the sanitizer has stopped a kernel");
}

static bool observe(Block *base, Event event, DeviceError *error)
{
    CheckedBlock *block = (CheckedBlock *)base;
    if (event.site->kind == SITE_DECLARE) {
        accesses_declare(block, event);
        return true;
    }
    if (event.site->kind == SITE_ACCESS && !accesses_check(block, event, error))
        return false;
    if (event.site->kind == SITE_ALLOCATE && event.a)
        shadow_allocate(base->header->services, event.a, event.b, finding_place(block, event.site));
    barriers_follow(block, event);
    return event.site->kind != SITE_FREE || check_free(block, event, error);
}

const Watcher sanitizer_watcher = {
    .block_bytes = sizeof(CheckedBlock), .start = start, .observe = observe, .finish = finish};
