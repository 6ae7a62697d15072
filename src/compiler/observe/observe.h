/* The passes that let the sanitizer and debuggers watch a kernel. image/observation.h has what
 * the kernel then reports. Each is described in its own file. */
#ifndef CUPEL_COMPILER_OBSERVE_OBSERVE_H
#define CUPEL_COMPILER_OBSERVE_OBSERVE_H

#include "compiler/compilation.h"

void add_debug_markers(Compilation *compilation);
void remove_debug_markers(Compilation *compilation);

void prepare_observation(Compilation *compilation);
void observe_kernel(Compilation *compilation);

#endif
