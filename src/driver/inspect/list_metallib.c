#include "driver/inspect/listing.h"

#include <inttypes.h>

#define NAME_IN(arena, names, kind, number) name_in(arena, names, COUNT_OF(names), kind, number)

static const char *name_in(Arena *arena, const char *const *names, size_t count, const char *kind,
                           uint32_t number)
{
    return number < count && names[number] ? names[number]
                                           : arena_format(arena, "%s %u", kind, number);
}

const char *describe_function(Arena *arena, const MetallibFunction *function)
{
    static const char *const types[] = {"vertex",  "fragment", "kernel",      "plain",
                                        "visible", "extern",   "intersection"};
    return arena_format(arena, "%s, %zu bytes, AIR %u.%u, language %u.%u",
                        NAME_IN(arena, types, "type", function->type), function->module.size,
                        function->air[0], function->air[1], function->language[0],
                        function->language[1]);
}

static void list_function(Text *out, const MetallibFunction *function)
{
    static const char *const types[] = {[3] = "float", [16] = "half",  [29] = "int",
                                        [33] = "uint", [37] = "short", [41] = "ushort",
                                        [53] = "bool"};
    Arena *arena = out->arena;
    text_format(out, "    function %s: %s%s\n", printable(arena, function->name),
                describe_function(arena, function), function->hash_verifies ? "" : ", wrong hash");
    text_format(out, "      offsets: %" PRIu64 ", %" PRIu64 ", %" PRIu64, function->offsets[0],
                function->offsets[1], function->offsets[2]);
    if (function->has_reflection)
        text_format(out, "; reflection at %" PRIu64, function->reflection_offset);
    text_add(out, "\n");
    FOR_EACH (constant, function->constants)
        text_format(out, "      constant %s: %s, index %u\n", printable(arena, constant->name),
                    NAME_IN(arena, types, "type", constant->type), constant->index);
    if (function->source.file)
        text_format(out, "      source: %s:%u\n", printable(arena, function->source.file),
                    function->source.line);
}

static const char *describe_platform(Arena *arena, const Metallib *library)
{
    static const char *const platforms[] = {
        NULL, "macOS",    "iOS",           "tvOS",           "watchOS",
        NULL, "Catalyst", "iOS simulator", "tvOS simulator", "watchOS simulator"};
    if (!library->platform)
        return library->for_macos ? "macOS bit only" : "macOS bit clear";
    return arena_format(arena, "%s %u.%u.%u",
                        NAME_IN(arena, platforms, "platform", library->platform),
                        library->system[0], library->system[1], library->system[2]);
}

static void list_library(Text *out, const Metallib *library)
{
    static const char *const file_types[] = {"executable", "Core Image", "dynamic library",
                                             "symbol companion"};
    Arena *arena = out->arena;
    text_format(out, "  library: container %u.%u.%u, %s, %s\n", library->version[0],
                library->version[1], library->version[2],
                NAME_IN(arena, file_types, "file type", library->file_type),
                describe_platform(arena, library));
    if (library->name)
        text_format(out, "    name: %s\n", printable(arena, library->name));
    text_add(out, library->extension_tags.count ? "    extension:" : "    no extension");
    FOR_EACH (tag, library->extension_tags)
        text_format(out, " %s", printable(arena, *tag));
    text_add(out, "\n");
    size_t verified = 0;
    FOR_EACH (function, library->functions) {
        list_function(out, function);
        verified += function->hash_verifies;
    }
    text_format(out, "    hashes: %zu of %zu verify\n", verified, library->functions.count);
}

void list_metallib(Text *out, const Contents *contents)
{
    const MetallibFile *file = &contents->metallib;
    text_format(out, "%s: Metal %s, %zu bytes\n", contents->path,
                file->slices.count ? "fat archive" : "library", contents->bytes.size);
    FOR_EACH (slice, file->slices)
        text_format(out, "  slice: %s, CPU type 0x%08x, subtype 0x%x, offset %u, %u bytes\n",
                    slice->type == METALLIB_SLICE_LIBRARY ? "library"
                    : slice->type == METALLIB_SLICE_GPU   ? "Apple GPU code"
                                                          : "unknown",
                    slice->type, slice->subtype, slice->offset, slice->size);
    FOR_EACH (library, file->libraries)
        list_library(out, library);
}
