/* What the parts of the sanitizer share while a block runs. */
#ifndef CUPEL_RUNTIME_OBSERVE_CHECKS_H
#define CUPEL_RUNTIME_OBSERVE_CHECKS_H

#include "runtime/observe/observer.h"
#include "runtime/observe/shadow.h"

enum { RECENT_EXTENTS = 8 };

typedef struct {
    Block base;
    /* accesses.c */
    uint64_t *addresses; /* of each object, for each thread where it is local */
    Extent *recent[RECENT_EXTENTS];
    unsigned oldest_recent;
    struct Races *races;
    struct Barriers *barriers;
} CheckedBlock;

typedef enum {
    FINDING_INVALID = 1 << 0,
    FINDING_UNINITIALISED = 1 << 1,
    FINDING_RACE = 1 << 2,
    FINDING_DIVERGENCE = 1 << 3,
} Finding;

/* checks.c */

/* Whether this is the first of its kind at the site, and so worth the words. */
bool finding_is_first(const CheckedBlock *block, const Site *site, Finding finding);
/* Adds the kernel, line, thread and block to the heading. `details` is whole lines. A line of
 * source has one report under each heading. */
void finding_report(CheckedBlock *block, Event event, const char *heading, const char *details);
/* "KERNEL in FILE:LINE", and "thread (X,Y,Z)". */
const char *finding_place(CheckedBlock *block, const Site *site);
const char *finding_thread(CheckedBlock *block, uint32_t thread);

/* accesses.c: bounds, alignment and lifetime, and whether global memory has been written */

void accesses_start(CheckedBlock *block);
void accesses_declare(CheckedBlock *block, Event event);
/* Fails if the access must not be made. */
bool accesses_check(CheckedBlock *block, Event event, DeviceError *error);
/* One number for the place that the event names, however it does. */
uint64_t accesses_identify(const CheckedBlock *block, Event event);
uint64_t accesses_object_size(const CheckedBlock *block, uint32_t object);

/* races.c: the order of accesses to shared memory, and whether it has been written */

void races_start(CheckedBlock *block);
void races_check(CheckedBlock *block, Event event, uint32_t object, uint64_t offset, uint64_t size);
/* All that the block has done comes before all that it will do. */
void races_order_all(CheckedBlock *block);
/* What a thread did before it released a channel comes before what one does after acquiring it. */
void races_release(CheckedBlock *block, uint32_t thread, uint64_t channel);
void races_acquire(CheckedBlock *block, uint32_t thread, uint64_t channel);

/* barriers.c: whether threads meet where they must, and the order that comes of it */

void barriers_start(CheckedBlock *block);
/* Takes every event but a declaration. */
void barriers_follow(CheckedBlock *block, Event event);
void barriers_finish(CheckedBlock *block);

#endif
