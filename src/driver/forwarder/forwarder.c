/* libcudart_static.a. All CUDA state lives in the shared runtime, so that a process has one device
 * however its parts were linked. Each function here is a stub that jumps there, and the first call
 * through a stub finds the library. This file links into users' programs: it needs libc alone. */
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef __APPLE__
#include <sys/auxv.h>
#endif

/* As stubs.S lays it out. `target` leads to the binder until the function has been found. */
typedef struct {
    void *target;
    const char *name;
} Slot;

/* nvcc defines this in every object, and those come earlier in a link. Being volatile keeps the
 * compiler from assuming this definition's contents. */
__attribute__((weak)) const volatile char __cupel_toolkit_root[] = "";

static void *runtime;

static void try_root(const char *root, size_t size, const char *up)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%.*s%s/lib/" CUPEL_RUNTIME, (int)size, root, up);
    if (runtime || *root != '/' || length >= (int)sizeof path || access(path, F_OK) != 0)
        return;
    runtime = dlopen(path, RTLD_NOW);
    if (!runtime)
        fprintf(stderr, "cupel: %s\n", dlerror());
}

/* A privileged program must not let its caller choose the code that it loads. */
static const char *trusted_variable(const char *name)
{
#ifdef __APPLE__
    return issetugid() ? NULL : getenv(name);
#else
    return getauxval(AT_SECURE) ? NULL : getenv(name);
#endif
}

static void try_variable(const char *name)
{
    char root[PATH_MAX];
    const char *value = trusted_variable(name);
    if (!runtime && value && realpath(value, root))
        try_root(root, strlen(root), "");
}

/* A toolkit's `bin` may be on PATH itself, or its `cupel` linked from a folder that is. */
static void try_path(void)
{
    for (const char *entry = trusted_variable("PATH"); !runtime && entry && *entry;) {
        size_t size = strcspn(entry, ":");
        char program[PATH_MAX], real[PATH_MAX];
        snprintf(program, sizeof program, "%.*s/cupel", (int)size, entry);
        if (*entry == '/' && realpath(program, real))
            try_root(real, strlen(real) - strlen("/cupel"), "/..");
        entry += size + (entry[size] != 0);
    }
}

/* The last resort for a program without CUDA sources. The build folder may be long gone, and
 * another user may have made one of the same name. */
static void try_build_folder(void)
{
    struct stat status;
    if (stat(CUPEL_BUILD_ROOT "/lib/" CUPEL_RUNTIME, &status) == 0 &&
        (status.st_uid == geteuid() || status.st_uid == 0))
        try_root(CUPEL_BUILD_ROOT, strlen(CUPEL_BUILD_ROOT), "");
}

static void find_runtime(void)
{
    const char *recorded = (const char *)__cupel_toolkit_root;
    runtime = dlopen(CUPEL_RUNTIME_NAME, RTLD_NOW | RTLD_NOLOAD);
    try_variable("CUPEL_ROOT");
    try_variable("MVCC_ROOT");
    try_root(recorded, strlen(recorded), "");
    if (!runtime)
        runtime = dlopen(CUPEL_RUNTIME_NAME, RTLD_NOW);
    try_path();
    try_build_folder();
    if (!runtime)
        fputs("cupel: cannot find " CUPEL_RUNTIME
              ". Put the toolkit's bin folder on PATH, or set CUPEL_ROOT to the toolkit.\n",
              stderr);
}

/* Ends the process as the dynamic loader would, since a stub cannot know how its function fails. */
void *__cupel_bind(Slot *slot)
{
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_runtime);
    void *target = runtime ? dlsym(runtime, slot->name) : NULL;
    if (!target) {
        if (runtime)
            fprintf(stderr, "cupel: this program needs a newer toolkit, with %s\n", slot->name);
        _Exit(127);
    }
    __atomic_store_n(&slot->target, target, __ATOMIC_RELEASE);
    return target;
}
