#include "image/metallib.h"

#include "support/hash.h"
#include "support/wire.h"

#include <inttypes.h>
#include <string.h>

enum {
    VERSION_AT = 4,
    FILE_TYPE_AT = 10,
    PLATFORM_AT = 11,
    SYSTEM_AT = 12,
    SIZE_AT = 16,
    LIST_AT = 24,
    SECTIONS_AT = 40,
    HEADER_SIZE = 88,
    MACOS_BIT = 0x8000,
    PLATFORM_MACOS = 1,
};
enum { SPAN_SIZE = 16, FAT_HEADER_SIZE = 8, SLICE_SIZE = 20, WRAPPER_SIZE = 20 };
enum { PUBLIC_METADATA, PRIVATE_METADATA, MODULES, SECTION_COUNT };

typedef struct {
    char name[5];
    Bytes value;
} Tag;

typedef LIST(Tag) TagList;

typedef struct {
    Arena *arena;
    SourceLocation where;
    Diagnostics *diagnostics;
    Bytes library, sections[SECTION_COUNT];
    Bytes hashed; /* the last module; a dynamic library's functions share one */
    Digest digest;
} Reader;

/* Empty past the end. */
static Bytes after(Bytes bytes, uint64_t offset)
{
    return offset < bytes.size ? (Bytes){bytes.data + offset, bytes.size - offset} : (Bytes){0};
}

/* NULL unless it ends within the bytes. */
static const char *string_at(Bytes bytes, uint64_t offset)
{
    Bytes rest = after(bytes, offset);
    return rest.size && memchr(rest.data, 0, rest.size) ? (const char *)rest.data : NULL;
}

static bool damaged(const Reader *reader, const char *part, const char *fault)
{
    return diagnose_error(reader->diagnostics, reader->where, "the library is damaged: %s %s", part,
                          fault);
}

static bool read_span(const Reader *reader, Bytes span, const char *part, Bytes *contents)
{
    return (span.size >= SPAN_SIZE && bytes_part(reader->library, wire_number_at(span, 0, 8),
                                                 wire_number_at(span, 8, 8), contents)) ||
           damaged(reader, part, "lies outside the file");
}

/* Moves past a run of tags and its ENDT. */
static bool read_tags(const Reader *reader, Bytes *rest, const char *part, TagList *tags)
{
    while (!bytes_start_with(*rest, "ENDT")) {
        bool is_long = bytes_start_with(*rest, "RBUF") || bytes_start_with(*rest, "SBUF") ||
                       bytes_start_with(*rest, "SARC");
        unsigned width = is_long ? 4 : 2;
        Tag tag = {0};
        if (!bytes_part(*rest, 4 + width, wire_number_at(*rest, 4, width), &tag.value))
            return damaged(reader, part, "has tags that run past its end");
        memcpy(tag.name, rest->data, 4);
        LIST_PUSH(reader->arena, tags, tag);
        *rest = after(*rest, 4 + width + tag.value.size);
    }
    *rest = after(*rest, 4);
    return true;
}

/* A group's size counts its own four bytes, except in some older layouts. */
static bool read_group(const Reader *reader, Bytes *rest, const char *part, TagList *tags)
{
    uint64_t declared = wire_number_at(*rest, 0, 4), before = rest->size;
    *rest = after(*rest, 4);
    if (!read_tags(reader, rest, part, tags))
        return false;
    uint64_t size = before - rest->size;
    return declared == size || declared + 4 == size || damaged(reader, part, "has a wrong size");
}

/* Its data is NULL if there is none. */
static Bytes find_tag(TagList tags, const char *name)
{
    FOR_EACH (tag, tags)
        if (string_equals(tag->name, name))
            return tag->value;
    return (Bytes){0};
}

static bool read_constants(const Reader *reader, Bytes list, MetallibFunction *function)
{
    uint64_t at = 2;
    for (uint64_t left = wire_number_at(list, 0, 2); left; left--) {
        const char *name = string_at(list, at);
        Bytes fields;
        if (!name || !bytes_part(list, at + strlen(name) + 1, 4, &fields))
            return damaged(reader, "a list of function constants", "is cut short");
        LIST_PUSH(reader->arena, &function->constants,
                  (MetallibConstant){name, fields.data[0], (uint32_t)wire_number_at(fields, 1, 2)});
        at += strlen(name) + 1 + fields.size;
    }
    return true;
}

