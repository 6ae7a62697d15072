#include "service/identity.h"

#include "support/settings.h"
#include "support/text.h"

#include <dirent.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static const char *const steering_settings[] = {"MATH_MODE", "TENSOR_EXACT", "TENSOR_DIAG"};

static Digest identity;

/* A file stands for its size and time: hashing LLVM would cost more than most compilations. */
static void describe(Text *out, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        text_add(out, "missing\n");
    } else if (S_ISDIR(status.st_mode)) {
        struct dirent **entries = NULL;
        int count = scandir(path, &entries, NULL, alphasort);
        for (int i = 0; i < count; i++) {
            if (entries[i]->d_name[0] != '.')
                describe(out, arena_format(out->arena, "%s/%s", path, entries[i]->d_name));
            free(entries[i]);
        }
        free((void *)entries);
    } else {
        text_format(out, "%lld %lld.%ld\n", (long long)status.st_size,
                    (long long)status.st_mtim.tv_sec, (long)status.st_mtim.tv_nsec);
    }
}

static void find_identity(void)
{
    Arena arena = {0};
    Text description = {.arena = &arena};
    text_add(&description, CUPEL_VERSION "\n");
    describe(&description, toolkit_path(&arena, "bin/cupel"));
    describe(&description, toolkit_path(&arena, "lib/cupel/devlib.bc"));
    describe(&description, toolkit_path(&arena, "lib/cupel/msl"));
    describe(&description, toolkit_clang());
    describe(&description, CUPEL_LLVM_LIBRARY);
    for (size_t i = 0; i < COUNT_OF(steering_settings); i++) {
        const char *value = setting(steering_settings[i]);
        text_format(&description, "%s\n", value ? value : "");
    }
    identity = hash_bytes(text_bytes(&description));
    arena_free(&arena);
}

Digest compiler_identity(void)
{
    static pthread_once_t found = PTHREAD_ONCE_INIT;
    pthread_once(&found, find_identity);
    return identity;
}
