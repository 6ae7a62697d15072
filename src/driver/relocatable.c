#include "driver/relocatable.h"

#include "support/hash.h"
#include "support/wire.h"

#include <string.h>

enum { RECORD_VERSION = 1 };

static const char mark[] = "\x7f"
                           "cupel device unit\x1a";

Bytes relocatable_write(Arena *arena, Relocatable relocatable)
{
    Text record = {.arena = arena};
    Digest digest = hash_bytes(relocatable.unit);
    text_append(&record, mark, sizeof mark);
    wire_put_u32(&record, RECORD_VERSION);
    wire_put_string(&record, relocatable.id);
    wire_put_bytes(&record, (Bytes){digest.bytes, sizeof digest.bytes});
    wire_put_bytes(&record, relocatable.unit);
    return text_bytes(&record);
}

static bool read_record(WireReader *reader, Relocatable *relocatable)
{
    relocatable->id = wire_get_string(reader);
    Bytes stored = wire_get_bytes(reader);
    relocatable->unit = wire_get_bytes(reader);
    Digest digest = hash_bytes(relocatable->unit);
    return !reader->failed && !relocatable->id[strspn(relocatable->id, "0123456789abcdef")] &&
           stored.size == sizeof digest.bytes && !memcmp(stored.data, digest.bytes, stored.size);
}

static bool is_listed(const RelocatableList *list, const char *id)
{
    FOR_EACH (relocatable, *list)
        if (string_equals(relocatable->id, id))
            return true;
    return false;
}

bool relocatable_find(Arena *arena, const char *path, Bytes contents, RelocatableList *found,
                      Diagnostics *diagnostics)
{
    SourceLocation where = {.file = path};
    const uint8_t *end = contents.data + contents.size, *start;
    WireReader reader = {.rest = contents};
    while ((start = memmem(reader.rest.data, reader.rest.size, mark, sizeof mark))) {
        start += sizeof mark;
        reader.rest = (Bytes){start, (size_t)(end - start)};
        if (wire_get_u32(&reader) > RECORD_VERSION)
            return diagnose_error(diagnostics, where, "its device code needs a newer cupel");
        Relocatable relocatable;
        if (!read_record(&reader, &relocatable))
            return diagnose_error(diagnostics, where, "its device code is damaged; rebuild it");
        if (!is_listed(found, relocatable.id))
            LIST_PUSH(arena, found, relocatable);
    }
    return true;
}
