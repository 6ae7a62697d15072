/* The compiler, in its three steps: device IR to a unit, units to an image, and one kernel of an
 * image to MSL. Results live in the given arena. A step that fails says why in `diagnostics`. */
#ifndef CUPEL_COMPILER_COMPILER_H
#define CUPEL_COMPILER_COMPILER_H

#include "image/image.h"
#include "image/translation.h"

typedef enum { FP64_EMULATE, FP64_WARN, FP64_DEMOTE } Fp64Mode;

typedef struct {
    uint32_t architecture; /* 89 for sm_89 */
    Fp64Mode fp64;
    bool relocatable;          /* -rdc: functions and variables may be defined in other units */
    bool flush_subnormals;     /* -ftz=true */
    bool approximate_division; /* -prec-div=false */
    bool approximate_sqrt;     /* -prec-sqrt=false */
    bool keep_lines;           /* -lineinfo or -G */
    bool debuggable;           /* -G */
} UnitOptions;

/* Makes a unit: optimised bitcode with no inline PTX, checked to be translatable. `input` is
 * clang's unoptimised NVPTX bitcode or IR text, with line tables for the sake of messages.
 * Variables annotated "cupel.managed" are __managed__. */
bool compiler_compile_unit(Arena *arena, Bytes input, const UnitOptions *options, Bytes *unit,
                           Diagnostics *diagnostics);

/* Links units into an encoded image. Kernels and variables keep their names. */
bool compiler_link_image(Arena *arena, const Bytes *units, size_t unit_count, Bytes *image,
                         Diagnostics *diagnostics);

bool compiler_translate(Arena *arena, const Image *image, const char *kernel_name, Variant variant,
                        Translation *translation, Diagnostics *diagnostics);

/* The bitcode of a unit or an image as IR text: only what `kernel_name` uses, unless it is NULL. */
bool compiler_print_ir(Arena *arena, Bytes bitcode, const char *kernel_name, const char **text,
                       Diagnostics *diagnostics);

/* A mangled name as the user wrote it; any other name comes back as it is. */
const char *compiler_demangle(Arena *arena, const char *name);

#endif
