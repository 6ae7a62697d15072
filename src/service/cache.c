#include "service/cache.h"

#include "service/client.h"
#include "support/file.h"
#include "support/settings.h"
#include "support/wire.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An entry is the magic number, the version, a seal and the contents. */
enum { CACHE_MAGIC = 0x4b505543 /* "CUPK" */, CACHE_VERSION = 1 };

const char *service_cache_directory(Arena *arena)
{
    const char *chosen = setting("CACHE_DIR"), *home = getenv("HOME");
    if (chosen)
        return chosen;
#ifdef __APPLE__
    const char *below_home = "Library/Caches";
#else
    const char *below_home = ".cache", *base = getenv("XDG_CACHE_HOME");
    if (base && base[0] == '/')
        return arena_format(arena, "%s/cupel", base);
#endif
    return home && *home ? arena_format(arena, "%s/%s/cupel", home, below_home) : NULL;
}

static const char *entry_path(Arena *arena, Digest key)
{
    const char *directory = service_cache_directory(arena), *name = digest_hex(arena, key);
    if (!directory)
        return NULL;
    return arena_format(arena, "%s/v%d/%.2s/%s", directory, CACHE_VERSION, name, name + 2);
}

/* Covers the key too, so that a whole entry under another's name counts as damage. */
static Digest seal(Digest key, Bytes contents)
{
    Hasher hasher = hash_start();
    hash_add(&hasher, key.bytes, sizeof key.bytes);
    hash_add(&hasher, contents.data, contents.size);
    return hash_finish(&hasher);
}

bool cache_load(Arena *arena, Digest key, Bytes *contents)
{
    const char *path = entry_path(arena, key);
    WireReader reader = {0};
    if (!path || !file_read(arena, path, &reader.rest))
        return false;
    uint32_t magic = wire_get_u32(&reader);
    if (magic != CACHE_MAGIC || wire_get_u32(&reader) != CACHE_VERSION)
        return false;
    Bytes stored_seal = wire_get_bytes(&reader);
    *contents = wire_get_bytes(&reader);
    return !reader.failed && stored_seal.size == sizeof(Digest) &&
           memcmp(stored_seal.data, seal(key, *contents).bytes, sizeof(Digest)) == 0;
}

static void warn_once(const char *directory, const char *cause)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        fprintf(stderr,
                "cupel: cannot write the kernel cache in %s (%s), so each run compiles again; "
                "set CUPEL_CACHE_DIR to a writable folder\n",
                directory, cause);
}

void cache_store(Digest key, Bytes contents)
{
    Arena arena = {0};
    Text entry = {.arena = &arena};
    Digest digest = seal(key, contents);
    wire_put_u32(&entry, CACHE_MAGIC);
    wire_put_u32(&entry, CACHE_VERSION);
    wire_put_bytes(&entry, (Bytes){digest.bytes, sizeof digest.bytes});
    wire_put_bytes(&entry, contents);

    const char *path = entry_path(&arena, key);
    if (!path)
        warn_once("the home folder", "HOME is not set");
    else if (!directory_create(path_parent(&arena, path)) || !file_write(path, text_bytes(&entry)))
        warn_once(service_cache_directory(&arena), strerror(errno));
    arena_free(&arena);
}
