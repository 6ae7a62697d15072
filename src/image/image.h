/* The module image: what a program embeds where NVIDIA's toolkit would put a fat binary. Users
 * keep images in their binaries, so every released version must stay readable. docs/formats.md
 * has the layout. */
#ifndef CUPEL_IMAGE_IMAGE_H
#define CUPEL_IMAGE_IMAGE_H

#include "support/diagnostics.h"
#include "support/hash.h"

enum { IMAGE_VERSION = 1, IMAGE_HEADER_SIZE = 56, IMAGE_SEGMENT_ALIGNMENT = 256 };

typedef struct {
    uint32_t offset, size; /* from the start of the parameters */
} ImageParameter;

typedef struct {
    const char *name;
    LIST(ImageParameter) parameters;
    uint32_t parameter_bytes;
    uint32_t shared_bytes; /* static shared memory, as CUDA counts it */
    uint32_t local_bytes;
    uint32_t max_threads; /* from __launch_bounds__, or 0 */
    uint64_t address;     /* what device code gets when it takes the kernel's address, or 0 */
} ImageKernel;

/* Each segment is one allocation, made when the module is loaded. */
typedef enum { SEGMENT_DEVICE, SEGMENT_MANAGED, SEGMENT_COUNT } ImageSegmentKind;

typedef struct {
    uint64_t size;
    Bytes initial; /* its first bytes; the rest are zero */
} ImageSegment;

typedef struct {
    const char *name;
    uint32_t segment;
    bool constant; /* declared __constant__ */
    uint64_t offset, size;
} ImageVariable;

/* The loader adds the address of `target` to the 64-bit word at `offset` in `segment`. The word
 * lies within the segment's initial bytes, and may be unaligned. */
typedef struct {
    uint32_t segment, target;
    uint64_t offset;
} ImageRelocation;

typedef enum {
    IMAGE_FLUSH_SUBNORMALS = 1 << 0, /* -ftz=true */
    IMAGE_DEBUGGABLE = 1 << 1,       /* some of it was built with -G */
} ImageFlag;

typedef struct {
    uint32_t architecture; /* 89 for sm_89 */
    uint32_t flags;        /* ImageFlag */
    LIST(ImageKernel) kernels;
    LIST(ImageVariable) variables;
    LIST(ImageRelocation) relocations;
    ImageSegment segments[SEGMENT_COUNT];
    Bytes bitcode;
    /* Set by image_read. */
    Bytes encoded;
    Digest digest;
} Image;

Bytes image_write(Arena *arena, const Image *image);
/* The size of the image that starts at `start`, or 0 if none does. Reads no further than the
 * first byte that differs from an image's, so any string may be offered. */
size_t image_size_at(const void *start);
/* Checks the structure, in time that does not depend on the size of the bitcode. The result
 * points into `encoded`. */
bool image_read(Arena *arena, Bytes encoded, Image *image, Diagnostics *diagnostics);
/* Checks every byte against the digest. */
bool image_is_intact(const Image *image);
const ImageKernel *image_find_kernel(const Image *image, const char *name);
const ImageVariable *image_find_variable(const Image *image, const char *name);

#endif
