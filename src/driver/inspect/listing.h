/* What `cupel inspect` prints. */
#ifndef CUPEL_DRIVER_INSPECT_LISTING_H
#define CUPEL_DRIVER_INSPECT_LISTING_H

#include "driver/inspect/contents.h"

bool list_modules(Text *out, const Contents *contents, Diagnostics *diagnostics);
void list_metallib(Text *out, const Contents *contents);

/* The lines that `cupel diff` compares too. */
const char *describe_kernel(Arena *arena, const ImageKernel *kernel);
const char *describe_variable(Arena *arena, const ImageVariable *variable);
const char *describe_function(Arena *arena, const MetallibFunction *function);

#endif
