/* A CUDA source on its way to an object. */
#ifndef CUPEL_DRIVER_COMPILE_H
#define CUPEL_DRIVER_COMPILE_H

#include "driver/front_end.h"

bool compile_object(Build *build, Source *source, const char *output);
/* The device code alone. The source may be PTX. */
bool source_is_ptx(const char *path);
bool compile_image(Build *build, Source *source, Bytes *image);
bool compile_ptx(Build *build, Source *source, Bytes *text);
/* Links units, and checks every kernel under CUPEL_VERIFY. `name` is for intermediate files. */
bool compile_link_units(Build *build, const char *name, const Bytes *units, size_t count,
                        Bytes *image);

#endif
