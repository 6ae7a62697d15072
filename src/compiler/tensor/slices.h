/* Matrix instructions as images hold them.
 *
 * All shapes of mma.sync lay their fragments out alike. Lane 4g + t holds, in one register, the
 * t-th quarter of a piece of row g of A, and likewise of column g of B; and it receives columns 2t
 * and 2t + 1 of row g of the result. So each shape is a sum of slices: 8 x 8 products of one
 * register of A and one of B. `__cupel_mma_<a>_<b>(a, b, sums)` adds a slice to a pair of sums. */
#ifndef CUPEL_COMPILER_TENSOR_SLICES_H
#define CUPEL_COMPILER_TENSOR_SLICES_H

#include "compiler/compilation.h"

/* Lane 8m + r gives the address of row r of matrix m, whose 16-bit elements lie like the sums. */
#define LOAD_MATRIX "__cupel_matrix_load"
#define LOAD_TRANSPOSED "__cupel_matrix_load_transposed"
#define STORE_MATRIX "__cupel_matrix_store"
#define TRANSPOSE_MATRIX "__cupel_matrix_transpose"

enum { SLICE_A, SLICE_B, SLICE_SUMS };

typedef struct {
    const char *name;
    unsigned per_word;
    bool integer;
    bool native; /* matmul2d multiplies it */
} Element;

typedef struct {
    LLVMValueRef call; /* NULL for a value that is no slice */
    const Element *a, *b;
} Slice;

const Element *element_named(const char *name);
/* Products of doubles and of single bits are not slices here: the device library computes them. */
Slice slice_of(LLVMValueRef value);
/* Whether the compiler implements the function of this name itself. */
bool is_matrix_routine(const char *name);
/* Its function type, or NULL for any other name. */
LLVMTypeRef matrix_routine_type(Compilation *compilation, const char *name);
bool is_matrix_product(LLVMValueRef value);
/* Why a product can never become matmul2d, or NULL. */
const char *product_objection(LLVMValueRef product);
/* The reason, with the source line that the product came from. */
const char *product_blame(Arena *arena, LLVMValueRef product, const char *reason);

/* A pass over a unit: records each product's source line, and warns of those with an objection. */
void mark_matrix_instructions(Compilation *compilation);
/* Rewrites slices as f16 ones, which hold every smaller element exactly. */
void widen_slices(Compilation *compilation, bool keeps_bytes);

#endif
