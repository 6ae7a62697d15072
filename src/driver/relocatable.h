/* The record in which an object compiled with -rdc carries its unit to the device link. It is
 * found by its mark, so objects and archives of any format can be searched. Users keep objects,
 * so every released version must stay readable. */
#ifndef CUPEL_DRIVER_RELOCATABLE_H
#define CUPEL_DRIVER_RELOCATABLE_H

#include "support/diagnostics.h"

/* The object registers itself by calling this, followed by its id. The device link defines it. */
#define RELOCATABLE_HOOK_PREFIX "__cudaRegisterLinkedBinary_"

typedef struct {
    const char *id; /* hexadecimal digits */
    Bytes unit;
} Relocatable;

typedef LIST(Relocatable) RelocatableList;

Bytes relocatable_write(Arena *arena, Relocatable relocatable);
/* Adds each record in the contents of `path` whose id is not in the list yet. */
bool relocatable_find(Arena *arena, const char *path, Bytes contents, RelocatableList *found,
                      Diagnostics *diagnostics);

#endif
