/* The few operations on views from which cuBLAS and cuBLASLt are made. */
#ifndef CUPEL_LIBS_CUBLAS_ENGINE_H
#define CUPEL_LIBS_CUBLAS_ENGINE_H

#include "libs/cublas/matrix.h"

#include <cublas_api.h>

/* A factor that is known now, in each form that a kernel may want, or else on the device. */
typedef struct {
    const void *device;
    cudaDataType type;
    bool conjugate;
    int32_t integer;
    float narrow[2];
    double wide[2];
} Scalar;

typedef enum { NO_ACTIVATION, RELU, GELU, RELU_GRADIENT, GELU_GRADIENT } Activation;

/* D = activation(alpha X + beta C + bias), where X is made from A and B. What a zero factor
 * multiplies is not read, and only the stored diagonals of D are written. */
typedef struct {
    cudaDataType type; /* of the arithmetic: one of BLAS's four, or CUDA_R_32I */
    Activation activation;
    int64_t rows, columns, depth, batches;
    Scalar alpha, beta;
    Matrix a, b, c, d;
    Matrix bias; /* optional */
    /* An activation saves its input here, if there is `data`, and its gradient reads that. RELU
     * keeps one bit of each element, and the view is of the bytes. */
    Matrix saved;
    /* Set at a launch: the depth is cut into slices, each of which has its own batch of D. */
    int64_t slices, slice_depth;
} Operation;

enum { WORKSPACE_ALIGNMENT = 256 };

/* Where one call's work goes. After an error, further work is dropped. */
typedef struct {
    cudaStream_t stream;
    int processors;
    char *workspace; /* the user's, which is taken before any is allocated */
    size_t workspace_size, workspace_used;
    cudaError_t error;
} Queue;

#ifndef __cplusplus
/* Exported for libcublasLt and libcusolver alone. */
#pragma GCC visibility push(default)

Scalar blas_scalar(const void *address, cudaDataType type, bool on_device);
Scalar blas_constant(int value);

/* The type of the arithmetic on elements of a type. */
cudaDataType blas_arithmetic(cudaDataType element);
/* Whether a product takes these types, with factors of type `scale`. */
bool blas_product_types(cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c);
/* The type of the factors of a product, or false for an unknown compute type. */
bool blas_scale_type(cublasComputeType_t compute, cudaDataType c, cudaDataType *scale);

/* X is the product of A (rows x depth) and B (depth x columns). */
void blas_multiply(Queue *queue, Operation operation);
/* X(i, j) is A(i, j) B(i, j). D may be any operand that is viewed as D is. */
void blas_combine(Queue *queue, Operation operation);
/* Overwrites B (order x columns) with X, where A X = alpha B and A is a triangle. */
void blas_solve(Queue *queue, int64_t order, int64_t columns, int64_t batches, Scalar alpha,
                Matrix a, Matrix b);

cublasStatus_t blas_status(cudaError_t error);
/* The count of the current device's multiprocessors, or 0 if it cannot be used. */
int blas_processors(void);

#pragma GCC visibility pop

/* Whether the host knows that the factor has this value. */
bool scalar_is(Scalar scalar, int value);

/* Device memory for the work that is queued until its release. Release the latest first. */
void *queue_acquire(Queue *queue, size_t size);
void queue_release(Queue *queue, void *memory);

/* Queues a kernel of kernels.h, unless there has been an error. */
#define QUEUE_LAUNCH(queue, launcher, ...) \
    ((queue)->error = (queue)->error ? (queue)->error : launcher((queue)->stream, __VA_ARGS__))

/* D = alpha A. */
void assign(Queue *queue, Scalar alpha, int64_t rows, int64_t columns, int64_t batches, Matrix a,
            Matrix d);
/* A dense copy in acquired memory, for the caller to release. */
Matrix duplicate(Queue *queue, int64_t rows, int64_t columns, int64_t batches, Matrix matrix);
#endif

#endif
