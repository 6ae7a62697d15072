/* A view of a matrix in device memory. Transposes, vectors, bands, packed triangles and batches are
 * all views, so that a few kernels serve every routine. A view does not know its own size. */
#ifndef CUPEL_LIBS_CUBLAS_MATRIX_H
#define CUPEL_LIBS_CUBLAS_MATRIX_H

#include "libs/common/library.h"

#include <stdint.h>

/* A number of diagonals that no matrix reaches, and to which sizes can be added. */
#define ALL_DIAGONALS (INT64_MAX / 4)

/* What lies outside the stored diagonals: zeros, or their mirror image. */
typedef enum { ASYMMETRIC, SYMMETRIC, HERMITIAN } Symmetry;

typedef struct {
    void *data;
    cudaDataType type;
    Symmetry symmetry;
    /* Element (i, j) of batch b is so many elements from `data`:
     *     offset + i row_step + j column_step + b batch_step
     *         + row_growth i (i + 1) / 2 + column_growth j (j + 1) / 2 */
    int64_t offset, row_step, column_step, batch_step;
    int row_growth, column_growth;
    int64_t below, above; /* how many diagonals are stored on each side of the main one */
    bool listed;          /* `data` is an array on the device, with a pointer for each batch */
    bool ones;            /* each stored element is 1, and there is no `data` */
    bool unit_diagonal, conjugate;
    bool plain; /* set at a launch: all that the kernel reads is stored, at even steps */
} Matrix;

#ifndef __cplusplus
static inline Matrix matrix_dense(const void *data, cudaDataType type, int64_t column_step)
{
    return (Matrix){.data = (void *)data,
                    .type = type,
                    .row_step = 1,
                    .column_step = column_step,
                    .below = ALL_DIAGONALS,
                    .above = ALL_DIAGONALS};
}

static inline Matrix matrix_ones(void)
{
    return (Matrix){.ones = true, .below = ALL_DIAGONALS, .above = ALL_DIAGONALS};
}

static inline Matrix matrix_strided(Matrix matrix, int64_t batch_step)
{
    matrix.batch_step = batch_step;
    return matrix;
}

static inline Matrix matrix_listed(Matrix matrix)
{
    matrix.listed = true;
    return matrix;
}

static inline Matrix matrix_conjugate_if(Matrix matrix, bool condition)
{
    matrix.conjugate ^= condition;
    return matrix;
}

static inline Matrix matrix_transpose(Matrix matrix)
{
    Matrix flipped = matrix;
    flipped.row_step = matrix.column_step, flipped.column_step = matrix.row_step;
    flipped.row_growth = matrix.column_growth, flipped.column_growth = matrix.row_growth;
    flipped.below = matrix.above, flipped.above = matrix.below;
    return flipped;
}

static inline Matrix matrix_transpose_if(Matrix matrix, bool condition)
{
    return condition ? matrix_transpose(matrix) : matrix;
}

/* The part of an asymmetric matrix that starts at an element. Unless that is on the main diagonal,
 * the part must be too small to reach it. */
static inline Matrix matrix_from(Matrix matrix, int64_t row, int64_t column)
{
    matrix.offset += row * matrix.row_step + matrix.row_growth * (row * (row + 1) / 2) +
                     column * matrix.column_step +
                     matrix.column_growth * (column * (column + 1) / 2);
    matrix.row_step += matrix.row_growth * row;
    matrix.column_step += matrix.column_growth * column;
    matrix.below -= row - column;
    matrix.above += row - column;
    matrix.unit_diagonal &= row == column;
    return matrix;
}
#endif

#endif
