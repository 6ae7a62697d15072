/* Host access to __managed__ variables. clang sees them as __device__ variables in a section of
 * their own, and gives each a host shadow that holds nothing. */
#ifndef CUPEL_DRIVER_MANAGED_H
#define CUPEL_DRIVER_MANAGED_H

#include "support/diagnostics.h"

#include <llvm-c/Core.h>

/* Turns each shadow into a pointer, which the runtime fills at registration and every use reads. */
bool managed_redirect(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics);

#endif
