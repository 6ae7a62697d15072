/* The decompressors are opened at their first use, so only those who meet such a fat binary need
 * to have them. */
#include "compiler/ptx/unpack.h"

#include "compiler/ptx/ptx.h"
#include "image/fat_binary.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define LIBRARY(name) "/opt/homebrew/lib/lib" name ".1.dylib"
#else
#define LIBRARY(name) "lib" name ".so.1"
#endif

/* Each gives the size of the result. An error reads as a size beyond any limit. */
static size_t call_lz4(void *function, Bytes input, char *output, size_t room)
{
    int (*decompress)(const void *, char *, int, int) = function;
    return (size_t)decompress(input.data, output, (int)input.size, (int)room);
}

static size_t call_zstd(void *function, Bytes input, char *output, size_t room)
{
    size_t (*decompress)(void *, size_t, const void *, size_t) = function;
    return decompress(output, room, input.data, input.size);
}

static const struct {
    const char *package, *library, *function;
    size_t (*call)(void *function, Bytes input, char *output, size_t room);
} decompressors[] = {
    [FAT_LZ4] = {"lz4", LIBRARY("lz4"), "LZ4_decompress_safe", call_lz4},
    [FAT_ZSTD] = {"zstd", LIBRARY("zstd"), "ZSTD_decompress", call_zstd},
};

/* Zeros pad the text. */
static Bytes copy_text(Arena *arena, const void *padded, size_t size)
{
    size = strnlen(padded, size);
    return (Bytes){arena_copy(arena, padded, size), size};
}

static bool decompress(Arena *arena, SourceLocation where, const FatPtx *ptx, Bytes *text,
                       Diagnostics *diagnostics)
{
    __typeof__(*decompressors) *method = &decompressors[ptx->compression];
    if (ptx->expanded_size > PTX_MAX_TEXT_SIZE || ptx->contents.size > INT_MAX)
        return diagnose_error(diagnostics, where, "the fat binary's PTX is larger than 1 GiB");
    void *library = dlopen(method->library, RTLD_NOW);
    void *function = library ? dlsym(library, method->function) : NULL;
    if (!function)
        return diagnose_error(diagnostics, where, "the fat binary is compressed; install %s: %s",
                              method->package, dlerror());

    char *padded = malloc(ptx->expanded_size + 1);
    if (!padded)
        return diagnose_error(diagnostics, where, "there is no memory for the fat binary's PTX");
    bool whole =
        method->call(function, ptx->contents, padded, ptx->expanded_size) == ptx->expanded_size;
    if (whole)
        *text = copy_text(arena, padded, ptx->expanded_size);
    free(padded);
    return whole || diagnose_error(diagnostics, where, "the fat binary's %s data is damaged",
                                   method->package);
}

bool ptx_unpack(Arena *arena, const char *name, Bytes fat_binary, uint32_t architecture,
                Bytes *text, Diagnostics *diagnostics)
{
    FatPtx ptx;
    if (fat_binary_find_ptx(name, fat_binary, architecture, &ptx, diagnostics) != FAT_HAS_PTX)
        return false;
    if (ptx.compression != FAT_PLAIN)
        return decompress(arena, (SourceLocation){name, 0}, &ptx, text, diagnostics);
    *text = copy_text(arena, ptx.contents.data, ptx.contents.size);
    return true;
}
