/* Lays out the ELF object that LLVM wrote as one block of position-independent code and constants,
 * so that loading it takes no linker. A function from outside is reached through a stub, which
 * jumps by way of a slot that the loader fills. */
#include "mslc/cpu/backend.h"
#include "support/wire.h"

#include <string.h>

/* From the System V ABI and its supplements, since macOS has no <elf.h>. */
typedef struct {
    uint8_t identity[16];
    uint16_t type, machine;
    uint32_t version;
    uint64_t entry, segments, sections;
    uint32_t flags;
    uint16_t size, segment_size, segment_count, section_size, section_count, section_names;
} ElfHeader;

typedef struct {
    uint32_t name, type;
    uint64_t flags, address, offset, size;
    uint32_t link, info;
    uint64_t alignment, entry_size;
} ElfSection;

typedef struct {
    uint32_t name;
    uint8_t info, other;
    uint16_t section;
    uint64_t value, size;
} ElfSymbol;

typedef struct {
    uint64_t offset;
    uint32_t type, symbol;
    int64_t addend;
} ElfRelocation;

enum { ELF_SYMBOLS = 2, ELF_RELOCATIONS = 4, ELF_ZEROS = 8, ELF_ALLOCATED = 2, ELF_AARCH64 = 183 };

enum {
    X86_64_ABSOLUTE = 1,
    X86_64_RELATIVE = 2,
    X86_64_CALL = 4,
    ARM64_ABSOLUTE = 257,
    ARM64_RELATIVE = 261,
    ARM64_PAGE = 275,
    ARM64_ADD = 277,
    ARM64_ACCESS_8 = 278,
    ARM64_JUMP = 282,
    ARM64_CALL = 283,
    ARM64_ACCESS_16 = 284,
    ARM64_ACCESS_32 = 285,
    ARM64_ACCESS_64 = 286,
    ARM64_ACCESS_128 = 299,
};

typedef struct {
    const char *name;
    uint32_t slot;
} Import;

typedef struct {
    Backend *backend;
    const uint8_t *object;
    const ElfHeader *header;
    const ElfSection *sections;
    uint64_t *section_offsets, *symbol_offsets;
    uint32_t entry_offset;
    Text image;
    LIST(Import) imports;
} Linker;

/* NULL data stands for zeros. */
static uint64_t append(Linker *linker, const void *data, uint64_t size, uint64_t alignment)
{
    while (alignment && linker->image.size % alignment)
        text_append(&linker->image, "", 1);
    uint64_t offset = linker->image.size;
    text_append(&linker->image, data ? data : arena_alloc(linker->backend->arena, size), size);
    return offset;
}

static uint64_t add_stub(Linker *linker, const char *name)
{
    static const uint8_t x86_64[8] = {0xff, 0x25, 2};          /* jmp *2(%rip) */
    static const uint32_t arm64[2] = {0x58000050, 0xd61f0200}; /* ldr x16, .+8; br x16 */
    uint64_t stub =
        append(linker, linker->header->machine == ELF_AARCH64 ? (const void *)arm64 : x86_64, 8, 8);
    uint64_t slot = append(linker, NULL, 8, 8);
    LIST_PUSH(linker->backend->arena, &linker->imports, (Import){name, (uint32_t)slot});
    return stub;
}

static void place_symbols(Linker *linker, const ElfSection *table)
{
    const ElfSymbol *symbols = (const void *)(linker->object + table->offset);
    const char *names = (const char *)linker->object + linker->sections[table->link].offset;
    size_t count = table->size / sizeof *symbols;
    linker->symbol_offsets = ARENA_NEW(linker->backend->arena, uint64_t, count);
    for (size_t i = 1; i < count; i++) {
        const char *name = names + symbols[i].name;
        if (symbols[i].section == 0)
            linker->symbol_offsets[i] = add_stub(linker, name);
        else if (symbols[i].section < linker->header->section_count)
            linker->symbol_offsets[i] =
                linker->section_offsets[symbols[i].section] + symbols[i].value;
        if (string_equals(name, ENTRY_NAME))
            linker->entry_offset = (uint32_t)linker->symbol_offsets[i];
    }
}

