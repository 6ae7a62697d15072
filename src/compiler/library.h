/* The device library, as the compiler sees it. devlib/devlib.h has the conventions. */
#ifndef CUPEL_COMPILER_LIBRARY_H
#define CUPEL_COMPILER_LIBRARY_H

#include "compiler/compilation.h"

/* A lazy module for the caller to dispose of, or NULL after an error. */
LLVMModuleRef library_open(Compilation *compilation);
/* The function of that name that the library offers, or NULL. */
LLVMValueRef library_find(LLVMModuleRef library, const char *name);
/* The same question without a module. The names are read once in a process, since opening the
 * library takes as long as compiling a small unit. */
bool library_offers(Compilation *compilation, const char *name);
/* The name that an intrinsic is bound to. */
const char *library_name_of_intrinsic(Arena *arena, const char *intrinsic);
/* A pass: defines each function that the module uses and the library offers. */
void link_library(Compilation *compilation);
/* The same for the math functions alone, which gain by being optimised with their callers. */
void link_math_library(Compilation *compilation);

#endif
