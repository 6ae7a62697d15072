/* One of cuBLAS's views with a size. It stands for the same part of each matrix in a batch. */
#ifndef CUPEL_LIBS_CUSOLVER_BLOCK_H
#define CUPEL_LIBS_CUSOLVER_BLOCK_H

#include "libs/cublas/matrix.h"

typedef struct {
    Matrix view;
    int64_t rows, columns;
} Block;

#ifndef __cplusplus
/* Batches follow each other without a gap. */
static inline Block block_dense(const void *data, cudaDataType type, int64_t rows, int64_t columns,
                                int64_t column_step)
{
    int64_t batch_step = (int64_t)((uint64_t)column_step * columns);
    return (Block){matrix_strided(matrix_dense(data, type, column_step), batch_step), rows,
                   columns};
}

static inline Block block_vector(const void *data, cudaDataType type, int64_t count)
{
    return block_dense(data, type, count, 1, count);
}

static inline Block block_listed(Block block)
{
    block.view = matrix_listed(matrix_strided(block.view, 0));
    return block;
}

static inline bool block_is_empty(Block block)
{
    return block.rows <= 0 || block.columns <= 0;
}

static inline Block block_part(Block block, int64_t row, int64_t column, int64_t rows,
                               int64_t columns)
{
    return (Block){matrix_from(block.view, row, column), rows, columns};
}

static inline Block block_from(Block block, int64_t row, int64_t column)
{
    return block_part(block, row, column, block.rows - row, block.columns - column);
}

static inline Block block_rows(Block block, int64_t first, int64_t count)
{
    return block_part(block, first, 0, count, block.columns);
}

static inline Block block_columns(Block block, int64_t first, int64_t count)
{
    return block_part(block, 0, first, block.rows, count);
}

static inline Block block_transpose(Block block)
{
    return (Block){matrix_transpose(block.view), block.columns, block.rows};
}

/* Only for a block that is read. */
static inline Block block_conjugate(Block block)
{
    block.view.conjugate ^= data_type_is_complex(block.view.type);
    return block;
}

static inline Block block_adjoint(Block block)
{
    return block_conjugate(block_transpose(block));
}

static inline Block block_lower(Block block)
{
    block.view.above = 0;
    return block;
}

static inline Block block_upper(Block block)
{
    block.view.below = 0;
    return block;
}

static inline Block block_unit_lower(Block block)
{
    block.view.unit_diagonal = true;
    return block_lower(block);
}

static inline Block block_hermitian(Block triangle)
{
    triangle.view.symmetry = data_type_is_complex(triangle.view.type) ? HERMITIAN : SYMMETRIC;
    return triangle;
}

/* Where to halve a size so that the first part is a whole number of panels. */
static inline int64_t halve(int64_t size, int panel)
{
    return divide_up(size / 2, panel) * panel;
}
#endif

#endif
