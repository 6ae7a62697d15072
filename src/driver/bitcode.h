/* Small corrections to the bitcode that clang writes. */
#ifndef CUPEL_DRIVER_BITCODE_H
#define CUPEL_DRIVER_BITCODE_H

#include "support/diagnostics.h"

#include <llvm-c/Core.h>

/* The module has a context of its own, and bitcode_close frees both. NULL if it is unreadable. */
LLVMModuleRef bitcode_open(Bytes bitcode, Diagnostics *diagnostics);
Bytes bitcode_close(Arena *arena, LLVMModuleRef module);
const char *bitcode_name(LLVMValueRef value);

/* Under -rdc, clang gives a static device variable a suffix once host code uses it, and leaves
 * the device code before that point referring to the old name. Joins the two. */
bool bitcode_join_statics(Arena *arena, Bytes *device, Diagnostics *diagnostics);

/* A module without host code may have its static variables written through the driver API. Gives
 * them nvcc's plain names, and keeps the optimiser from taking them for constants. */
bool bitcode_expose_statics(Arena *arena, Bytes *device, Diagnostics *diagnostics);

#endif
