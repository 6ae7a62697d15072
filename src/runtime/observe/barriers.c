/* A barrier of the whole block does not wait for threads that have returned, so missing one is no
 * fault in itself. It is one if the thread then comes to another barrier, or to code that the
 * others reach only after the barrier. */
#include "runtime/observe/checks.h"

/* Above the addresses that serve as channels too. */
#define NAMED_BARRIER (UINT64_C(1) << 60)
#define WARP_BARRIER (UINT64_C(1) << 61)

typedef struct {
    uint32_t arrivals;
    uint32_t generation; /* how many barriers had opened at its last arrival */
    const Site *missed;  /* the first barrier that opened without it */
    const Site *last;    /* its latest site, of those that show where it went */
    bool fenced;         /* since the last barrier */
} Progress;

typedef struct Barriers {
    uint32_t opened;
    const Site *pending; /* the barrier that has yet to open, as the first to come had it */
    Progress *threads;
    uint32_t *arrivals; /* for each site, the most that a thread had made when it passed */
} Barriers;

void barriers_start(CheckedBlock *block)
{
    Arena *arena = &block->base.arena;
    block->barriers = ARENA_NEW(arena, Barriers, 1);
    block->barriers->threads = ARENA_NEW(arena, Progress, block->base.thread_count);
    block->barriers->arrivals =
        ARENA_NEW(arena, uint32_t, block->base.kernel->observation.sites.count);
}

static bool wants_report(const CheckedBlock *block, const Site *site)
{
    return sanitizer_checks & CHECK_BARRIERS && finding_is_first(block, site, FINDING_DIVERGENCE);
}

static void report_missed(CheckedBlock *block, const Site *barrier, uint32_t thread,
                          const Site *instead)
{
    if (!(barrier->flags & SITE_ALIGNED) || !wants_report(block, barrier))
        return;
    finding_report(block, (Event){.site = barrier, .thread = thread},
                   "Barrier error detected. Divergent thread(s) in block",
                   arena_format(&block->base.arena, "which misses it, and goes on to %s%s\n",
                                instead->kind == SITE_ARRIVE ? "the barrier at " : "",
                                finding_place(block, instead)));
}

static void arrive(CheckedBlock *block, Event event)
{
    Barriers *barriers = block->barriers;
    Progress *thread = &barriers->threads[event.thread];
    thread->arrivals++;
    thread->generation = barriers->opened;
    thread->fenced = false;
    if (thread->missed)
        report_missed(block, thread->missed, event.thread, event.site);
    if (!barriers->pending)
        barriers->pending = event.site;
    else if (barriers->pending != event.site)
        report_missed(block, barriers->pending, event.thread, event.site);
}

/* The first thread to leave shows that all who will come have done so. */
static void leave(CheckedBlock *block, Event event)
{
    Barriers *barriers = block->barriers;
    uint32_t arrivals = barriers->threads[event.thread].arrivals;
    if (!barriers->pending || barriers->threads[event.thread].generation != barriers->opened)
        return;
    for (uint32_t i = 0; i < block->base.thread_count; i++)
        if (barriers->threads[i].arrivals < arrivals && !barriers->threads[i].missed)
            barriers->threads[i].missed = barriers->pending;
    barriers->pending = NULL;
    barriers->opened++;
    races_order_all(block);
}

static uint64_t warp_channel(Event event)
{
    return WARP_BARRIER + ((uint64_t)(event.thread / WARP_SIZE) << 32) + (uint32_t)event.a;
}

static void enter_warp_operation(CheckedBlock *block, Event event)
{
    if (!(event.a >> event.thread % WARP_SIZE & 1) && wants_report(block, event.site))
        finding_report(block, event, "Barrier error detected. Invalid arguments",
                       arena_format(&block->base.arena, "which is not in the mask 0x%08x\n",
                                    (unsigned)event.a));
    if (event.site->flags & SITE_ORDERS)
        races_release(block, event.thread, warp_channel(event));
}

/* A fence makes the atomic writes that follow it release. */
static void order_access(CheckedBlock *block, Event event)
{
    unsigned flags = event.site->flags;
    if (flags & SITE_ATOMIC && flags & SITE_WRITES &&
        (flags & SITE_ORDERS || block->barriers->threads[event.thread].fenced))
        races_release(block, event.thread, accesses_identify(block, event));
}

static size_t number_of(const CheckedBlock *block, const Site *site)
{
    return (size_t)(site - block->base.kernel->observation.sites.items);
}

void barriers_follow(CheckedBlock *block, Event event)
{
    Progress *thread = &block->barriers->threads[event.thread];
    if (event.site->kind == SITE_ACCESS && !(event.site->flags & SITE_MERGED)) {
        uint32_t *most = &block->barriers->arrivals[number_of(block, event.site)];
        *most = (uint32_t)larger(*most, thread->arrivals);
        thread->last = event.site;
    }
    switch (event.site->kind) {
    case SITE_ACCESS: order_access(block, event); break;
    case SITE_ACCESSED: races_acquire(block, event.thread, accesses_identify(block, event)); break;
    case SITE_FENCE: thread->fenced = true; break;
    case SITE_RELEASE: races_release(block, event.thread, NAMED_BARRIER + event.a); break;
    case SITE_ACQUIRE: races_acquire(block, event.thread, NAMED_BARRIER + event.a); break;
    case SITE_ARRIVE: arrive(block, event); break;
    case SITE_LEAVE: leave(block, event); break;
    case SITE_WARP: enter_warp_operation(block, event); break;
    case SITE_WARP_MET: races_acquire(block, event.thread, warp_channel(event)); break;
    default: break;
    }
}

/* To leave a loop early and then end is the same as to return from within it. */
void barriers_finish(CheckedBlock *block)
{
    const Barriers *barriers = block->barriers;
    for (uint32_t i = 0; i < block->base.thread_count; i++) {
        const Progress *thread = &barriers->threads[i];
        const Site *last = thread->last;
        if (thread->missed && last && !(thread->missed->flags & SITE_IN_LOOP) &&
            barriers->arrivals[number_of(block, last)] > thread->arrivals)
            report_missed(block, thread->missed, i, last);
    }
}
