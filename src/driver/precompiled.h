/* NVRTC's built-in headers, precompiled. Parsing them would be most of a small compilation. */
#ifndef CUPEL_DRIVER_PRECOMPILED_H
#define CUPEL_DRIVER_PRECOMPILED_H

#include "driver/build.h"

/* Adds -include to `flags` for the toolkit's large headers that the source includes, where reading
 * them first changes nothing. The user's headers and preprocessor options may replace them. */
void precompiled_add_wanted(Arena *arena, const char *source, StringList users_headers,
                            StringList users_flags, StringList *flags);
/* The path of what the build's options include, precompiled into the kernel cache on first use.
 * NULL if that fails, which costs only time. */
const char *precompiled_header(Build *build);

#endif
