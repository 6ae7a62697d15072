/* Copies of vectors and matrices between the host and the device. */
#include "libs/cublas/engine.h"

static cublasStatus_t transfer(int64_t rows, int64_t columns, int64_t size, const void *from,
                               int64_t from_step, void *to, int64_t to_step, cudaStream_t stream)
{
    if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!rows || !columns)
        return CUBLAS_STATUS_SUCCESS;
    bool one_run = columns == 1 || (from_step == rows && to_step == rows);
    cudaError_t error =
        one_run ? cudaMemcpyAsync(to, from, rows * columns * size, cudaMemcpyDefault, stream)
                : cudaMemcpy2DAsync(to, to_step * size, from, from_step * size, rows * size,
                                    columns, cudaMemcpyDefault, stream);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t wait_for(cublasStatus_t status)
{
    return status || !cudaStreamSynchronize(0) ? status : CUBLAS_STATUS_MAPPING_ERROR;
}

#define TRANSFERS(W, I, verb)                                                            \
    cublasStatus_t verb##VectorAsync##W(__CUBLAS_VECTORS(I), cudaStream_t stream)        \
    {                                                                                    \
        return transfer(1, n, size, from, from_step, to, to_step, stream);               \
    }                                                                                    \
    cublasStatus_t verb##MatrixAsync##W(__CUBLAS_MATRICES(I), cudaStream_t stream)       \
    {                                                                                    \
        return transfer(rows, columns, size, from, from_step, to, to_step, stream);      \
    }                                                                                    \
    cublasStatus_t verb##Vector##W(__CUBLAS_VECTORS(I))                                  \
    {                                                                                    \
        return wait_for(transfer(1, n, size, from, from_step, to, to_step, 0));          \
    }                                                                                    \
    cublasStatus_t verb##Matrix##W(__CUBLAS_MATRICES(I))                                 \
    {                                                                                    \
        return wait_for(transfer(rows, columns, size, from, from_step, to, to_step, 0)); \
    }
TRANSFERS(, int, cublasSet)
TRANSFERS(, int, cublasGet)
TRANSFERS(_64, int64_t, cublasSet)
TRANSFERS(_64, int64_t, cublasGet)
