/* Objects on their way to a program or a library. */
#ifndef CUPEL_DRIVER_LINK_H
#define CUPEL_DRIVER_LINK_H

#include "driver/build.h"

/* Links relocatable device code first, if there is any. */
bool link_program(Build *build, StringList objects, const char *output);
bool link_archive(Build *build, StringList objects, const char *output);
/* Links the relocatable device code of the objects and libraries into an object. */
bool link_device_object(Build *build, StringList objects, const char *output);
/* The same into an image, for the driver API. */
bool link_device_module(Build *build, StringList objects, const char *output);
/* The option that names the toolkit's libraries, as it appears in the link's command. */
const char *link_toolkit_option(Arena *arena);

#endif