static bool read_metadata(const Reader *reader, MetallibFunction *function)
{
    TagList tags = {0};
    for (int section = PUBLIC_METADATA; section <= PRIVATE_METADATA; section++) {
        Bytes group = after(reader->sections[section], function->offsets[section]);
        if (!read_group(reader, &group, "a function's metadata", &tags))
            return false;
    }
    Bytes debug = find_tag(tags, "DEBI");
    function->source = (SourceLocation){string_at(debug, 4), (unsigned)wire_number_at(debug, 0, 4)};
    return read_constants(reader, find_tag(tags, "CNST"), function);
}

static bool has_required_tags(const Reader *reader, TagList tags)
{
    static const struct {
        const char *name;
        size_t size;
    } required[] = {{"TYPE", 1}, {"HASH", sizeof(Digest)}, {"OFFT", 24}, {"VERS", 8}, {"MDSZ", 8}};
    const char *missing = string_at(find_tag(tags, "NAME"), 0) ? NULL : "NAME";
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (find_tag(tags, required[i].name).size != required[i].size)
            missing = required[i].name;
    return !missing || damaged(reader, "a function has no valid tag", missing);
}

static bool read_function(Reader *reader, Bytes *list, MetallibFunction *function)
{
    TagList tags = {0};
    if (!read_group(reader, list, "the function list", &tags) || !has_required_tags(reader, tags))
        return false;
    Bytes versions = find_tag(tags, "VERS"), reflection = find_tag(tags, "RFLT");
    *function = (MetallibFunction){.name = string_at(find_tag(tags, "NAME"), 0),
                                   .type = (uint32_t)wire_number_at(find_tag(tags, "TYPE"), 0, 1),
                                   .hash = find_tag(tags, "HASH"),
                                   .has_reflection = reflection.size,
                                   .reflection_offset = wire_number_at(reflection, 0, 8)};
    for (uint64_t i = 0; i < 2; i++) {
        function->air[i] = (uint32_t)wire_number_at(versions, 2 * i, 2);
        function->language[i] = (uint32_t)wire_number_at(versions, 4 + 2 * i, 2);
    }
    for (uint64_t i = 0; i < SECTION_COUNT; i++)
        function->offsets[i] = wire_number_at(find_tag(tags, "OFFT"), 8 * i, 8);
    if (!bytes_part(reader->sections[MODULES], function->offsets[MODULES],
                    wire_number_at(find_tag(tags, "MDSZ"), 0, 8), &function->module))
        return damaged(reader, "a module", "lies outside its section");

    if (function->module.data != reader->hashed.data ||
        function->module.size != reader->hashed.size)
        reader->digest = hash_bytes(reader->hashed = function->module);
    function->hash_verifies = memcmp(function->hash.data, &reader->digest, sizeof(Digest)) == 0;
    return read_metadata(reader, function);
}

static bool read_counted_groups(const Reader *reader, Bytes section, const char *part)
{
    Bytes rest = after(section, 4);
    for (uint64_t left = wire_number_at(section, 0, 4); left; left--)
        if (!read_group(reader, &rest, part, &(TagList){0}))
            return false;
    return true;
}

static bool read_optional_section(const Reader *reader, const Tag *tag, Metallib *library)
{
    bool is_header = string_equals(tag->name, "HDYN");
    bool has_groups = strlen(tag->name) == 4 && strstr("ILST RLST SLST", tag->name);
    bool is_opaque = strlen(tag->name) == 4 && strstr("HSRC HSRD VLST", tag->name);
    if (!is_header && !has_groups && !is_opaque)
        return true;
    const char *part = arena_format(reader->arena, "the section %s", tag->name);
    Bytes section = {0};
    TagList tags = {0};
    if (!read_span(reader, tag->value, part, &section) ||
        (is_header && !read_tags(reader, &section, part, &tags)))
        return false;
    if (is_header)
        library->name = string_at(find_tag(tags, "NAME"), 0);
    return !has_groups || read_counted_groups(reader, section, part);
}

