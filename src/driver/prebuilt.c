#include "driver/prebuilt.h"

#include "image/fat_binary.h"
#include "support/wire.h"

#include <string.h>

/* 64-bit little-endian ELF. macOS has no <elf.h>. */
static const char elf_magic[] = "\177ELF\2\1";
enum { SECTIONS_AT = 40, SECTION_COUNT_AT = 60, NAMES_INDEX_AT = 62 };
enum { SECTION_OFFSET_AT = 24, SECTION_SIZE_AT = 32, SECTION_HEADER_SIZE = 64 };
enum { DYNAMIC_ENTRY_SIZE = 16, DYNAMIC_NEEDED = 1, DYNAMIC_RPATH = 15 };

/* What does not lie within the file reads as empty. */
static Bytes section_header(Bytes file, uint64_t index)
{
    Bytes header = {0};
    bytes_part(file, wire_number_at(file, SECTIONS_AT, 8) + index * SECTION_HEADER_SIZE,
               SECTION_HEADER_SIZE, &header);
    return header;
}

static Bytes section_contents(Bytes file, Bytes header)
{
    Bytes contents = {0};
    bytes_part(file, wire_number_at(header, SECTION_OFFSET_AT, 8),
               wire_number_at(header, SECTION_SIZE_AT, 8), &contents);
    return contents;
}

/* With its final zero, the text matches only a whole string. */
static bool holds_at(Bytes bytes, uint64_t offset, const char *text, size_t size)
{
    Bytes part;
    return bytes_part(bytes, offset, size, &part) && memcmp(part.data, text, size) == 0;
}

static Bytes section_named(Bytes file, const char *name)
{
    Bytes names =
        section_contents(file, section_header(file, wire_number_at(file, NAMES_INDEX_AT, 2)));
    for (uint64_t i = 0; i < wire_number_at(file, SECTION_COUNT_AT, 2); i++) {
        Bytes header = section_header(file, i);
        if (holds_at(names, wire_number_at(header, 0, 4), name, strlen(name) + 1))
            return section_contents(file, header);
    }
    return (Bytes){0};
}

static bool contains(Bytes bytes, const char *text)
{
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

/* Only the runtime both names its own errors and looks up the driver's private tables. These
 * strings survive stripping. */
static bool has_static_runtime(Bytes file)
{
    Bytes constants = section_named(file, ".rodata");
    return contains(constants, "cuGetExportTable") &&
           contains(constants, "cudaErrorInsufficientDriver");
}

/* Linkers add fat binaries that are never loaded, so one with PTX is enough to try the program.
 * cupel's own images lie in the same section, and end the search. */
static bool check_device_code(const char *name, Bytes file, Diagnostics *diagnostics)
{
    Diagnostics objection = {0};
    for (Bytes rest = section_named(file, ".nv_fatbin"); rest.size;) {
        if (!fat_binary_is(rest))
            return true;
        FatPtx ptx;
        objection = (Diagnostics){.text.arena = diagnostics->text.arena};
        FatVerdict verdict = fat_binary_find_ptx(name, rest, 0, &ptx, &objection);
        if (verdict == FAT_HAS_PTX)
            return true;
        if (verdict == FAT_MALFORMED)
            break;
        size_t next = fat_binary_size_at(rest.data);
        while (next < rest.size && !rest.data[next])
            next++;
        rest = (Bytes){rest.data + next, rest.size - next};
    }
    text_add(&diagnostics->text, text_string(&objection.text));
    diagnostics->errors += objection.errors;
    return !objection.errors;
}

bool prebuilt_check(const char *name, Bytes file, bool *has_own_search_path,
                    Diagnostics *diagnostics)
{
    static const char runtime[] = "libcudart.so.", supplied[] = "libcudart.so.13";
    SourceLocation where = {name, 0};
    *has_own_search_path = false;
    if (!holds_at(file, 0, elf_magic, strlen(elf_magic)))
        return true;
    if (has_static_runtime(file))
        return diagnose_error(diagnostics, where,
                              "NVIDIA's static runtime is linked in, and works only with NVIDIA's "
                              "driver; rebuild with cupel's nvcc, or link with -lcudart");

    Bytes dynamic = section_named(file, ".dynamic"), strings = section_named(file, ".dynstr");
    for (size_t at = 0; at < dynamic.size; at += DYNAMIC_ENTRY_SIZE) {
        uint64_t tag = wire_number_at(dynamic, at, 8), value = wire_number_at(dynamic, at + 8, 8);
        *has_own_search_path |= tag == DYNAMIC_RPATH;
        if (tag == DYNAMIC_NEEDED && holds_at(strings, value, runtime, strlen(runtime)) &&
            !holds_at(strings, value, supplied, sizeof supplied))
            return diagnose_error(diagnostics, where,
                                  "it needs the runtime of another release than CUDA 13, whose "
                                  "structures differ; rebuild it with cupel's nvcc");
    }
    return check_device_code(name, file, diagnostics);
}
