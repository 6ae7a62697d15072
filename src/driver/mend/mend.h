/* Mends preprocessed source that nvcc accepts and clang rejects. Every token stays on its line,
 * so messages and line tables still point at the user's files. Only a source that has failed to
 * compile comes here. The functions return NULL if they find nothing to mend. */
#ifndef CUPEL_DRIVER_MEND_H
#define CUPEL_DRIVER_MEND_H

#include "support/arena.h"

/* Mends what the tokens alone give away. */
const char *mend_tokens(Arena *arena, const char *text);
/* Empties the bodies of kernels, which the host has no use for. */
const char *mend_host_side(Arena *arena, const char *text);
/* Mends what takes a compiler to see. `log` holds clang's errors, placed by physical line. */
const char *mend_errors(Arena *arena, const char *text, const char *log);

#endif
