#include "driver/build.h"

#include "driver/foreign.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What a signal leaves to remove, newest first and so ending with the folder. */
typedef struct Temporary {
    const char *path;
    struct Temporary *next;
} Temporary;

static Temporary *volatile temporaries;

static void remove_temporaries(int signal_number)
{
    for (const Temporary *temporary = temporaries; temporary; temporary = temporary->next)
        if (unlink(temporary->path) != 0)
            rmdir(temporary->path);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void add_temporary(Arena *arena, const char *path)
{
    Temporary *temporary = ARENA_NEW(arena, Temporary, 1);
    *temporary = (Temporary){path, temporaries};
    temporaries = temporary;
}

static bool make_workspace(Build *build)
{
    const Options *options = &build->options;
    if (options->keep) {
        build->workspace = options->keep_directory ? options->keep_directory : ".";
        return directory_create(build->workspace) ||
               report_fatal("Could not make '%s': %s", build->workspace, strerror(errno));
    }
    build->workspace = directory_create_temporary(build->arena, "cupel");
    if (!build->workspace)
        return report_fatal("Could not make a folder under TMPDIR: %s", strerror(errno));
    add_temporary(build->arena, build->workspace);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signal(signals[i], remove_temporaries) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    return true;
}

static Fp64Mode fp64_mode(const char *name)
{
    if (!name || string_equals(name, "emulate"))
        return FP64_EMULATE;
    return string_equals(name, "warn") ? FP64_WARN : FP64_DEMOTE;
}

bool build_start(Build *build, Arena *arena, const Options *options)
{
    *build = (Build){.arena = arena,
                     .options = *options,
                     .workspace_names = {.arena = arena, .string_keys = true},
                     .failure_status = 1};
    build->options.verbose |= options->dry_run || setting_enabled("VERBOSE");
    if (!options->keep && setting_enabled("KEEP")) {
        build->options.keep = true;
        build->options.keep_directory =
            string_equals(setting("KEEP"), "1") ? NULL : setting("KEEP");
    }
    if (!architecture_choose(arena, options->architectures, &build->architecture))
        return false;
    build->unit = (UnitOptions){
        .architecture = build->architecture.number,
        .fp64 = fp64_mode(options->fp64),
        .relocatable = option_is_true(options->relocatable, false),
        .flush_subnormals = option_is_true(options->flush, options->fast_math),
        .approximate_division = !option_is_true(options->precise_division, !options->fast_math),
        .approximate_sqrt = !option_is_true(options->precise_sqrt, !options->fast_math),
        .keep_lines = options->line_info || options->device_debug,
        .debuggable = options->device_debug,
    };
    foreign_clean_environment(arena);
    return make_workspace(build);
}

void build_finish(Build *build)
{
    for (const Temporary *temporary = temporaries; temporary; temporary = temporary->next)
        unlink(temporary->path);
    if (!build->options.keep)
        directory_remove(build->workspace);
    temporaries = NULL;
}

const char *path_with_suffix(Arena *arena, const char *path, const char *suffix)
{
    const char *dot = strrchr(path_name(path), '.');
    size_t size = dot ? (size_t)(dot - path) : strlen(path);
    return arena_format(arena, "%.*s%s", (int)size, path, suffix);
}

const char *build_intermediate(Build *build, const char *source, const char *suffix)
{
    Arena *arena = build->arena;
    const char *name = path_with_suffix(arena, path_name(source), suffix);
    size_t uses = map_get_number(&build->workspace_names, name) + 1;
    map_put_number(&build->workspace_names, name, uses);
    if (uses > 1)
        name =
            path_with_suffix(arena, path_name(source), arena_format(arena, ".%zu%s", uses, suffix));
    const char *path = arena_format(arena, "%s/%s", build->workspace, name);
    if (!build->options.keep)
        add_temporary(arena, path);
    return path;
}

/* Only the suffix changes, since a compiler names .gcno and .dwo files after its output. */
const char *build_draft(Build *build, const char *output)
{
    Arena *arena = build->arena;
    const char *draft = path_with_suffix(arena, output, arena_format(arena, ".tmp%d", getpid()));
    struct stat status;
    if (build->options.dry_run || string_equals(output, "-") ||
        string_starts_with(output, "/dev/std") || string_starts_with(output, "/dev/fd/") ||
        (stat(output, &status) == 0 && !S_ISREG(status.st_mode)) ||
        access(path_parent(arena, output), W_OK) != 0 || (unlink(draft) != 0 && errno != ENOENT))
        return output;
    add_temporary(arena, draft);
    return draft;
}

bool build_publish(const char *draft, const char *output)
{
    return draft == output || rename(draft, output) == 0 || errno == ENOENT ||
           report_fatal("Could not write '%s': %s", output, strerror(errno));
}

void build_show(const Build *build, const char *format, ...)
{
    if (!build->options.verbose)
        return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "#$ %s\n", arena_vformat(build->arena, format, arguments));
    va_end(arguments);
}

bool build_check_status(StringList command, int status)
{
    if (status < 0)
        return report_fatal("Could not run '%s': %s", command.items[0], strerror(errno));
    if (status > 128)
        return report_fatal("'%s' died of signal %d", command.items[0], status - 128);
    return status == 0;
}

bool build_run(Build *build, StringList command)
{
    build_show(build, "%s", process_command_text(build->arena, command));
    return build->options.dry_run ||
           build_check_status(command, process_wait(process_start(command, PROCESS_INHERIT)));
}

bool build_read(Build *build, const char *path, Bytes *contents)
{
    *contents = string_bytes("");
    return build->options.dry_run || file_read(build->arena, path, contents) ||
           report_fatal("Could not read '%s': %s", path, strerror(errno));
}

bool build_write(Build *build, const char *path, Bytes contents)
{
    if (build->options.dry_run)
        return true;
    if (!path || string_equals(path, "-"))
        return file_write_descriptor(STDOUT_FILENO, contents) ||
               report_fatal("Could not write the output: %s", strerror(errno));
    return file_write(path, contents) ||
           report_fatal("Could not write '%s': %s", path, strerror(errno));
}
