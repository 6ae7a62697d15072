#include "driver/inspect/contents.h"

#include "support/file.h"

#include "compiler/ptx/units.h"
#include "compiler/ptx/unpack.h"
#include "support/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ARCHITECTURE = 89 };

static bool map_file(const char *path, Bytes *bytes, Diagnostics *diagnostics)
{
    const char *problem = file_map(path, bytes);
    return !problem ||
           diagnose_error(diagnostics, (SourceLocation){path, 0}, "cannot read it: %s", problem);
}

/* The table of sections comes last. */
static bool elf_is_whole(Bytes file)
{
    Bytes table;
    return file.size >= 64 &&
           bytes_part(file, wire_number_at(file, 40, 8), wire_number_at(file, 60, 2) * 64, &table);
}

static bool mach_o_is_whole(Bytes file)
{
    enum { HEADER_SIZE = 32, SEGMENT_COMMAND = 0x19 };
    Bytes commands, segment;
    if (!bytes_part(file, HEADER_SIZE, wire_number_at(file, 20, 4), &commands))
        return false;
    for (uint64_t at = 0, size; (size = wire_number_at(commands, at + 4, 4)); at += size)
        if (wire_number_at(commands, at, 4) == SEGMENT_COMMAND &&
            !bytes_part(file, wire_number_at(commands, at + 40, 8),
                        wire_number_at(commands, at + 48, 8), &segment))
            return false;
    return true;
}

/* Device code is found by its marks, so the format matters only to the reader. */
static bool name_format(Contents *contents, Diagnostics *diagnostics)
{
    Bytes file = contents->bytes;
    bool whole = true;
    contents->format = "file";
    if (bytes_start_with(file, "\177ELF\2\1")) {
        whole = elf_is_whole(file);
        contents->format =
            wire_number_at(file, 16, 2) == 1 ? "ELF object" : "ELF program or library";
    } else if (bytes_start_with(file, "\xcf\xfa\xed\xfe")) {
        whole = mach_o_is_whole(file);
        contents->format =
            wire_number_at(file, 12, 4) == 1 ? "Mach-O object" : "Mach-O program or library";
    } else if (bytes_start_with(file, "!<arch>\n")) {
        contents->format = "archive";
    }
    return whole || diagnose_error(diagnostics, (SourceLocation){contents->path, 0},
                                   "the %s is truncated", contents->format);
}

/* Each is given what starts at a mark, and returns where the search goes on, or NULL to refuse. */
typedef const uint8_t *Finder(Arena *arena, Contents *contents, Bytes rest,
                              Diagnostics *diagnostics);

/* Code that reads a format holds its mark too, but no version after it. */
static const uint8_t *find_image(Arena *arena, Contents *contents, Bytes rest,
                                 Diagnostics *diagnostics)
{
    uint64_t version = wire_number_at(rest, 8, 8);
    if (rest.data != contents->bytes.data && (!version || version > UINT8_MAX))
        return rest.data + 1;
    Image image;
    Diagnostics own = {.text.arena = arena};
    if (rest.size < IMAGE_HEADER_SIZE)
        diagnose_error(&own, NO_LOCATION, "the module image is truncated");
    else if (image_read(arena, rest, &image, &own) && !image_is_intact(&image))
        diagnose_error(&own, NO_LOCATION, "the module image is damaged");
    if (own.errors) {
        text_format(&diagnostics->text, "%s: %s", contents->path, own.text.data);
        diagnostics->errors++;
        return NULL;
    }
    LIST_PUSH(arena, &contents->images, image);
    return rest.data + image.encoded.size;
}

static const uint8_t *find_fat_binary(Arena *arena, Contents *contents, Bytes rest,
                                      Diagnostics *diagnostics)
{
    enum { HEADER_SIZE = 16, VERSION_AND_SIZE = HEADER_SIZE << 16 | 1 };
    if (rest.data != contents->bytes.data && wire_number_at(rest, 4, 4) != VERSION_AND_SIZE)
        return rest.data + 1;
    FatBinary fat = {0};
    if (!fat_binary_list(contents->path, rest, &fat.entries, diagnostics))
        return NULL;
    fat.bytes = (Bytes){rest.data, fat_binary_size_at(rest.data)};
    LIST_PUSH(arena, &contents->fat_binaries, fat);
    return rest.data + fat.bytes.size;
}

/* A module is text from its .version to the next zero byte. */
static const uint8_t *find_ptx(Arena *arena, Contents *contents, Bytes rest,
                               Diagnostics *diagnostics)
{
    enum { NEAR = 64 };
    (void)diagnostics;
    size_t size = strnlen((const char *)rest.data, rest.size);
    if (!memmem(rest.data, size < NEAR ? size : NEAR, ".target sm_", strlen(".target sm_")))
        return rest.data + 1;
    LIST_PUSH(arena, &contents->ptx_modules, (Bytes){arena_copy(arena, rest.data, size), size});
    return rest.data + size;
}

