/* Host access to __managed__ variables. clang sees them as __device__ variables in a section of
 * their own, and gives each a host shadow that holds nothing. */
#ifndef CUPEL_DRIVER_MANAGED_H
#define CUPEL_DRIVER_MANAGED_H

#include "support/diagnostics.h"

#include <llvm-c/Core.h>

/* Has every use of a shadow, but its registration, ask the runtime for the variable's address. */
bool managed_redirect(Arena *arena, LLVMModuleRef module, Diagnostics *diagnostics);

#endif
