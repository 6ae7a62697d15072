#include "service/client.h"

#include "service/cache.h"
#include "service/connection.h"
#include "service/identity.h"
#include "service/protocol.h"
#include "support/file.h"
#include "support/settings.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static Text start_request(Arena *arena, RequestKind kind)
{
    Text request = {.arena = arena};
    wire_put_u32(&request, PROTOCOL_VERSION);
    wire_put_u32(&request, kind);
    return request;
}

/* `image` is the input that the request does not hold yet, or NULL. */
static Digest request_key(const Text *request, const Image *image)
{
    Hasher hasher = hash_start();
    Digest identity = compiler_identity();
    hash_add(&hasher, identity.bytes, sizeof identity.bytes);
    hash_add(&hasher, request->data, request->size);
    if (image)
        hash_add(&hasher, image->digest.bytes, sizeof image->digest.bytes);
    return hash_finish(&hasher);
}

/* Whole replies are cached, so that a warning is repeated whoever answers. */
static bool read_reply(Bytes reply, Bytes *result, Diagnostics *diagnostics)
{
    WireReader reader = {.rest = reply};
    bool succeeded = wire_get_u32(&reader);
    const char *messages = wire_get_string(&reader);
    *result = wire_get_bytes(&reader);
    if (reader.failed)
        return diagnose_error(diagnostics, NO_LOCATION, "the compiler's answer is malformed");
    text_add(&diagnostics->text, messages);
    diagnostics->errors += !succeeded;
    diagnostics->warnings += succeeded && *messages;
    return succeeded;
}

static bool answer(Text *request, const Image *image, Bytes *result, bool *cached,
                   Diagnostics *diagnostics)
{
    Arena *arena = request->arena;
    Digest key = request_key(request, image);
    Bytes reply;
    *cached = cache_load(arena, key, &reply);
    if (!*cached) {
        if (image)
            wire_put_bytes(request, image->encoded);
        if (!connection_ask(arena, text_bytes(request), &reply, diagnostics))
            return false;
    }
    if (!read_reply(reply, result, diagnostics))
        return false;
    if (!*cached)
        cache_store(key, reply);
    /* The copy is aligned, which a place within the reply is not. */
    result->data = arena_copy(arena, result->data, result->size);
    return true;
}

/* CUPEL_KEEP is a folder, or 1 for the current one. */
static void keep_source(Arena *arena, const Translation *translation)
{
    if (!setting_enabled("KEEP"))
        return;
    const char *folder = string_equals(setting("KEEP"), "1") ? "." : setting("KEEP");
    const char *tag = digest_hex(arena, hash_bytes(string_bytes(translation->source)));
    const char *path = arena_format(arena, "%s/%.120s-%.8s.metal", folder, translation->entry, tag);
    if (!directory_create(folder) || !file_write(path, string_bytes(translation->source)))
        fprintf(stderr, "cupel: cannot keep %s: %s\n", path, strerror(errno));
    else if (setting_enabled("VERBOSE"))
        fprintf(stderr, "cupel: kept %s\n", path);
}

bool service_translate(Arena *arena, const Image *image, const char *kernel_name, Variant variant,
                       Translation *translation, bool *cached, Diagnostics *diagnostics)
{
    Text request = start_request(arena, REQUEST_TRANSLATE);
    wire_put_string(&request, kernel_name);
    wire_put_u32(&request, variant.flags);
    wire_put_u32(&request, variant.stack_bytes);
    for (size_t axis = 0; axis < COUNT_OF(variant.block); axis++)
        wire_put_u32(&request, variant.block[axis]);
    wire_put_u32(&request, variant.shared_bytes);

    WireReader reader = {0};
    if (!answer(&request, image, &reader.rest, cached, diagnostics))
        return false;
    *translation = translation_read(&reader);
    if (reader.failed)
        return diagnose_error(diagnostics, NO_LOCATION, "the compiler's translation is malformed");
    keep_source(arena, translation);
    return true;
}

bool service_footprint(Arena *arena, const Image *image, const char *kernel_name, Bytes *footprint,
                       Diagnostics *diagnostics)
{
    bool cached;
    Text request = start_request(arena, REQUEST_FOOTPRINT);
    wire_put_string(&request, kernel_name);
    return answer(&request, image, footprint, &cached, diagnostics);
}

bool service_build(Arena *arena, const MslcRequest *request, Bytes *artifact, bool *cached,
                   Diagnostics *diagnostics)
{
    Text encoded = start_request(arena, REQUEST_BUILD);
    mslc_request_write(&encoded, request);
    return answer(&encoded, NULL, artifact, cached, diagnostics);
}

bool service_assemble(Arena *arena, const char *name, Bytes ptx, bool relocatable, Bytes *unit,
                      Diagnostics *diagnostics)
{
    bool cached;
    Text request = start_request(arena, REQUEST_ASSEMBLE);
    wire_put_string(&request, name);
    wire_put_bytes(&request, ptx);
    wire_put_u32(&request, relocatable);
    return answer(&request, NULL, unit, &cached, diagnostics);
}

bool service_link(Arena *arena, const Bytes *units, size_t unit_count, Bytes *image,
                  Diagnostics *diagnostics)
{
    bool cached;
    Text request = start_request(arena, REQUEST_LINK);
    wire_put_u32(&request, (uint32_t)unit_count);
    for (size_t i = 0; i < unit_count; i++)
        wire_put_bytes(&request, units[i]);
    return answer(&request, NULL, image, &cached, diagnostics);
}
