/* NVIDIA's fat binary, as other compilers embed it in programs: a list of PTX modules and machine
 * code for several architectures. Only the PTX is of use. */
#ifndef CUPEL_IMAGE_FAT_BINARY_H
#define CUPEL_IMAGE_FAT_BINARY_H

#include "support/diagnostics.h"

typedef enum { FAT_PLAIN, FAT_LZ4, FAT_ZSTD } FatCompression;

typedef struct {
    Bytes entry; /* its header too */
    Bytes contents;
    FatCompression compression;
    uint64_t expanded_size;
} FatPtx;

typedef struct {
    FatPtx code;
    bool is_ptx;
    uint32_t architecture;
} FatEntry;

typedef LIST(FatEntry) FatEntryList;

typedef enum { FAT_HAS_PTX, FAT_LACKS_PTX, FAT_MALFORMED } FatVerdict;

/* Whether the bytes claim to be a fat binary. */
bool fat_binary_is(Bytes input);
/* The size of the fat binary that starts at `start`, or 0. Any string may be offered. */
size_t fat_binary_size_at(const void *start);
/* Finds the PTX for the highest architecture up to the given one, or else for the lowest. The
 * result points into the input. Any other verdict is explained, under `name`. */
FatVerdict fat_binary_find_ptx(const char *name, Bytes input, uint32_t architecture, FatPtx *ptx,
                               Diagnostics *diagnostics);
/* All of the entries, in the diagnostics' arena. */
bool fat_binary_list(const char *name, Bytes input, FatEntryList *entries,
                     Diagnostics *diagnostics);
/* A fat binary of that entry alone. */
Bytes fat_binary_of(Arena *arena, const FatPtx *ptx);

#endif
