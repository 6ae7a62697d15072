/* From what the driver API is given (an image, or PTX and fat binaries) to a program. */
#ifndef CUPEL_RUNTIME_LINKER_H
#define CUPEL_RUNTIME_LINKER_H

#include "runtime/program.h"

/* Start one as `Linker linker = {.arena = arena, .log.text.arena = arena}`. */
typedef struct {
    Arena *arena;
    Diagnostics log;
    LIST(Bytes) units;
    Bytes image; /* an input that is linked already */
} Linker;

/* What a pointer with no size leads to, maybe behind the compiler's wrapper. */
Bytes linker_measure(const void *input);
/* Both block, and explain a failure in the log. `alone` promises that no other input follows. */
cudaError_t linker_add(Linker *linker, const char *name, Bytes input, bool alone);
cudaError_t linker_finish(Linker *linker, Bytes *image);
/* Both steps, for a single input. */
cudaError_t linker_load(Linker *linker, const char *name, Bytes input, Program **program);

#endif