/* It fills the room between the function list and the public metadata. */
static bool read_extension(const Reader *reader, const uint8_t *start, Metallib *library)
{
    const uint8_t *end = reader->sections[PUBLIC_METADATA].data;
    if (end < start)
        return damaged(reader, "the function list", "runs into the metadata");
    TagList tags = {0};
    Bytes rest = {start, (size_t)(end - start)};
    if (rest.size && !read_tags(reader, &rest, "the header's extension", &tags))
        return false;
    FOR_EACH (tag, tags) {
        LIST_PUSH(reader->arena, &library->extension_tags, tag->name);
        if (!read_optional_section(reader, tag, library))
            return false;
    }
    return true;
}

static bool read_header(const Reader *reader, Metallib *library)
{
    Bytes input = reader->library;
    if (input.size && memcmp(input.data, "MTLB", input.size < 4 ? input.size : 4) != 0)
        return diagnose_error(reader->diagnostics, reader->where,
                              "this is no Metal library: it does not start with MTLB");
    uint64_t size = input.size < HEADER_SIZE ? HEADER_SIZE : wire_number_at(input, SIZE_AT, 8);
    if (size > input.size)
        return diagnose_error(reader->diagnostics, reader->where,
                              "the library is truncated: it has %zu bytes, and needs %" PRIu64,
                              input.size, size);
    if (size < input.size)
        return damaged(reader, "the file", "is longer than its header says");
    uint32_t major = (uint32_t)wire_number_at(input, VERSION_AT, 2);
    *library = (Metallib){
        .size = input.size,
        .version = {major & ~(uint32_t)MACOS_BIT,
                    (uint32_t)wire_number_at(input, VERSION_AT + 2, 2),
                    (uint32_t)wire_number_at(input, VERSION_AT + 4, 2)},
        .for_macos = major & MACOS_BIT,
        .file_type = input.data[FILE_TYPE_AT],
        .platform = input.data[PLATFORM_AT] & 0x7f,
        .system = {(uint32_t)wire_number_at(input, SYSTEM_AT, 2), input.data[SYSTEM_AT + 2],
                   input.data[SYSTEM_AT + 3]},
    };
    return library->version[0] == 1 ||
           diagnose_error(reader->diagnostics, reader->where,
                          "the library has container version %u, and cupel reads version 1",
                          library->version[0]);
}

static bool read_library(Reader reader, Bytes input, MetallibFile *file)
{
    static const char *const names[] = {"the public metadata", "the private metadata",
                                        "the section of modules"};
    Metallib library = {0};
    Bytes list = {0};
    reader.library = input;
    if (!read_header(&reader, &library) ||
        !read_span(&reader, after(input, LIST_AT), "the function list", &list))
        return false;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (!read_span(&reader, after(input, SECTIONS_AT + i * SPAN_SIZE), names[i],
                       &reader.sections[i]))
            return false;

    /* The list's size leaves out the count in front of it. */
    uint64_t list_offset = wire_number_at(input, LIST_AT, 8);
    if (!bytes_part(input, list_offset + 4, list.size, &list))
        return damaged(&reader, "the function list", "lies outside the file");
    if (!read_extension(&reader, list.data + list.size, &library))
        return false;
    for (uint64_t left = wire_number_at(input, list_offset, 4); left; left--) {
        MetallibFunction function;
        if (!read_function(&reader, &list, &function))
            return false;
        LIST_PUSH(reader.arena, &library.functions, function);
    }
    LIST_PUSH(reader.arena, &file->libraries, library);
    return !list.size || damaged(&reader, "the function list", "is longer than its count");
}

static uint32_t big_endian_at(Bytes bytes, uint64_t offset)
{
    return __builtin_bswap32((uint32_t)wire_number_at(bytes, offset, 4));
}

