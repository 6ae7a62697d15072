/* Two accesses to a byte of shared memory race if different threads make them, one writes, one is
 * neither atomic nor volatile, and nothing orders them. So a race is found whichever way the
 * threads happened to run.
 *
 * A block has one clock. A barrier of the whole block orders all that came before it. Any other
 * order comes from vector clocks: for each other thread, the time before which its accesses are
 * known to be over. */
#include "runtime/observe/checks.h"

#include <string.h>

/* Channels that collide give more order than there is, which can only hide a race. */
enum { CHANNEL_COUNT = 4093 };

typedef struct {
    uint32_t time; /* 0 for no access */
    uint32_t thread : OBSERVED_THREAD_BITS, site : 32 - OBSERVED_THREAD_BITS;
} Visit;

typedef struct {
    Visit write, reads[2], atomic_writes[2];
    uint32_t value : 31; /* a digest of what was written, or 0 */
    uint32_t agreed : 1; /* several threads wrote that, so any of them may read it */
} Cell;

typedef struct Races {
    uint32_t now, floor;
    Cell **cells, *dynamic_cells;  /* for each object, from its first use */
    uint32_t **clocks, **channels; /* for each thread and channel, from its first use */
} Races;

void races_start(CheckedBlock *block)
{
    Arena *arena = &block->base.arena;
    size_t objects = block->base.kernel->observation.objects.count;
    if (!objects || !(sanitizer_checks & (CHECK_RACES | CHECK_SHARED_INITIALISATION)))
        return;
    block->races = ARENA_NEW(arena, Races, 1);
    *block->races = (Races){.now = 1,
                            .floor = 1,
                            .cells = ARENA_NEW(arena, Cell *, objects),
                            .clocks = ARENA_NEW(arena, uint32_t *, block->base.thread_count)};
}

void races_order_all(CheckedBlock *block)
{
    if (block->races)
        block->races->floor = ++block->races->now;
}

static void join(CheckedBlock *block, uint32_t **clock, const uint32_t *other)
{
    uint32_t count = block->base.thread_count;
    if (!*clock)
        *clock = ARENA_NEW(&block->base.arena, uint32_t, count);
    uint32_t *times = *clock;
    for (uint32_t i = 0; other && i < count; i++)
        times[i] = times[i] > other[i] ? times[i] : other[i];
}

void races_release(CheckedBlock *block, uint32_t thread, uint64_t channel)
{
    Races *races = block->races;
    if (!races)
        return;
    if (!races->channels)
        races->channels = ARENA_NEW(&block->base.arena, uint32_t *, CHANNEL_COUNT);
    uint32_t **clock = &races->channels[channel % CHANNEL_COUNT];
    join(block, clock, races->clocks[thread]);
    (*clock)[thread] = ++races->now;
}

void races_acquire(CheckedBlock *block, uint32_t thread, uint64_t channel)
{
    Races *races = block->races;
    if (races && races->channels && races->channels[channel % CHANNEL_COUNT])
        join(block, &races->clocks[thread], races->channels[channel % CHANNEL_COUNT]);
}

static bool precedes(const Races *races, Visit earlier, uint32_t thread)
{
    const uint32_t *clock = races->clocks[thread];
    return earlier.time < races->floor || earlier.thread == thread ||
           (clock && earlier.time < clock[earlier.thread]);
}

static const char *describe_byte(CheckedBlock *block, uint32_t object, uint64_t offset)
{
    const ObservedObject *variable = &block->base.kernel->observation.objects.items[object - 1];
    return arena_format(&block->base.arena, "Address is %llu bytes inside '%s'\n",
                        (unsigned long long)offset, variable->name);
}

static const char *action_of(const Site *site)
{
    return site->flags & SITE_WRITES ? "write" : "read";
}

