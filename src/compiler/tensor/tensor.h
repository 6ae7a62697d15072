/* Matrix instructions, from what images hold to Metal's matrix hardware. docs/tensor-cores.md
 * tells the whole story. */
#ifndef CUPEL_COMPILER_TENSOR_TENSOR_H
#define CUPEL_COMPILER_TENSOR_TENSOR_H

#include "compiler/compilation.h"

/* Each is a pass. */
void unroll_fragment_loops(Compilation *compilation);
void lower_matrix_instructions(Compilation *compilation);

/* For a variant that knows its launch. */
void keep_one_stage(Compilation *compilation);

/* Lines that say what the kernel's products are, where their operands come from and where their
 * sums go. */
void describe_products(Compilation *compilation, Text *report);

#endif