/* The second mark is also that of a universal program, whose first slice is for a CPU. */
static bool is_fat(Bytes input)
{
    uint32_t first = big_endian_at(input, FAT_HEADER_SIZE);
    return bytes_start_with(input, "\xcb\xfe\xba\xbe") ||
           (bytes_start_with(input, "\xca\xfe\xba\xbe") &&
            (first == METALLIB_SLICE_GPU || first == METALLIB_SLICE_LIBRARY));
}

bool metallib_is(Bytes input)
{
    return bytes_start_with(input, "MTLB") || is_fat(input);
}

static bool truncated_archive(const Reader *reader)
{
    return diagnose_error(reader->diagnostics, reader->where, "the fat archive is truncated");
}

bool metallib_read(Arena *arena, const char *name, Bytes input, MetallibFile *file,
                   Diagnostics *diagnostics)
{
    Reader reader = {.arena = arena, .where.file = name, .diagnostics = diagnostics};
    *file = (MetallibFile){0};
    if (input.size && input.size < 4)
        return diagnose_error(diagnostics, reader.where, "the library is truncated");
    if (!is_fat(input))
        return read_library(reader, input, file);

    Bytes table;
    if (!bytes_part(input, FAT_HEADER_SIZE, (uint64_t)big_endian_at(input, 4) * SLICE_SIZE, &table))
        return truncated_archive(&reader);
    for (size_t at = 0; at < table.size; at += SLICE_SIZE) {
        MetallibSlice slice = {big_endian_at(table, at), big_endian_at(table, at + 4),
                               big_endian_at(table, at + 8), big_endian_at(table, at + 12)};
        Bytes contents;
        if (!bytes_part(input, slice.offset, slice.size, &contents))
            return truncated_archive(&reader);
        LIST_PUSH(arena, &file->slices, slice);
        if (slice.type == METALLIB_SLICE_LIBRARY && !read_library(reader, contents, file))
            return false;
    }
    return table.size || damaged(&reader, "the fat archive", "has no slice");
}

bool metallib_bitcode(Bytes module, Bytes *bitcode)
{
    return bytes_start_with(module, "\xde\xc0\x17\x0b") &&
           wire_number_at(module, 8, 4) >= WRAPPER_SIZE &&
           bytes_part(module, wire_number_at(module, 8, 4), wire_number_at(module, 12, 4),
                      bitcode) &&
           bytes_start_with(*bitcode, "BC\xc0\xde");
}

/* A system that is not listed is not judged. */
static bool is_too_new(const Metallib *library, const MetallibFunction *function)
{
    static const struct {
        uint32_t macos, air, language;
    } newest[] = {{11, 23, 23}, {12, 24, 24}, {13, 25, 30}, {14, 26, 31},
                  {15, 27, 32}, {26, 28, 40}, {27, 29, 41}};
    for (size_t i = 0; i < COUNT_OF(newest); i++)
        if (library->platform == PLATFORM_MACOS && library->system[0] == newest[i].macos)
            return function->air[0] * 10 + function->air[1] > newest[i].air ||
                   function->language[0] * 10 + function->language[1] > newest[i].language;
    return false;
}

bool metallib_validate(const char *name, const Metallib *library, Diagnostics *diagnostics)
{
    SourceLocation where = {.file = name};
    unsigned errors = diagnostics->errors;
    if (!library->functions.count)
        diagnose_warning(diagnostics, where, "the library has no function");
    if (library->platform == PLATFORM_MACOS && !library->for_macos)
        diagnose_error(diagnostics, where, "the library is for macOS, but lacks the macOS bit");
    FOR_EACH (function, library->functions) {
        Bytes bitcode;
        if (!function->hash_verifies)
            diagnose_error(diagnostics, where, "the module of '%s' does not match its hash",
                           function->name);
        else if (!metallib_bitcode(function->module, &bitcode))
            diagnose_error(diagnostics, where, "the module of '%s' is no wrapped bitcode",
                           function->name);
        if (is_too_new(library, function))
            diagnose_error(diagnostics, where,
                           "'%s' has AIR %u.%u and language %u.%u, which macOS %u does not load",
                           function->name, function->air[0], function->air[1],
                           function->language[0], function->language[1], library->system[0]);
    }
    return diagnostics->errors == errors;
}
