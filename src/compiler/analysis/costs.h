#ifndef CUPEL_COMPILER_ANALYSIS_COSTS_H
#define CUPEL_COMPILER_ANALYSIS_COSTS_H

#include "compiler/compilation.h"

/* Notes in the translation's features what the kernel does that Metal has to emulate. It comes
 * after optimisation and before the emulation, and changes no code. */
void note_costs(Compilation *compilation);

#endif
