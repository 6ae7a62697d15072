/* The device code in a file of any format: a program, library, object, archive or module. */
#ifndef CUPEL_DRIVER_INSPECT_CONTENTS_H
#define CUPEL_DRIVER_INSPECT_CONTENTS_H

#include "driver/relocatable.h"
#include "image/fat_binary.h"
#include "image/image.h"
#include "image/metallib.h"

typedef struct {
    Bytes bytes;
    FatEntryList entries;
} FatBinary;

typedef LIST(Image) ImageList;

typedef struct {
    const char *path, *format;
    Bytes bytes;
    ImageList images; /* each one intact */
    RelocatableList units;
    LIST(FatBinary) fat_binaries;
    LIST(Bytes) ptx_modules;
    bool is_metallib;
    MetallibFile metallib;
} Contents;

/* Fails if the file is truncated or damaged, or has no device code. It stays mapped. */
bool contents_read(Arena *arena, const char *path, Contents *contents, Diagnostics *diagnostics);
/* The images that a program would run: the file's own, and those made of its PTX. Units are linked
 * into one if there is nothing else. */
bool contents_images(Arena *arena, const Contents *contents, ImageList *images,
                     Diagnostics *diagnostics);
/* The PTX that would run, or none. */
bool contents_unpack(Arena *arena, const Contents *contents, const FatBinary *fat, Bytes *ptx,
                     Diagnostics *diagnostics);
/* With no control characters. The second demangles too. */
const char *printable(Arena *arena, const char *text);
const char *printable_name(Arena *arena, const char *name);

#endif
