/* One call of a sparse routine. It copies its operands to the host, which does the work: sparse
 * elimination is serial at heart, and wants the double that Metal lacks. After a failure every step
 * does nothing. */
#ifndef CUPEL_LIBS_CUSOLVER_SPARSE_CALL_H
#define CUPEL_LIBS_CUSOLVER_SPARSE_CALL_H

#include "libs/cusolver/sparse/matrix.h"

#include <cusolverSp.h>

struct cusolverSpContext {
    cudaStream_t stream;
};

/* Where the caller's arrays are. A routine's name ends in the second part of one of these. */
typedef enum { ARRAYS_ON_, ARRAYS_ON_Host } ArraySide;

typedef struct {
    cusolverStatus_t status;
    cudaStream_t stream;
    ArraySide side;
    cudaDataType type;
    Pool pool;
} SparseCall;

/* No routine needs the caller's buffer, but callers take a null one for a failed allocation. */
enum { UNUSED_BUFFER_SIZE = 16 };

/* A matrix as the caller gives it. */
typedef struct {
    int height, width, count;
    cusparseMatDescr_t description;
    const void *values;
    const int *offsets, *columns;
} Csr;

/* From the parameters as the headers name them. */
#define CSR_OF(m, n) ((Csr){m, n, nnz, description, values, offsets, columns})
#define PATTERN_OF(m, n) ((Csr){m, n, nnz, description, NULL, offsets, columns})

SparseCall sparse_open(cusolverSpHandle_t handle, ArraySide side, cudaDataType type);
cusolverStatus_t sparse_close(SparseCall *call);

/* These return whether all is well so far. */
bool sparse_is_well(SparseCall *call);
bool sparse_require(SparseCall *call, bool valid);

/* The index base of a general matrix. */
int sparse_base(SparseCall *call, cusparseMatDescr_t description);

/* What these return lies in the call's pool. A null array is a bad argument. */
int *sparse_read_integers(SparseCall *call, const int *array, size_t count);
Vector sparse_read_vector(SparseCall *call, const void *array, size_t count);
/* Checks every index. The entries keep their order, and have room for a diagonal after them. */
Entries sparse_read_pattern(SparseCall *call, Csr matrix, int base);
/* The same with values, and the description's base. */
Entries sparse_read_matrix(SparseCall *call, Csr matrix);
void sparse_write_vector(SparseCall *call, void *array, Vector vector, size_t count);

/* A value of the call's type, in the host's memory. */
Scalar sparse_scalar(const SparseCall *call, const void *value);

#endif