static void report(CheckedBlock *block, Event event, Visit earlier, uint32_t object,
                   uint64_t offset)
{
    Arena *arena = &block->base.arena;
    const Site *other = &block->base.kernel->observation.sites.items[earlier.site];
    if (event.site->flags & other->flags & SITE_ATOMIC || !(sanitizer_checks & CHECK_RACES) ||
        !finding_is_first(block, event.site, FINDING_RACE))
        return;
    const char *here = finding_place(block, event.site), *there = finding_place(block, other);
    bool in_order = strcmp(here, there) < 0;
    if (!sanitizer_is_new(
            arena_format(arena, "%s and %s", in_order ? here : there, in_order ? there : here)))
        return;
    finding_report(block, event,
                   arena_format(arena, "Race on __shared__ memory: %s after %s",
                                action_of(event.site), action_of(other)),
                   arena_format(arena, "with no barrier since the %s at %s\nby %s\n%s",
                                action_of(other), there, finding_thread(block, earlier.thread),
                                describe_byte(block, object, offset)));
}

static void check_pair(CheckedBlock *block, Event event, Visit earlier, uint32_t object,
                       uint64_t offset)
{
    if (!precedes(block->races, earlier, event.thread))
        report(block, event, earlier, object, offset);
}

/* Of many unordered visits, it keeps the latest and one other, from another warp if it can. */
static void note(const Races *races, Visit kept[2], Visit visit)
{
    Visit *latest = &kept[0], *other = &kept[1];
    if (!precedes(races, *latest, visit.thread) &&
        (latest->thread / WARP_SIZE != visit.thread / WARP_SIZE ||
         precedes(races, *other, visit.thread)))
        *other = *latest;
    *latest = visit;
}

static Cell *cells_of(CheckedBlock *block, uint32_t object)
{
    Races *races = block->races;
    const ObservedObject *variable = &block->base.kernel->observation.objects.items[object - 1];
    Cell **cells =
        variable->kind == OBJECT_SHARED ? &races->cells[object - 1] : &races->dynamic_cells;
    if (!*cells)
        *cells = ARENA_NEW(&block->base.arena, Cell, accesses_object_size(block, object));
    return *cells;
}

static uint32_t digest(Event event)
{
    uint64_t mixed = (event.b + event.site->size) * UINT64_C(0x9e3779b97f4a7c15);
    return event.site->flags & SITE_HAS_VALUE ? (uint32_t)(mixed >> 33) | 1 : 0;
}

/* After a grid-wide barrier, what the block wrote before it is not known. */
static void check_initialisation(CheckedBlock *block, Event event, uint32_t object, uint64_t offset,
                                 uint64_t size)
{
    const Cell *cells = cells_of(block, object) + offset;
    for (uint64_t i = 0; i < size; i++)
        if (cells[i].write.time || cells[i].atomic_writes[0].time)
            return;
    if (!block->base.header->pass && finding_is_first(block, event.site, FINDING_UNINITIALISED))
        finding_report(block, event,
                       arena_format(&block->base.arena,
                                    "Uninitialized __shared__ memory read of size %llu bytes",
                                    (unsigned long long)size),
                       describe_byte(block, object, offset));
}

void races_check(CheckedBlock *block, Event event, uint32_t object, uint64_t offset, uint64_t size)
{
    const Races *races = block->races;
    if (!races)
        return;
    if (event.site->flags & SITE_READS && sanitizer_checks & CHECK_SHARED_INITIALISATION)
        check_initialisation(block, event, object, offset, size);
    const Visit visit = {races->now, event.thread,
                         (uint32_t)(event.site - block->base.kernel->observation.sites.items)};
    const uint32_t value = digest(event);
    const bool writes = event.site->flags & SITE_WRITES, atomic = event.site->flags & SITE_ATOMIC;
    Cell *cell = cells_of(block, object) + offset;
    for (uint64_t end = offset + size; offset < end; offset++, cell++) {
        if (value && value == cell->value && !precedes(races, cell->write, event.thread)) {
            cell->agreed = true;
            continue;
        }
        if (writes || !cell->agreed)
            check_pair(block, event, cell->write, object, offset);
        for (unsigned i = 0; i < 2; i++) {
            check_pair(block, event, cell->atomic_writes[i], object, offset);
            if (writes)
                check_pair(block, event, cell->reads[i], object, offset);
        }
        if (!writes) {
            note(races, cell->reads, visit);
        } else if (atomic) {
            note(races, cell->atomic_writes, visit);
            cell->value = 0;
        } else {
            cell->write = visit;
            cell->value = value;
            cell->agreed = false;
        }
    }
}
