/* Metal libraries, made ahead of time by Apple's offline compiler. */
#ifndef CUPEL_DRIVER_METALLIBS_H
#define CUPEL_DRIVER_METALLIBS_H

#include "driver/build.h"

/* One variant of one kernel. */
typedef struct {
    const char *source, *entry;
    uint32_t language;
    Digest key;
} MetalSource;

typedef struct {
    uint32_t newest_language;
    LIST(MetalSource) sources; /* no two alike */
    Map keys;
} MetalSources;

/* Adds each variant that does not depend on a launch's shape, for the kernels that `entry` names
 * or for all. The translations stay in the kernel cache. */
bool metallibs_gather(Build *build, const Image *image, const char *entry, MetalSources *sources);
/* Writes one library of them all, and lists it in its folder's index. */
bool metallibs_write(Build *build, const MetalSource *sources, size_t count, const char *path);
/* Writes a library for each, unless the folder has it already. */
bool metallibs_fill(Build *build, const MetalSources *sources, const char *folder);

#endif
