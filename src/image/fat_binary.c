#include "image/fat_binary.h"

#include "support/wire.h"

#include <string.h>

/* The header is the magic number, a 16-bit version, its own 16-bit size, and the entries' size. */
static const char magic[] = "\x50\xed\x55\xba";
enum { VERSION = 1, HEADER_SIZE = 16, VERSION_AT = 4, HEADER_SIZE_AT = 6, ENTRIES_SIZE_AT = 8 };

/* Each entry is a header of at least 64 bytes, and then its padded contents. */
enum {
    ENTRY_KIND_AT = 0,
    ENTRY_HEADER_SIZE_AT = 4,
    ENTRY_PADDED_SIZE_AT = 8,
    ENTRY_COMPRESSED_SIZE_AT = 16,
    ENTRY_ARCHITECTURE_AT = 28,
    ENTRY_FLAGS_AT = 40,
    ENTRY_EXPANDED_SIZE_AT = 56,
    ENTRY_HEADER_SIZE = 64,
};
enum { KIND_PTX = 1, FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000 };

bool fat_binary_is(Bytes input)
{
    return input.size >= strlen(magic) && memcmp(input.data, magic, strlen(magic)) == 0;
}

size_t fat_binary_size_at(const void *start)
{
    /* A string may end after the magic number or the version, but it cannot hold a zero. */
    const uint8_t *bytes = start;
    if (!string_starts_with(start, magic) || bytes[VERSION_AT] != VERSION)
        return 0;
    Bytes header = {bytes, HEADER_SIZE};
    return wire_number_at(header, HEADER_SIZE_AT, 2) + wire_number_at(header, ENTRIES_SIZE_AT, 8);
}

static bool read_entry(Bytes rest, FatPtx *entry)
{
    uint64_t header_size = wire_number_at(rest, ENTRY_HEADER_SIZE_AT, 4);
    uint64_t padded_size = wire_number_at(rest, ENTRY_PADDED_SIZE_AT, 8);
    uint64_t flags = wire_number_at(rest, ENTRY_FLAGS_AT, 8);
    Bytes padded;
    if (header_size < ENTRY_HEADER_SIZE || !bytes_part(rest, header_size, padded_size, &padded))
        return false;
    *entry = (FatPtx){{rest.data, header_size + padded_size}, padded, FAT_PLAIN, padded_size};
    if (!(flags & (FLAG_LZ4 | FLAG_ZSTD)))
        return true;
    entry->compression = flags & FLAG_LZ4 ? FAT_LZ4 : FAT_ZSTD;
    entry->expanded_size = wire_number_at(rest, ENTRY_EXPANDED_SIZE_AT, 8);
    return bytes_part(padded, 0, wire_number_at(rest, ENTRY_COMPRESSED_SIZE_AT, 4),
                      &entry->contents);
}

static bool refuse(Diagnostics *diagnostics, const char *name, const char *reason)
{
    return diagnose_error(diagnostics, (SourceLocation){name, 0}, "the fat binary %s", reason);
}

bool fat_binary_list(const char *name, Bytes input, FatEntryList *entries, Diagnostics *diagnostics)
{
    uint64_t header_size = wire_number_at(input, HEADER_SIZE_AT, 2);
    Bytes rest;
    if (!fat_binary_is(input) || wire_number_at(input, VERSION_AT, 2) != VERSION ||
        header_size < HEADER_SIZE)
        return refuse(diagnostics, name, "has a header of an unknown version");
    if (!bytes_part(input, header_size, wire_number_at(input, ENTRIES_SIZE_AT, 8), &rest))
        return refuse(diagnostics, name, "is cut short");

    while (rest.size) {
        FatEntry entry = {.is_ptx = wire_number_at(rest, ENTRY_KIND_AT, 2) == KIND_PTX,
                          .architecture = (uint32_t)wire_number_at(rest, ENTRY_ARCHITECTURE_AT, 4)};
        if (!read_entry(rest, &entry.code))
            return refuse(diagnostics, name, "has an entry that does not fit");
        LIST_PUSH(diagnostics->text.arena, entries, entry);
        rest = (Bytes){rest.data + entry.code.entry.size, rest.size - entry.code.entry.size};
    }
    return true;
}

/* Lower is better. */
static uint32_t distance(const FatEntry *entry, uint32_t wanted)
{
    return entry->architecture <= wanted ? wanted - entry->architecture : entry->architecture;
}

FatVerdict fat_binary_find_ptx(const char *name, Bytes input, uint32_t architecture, FatPtx *ptx,
                               Diagnostics *diagnostics)
{
    FatEntryList entries = {0};
    if (!fat_binary_list(name, input, &entries, diagnostics))
        return FAT_MALFORMED;
    const FatEntry *best = NULL;
    FOR_EACH (entry, entries)
        if (entry->is_ptx &&
            (!best || distance(entry, architecture) < distance(best, architecture)))
            best = entry;
    if (best) {
        *ptx = best->code;
        return FAT_HAS_PTX;
    }
    refuse(diagnostics, name,
           "holds NVIDIA's machine code (SASS) but no PTX; rebuild it with "
           "cupel's nvcc, or with clang's --cuda-include-ptx=all");
    return FAT_LACKS_PTX;
}

Bytes fat_binary_of(Arena *arena, const FatPtx *ptx)
{
    Text out = {.arena = arena};
    text_add(&out, magic);
    wire_put_u32(&out, HEADER_SIZE << 16 | VERSION);
    wire_put_u64(&out, ptx->entry.size);
    text_append(&out, ptx->entry.data, ptx->entry.size);
    return text_bytes(&out);
}
