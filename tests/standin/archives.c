/* Binary archives. The file holds the identities of its pipelines, and then their digest. */
#include "standin/pipelines.h"

#include "support/file.h"

#include <string.h>

typedef struct {
    Object base;
    Text identities;
} Archive;

void standin_archive_set_url(Id self, Id url)
{
    object_set_part(self, 0, url ? object_as(url, CLASS_NSURL) : NULL);
}

static bool load(Archive *archive, const char *path)
{
    Bytes file;
    if (!file_read(&archive->base.arena, path, &file))
        return false;
    /* Nothing says that Metal survives one. */
    REQUIRE(file.size >= sizeof(Digest), "the binary archive %s is damaged", path);
    Bytes body = {file.data, file.size - sizeof(Digest)};
    Digest digest = hash_bytes(body);
    REQUIRE(memcmp(&digest, body.data + body.size, sizeof digest) == 0,
            "the binary archive %s is damaged", path);
    text_append(&archive->identities, body.data, body.size);
    return true;
}

Id standin_device_new_archive(Id self, Id descriptor, Id *error)
{
    (void)self;
    Id url = ((Id)object_as(descriptor, CLASS_MTLBinaryArchiveDescriptor))->parts[0];
    Archive *archive = object_new(CLASS_MTLBinaryArchive, sizeof *archive);
    archive->identities.arena = &archive->base.arena;
    if (!url || load(archive, url_path(url)))
        return &archive->base;
    standin_release(&archive->base);
    return error_report(error, MTLBinaryArchiveErrorInvalidFile, "The file cannot be read");
}

bool archive_has(Id object, Digest identity)
{
    const Archive *archive = object_as(object, CLASS_MTLBinaryArchive);
    for (size_t offset = 0; offset < archive->identities.size; offset += sizeof identity)
        if (memcmp(archive->identities.data + offset, &identity, sizeof identity) == 0)
            return true;
    return false;
}

bool standin_archive_add(Id self, Id recipe, Id *error)
{
    (void)error;
    Digest identity = recipe_identity(recipe);
    text_append(&((Archive *)self)->identities, &identity, sizeof identity);
    return true;
}

bool standin_archive_serialize(Id self, Id url, Id *error)
{
    REQUIRE(!profile()->is_virtual, "a paravirtual GPU does not serialise archives dependably");
    Bytes body = text_bytes(&((Archive *)self)->identities);
    Digest digest = hash_bytes(body);
    Text file = {.arena = &self->arena};
    text_append(&file, body.data, body.size);
    text_append(&file, &digest, sizeof digest);
    return file_write(url_path(url), text_bytes(&file)) ||
           error_report(error, MTLBinaryArchiveErrorInternalError, "The file cannot be written");
}