/* The bits that a relocation adds to a 32-bit word. */
static bool relocated_bits(uint32_t type, uint64_t place, uint64_t target, uint32_t *bits)
{
    uint32_t distance = (uint32_t)(target - place), low = target & 0xfff;
    uint32_t pages = (uint32_t)((target >> 12) - (place >> 12));
    switch (type) {
    case X86_64_RELATIVE:
    case X86_64_CALL:
    case ARM64_RELATIVE: *bits = distance; return true;
    case ARM64_JUMP:
    case ARM64_CALL: *bits = distance >> 2 & 0x3ffffff; return true;
    case ARM64_PAGE: *bits = (pages & 3) << 29 | (pages >> 2 & 0x7ffff) << 5; return true;
    case ARM64_ADD:
    case ARM64_ACCESS_8: *bits = low << 10; return true;
    case ARM64_ACCESS_16: *bits = low >> 1 << 10; return true;
    case ARM64_ACCESS_32: *bits = low >> 2 << 10; return true;
    case ARM64_ACCESS_64: *bits = low >> 3 << 10; return true;
    case ARM64_ACCESS_128: *bits = low >> 4 << 10; return true;
    default: return false;
    }
}

static bool relocate(Linker *linker, const ElfSection *table)
{
    const ElfRelocation *relocations = (const void *)(linker->object + table->offset);
    for (size_t i = 0; i < table->size / sizeof *relocations; i++) {
        const ElfRelocation *relocation = &relocations[i];
        uint64_t place = linker->section_offsets[table->info] + relocation->offset;
        uint64_t target = linker->symbol_offsets[relocation->symbol] + (uint64_t)relocation->addend;
        uint32_t word, bits;
        if (relocation->type == X86_64_ABSOLUTE || relocation->type == ARM64_ABSOLUTE) {
            memcpy(linker->image.data + place, &target, sizeof target);
            LIST_PUSH(linker->backend->arena, &linker->imports, (Import){"", (uint32_t)place});
        } else if (relocated_bits(relocation->type, place, target, &bits)) {
            memcpy(&word, linker->image.data + place, sizeof word);
            word |= bits;
            memcpy(linker->image.data + place, &word, sizeof word);
        } else {
            return diagnose_error(linker->backend->diagnostics, NO_LOCATION,
                                  "internal error: relocation of the unknown type %u",
                                  relocation->type);
        }
    }
    return true;
}

static Bytes write_artifact(const Linker *linker, CpuArtifactHeader header)
{
    Text out = {.arena = linker->backend->arena};
    header.entry_offset = linker->entry_offset;
    wire_put_bytes(&out, (Bytes){(const uint8_t *)&header, sizeof header});
    wire_put_bytes(&out, text_bytes(&linker->image));
    wire_put_u32(&out, (uint32_t)linker->imports.count);
    FOR_EACH (import, linker->imports) {
        wire_put_string(&out, import->name);
        wire_put_u32(&out, import->slot);
    }
    return text_bytes(&out);
}

bool cpu_link(Backend *backend, Bytes object, CpuArtifactHeader header, Bytes *artifact)
{
    Linker linker = {.backend = backend,
                     .object = object.data,
                     .header = (const void *)object.data,
                     .image.arena = backend->arena};
    const ElfSection *sections = linker.sections =
        (const void *)(object.data + linker.header->sections);
    unsigned count = linker.header->section_count;
    linker.section_offsets = ARENA_NEW(backend->arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        if (sections[i].flags & ELF_ALLOCATED)
            linker.section_offsets[i] = append(
                &linker, sections[i].type == ELF_ZEROS ? NULL : object.data + sections[i].offset,
                sections[i].size, sections[i].alignment);
    for (unsigned i = 0; i < count; i++)
        if (sections[i].type == ELF_SYMBOLS)
            place_symbols(&linker, &sections[i]);
    for (unsigned i = 0; i < count; i++)
        if (sections[i].type == ELF_RELOCATIONS &&
            sections[sections[i].info].flags & ELF_ALLOCATED && !relocate(&linker, &sections[i]))
            return false;
    *artifact = write_artifact(&linker, header);
    return true;
}
