/* clang's passes over a CUDA source. The two sides run at the same time. */
#ifndef CUPEL_DRIVER_FRONT_END_H
#define CUPEL_DRIVER_FRONT_END_H

#include "driver/commands.h"

typedef struct Pass Pass;

typedef struct {
    const char *path;
    const char *id; /* the same for no other source of a program */
    /* The make rule that each side wrote, if it ran. */
    const char *rules[SIDE_COUNT];
    Pass *passes;
    Map printed; /* the messages so far */
} Source;

Source source_describe(Build *build, const char *path, const char *output);

/* Gives unoptimised bitcode for the device, and for the host unless `host` is NULL. */
bool front_end_compile(Build *build, Source *source, Bytes *device, Bytes *host);
/* For a source that clang accepted and the compiler then refused, since clang may have misread it.
 * True if mending gave new bitcode. */
bool front_end_mend(Build *build, Source *source, Bytes *device, Bytes *host);
/* `output` is a path, or "-". */
bool front_end_preprocess(Build *build, Source *source, Side side, const char *output);

#endif
