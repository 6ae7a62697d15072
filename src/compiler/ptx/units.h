/* The compiler's two steps that concern PTX text. They follow the rules of compiler.h. */
#ifndef CUPEL_COMPILER_PTX_UNITS_H
#define CUPEL_COMPILER_PTX_UNITS_H

#include "compiler/compiler.h"

/* Makes a unit of a PTX module, or of a fat binary's, which `name` stands for in messages. The text
 * decides the architecture and the precision, whatever `options` says. */
bool compiler_compile_ptx(Arena *arena, const char *name, Bytes text, const UnitOptions *options,
                          Bytes *unit, Diagnostics *diagnostics);

/* A unit as PTX, from LLVM's back end. It declares what it needs of cupel's device library as
 * external functions, so it is for cupel to load. */
bool compiler_print_ptx(Arena *arena, Bytes unit, const char **text, Diagnostics *diagnostics);

#endif
