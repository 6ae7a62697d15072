/* Barriers among a block's threads. Metal has only the one for the whole block. The others count
 * warps in shared memory, which is sound because Metal promises that a block's warps all progress.
 */
#include "devlib/thread.h"

enum { NAMED_BARRIER_COUNT = 16, BLOCK_WARP_LIMIT = 32 };

static SHARED uint32_t block_votes;

/* Threads that have exited take no part, so no particular thread can be left to clear the sum. */
static uint32_t count_in_block(bool predicate)
{
    uint32_t votes = (uint32_t)__builtin_popcount(__msl_ballot(predicate));
    bool leads = is_first_active_lane();
    if (leads)
        store_relaxed(&block_votes, 0);
    __msl_threadgroup_barrier();
    if (leads && votes)
        fetch_relaxed(add, &block_votes, votes);
    __msl_threadgroup_barrier();
    uint32_t total = load_relaxed(&block_votes);
    __msl_threadgroup_barrier();
    return total;
}

/* A counted barrier's state is one word with these fields. */
enum {
    WARPS_MASK = 63,   /* warps that have arrived */
    VOTES_SHIFT = 6,   /* their true predicates */
    RESULT_SHIFT = 17, /* the votes of the last finished phase */
    VOTES_MASK = 2047,
    PHASE_SHIFT = 28,
};

typedef SHARED_ZEROED uint32_t CountedBarrier;

static CountedBarrier named_barriers[NAMED_BARRIER_COUNT];
/* A binary tree over the block's warps, whose nodes are the tiles. */
static CountedBarrier tile_barriers[BLOCK_WARP_LIMIT];

/* Returns the phase in which the warp arrived. A warp's barrier orders its accesses around the
 * count, in place of the fence that Metal 3.1 lacks. */
static uint32_t arrive(CountedBarrier *barrier, uint32_t threads, bool predicate)
{
    uint32_t votes = (uint32_t)__builtin_popcount(__msl_ballot(predicate));
    __msl_simdgroup_barrier();
    uint32_t state = 0;
    if (is_first_active_lane()) {
        uint32_t next;
        do {
            next = state + 1 + (votes << VOTES_SHIFT);
            if ((next & WARPS_MASK) * WARP_SIZE >= threads)
                next = ((state >> PHASE_SHIFT) + 1) << PHASE_SHIFT |
                       (next >> VOTES_SHIFT & VOTES_MASK) << RESULT_SHIFT;
        } while (!replace_relaxed(barrier, &state, next));
    }
    return __msl_broadcast_first(state) >> PHASE_SHIFT;
}

/* Returns the number of true predicates. */
static uint32_t arrive_and_wait(CountedBarrier *barrier, uint32_t threads, bool predicate)
{
    uint32_t phase = arrive(barrier, threads, predicate);
    uint32_t state, tries = 0;
    do
        state = __msl_broadcast_first(load_relaxed(barrier));
    while (state >> PHASE_SHIFT == phase && ++tries < SPIN_LIMIT);
    if (tries == SPIN_LIMIT)
        stop(FAULT_SPIN_TIMEOUT);
    __msl_simdgroup_barrier();
    return state >> RESULT_SHIFT & VOTES_MASK;
}

static CountedBarrier *named_barrier(uint32_t id)
{
    return &named_barriers[id % NAMED_BARRIER_COUNT];
}

/* Synchronises the aligned tile of `threads`, a power of two above 32, that holds the caller. */
uint32_t __cupel_tile_barrier(uint32_t threads, bool predicate)
{
    uint32_t node = (BLOCK_WARP_LIMIT * WARP_SIZE + __msl_thread_index()) / threads;
    return arrive_and_wait(&tile_barriers[node], threads, predicate);
}

/* `form` is "_aligned" or empty; warps run as one here, so the two are the same. */
#define BARRIERS(form)                                                                      \
    void __cupel_nvvm_barrier_cta_sync##form##_all(uint32_t id)                             \
    {                                                                                       \
        (void)id;                                                                           \
        __msl_threadgroup_barrier();                                                        \
    }                                                                                       \
    uint32_t __cupel_nvvm_barrier_cta_red_popc##form##_all(uint32_t id, bool predicate)     \
    {                                                                                       \
        (void)id;                                                                           \
        return count_in_block(predicate);                                                   \
    }                                                                                       \
    bool __cupel_nvvm_barrier_cta_red_and##form##_all(uint32_t id, bool predicate)          \
    {                                                                                       \
        (void)id;                                                                           \
        return count_in_block(!predicate) == 0;                                             \
    }                                                                                       \
    bool __cupel_nvvm_barrier_cta_red_or##form##_all(uint32_t id, bool predicate)           \
    {                                                                                       \
        (void)id;                                                                           \
        return count_in_block(predicate) != 0;                                              \
    }                                                                                       \
    void __cupel_nvvm_barrier_cta_arrive##form##_count(uint32_t id, uint32_t threads)       \
    {                                                                                       \
        arrive(named_barrier(id), threads, false);                                          \
    }                                                                                       \
    void __cupel_nvvm_barrier_cta_sync##form##_count(uint32_t id, uint32_t threads)         \
    {                                                                                       \
        arrive_and_wait(named_barrier(id), threads, false);                                 \
    }                                                                                       \
    uint32_t __cupel_nvvm_barrier_cta_red_popc##form##_count(uint32_t id, uint32_t threads, \
                                                             bool predicate)                \
    {                                                                                       \
        return arrive_and_wait(named_barrier(id), threads, predicate);                      \
    }                                                                                       \
    bool __cupel_nvvm_barrier_cta_red_and##form##_count(uint32_t id, uint32_t threads,      \
                                                        bool predicate)                     \
    {                                                                                       \
        return arrive_and_wait(named_barrier(id), threads, !predicate) == 0;                \
    }                                                                                       \
    bool __cupel_nvvm_barrier_cta_red_or##form##_count(uint32_t id, uint32_t threads,       \
                                                       bool predicate)                      \
    {                                                                                       \
        return arrive_and_wait(named_barrier(id), threads, predicate) != 0;                 \
    }

BARRIERS()
BARRIERS(_aligned)
