/* `cupel sanitize` and `compute-sanitizer`. Each takes the words after its name, and returns the
 * exit status. */
#ifndef CUPEL_DRIVER_SANITIZE_H
#define CUPEL_DRIVER_SANITIZE_H

#include "support/arena.h"

int tool_sanitize(Arena *arena, StringList words);
/* With NVIDIA's defaults: memcheck alone, and reports on standard output. */
int tool_compute_sanitizer(Arena *arena, StringList words);

#endif
