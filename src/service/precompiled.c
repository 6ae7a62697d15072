#include "service/precompiled.h"

#include "support/file.h"
#include "support/wire.h"

#include <errno.h>
#include <string.h>

enum { INDEX_MAGIC = 0x4d505543 /* "CUPM" */, INDEX_VERSION = 1 };

Digest precompiled_key(const char *source, uint32_t language, const char *math_mode)
{
    Hasher hasher = hash_start();
    hash_add(&hasher, &language, sizeof language);
    hash_add(&hasher, math_mode, strlen(math_mode) + 1);
    hash_add(&hasher, source, strlen(source));
    return hash_finish(&hasher);
}

static const char *entry_path(Arena *arena, const char *folder, Digest key)
{
    return arena_format(arena, "%s/cupel-index/%s", folder, digest_hex(arena, key));
}

static Bytes encode(Arena *arena, Digest key, const Precompiled *library)
{
    Text entry = {.arena = arena};
    wire_put_u32(&entry, INDEX_MAGIC);
    wire_put_u32(&entry, INDEX_VERSION);
    wire_put_string(&entry, library->file);
    wire_put_string(&entry, library->function);
    wire_put_bytes(&entry, (Bytes){library->contents.bytes, sizeof(Digest)});
    Hasher hasher = hash_start();
    hash_add(&hasher, &key, sizeof key);
    hash_add(&hasher, entry.data, entry.size);
    Digest seal = hash_finish(&hasher);
    wire_put_bytes(&entry, (Bytes){seal.bytes, sizeof seal});
    return text_bytes(&entry);
}

const char *precompiled_find(Arena *arena, const char *folder, Digest key, Precompiled *found)
{
    static const char damaged[] = "its entry in the index is damaged";
    Bytes entry;
    if (!file_read(arena, entry_path(arena, folder, key), &entry))
        return errno == ENOENT ? "no library there was made from this version of it"
                               : strerror(errno);
    WireReader reader = {.rest = entry};
    if (wire_get_u32(&reader) != INDEX_MAGIC)
        return damaged;
    uint32_t version = wire_get_u32(&reader);
    if (version > INDEX_VERSION)
        return arena_format(arena, "the index has version %u, which needs a newer cupel", version);
    found->file = wire_get_string(&reader);
    found->function = wire_get_string(&reader);
    Bytes contents = wire_get_bytes(&reader);
    if (contents.size != sizeof(Digest))
        return damaged;
    memcpy(&found->contents, contents.data, sizeof(Digest));
    Bytes expected = encode(arena, key, found);
    return expected.size == entry.size && memcmp(expected.data, entry.data, entry.size) == 0
               ? NULL
               : damaged;
}

const char *precompiled_check(Arena *arena, const char *folder, const Precompiled *library)
{
    Bytes contents;
    if (!file_read(arena, arena_format(arena, "%s/%s", folder, library->file), &contents))
        return arena_format(arena, "%s: %s", library->file, strerror(errno));
    return digest_equals(hash_bytes(contents), library->contents)
               ? NULL
               : arena_format(arena, "%s has been replaced or damaged", library->file);
}

bool precompiled_add(Arena *arena, const char *folder, Digest key, const Precompiled *library)
{
    const char *path = entry_path(arena, folder, key);
    return directory_create(path_parent(arena, path)) &&
           file_write(path, encode(arena, key, library));
}
