/* A CUDA source on its way to an object. */
#ifndef CUPEL_DRIVER_COMPILE_H
#define CUPEL_DRIVER_COMPILE_H

#include "driver/front_end.h"

bool compile_object(Build *build, Source *source, const char *output);
/* The device code alone, as an encoded image. */
bool compile_image(Build *build, Source *source, Bytes *image);
/* Links units, and checks every kernel under CUPEL_VERIFY. `name` is for intermediate files. */
bool compile_link_units(Build *build, const char *name, const Bytes *units, size_t count,
                        Bytes *image);

#endif
