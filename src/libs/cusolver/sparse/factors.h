/* Sparse LU, Cholesky and QR factorisations. Each finds one column of its upper triangle at a time,
 * and does work only where that column has entries. */
#ifndef CUPEL_LIBS_CUSOLVER_SPARSE_FACTORS_H
#define CUPEL_LIBS_CUSOLVER_SPARSE_FACTORS_H

#include "libs/cusolver/sparse/matrix.h"

typedef enum { SPARSE_LU, SPARSE_CHOLESKY, SPARSE_QR } SparseMethod;

typedef struct {
    SparseMethod method;
    int height, width;
    Columns upper; /* without the diagonal */
    Vector diagonal;
    /* LU: the multipliers. QR: each reflection's unit vector. Both in the matrix's own rows. */
    Columns lower;
    int *pivots; /* the row of the matrix that became each row of `upper`, or -1 */
} Factors;

/* Cholesky reads the lower triangle, and stops with a diagonal of 0 where the matrix ceases to be
 * positive definite. LU keeps a diagonal pivot that reaches `threshold` times the largest choice.
 * The result lies in the pool, and is of no use if that has failed. */
Factors factors_compute(Pool *pool, SparseMethod method, const Entries *matrix, double threshold);
/* The first place where the diagonal is no larger than `tolerance`, or -1. */
int factors_singularity(const Factors *factors, double tolerance);
/* In the least squares for a tall matrix. `b` is used up. */
void factors_solve(const Factors *factors, Vector b, Vector x);

#endif
