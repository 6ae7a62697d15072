/* The launchers of the kernels. A `type` is that of the arithmetic. */
#ifndef CUPEL_LIBS_CUBLAS_KERNELS_H
#define CUPEL_LIBS_CUBLAS_KERNELS_H

#include "libs/cublas/engine.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    int rows, columns;
} TileSize;

/* Any product. */
static const TileSize GENERAL_TILE = {64, 32};
cudaError_t launch_general_product(cudaStream_t stream, const Operation *operation);

/* A and B are plain and of one type, and each has a step of 1. So have the rows of the others. */
static const TileSize BLOCKED_TILE = {128, 128}, WIDE_BLOCKED_TILE = {64, 64};
cudaError_t launch_blocked_product(cudaStream_t stream, const Operation *operation);

/* One column, with no activation. A warp reads down A's columns, or across its rows. Down a tall
 * matrix, so does the whole block. */
typedef enum { VECTOR_DOWN, VECTOR_ACROSS, VECTOR_TALL } VectorForm;
static const TileSize VECTOR_TILES[] = {{32, 1}, {8, 1}, {256, 1}};
cudaError_t launch_vector_product(cudaStream_t stream, const Operation *operation, VectorForm form);

/* Each batch of D takes the sum of `depth` batches of A. */
cudaError_t launch_combination(cudaStream_t stream, const Operation *operation);
/* D = alpha A + beta D, where both are one run of elements in the type of the arithmetic. */
cudaError_t launch_run_combination(cudaStream_t stream, const Operation *operation);

/* x = x c + y s and y = y c - x conj(s), where c and s are the first two factors; or the modified
 * rotation that all five describe, in the order of rotm's parameter. */
typedef enum { SWAP, GIVENS, MODIFIED_GIVENS } RotationKind;
typedef struct {
    RotationKind kind;
    int64_t count;
    Matrix x, y;
    Scalar factors[5];
} Rotation;
cudaError_t launch_rotation(cudaStream_t stream, cudaDataType type, const Rotation *rotation);

/* The arguments of rotg or rotmg, in order and on the device. */
typedef struct {
    void *at[5];
    cudaDataType types[5];
} RotationArguments;
cudaError_t launch_rotg(cudaStream_t stream, cudaDataType type, const RotationArguments *arguments);
cudaError_t launch_rotmg(cudaStream_t stream, cudaDataType type,
                         const RotationArguments *arguments);

typedef enum { EUCLIDEAN_NORM, ABSOLUTE_SUM, FIRST_LARGEST, FIRST_SMALLEST } MeasureKind;
enum { MEASURE_PART_SIZE = 32 };
typedef struct {
    MeasureKind kind;
    int64_t count;
    Matrix x;
    int blocks;
    void *parts; /* MEASURE_PART_SIZE bytes for each block, if there are several */
    void *result;
    cudaDataType result_type;
} Measure;
cudaError_t launch_measure(cudaStream_t stream, cudaDataType type, const Measure *measure);

/* Solves with a triangle of at most SOLVE_ORDER rows. B is multiplied by alpha unless it has been
 * `scaled`, and X is 0 in either case if alpha is. */
enum { SOLVE_ORDER = 32 };
typedef struct {
    int64_t order, columns, batches;
    Matrix a, b;
    Scalar alpha;
    bool upper, scaled;
} Solve;
cudaError_t launch_solve(cudaStream_t stream, const Solve *solve);

/* A batch of small factorisations. `pivots` and `info` may be NULL. */
typedef struct {
    int rows, columns, batches;
    Matrix a, b;
    int right_sides; /* the columns of B */
    int *pivots, *info;
    Matrix tau; /* optional */
    bool backwards;
} Factors;
/* Factors A as P L U. */
cudaError_t launch_lu(cudaStream_t stream, const Factors *factors);
/* Factors A as Q R, and multiplies B by the inverse of Q. */
cudaError_t launch_qr(cudaStream_t stream, const Factors *factors);
/* Exchanges the rows of B as the pivots say, and finds the first zero on the diagonal of A. */
cudaError_t launch_pivoting(cudaStream_t stream, const Factors *factors);

#ifdef __cplusplus
}
#endif

#endif
