/* The host's half of device printf: finds whole messages in the ring, and formats them. */
#ifndef CUPEL_RUNTIME_SERVICES_PRINT_H
#define CUPEL_RUNTIME_SERVICES_PRINT_H

#include "devlib/services.h"
#include "support/text.h"

#include <stdio.h>

typedef struct {
    const PrintSlot *slots;
    uint32_t slot_count;
    uint32_t settled;  /* no slot with a lower number is still to be printed */
    uint32_t *printed; /* for each slot, 1 + the number under which it was last printed */
} PrintRing;

/* Writes each whole message below `taken` once, in the order in which they were begun. One that is
 * not whole waits for a later call, unless `idle` says that it never will be. */
void print_ring_drain(PrintRing *ring, uint32_t taken, bool idle, FILE *out);

/* Formats a message, as devlib/format.h lays it out. */
void print_format(Text *out, Bytes message);

#endif
