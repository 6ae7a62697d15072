/* What the threadgroups of one dispatch see of each other's writes to device memory. */
#ifndef CUPEL_TESTS_STANDIN_COHERENCE_H
#define CUPEL_TESTS_STANDIN_COHERENCE_H

#include "support/arena.h"

enum { RESIDENT_GROUPS = 3 };

typedef struct Coherence Coherence;

/* It lives in the arena. `slot` is the executor's, and `flags` are CpuAccessFlag. */
Coherence *coherence_start(Arena *arena);
void coherence_group_start(Coherence *coherence, uint32_t slot);
void coherence_group_finish(Coherence *coherence, uint32_t slot);
void coherence_fence(Coherence *coherence, uint32_t slot);
/* Time has passed, so coherent writes have arrived without a fence. */
void coherence_settle(Coherence *coherence);
/* Where the access is to be made: the memory itself, or a stale copy that lasts for 32 accesses. */
void *coherence_access(Coherence *coherence, uint32_t slot, uint8_t *memory, uint32_t size,
                       uint32_t flags);

#endif
