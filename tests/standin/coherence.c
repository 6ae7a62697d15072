/* MSL promises that a write reaches another threadgroup only if it is atomic, or if both sides use
 * coherent(device) pointers and the writer has passed a device fence. Any other reader gets the
 * value from before the write.
 *
 * Memory always holds the newest values. Each byte that the dispatch has written has a tag, which
 * says by whom and how, and its earlier value.
 */
#include "standin/coherence.h"

#include "mslc/cpu/abi.h"
#include "support/map.h"

#include <assert.h>

enum { SHADOW_BYTES = 4096, STALE_COPIES = 64, WIDEST_ACCESS = 64 };

/* A tag is a state and a group's number. Numbers wrap, which can only hide a fault. */
enum { WRITTEN_PLAIN = 1, WRITTEN_COHERENT, PUBLISHED, STATE_BITS = 2, STATE_MASK = 3 };

typedef struct {
    uint16_t tags[SHADOW_BYTES];
    uint8_t earlier[SHADOW_BYTES];
} Shadow;

typedef LIST(uint16_t *) TagList;

struct Coherence {
    Arena *arena;
    Map shadows; /* by the address of the page */
    struct {
        const uint8_t *page;
        Shadow *shadow;
    } recent[8];
    uint16_t groups[RESIDENT_GROUPS], last_group;
    TagList unpublished[RESIDENT_GROUPS], abandoned;
    unsigned next_copy;
    _Alignas(16) uint8_t copies[STALE_COPIES][WIDEST_ACCESS];
};

Coherence *coherence_start(Arena *arena)
{
    Coherence *coherence = ARENA_NEW(arena, Coherence, 1);
    coherence->arena = arena;
    coherence->shadows.arena = arena;
    return coherence;
}

void coherence_group_start(Coherence *coherence, uint32_t slot)
{
    coherence->last_group += 1 << STATE_BITS;
    coherence->groups[slot] = coherence->last_group;
}

void coherence_group_finish(Coherence *coherence, uint32_t slot)
{
    FOR_EACH (tag, coherence->unpublished[slot])
        LIST_PUSH(coherence->arena, &coherence->abandoned, *tag);
    coherence->unpublished[slot].count = 0;
}

static void publish(TagList *tags)
{
    FOR_EACH (tag, *tags)
        if ((**tag & STATE_MASK) == WRITTEN_COHERENT)
            **tag |= PUBLISHED;
    tags->count = 0;
}

void coherence_fence(Coherence *coherence, uint32_t slot)
{
    publish(&coherence->unpublished[slot]);
}

void coherence_settle(Coherence *coherence)
{
    publish(&coherence->abandoned);
    for (uint32_t slot = 0; slot < RESIDENT_GROUPS; slot++)
        coherence_fence(coherence, slot);
}

static Shadow *find_shadow(Coherence *coherence, const uint8_t *byte, bool create)
{
    const uint8_t *page = byte - (uintptr_t)byte % SHADOW_BYTES;
    uint64_t spread = (uintptr_t)page * UINT64_C(0x9e3779b97f4a7c15);
    __typeof__(&coherence->recent[0]) recent = &coherence->recent[spread >> 61];
    if (recent->page != page) {
        recent->page = page;
        recent->shadow = map_get(&coherence->shadows, page);
    }
    if (!recent->shadow && create) {
        recent->shadow = ARENA_NEW(coherence->arena, Shadow, 1);
        map_put(&coherence->shadows, page, recent->shadow);
    }
    return recent->shadow;
}

static void note_write(Coherence *coherence, uint32_t slot, const uint8_t *memory, uint32_t size,
                       uint32_t flags)
{
    bool atomic = flags & CPU_ACCESS_ATOMIC;
    Shadow *shadow = find_shadow(coherence, memory, !atomic);
    size_t offset = (uintptr_t)memory % SHADOW_BYTES;
    uint16_t state = flags & CPU_ACCESS_COHERENT ? WRITTEN_COHERENT : WRITTEN_PLAIN;
    uint16_t tag = atomic ? 0 : coherence->groups[slot] | state;
    for (uint32_t i = 0; shadow && i < size; i++) {
        if (shadow->tags[offset + i] == tag)
            continue;
        shadow->tags[offset + i] = tag;
        shadow->earlier[offset + i] = memory[i];
        if ((tag & STATE_MASK) == WRITTEN_COHERENT)
            LIST_PUSH(coherence->arena, &coherence->unpublished[slot], &shadow->tags[offset + i]);
    }
}

/* Copies what the group sees, and returns whether any of that is stale. */
static bool read_as_seen(Coherence *coherence, uint32_t slot, const uint8_t *memory, uint32_t size,
                         uint32_t flags, uint8_t *copy)
{
    const Shadow *shadow = find_shadow(coherence, memory, false);
    size_t offset = (uintptr_t)memory % SHADOW_BYTES;
    bool sees_published = flags & (CPU_ACCESS_COHERENT | CPU_ACCESS_ATOMIC);
    bool any_stale = false;
    for (uint32_t i = 0; i < size; i++) {
        uint16_t tag = shadow ? shadow->tags[offset + i] : 0;
        bool stale = tag && (tag & ~STATE_MASK) != coherence->groups[slot] &&
                     !(sees_published && (tag & STATE_MASK) == PUBLISHED);
        copy[i] = stale ? shadow->earlier[offset + i] : memory[i];
        any_stale |= stale;
    }
    return any_stale;
}

void *coherence_access(Coherence *coherence, uint32_t slot, uint8_t *memory, uint32_t size,
                       uint32_t flags)
{
    assert(size <= WIDEST_ACCESS);
    uint8_t *copy = coherence->copies[coherence->next_copy++ % STALE_COPIES];
    bool stale = false;
    for (uint32_t done = 0, run; done < size; done += run) {
        uint32_t left_in_page = SHADOW_BYTES - (uintptr_t)(memory + done) % SHADOW_BYTES;
        run = size - done < left_in_page ? size - done : left_in_page;
        if (flags & CPU_ACCESS_WRITE)
            note_write(coherence, slot, memory + done, run, flags);
        else
            stale |= read_as_seen(coherence, slot, memory + done, run, flags, copy + done);
    }
    return stale ? copy : memory;
}
