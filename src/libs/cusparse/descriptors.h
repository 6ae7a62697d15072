/* The descriptors of the generic API, and the operands that kernels see in them. */
#ifndef CUPEL_LIBS_CUSPARSE_DESCRIPTORS_H
#define CUPEL_LIBS_CUSPARSE_DESCRIPTORS_H

#include "libs/cusparse/call.h"

typedef struct cusparseDnMatDescr {
    Dense matrix;
    int64_t ld, batch_stride;
    cusparseOrder_t order;
    int batch_count;
} DenseMatrix;

/* A dense vector is one column. */
struct cusparseDnVecDescr {
    Dense matrix;
};

#define AS_MATRIX(vector) \
    (vector ? &(DenseMatrix){.matrix = vector->matrix, .batch_count = 1} : NULL)

/* What a preprocessing call left in a buffer. */
typedef struct {
    const void *buffer;
    bool transposed;
    cudaDataType compute_type;
} Prepared;

typedef struct cusparseSpMatDescr {
    cusparseFormat_t format;
    Entries entries;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    int batch_count;
    int64_t offsets_stride, entries_stride;
    Prepared prepared;
} SparseMatrix;

/* A sparse vector is one row, and `entries.rows` says nothing. */
struct cusparseSpVecDescr {
    Entries entries;
};

/* One matrix of a batch, under an operation. A batch of one serves every index. */
Dense dense_operand(const DenseMatrix *matrix, int batch, cusparseOperation_t operation);
Entries sparse_operand(const SparseMatrix *matrix, int batch, cusparseOperation_t operation);

/* A descriptor may have null pointers until a call needs the data. */
cusparseStatus_t check_dense(const Call *call, Dense matrix);
cusparseStatus_t check_sparse(const Call *call, Entries matrix);

static inline Indices plain(int *indices)
{
    return (Indices){.words = indices};
}
#define IN_ORDER plain(NULL)

static inline int *take_indices(Steps *steps, size_t count)
{
    return steps_take(steps, count, sizeof(int));
}

static inline void copy_indices(Steps *steps, int *from, int count, Indices to)
{
    gather_keys(steps, (Keys){.list = plain(from)}, IN_ORDER, count, to);
}

Dense dense_transpose(Dense matrix);
Entries sparse_transpose(Entries matrix);
/* The matrix by rows. Unless it is stored so, this sorts its entries into the workspace. */
Rows rows_of(Steps *steps, Entries matrix);
Entries entries_of(Rows matrix, int columns);
/* Turns counts into the offsets of `matrix`, and leaves their total in counts[matrix.rows]. */
void write_offsets(Steps *steps, int *counts, Rows matrix);

#endif
