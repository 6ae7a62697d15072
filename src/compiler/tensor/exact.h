/* The translation that every Apple GPU can run. */
#ifndef CUPEL_COMPILER_TENSOR_EXACT_H
#define CUPEL_COMPILER_TENSOR_EXACT_H

#include "compiler/compilation.h"

/* Each slice of f16, bf16 or tf32 becomes a product of simdgroup_matrix. */
void multiply_exactly(Compilation *compilation);
/* ldmatrix, stmatrix and movmatrix become gathers and plain accesses. */
void expand_matrix_moves(Compilation *compilation);

#endif
