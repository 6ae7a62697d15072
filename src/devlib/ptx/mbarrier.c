/* mbarrier: a barrier in one 64-bit word of shared memory. Its phase turns over when no arrival
 * and no byte of a transfer is outstanding. */
#include "devlib/devlib.h"

/* From the lowest bit: arrivals pending, arrivals expected in each phase, bytes pending (modulo
 * the field, for a transfer may complete before it is expected), and the phase. */
enum { COUNT_BITS = 20, BYTES_SHIFT = 2 * COUNT_BITS, BYTES_BITS = 23, PHASE_SHIFT = 63 };
enum { COUNT_MASK = (1 << COUNT_BITS) - 1, BYTES_MASK = (1 << BYTES_BITS) - 1 };

static uint64_t encode(uint32_t pending, uint32_t expected, uint32_t bytes, uint32_t phase)
{
    return pending | (uint64_t)expected << COUNT_BITS | (uint64_t)bytes << BYTES_SHIFT |
           (uint64_t)phase << PHASE_SHIFT;
}

void __cupel_mbarrier_init(uint64_t *barrier, uint32_t count)
{
    *barrier = encode(count & COUNT_MASK, count & COUNT_MASK, 0, 0);
}

uint32_t __cupel_mbarrier_pending(uint64_t state)
{
    return state & COUNT_MASK;
}

static uint64_t advance(uint64_t state, uint32_t arrivals, uint32_t dropped, uint32_t new_bytes)
{
    uint32_t pending = ((uint32_t)state - arrivals) & COUNT_MASK;
    uint32_t expected = ((uint32_t)(state >> COUNT_BITS) - dropped) & COUNT_MASK;
    uint32_t bytes = ((uint32_t)(state >> BYTES_SHIFT) + new_bytes) & BYTES_MASK;
    uint32_t phase = state >> PHASE_SHIFT;
    return pending || bytes ? encode(pending, expected, bytes, phase)
                            : encode(expected, expected, 0, !phase);
}

/* Returns the state before the arrival. */
uint64_t __cupel_mbarrier_arrive(uint64_t *barrier, uint32_t arrivals, uint32_t dropped,
                                 uint32_t new_bytes)
{
    uint64_t state = __scoped_atomic_load_n(barrier, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
    while (!__scoped_atomic_compare_exchange_n(
        barrier, &state, advance(state, arrivals, dropped, new_bytes), false, __ATOMIC_ACQ_REL,
        __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP))
        continue;
    return state;
}

void __cupel_mbarrier_expect(uint64_t *barrier, uint32_t bytes)
{
    __cupel_mbarrier_arrive(barrier, 0, 0, bytes);
}

void __cupel_mbarrier_complete(uint64_t *barrier, uint32_t bytes)
{
    __cupel_mbarrier_arrive(barrier, 0, 0, -bytes);
}

/* Whether the phase of that parity is over. */
bool __cupel_mbarrier_test_parity(uint64_t *barrier, uint32_t parity)
{
    return __scoped_atomic_load_n(barrier, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP) >>
               PHASE_SHIFT !=
           (parity & 1);
}

bool __cupel_mbarrier_test(uint64_t *barrier, uint64_t state)
{
    return __cupel_mbarrier_test_parity(barrier, state >> PHASE_SHIFT);
}
