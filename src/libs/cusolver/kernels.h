/* The kernels, as steps of a call. Each works on every matrix of the batch. */
#ifndef CUPEL_LIBS_CUSOLVER_KERNELS_H
#define CUPEL_LIBS_CUSOLVER_KERNELS_H

#include "libs/common/steps.h"
#include "libs/cusolver/block.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PANEL = 32, LARGEST_JACOBI = 64, ITERATION_ROWS = 128 };

typedef struct {
    Steps steps;
    cudaDataType type;
    int64_t batches;
    int processors;
    int *info; /* optional; each matrix has one, which starts as 0 and keeps the first failure */
} Work;

/* Rows counted from 1, as int64_t if `wide`. Without `data`, no row moves. */
typedef struct {
    void *data;
    bool wide;
} Pivots;

void step_set_info(Work *work, int value);
/* Reports the first zero on the diagonal. */
void step_find_zero(Work *work, Block a);

/* The panel starts at element (first, first) of its matrix. */
void step_lu_panel(Work *work, Block panel, int first, Pivots pivots);
/* Applies `count` of the pivots to all of a matrix's rows, in order or backwards. */
void step_exchange_rows(Work *work, Block a, Pivots pivots, int first, int count, bool backwards);
/* Factors a lower triangle. A failure is reported as its row plus `first`. */
void step_cholesky_panel(Work *work, Block a, int64_t first);

/* A reflector is H = I - tau v v^H, where v starts with a 1 that is not stored. This is LAPACK's
 * geqr2: it leaves R, whose diagonal is real, above the v's. */
void step_qr_panel(Work *work, Block panel, Block tau);
/* C = H C, for one reflector. */
void step_reflect(Work *work, Block v, Block tau, Block c);
/* Given V^H V, turns Y = V^H C into the W for which the reflectors take C to C - V W. They are
 * applied from the first on, or backwards. */
void step_weigh_reflections(Work *work, Block gram, Block tau, Block y, bool backwards);

/* Where a decomposition goes. Rotations multiply the vectors from the right, and vectors that are
 * not wanted have no rows. */
typedef struct {
    bool singular; /* A = left S right^T, or else A = left W left^H */
    Block values;  /* real */
    Block left, right;
    void *residual; /* optional: the Frobenius norm of what was left off the diagonal, a real */
    int *sweeps;    /* optional */
} Spectrum;

/* Copies the real parts of A's diagonal, and of the one above it, to two columns. */
void step_take_band(Work *work, Block a, Block band);
/* Diagonalises a symmetric tridiagonal or upper bidiagonal matrix. */
void step_iterate(Work *work, Block band, Spectrum spectrum);
/* Diagonalises a square matrix of at most LARGEST_JACOBI rows, and destroys it. */
void step_jacobi(Work *work, Block a, Spectrum spectrum, double tolerance, int most_sweeps);
/* Puts eigenvalues in rising order or singular values in falling order, with their vectors. */
void step_sort(Work *work, Spectrum spectrum);

#ifdef __cplusplus
}
#endif

#endif
