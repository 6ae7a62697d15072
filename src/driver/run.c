/* `cupel run`: becomes another program, whose loader finds cupel's libraries first. */
#include "driver/tools.h"

#include "driver/build.h"
#include "driver/prebuilt.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As a shell has them, so that they stand apart from most programs' own. */
enum { STATUS_REFUSED = 126, STATUS_NOT_FOUND = 127 };

static const char *find_program(Arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return name;
    StringList folders = words_split(arena, getenv("PATH") ? getenv("PATH") : "", ':');
    FOR_EACH (folder, folders) {
        const char *path = arena_format(arena, "%s/%s", *folder, name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

static void prepend(Arena *arena, const char *variable, const char *item)
{
    const char *rest = getenv(variable);
    setenv(variable, rest && *rest ? arena_format(arena, "%s:%s", item, rest) : item, 1);
}

static bool prepare(Arena *arena, const char *path)
{
    Diagnostics diagnostics = {.text.arena = arena};
    bool has_own_search_path;
    /* A program may take gigabytes. One that cannot be read is left for exec to judge. */
    Bytes program;
    file_map(path, &program);
    bool accepted = prebuilt_check(path, program, &has_own_search_path, &diagnostics);
    report_diagnostics(&diagnostics);
    if (!accepted)
        return false;
    if (strpbrk(toolkit_root(), ":;"))
        return report_fatal("The loader cannot search '%s'; move the toolkit to a path without "
                            "':' or ';'",
                            toolkit_root());
    setenv("CUPEL_ROOT", toolkit_root(), 1);
    prepend(arena, HOST_IS_APPLE ? "DYLD_LIBRARY_PATH" : "LD_LIBRARY_PATH",
            toolkit_path(arena, "lib"));
    if (has_own_search_path)
        prepend(arena, "LD_PRELOAD", "libcupel.so");
    return true;
}

int tool_run(Arena *arena, StringList words)
{
    size_t first = words.count && string_equals(words.items[0], "--");
    if (words.count == first)
        return !report_fatal("No program to run");
    const char *name = words.items[first], *path = find_program(arena, name);
    if (!path) {
        report_fatal("There is no '%s' on PATH; for a file in this folder, write ./%s", name, name);
        return STATUS_NOT_FOUND;
    }
    if (!prepare(arena, path))
        return STATUS_REFUSED;

    char **arguments = ARENA_NEW(arena, char *, words.count + 1);
    memcpy((void *)arguments, (const void *)(words.items + first),
           (words.count - first) * sizeof *arguments);
    execv(path, arguments);
    int cause = errno;
    report_fatal("Could not run '%s': %s%s", path, strerror(cause),
                 cause == ENOEXEC ? "; a program for another system must be rebuilt" : "");
    return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_REFUSED;
}
