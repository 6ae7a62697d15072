/* Telling what a call means to the compiler. */
#ifndef CUPEL_COMPILER_INTRINSICS_H
#define CUPEL_COMPILER_INTRINSICS_H

#include "compiler/ir.h"

typedef enum {
    INTRINSIC_NONE,
#define INTRINSIC(identifier, name) INTRINSIC_##identifier,
#include "compiler/intrinsics.def"
#undef INTRINSIC
} Intrinsic;

Intrinsic intrinsic_named(const char *name);
/* INTRINSIC_NONE for anything but a call of one. */
Intrinsic intrinsic_of(LLVMValueRef value);

/* A barrier among the warps of a block, or of the grid. */
bool is_block_barrier(LLVMValueRef value);
/* For a warp operation that waits for the lanes in a mask, which argument that is; otherwise -1. */
int warp_mask_argument(LLVMValueRef value);
/* The bytes that a cp.async(destination, source, bytes present) copies, or 0 for anything else. */
unsigned async_copy_size(LLVMValueRef value);
/* Whether a function is one that becomes simdgroup_matrix or matmul2d. */
bool is_matrix_primitive(const char *name);

#endif
