/* Orders of elimination that keep the factors of a square matrix sparse. They return NULL if the
 * pool has failed. */
#ifndef CUPEL_LIBS_CUSOLVER_SPARSE_ORDERING_H
#define CUPEL_LIBS_CUSOLVER_SPARSE_ORDERING_H

#include "libs/cusolver/sparse/matrix.h"

typedef int *Ordering(Pool *pool, const Entries *matrix);

/* Reverse Cuthill-McKee on A + A^T, for a narrow band. */
Ordering order_by_levels;
/* Approximate minimum degree on A + A^T, after Amestoy, Davis and Duff. */
Ordering order_by_degree;
/* The same on A^T A, whose pattern decides the fill of QR. */
Ordering order_columns_by_degree;

#endif
