/* Apple's .metallib container, alone or in a fat archive. Apple does not document it; this follows
 * what real libraries of versions 1.2.2 to 1.2.9 hold. The modules' bitcode is not looked into. */
#ifndef CUPEL_IMAGE_METALLIB_H
#define CUPEL_IMAGE_METALLIB_H

#include "support/diagnostics.h"

enum { METALLIB_SLICE_GPU = 0x01000013, METALLIB_SLICE_LIBRARY = 0x01000017 };

typedef struct {
    const char *name;
    uint32_t type, index; /* an MTLDataType */
} MetallibConstant;

typedef struct {
    const char *name;
    uint32_t type; /* 0 vertex, 1 fragment, 2 kernel, ... */
    uint32_t air[2], language[2];
    uint64_t offsets[3]; /* within the public metadata, the private metadata and the modules */
    Bytes module, hash;
    bool hash_verifies;
    bool has_reflection;
    uint64_t reflection_offset;
    LIST(MetallibConstant) constants;
    SourceLocation source;
} MetallibFunction;

typedef struct {
    size_t size;
    uint32_t version[3];
    bool for_macos;
    uint32_t file_type, platform, system[3];
    const char *name; /* NULL if it has none */
    StringList extension_tags;
    LIST(MetallibFunction) functions;
} Metallib;

typedef struct {
    uint32_t type, subtype, offset, size;
} MetallibSlice;

typedef struct {
    LIST(MetallibSlice) slices; /* none unless it is a fat archive */
    LIST(Metallib) libraries;
} MetallibFile;

/* Whether the bytes claim to be a library or a fat archive of them. */
bool metallib_is(Bytes input);
/* Checks the structure. The result points into the input. Messages are given under `name`. */
bool metallib_read(Arena *arena, const char *name, Bytes input, MetallibFile *file,
                   Diagnostics *diagnostics);
/* Checks each module's hash and wrapper, and its versions against the system it is for. */
bool metallib_validate(const char *name, const Metallib *library, Diagnostics *diagnostics);
/* The bitcode within a module's wrapper; false if the wrapper is malformed. */
bool metallib_bitcode(Bytes module, Bytes *bitcode);

#endif
