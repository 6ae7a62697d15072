/* Reading what clang prints. */
#ifndef CUPEL_DRIVER_MESSAGES_H
#define CUPEL_DRIVER_MESSAGES_H

#include "support/map.h"

/* Prints the errors and warnings of `log` that are not yet in `printed`, with their notes. */
void messages_print_new(Arena *arena, const char *log, Map *printed);
/* The log, with a missing header reported in NVRTC's words. Programs such as Jitify read that
 * message to learn which header to supply. */
const char *messages_reword_for_nvrtc(Arena *arena, const char *log);

#endif
