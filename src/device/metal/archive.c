/* The pipeline cache: one MTLBinaryArchive for each pipeline, in the kernel cache's folder.
 *
 * Metal reads the archive itself and may not survive a damaged one, so a file beside it holds its
 * digest. Both are replaced whole; where two writers interleave, they disagree, which is a miss.
 */
#include "device/metal/metal.h"

#include "service/client.h"
#include "support/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *archive_path(Arena *arena, const MetalDevice *device, Digest key)
{
    const char *cache = device->compiler.use_archives ? service_cache_directory(arena) : NULL;
    return cache ? arena_format(arena, "%s/metal-1/%s.metallib", cache, digest_hex(arena, key))
                 : NULL;
}

static const char *digest_path(Arena *arena, const char *path)
{
    return arena_format(arena, "%s.sha256", path);
}

static bool is_intact(Arena *arena, const char *path)
{
    Bytes expected;
    Bytes contents;
    return file_read(arena, digest_path(arena, path), &expected) &&
           file_read(arena, path, &contents) &&
           strcmp((const char *)expected.data, digest_hex(arena, hash_bytes(contents))) == 0;
}

/* Empty where there is no URL. */
static Id open_archive(MetalDevice *device, Id url)
{
    Id descriptor = objc_instance("MTLBinaryArchiveDescriptor");
    if (!descriptor)
        return NULL;
    if (url)
        mtl_archive_set_url(descriptor, url);
    Id problem = NULL;
    Id archive = mtl_device_new_archive(device->object, descriptor, &problem);
    mtl_release(descriptor);
    return archive;
}

Id metal_archive_load(MetalDevice *device, Digest key, Id recipe)
{
    Arena arena = {0};
    const char *path = archive_path(&arena, device, key);
    Id url = path && is_intact(&arena, path) ? objc_file_url(path) : NULL;
    arena_free(&arena);

    Id archive = url ? open_archive(device, url) : NULL;
    Id archives = archive ? mtl_array_of_one(apple.objc_getClass("NSArray"), archive) : NULL;
    Id state = NULL;
    if (archives) {
        Id problem = NULL;
        mtl_recipe_set_archives(recipe, archives);
        state = mtl_device_new_pipeline(device->object, recipe,
                                        MTLPipelineOptionFailOnBinaryArchiveMiss, NULL, &problem);
        mtl_recipe_set_archives(recipe, NULL);
    }
    objc_drop(archive);
    return state;
}

static void publish(Arena *arena, Id archive, const char *path)
{
    static _Atomic unsigned serial;
    const char *draft = arena_format(arena, "%s.%ld.%u", path, (long)getpid(), serial++);
    Id url = objc_file_url(draft);
    Id problem = NULL;
    Bytes contents;
    if (url && mtl_archive_serialize(archive, url, &problem) &&
        file_read(arena, draft, &contents) && rename(draft, path) == 0)
        file_write(digest_path(arena, path), string_bytes(digest_hex(arena, hash_bytes(contents))));
    else
        unlink(draft);
}

void metal_archive_store(MetalDevice *device, Digest key, Id recipe)
{
    Arena arena = {0};
    const char *path = archive_path(&arena, device, key);
    Id archive =
        path && directory_create(path_parent(&arena, path)) ? open_archive(device, NULL) : NULL;
    Id problem = NULL;
    if (archive && mtl_archive_add(archive, recipe, &problem))
        publish(&arena, archive, path);
    objc_drop(archive);
    arena_free(&arena);
}
