/* nvcc's command line, parsed. */
#ifndef CUPEL_DRIVER_OPTIONS_H
#define CUPEL_DRIVER_OPTIONS_H

#include "compiler/compiler.h"

/* In order of precedence: of several phases asked for, the last in this list runs. */
typedef enum {
    PHASE_LINK,
    PHASE_RUN,
    PHASE_LIBRARY,
    PHASE_DEVICE_LINK,
    PHASE_COMPILE,
    PHASE_FATBIN,
    PHASE_CUBIN,
    PHASE_PTX,
    PHASE_PREPROCESS,
    PHASE_DEPENDENCIES,
    PHASE_LIST_CODES,
    PHASE_LIST_ARCHITECTURES,
    PHASE_VERSION,
    PHASE_HELP,
} Phase;

/* A string that was not given is NULL. */
typedef struct {
    Phase phase;
    StringList inputs;
    const char *output, *output_directory, *language;
    const char *linked_module; /* its default name, if a device link is to make no object */
    StringList run_arguments;
    bool verbose, dry_run, keep, forward_unknown;
    const char *keep_directory;

    StringList
        preprocessor; /* -D, -U, -I, -isystem and -include, in order, as a compiler's words */
    bool write_dependencies, user_dependencies_only, phony_dependencies;
    const char *dependency_file, *dependency_target;

    const char *standard, *optimization, *host_compiler;
    StringList host_flags;
    bool host_debug, device_debug, line_info;
    bool no_warnings, no_deprecation_warnings;
    StringList errors_from_warnings, suppressed_warnings;
    bool extended_lambda, relaxed_constexpr;
    const char *default_stream;

    StringList architectures; /* every virtual architecture named, as the user spelled it */
    const char *architecture;
    bool fast_math, via_ptx;
    const char *relocatable, *fused_multiply_add, *flush, *precise_division, *precise_sqrt, *fp64;

    bool shared, no_device_link;
    const char *runtime, *device_runtime, *archiver;
    StringList libraries, library_directories, linker_flags, archiver_flags;
} Options;

/* Reads NVCC_PREPEND_FLAGS, the words and NVCC_APPEND_FLAGS. Says why it fails. */
bool options_parse(Arena *arena, StringList words, Options *options);
void options_print_help(void);

/* The value of an option that takes true or false. */
bool option_is_true(const char *value, bool by_default);

#endif
