/* Compilation for code that does not link LLVM. Answers come from the kernel cache; on a miss,
 * one compiler process is started and kept. Any thread may call. Results live in the arena. */
#ifndef CUPEL_SERVICE_CLIENT_H
#define CUPEL_SERVICE_CLIENT_H

#include "image/image.h"
#include "image/translation.h"
#include "mslc/request.h"

/* As compiler_translate. `cached` tells whether the compiler was spared. */
bool service_translate(Arena *arena, const Image *image, const char *kernel_name, Variant variant,
                       Translation *translation, bool *cached, Diagnostics *diagnostics);

/* As compiler_find_footprint, but gives what footprint_read takes. */
bool service_footprint(Arena *arena, const Image *image, const char *kernel_name, Bytes *footprint,
                       Diagnostics *diagnostics);

/* As mslc_build. */
bool service_build(Arena *arena, const MslcRequest *request, Bytes *artifact, bool *cached,
                   Diagnostics *diagnostics);

/* As compiler_compile_ptx and compiler_link_image. */
bool service_assemble(Arena *arena, const char *name, Bytes ptx, bool relocatable, Bytes *unit,
                      Diagnostics *diagnostics);
bool service_link(Arena *arena, const Bytes *units, size_t unit_count, Bytes *image,
                  Diagnostics *diagnostics);

/* The folder of the kernel cache, which need not exist yet, or NULL if there is none. */
const char *service_cache_directory(Arena *arena);

#endif
