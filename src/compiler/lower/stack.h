/* Each thread's explicit stack, for recursion and for alloca. Places in it are 32-bit offsets.
 * These build at the builder's place, in any function that will be inlined. */
#ifndef CUPEL_COMPILER_LOWER_STACK_H
#define CUPEL_COMPILER_LOWER_STACK_H

#include "compiler/compilation.h"

/* Gives the old top, which is 16-byte aligned, and faults on overflow. `size` has 64 bits, and the
 * builder is before the instruction `before`. */
LLVMValueRef build_stack_push(Compilation *compilation, LLVMValueRef before, LLVMValueRef size);
void build_stack_pop_to(Compilation *compilation, LLVMValueRef offset);
LLVMValueRef build_stack_address(Compilation *compilation, LLVMValueRef offset);

#endif
