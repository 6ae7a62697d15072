/* The operations on blocks from which the routines are made. */
#ifndef CUPEL_LIBS_CUSOLVER_ALGEBRA_H
#define CUPEL_LIBS_CUSOLVER_ALGEBRA_H

#include "libs/cusolver/kernels.h"

/* Workspace for each matrix of the batch. */
Block take_block(Work *work, cudaDataType type, int64_t rows, int64_t columns);

/* These write only what the target's view stores. */
void copy_block(Work *work, Block from, Block to);
/* Ones where the row is the column plus `shift`, and zeros elsewhere. */
void set_identity(Work *work, Block to, int64_t shift);
/* C = alpha A B + beta C. */
void multiply(Work *work, int alpha, Block a, Block b, int beta, Block c);
/* Overwrites B with X, where T X = B. */
void solve(Work *work, Block triangle, Block b);

/* Factors the lower triangle as L L^H. A failure is reported as its row plus `first`. */
void factor_cholesky(Work *work, Block a, int64_t first);

/* Q is the product of the reflectors below V's diagonal, one for each row of tau. */
void factor_qr(Work *work, Block a, Block tau);
/* C = Q C or Q^H C. */
void apply_q(Work *work, Block v, Block tau, bool adjoint, Block c);
/* Writes the first columns of Q, which may lie on V. */
void form_q(Work *work, Block v, Block tau, Block q);
/* The same for the Q whose reflectors lie one row lower, and which leaves the first row alone. */
void form_shifted_q(Work *work, Block v, Block tau, Block q);
/* Reflects A's first column onto its axis, and applies the reflector to the other columns. */
void eliminate_column(Work *work, Block a, Block tau);

#endif
