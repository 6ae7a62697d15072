/* The time that a kernel spends being compiled, outside the lock. A profile shows it, and if it is
 * long the user is told once, meanwhile, that the program does not hang. */
#ifndef CUPEL_RUNTIME_COMPILING_H
#define CUPEL_RUNTIME_COMPILING_H

#include "runtime/program.h"

/* The first leaves the lock, and the second takes it again. */
void begin_compiling(Kernel *kernel);
void end_compiling(Kernel *kernel);

#endif
