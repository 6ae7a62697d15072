/* nvcc's phases: which steps each input goes through, and what the results are called. */
#ifndef CUPEL_DRIVER_PHASES_H
#define CUPEL_DRIVER_PHASES_H

#include "driver/options.h"

/* Does what the options ask, and returns the exit status. */
int phases_run(Arena *arena, const Options *options);

#endif
