/* The sets of functions that call one another. */
#ifndef CUPEL_COMPILER_ANALYSIS_CALL_CYCLES_H
#define CUPEL_COMPILER_ANALYSIS_CALL_CYCLES_H

#include "compiler/compilation.h"

typedef LIST(ValueList) CallCycles;

CallCycles find_call_cycles(Compilation *compilation);

#endif