/* In one pass, so that nothing is found within something else. */
static bool find_modules(Arena *arena, Contents *contents, Diagnostics *diagnostics)
{
    struct {
        const char *mark;
        Finder *find;
        const uint8_t *next;
    } kinds[] = {{"\177CUPELIM", find_image, NULL},
                 {"\x50\xed\x55\xba", find_fat_binary, NULL},
                 {".version ", find_ptx, NULL}};
    const uint8_t *at = contents->bytes.data, *end = at + contents->bytes.size;
    while (at) {
        size_t first = 0;
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            if (!kinds[i].next || kinds[i].next < at)
                kinds[i].next =
                    memmem(at, (size_t)(end - at), kinds[i].mark, strlen(kinds[i].mark));
            kinds[i].next = kinds[i].next ? kinds[i].next : end;
            first = kinds[i].next < kinds[first].next ? i : first;
        }
        at = kinds[first].next;
        if (at == end)
            return true;
        at = kinds[first].find(arena, contents, (Bytes){at, (size_t)(end - at)}, diagnostics);
    }
    return false;
}

bool contents_read(Arena *arena, const char *path, Contents *contents, Diagnostics *diagnostics)
{
    *contents = (Contents){.path = path};
    if (!map_file(path, &contents->bytes, diagnostics))
        return false;
    contents->is_metallib = metallib_is(contents->bytes) || string_ends_with(path, ".metallib");
    if (contents->is_metallib)
        return metallib_read(arena, path, contents->bytes, &contents->metallib, diagnostics);
    if (!name_format(contents, diagnostics) || !find_modules(arena, contents, diagnostics) ||
        !relocatable_find(arena, path, contents->bytes, &contents->units, diagnostics))
        return false;
    return contents->images.count || contents->units.count || contents->fat_binaries.count ||
           contents->ptx_modules.count ||
           diagnose_error(diagnostics, (SourceLocation){path, 0},
                          "there is no device code in it; give a program, an object or a module");
}

bool contents_unpack(Arena *arena, const Contents *contents, const FatBinary *fat, Bytes *ptx,
                     Diagnostics *diagnostics)
{
    *ptx = (Bytes){0};
    FOR_EACH (entry, fat->entries)
        if (entry->is_ptx)
            return ptx_unpack(arena, contents->path, fat->bytes, ARCHITECTURE, ptx, diagnostics);
    return true;
}

static bool add_linked(Arena *arena, const Bytes *units, size_t count, ImageList *images,
                       Diagnostics *diagnostics)
{
    Bytes encoded;
    Image image;
    if (!compiler_link_image(arena, units, count, &encoded, diagnostics) ||
        !image_read(arena, encoded, &image, diagnostics))
        return false;
    LIST_PUSH(arena, images, image);
    return true;
}

static bool add_ptx(Arena *arena, const char *path, Bytes ptx, ImageList *images,
                    Diagnostics *diagnostics)
{
    Bytes unit;
    return compiler_compile_ptx(arena, path, ptx, &(UnitOptions){0}, &unit, diagnostics) &&
           add_linked(arena, &unit, 1, images, diagnostics);
}

bool contents_images(Arena *arena, const Contents *contents, ImageList *images,
                     Diagnostics *diagnostics)
{
    SourceLocation where = {contents->path, 0};
    *images = (ImageList){0};
    FOR_EACH (image, contents->images)
        LIST_PUSH(arena, images, *image);
    FOR_EACH (ptx, contents->ptx_modules)
        if (!add_ptx(arena, contents->path, *ptx, images, diagnostics))
            return false;
    FOR_EACH (fat, contents->fat_binaries) {
        Bytes ptx;
        if (!contents_unpack(arena, contents, fat, &ptx, diagnostics) ||
            (ptx.size && !add_ptx(arena, contents->path, ptx, images, diagnostics)))
            return false;
    }
    if (images->count)
        return true;
    if (!contents->units.count)
        return diagnose_error(diagnostics, where,
                              "it holds only machine code; rebuild it with cupel's nvcc");

    Bytes *units = ARENA_NEW(arena, Bytes, contents->units.count);
    for (size_t i = 0; i < contents->units.count; i++)
        units[i] = contents->units.items[i].unit;
    return add_linked(arena, units, contents->units.count, images, diagnostics) ||
           diagnose_error(diagnostics, where,
                          "its device code does not link by itself; give the linked program");
}

const char *printable(Arena *arena, const char *text)
{
    char *copy = arena_string(arena, text);
    for (char *c = copy; *c; c++)
        if ((uint8_t)*c < ' ' || *c == '\177')
            *c = '?';
    return copy;
}

const char *printable_name(Arena *arena, const char *name)
{
    return printable(arena, compiler_demangle(arena, name));
}
