/* Metal libraries that were compiled ahead of time. Beside them, an index says which one holds the
 * kernel of a given MSL text, so a library that was made from any other text is never found.
 * docs/formats.md has the layout. */
#ifndef CUPEL_SERVICE_PRECOMPILED_H
#define CUPEL_SERVICE_PRECOMPILED_H

#include "support/hash.h"

typedef struct {
    const char *file;     /* a name in the folder */
    const char *function; /* the kernel's name in it */
    Digest contents;
} Precompiled;

/* Covers all that decides what Apple's compiler makes. `math_mode` is as CUPEL_MATH_MODE. */
Digest precompiled_key(const char *source, uint32_t language, const char *math_mode);
/* Both give NULL on success, and otherwise the reason. */
const char *precompiled_find(Arena *arena, const char *folder, Digest key, Precompiled *found);
const char *precompiled_check(Arena *arena, const char *folder, const Precompiled *library);
/* A failure leaves its cause in errno. */
bool precompiled_add(Arena *arena, const char *folder, Digest key, const Precompiled *library);

#endif
