/* One call of a cuBLAS routine. The routine takes its arguments in Netlib's order, which numbers
 * them, and queues work only if all were good. */
#ifndef CUPEL_LIBS_CUBLAS_CALL_H
#define CUPEL_LIBS_CUBLAS_CALL_H

#include "libs/cublas/kernels.h"

struct cublasContext {
    cudaStream_t stream;
    void *workspace;
    size_t workspace_size;
    int processors, processor_target;
    cublasPointerMode_t pointer_mode;
    cublasAtomicsMode_t atomics_mode;
    cublasMath_t math_mode;
    cublasEmulationStrategy_t emulation_strategy;
};

typedef struct {
    const char *name;
    cudaDataType type; /* of the factors */
    bool on_device;    /* where factors and results lie */
    int taken;         /* how many arguments have been */
    int refused;       /* the place of the first bad one, from 1 */
    cublasStatus_t status;
    Queue queue;
} Call;

typedef enum { FULL, BANDED, PACKED } Storage;

Call call_open(cublasHandle_t handle, const char *name, cudaDataType type);
cublasStatus_t call_close(const Call *call);

/* Each take_ function refuses a bad argument, unless the call has already failed. */
void take(Call *call, bool valid);
/* Passes over arguments that cannot be bad. */
void skip(Call *call, int arguments);
void take_size(Call *call, int64_t size);
void take_operation(Call *call, cublasOperation_t operation);
void take_fill(Call *call, cublasFillMode_t fill);
void take_side(Call *call, cublasSideMode_t side);
void take_diagonal(Call *call, cublasDiagType_t diagonal);
Scalar take_factor(Call *call, const void *address, cudaDataType type);
/* An array and its leading dimension, which must leave room for the rows. */
void take_matrix(Call *call, Matrix matrix, int64_t rows);
/* An array and its increment, which must not be 0. Returns as_column's view. */
Matrix take_vector(Call *call, Matrix vector, int64_t count);
/* One triangle of a square matrix. `reach` counts the other diagonals of a band. */
Matrix take_triangle(Call *call, Storage storage, cublasFillMode_t fill, int64_t order,
                     int64_t reach, Matrix matrix);

/* Fails the call with CUBLAS_STATUS_NOT_SUPPORTED unless its types are `supported`. */
void require_types(Call *call, bool supported);

/* Vectors arrive as one row, whose column step is the increment. A negative one starts at the end.
 */
Matrix as_column(Matrix vector, int64_t count);
/* From BLAS's band storage. */
Matrix as_band(Matrix matrix, int64_t below, int64_t above);
Matrix as_operand(Matrix matrix, cublasOperation_t operation);

/* Where a kernel finds a result, or an argument that it changes. In host pointer mode that is
 * workspace, which call_deliver copies back, waits for and releases. */
void *call_stage(Call *call, void *user, size_t size, bool is_input);
void call_deliver(Call *call, void *user, void *staged, size_t size);

/* C = alpha A B + beta C. */
void call_multiply(Call *call, int64_t rows, int64_t columns, int64_t depth, int64_t batches,
                   Scalar alpha, Matrix a, Matrix b, Scalar beta, Matrix c);
/* D = alpha A B + beta C, element by element. */
void call_combine(Call *call, int64_t rows, int64_t columns, Scalar alpha, Matrix a, Matrix b,
                  Scalar beta, Matrix c, Matrix d);

#endif
