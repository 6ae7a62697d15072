/* One run of the driver: its options, its intermediate files, and the programs that it starts.
 * A function of the driver that returns false has already said why. */
#ifndef CUPEL_DRIVER_BUILD_H
#define CUPEL_DRIVER_BUILD_H

#include "driver/architecture.h"
#include "driver/options.h"
#include "driver/report.h"
#include "driver/words.h"
#include "support/file.h"
#include "support/map.h"
#include "support/process.h"
#include "support/settings.h"

/* The CUDA release that the toolkit presents. */
#define CUDA_MAJOR "13"
#define CUDA_MINOR "0"
#define CUDA_BUILD "88"

#ifdef __APPLE__
enum { HOST_IS_APPLE = true };
#else
enum { HOST_IS_APPLE = false };
#endif

typedef struct {
    Arena *arena;
    Options options;
    Architecture architecture;
    UnitOptions unit;
    const char *workspace; /* the folder of intermediate files */
    Map workspace_names;
    StringList gcc_only_flags;      /* host flags that clang has refused */
    const char *precompiled_header; /* of the implicit headers, or NULL */
    int failure_status;             /* 1, or 2 once a source is at fault */
} Build;

/* Takes parsed options. On success, build_finish must follow. */
bool build_start(Build *build, Arena *arena, const Options *options);
/* Removes the intermediate files, unless they are to be kept. */
void build_finish(Build *build);

/* A new name for an intermediate file: the name of `source`, with `suffix` in place of its own. */
const char *build_intermediate(Build *build, const char *source, const char *suffix);
/* A name beside `output` for another program to write, so that a build that is killed leaves no
 * half-written output for make to trust. It is `output` itself where that cannot be replaced. */
const char *build_draft(Build *build, const char *output);
/* Renames a finished draft, if the program wrote one. */
bool build_publish(const char *draft, const char *output);
/* `path` with `suffix` in place of its own. */
const char *path_with_suffix(Arena *arena, const char *path, const char *suffix);

/* Under -v or -dryrun, prints a line as nvcc prints its steps. */
void build_show(const Build *build, const char *format, ...) PRINTF_LIKE(2, 3);
/* Shows a command, and runs it unless this is a dry run. */
bool build_run(Build *build, StringList command);
/* Explains a status of process_wait that the command itself has not; true if it is 0. */
bool build_check_status(StringList command, int status);

bool build_read(Build *build, const char *path, Bytes *contents);
/* A NULL path or "-" is standard output. */
bool build_write(Build *build, const char *path, Bytes contents);

#endif
