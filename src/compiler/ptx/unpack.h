/* The text of the PTX in a fat binary. */
#ifndef CUPEL_COMPILER_PTX_UNPACK_H
#define CUPEL_COMPILER_PTX_UNPACK_H

#include "support/diagnostics.h"

/* Chooses as fat_binary_find_ptx does, and decompresses. */
bool ptx_unpack(Arena *arena, const char *name, Bytes fat_binary, uint32_t architecture,
                Bytes *text, Diagnostics *diagnostics);

#endif
