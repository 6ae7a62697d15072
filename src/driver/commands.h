/* The command lines of clang and of the host compiler. */
#ifndef CUPEL_DRIVER_COMMANDS_H
#define CUPEL_DRIVER_COMMANDS_H

#include "driver/build.h"

typedef enum { SIDE_DEVICE, SIDE_HOST, SIDE_COUNT } Side;

/* clang as the CUDA front end of one side, with no input or output yet. `unit_id` tells the
 * source's static names from those of other sources. */
StringList command_front_end(Build *build, Side side, const char *unit_id);
/* Adds the macros, search paths and implicit header of a CUDA source. */
void command_add_cuda_preprocessor(Build *build, StringList *command, Side side);
/* Builds pass options that only GCC has. Leaves those that clang's log refuses out of its later
 * commands, and tells whether there were any. */
bool command_drop_refused_flags(Build *build, const char *log);
/* clang as the back end for host code. */
StringList command_host_back_end(Build *build);
/* The user's host compiler, for a link or, with the preprocessor's options, for a source. */
StringList command_host_linker(Build *build);
StringList command_host_compiler(Build *build, bool is_cxx);

/* The toolkit's header folders. */
const char *command_include_path(Arena *arena);
const char *command_cccl_path(Arena *arena);

#endif
