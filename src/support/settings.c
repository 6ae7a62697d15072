#include "support/settings.h"

#include "support/file.h"
#include "support/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __APPLE__
#include <sys/auxv.h>
#endif

static const struct {
    const char *name;
    bool shared_with_mvcc;
} settings[] = {
#define SETTING(name, shared_with_mvcc, values, meaning) {name, shared_with_mvcc},
#include "support/settings.def"
#undef SETTING
};

static const char *variable(const char *prefix, const char *name)
{
    char full_name[64];
    snprintf(full_name, sizeof full_name, "%s_%s", prefix, name);
    const char *value = getenv(full_name);
    return value && *value ? value : NULL;
}

const char *setting(const char *name)
{
    const char *value = variable("CUPEL", name);
    for (size_t i = 0; !value && i < COUNT_OF(settings); i++)
        if (settings[i].shared_with_mvcc && string_equals(name, settings[i].name))
            value = variable("MVCC", name);
    return value;
}

bool setting_enabled(const char *name)
{
    const char *value = setting(name);
    return value && !string_equals(value, "0");
}

static char loaded_root[PATH_MAX];

const char *loaded_file(const void *address)
{
    Dl_info own;
    if (!dladdr(address, &own))
        return "";
#ifndef __APPLE__
    /* For the main program, glibc reports argv[0], which need not be a path. */
    Dl_info program;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (dladdr((void *)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase)
        return "/proc/self/exe";
#endif
    return own.dli_fname;
}

static void find_root(void)
{
    if (!realpath(loaded_file(loaded_root), loaded_root))
        loaded_root[0] = 0;
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(loaded_root, '/');
        if (slash)
            *slash = 0;
    }
}

static pthread_once_t root_found = PTHREAD_ONCE_INIT;

/* The loader's path may be relative, so it is resolved before the program can change folder. */
__attribute__((constructor)) static void find_root_once(void)
{
    pthread_once(&root_found, find_root);
}

const char *toolkit_root(void)
{
    find_root_once();
    const char *chosen = setting("ROOT");
    return chosen ? chosen : loaded_root;
}

char *toolkit_path(Arena *arena, const char *relative)
{
    return arena_format(arena, "%s/%s", toolkit_root(), relative);
}

const char *toolkit_clang(void)
{
    const char *chosen = setting("CLANG");
    if (chosen)
        return chosen;
    static const char *const places[] = {CUPEL_BUILD_CLANG, "/usr/bin/clang-22",
                                         "/opt/homebrew/opt/llvm@22/bin/clang",
                                         "/opt/homebrew/opt/llvm/bin/clang"};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (file_exists(places[i]))
            return places[i];
    return "clang";
}
