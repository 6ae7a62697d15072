/* Keeps an installed NVIDIA toolkit out of a build. Makefiles and shell profiles name its folders
 * freely, and its headers or libraries would otherwise be mixed with ours. */
#ifndef CUPEL_DRIVER_FOREIGN_H
#define CUPEL_DRIVER_FOREIGN_H

#include "support/arena.h"

/* False, with a warning, for a header or library folder of NVIDIA's toolkit. */
bool foreign_accept_folder(Arena *arena, const char *folder);
/* False, with an error, for one of its headers, such as a link in /usr/local/include. */
bool foreign_accept_header(Arena *arena, const char *path);
/* Takes such folders out of the search paths that compilers read from the environment. */
void foreign_clean_environment(Arena *arena);

#endif
