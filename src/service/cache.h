/* The kernel cache: one file for each answer of the compiler, named by its key. Processes share it
 * without locks, since an entry appears whole or not at all and carries its own digest. */
#ifndef CUPEL_SERVICE_CACHE_H
#define CUPEL_SERVICE_CACHE_H

#include "support/hash.h"

/* False if the entry is missing, damaged or of another version. */
bool cache_load(Arena *arena, Digest key, Bytes *contents);
/* A failure costs only time, so it is reported once on stderr and not returned. */
void cache_store(Digest key, Bytes contents);

#endif
