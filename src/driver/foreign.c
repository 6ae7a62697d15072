#include "driver/foreign.h"

#include "driver/report.h"
#include "driver/words.h"
#include "support/file.h"
#include "support/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool is_foreign(Arena *arena, const char *folder)
{
    /* Distributions mix the toolkit into folders that hold everything else too. */
    if (string_starts_with(folder, "/usr/include") || string_starts_with(folder, "/usr/lib"))
        return false;
    const char *name = path_name(folder);
    bool nested = string_equals(name, "stubs") || string_equals(name, "cccl");
    const char *root = arena_format(arena, "%s/%s", folder, nested ? "../.." : "..");
    /* Only NVIDIA's toolkit has this header. A conda prefix holds other packages too. */
    return file_exists(arena_format(arena, "%s/include/fatbinary_section.h", root)) &&
           !file_exists(arena_format(arena, "%s/conda-meta", root)) &&
           (nested || string_starts_with(name, "include") || string_starts_with(name, "lib") ||
            !*name);
}

bool foreign_accept_folder(Arena *arena, const char *folder)
{
    if (!is_foreign(arena, folder))
        return true;
    report_warning("'%s' belongs to NVIDIA's toolkit; cupel's own files are used instead", folder);
    return false;
}

bool foreign_accept_header(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    if (string_starts_with(path, "/usr/include/") || string_starts_with(path, toolkit_root()) ||
        !realpath(path, real))
        return true;
    const char *include = strstr(real, "/include/");
    if (!include ||
        !is_foreign(arena, arena_copy(arena, real, (size_t)(include - real) + strlen("/include"))))
        return true;
    return report_fatal("cupel does not provide '%s', and NVIDIA's copy (%s) cannot be mixed with "
                        "cupel's headers",
                        include + strlen("/include/"), path);
}

void foreign_clean_environment(Arena *arena)
{
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                            "LIBRARY_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        StringList folders = words_split(arena, value ? value : "", ':');
        Text kept = {.arena = arena};
        bool changed = false;
        FOR_EACH (folder, folders)
            if (is_foreign(arena, *folder))
                changed = true;
            else
                text_format(&kept, "%s%s", kept.size ? ":" : "", *folder);
        if (changed && kept.size)
            setenv(variables[i], text_string(&kept), 1);
        else if (changed)
            unsetenv(variables[i]);
    }
}
