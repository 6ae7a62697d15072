/* cuBLASXt. Tiles are copied to the device in turn. Logical devices are one GPU, so the current
 * one does all the work. */
#include "libs/cublas/engine.h"

#include <cublasXt.h>

#include <stdlib.h>

enum { DEFAULT_SIDE = 1024 };

struct cublasXtContext {
    cublasHandle_t blas;
    int side;
};

typedef struct {
    const char *data;
    size_t step;
    cublasOperation_t operation;
    char *tile;
    size_t tile_step;
} Operand;

typedef struct {
    cudaDataType type;
    size_t m, n, k;
    const void *alpha, *beta, *one;
    Operand a, b, c;
} Product;

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasXtHandle_t created = malloc(sizeof *created);
    if (!created)
        return CUBLAS_STATUS_ALLOC_FAILED;
    created->side = DEFAULT_SIDE;
    cublasStatus_t status = cublasCreate_v2(&created->blas);
    if (status)
        free(created);
    else
        *handle = created;
    return status;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cublasStatus_t status = cublasDestroy_v2(handle->blas);
    free(handle);
    return status;
}

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[])
{
    int present;
    if (!handle || cudaGetDeviceCount(&present))
        return CUBLAS_STATUS_NOT_INITIALIZED;
    for (int i = 0; devices && i < count; i++)
        if (devices[i] < 0 || devices[i] >= present)
            return CUBLAS_STATUS_INVALID_VALUE;
    return devices && count > 0 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int side)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (side <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    handle->side = side;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *side)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!side)
        return CUBLAS_STATUS_INVALID_VALUE;
    *side = handle->side;
    return CUBLAS_STATUS_SUCCESS;
}

/* The sizes are those after the operation. */
static bool is_valid(const Operand *operand, size_t rows, size_t columns)
{
    return (unsigned)operand->operation <= CUBLAS_OP_C && operand->step &&
           operand->step >= (operand->operation ? columns : rows) &&
           (operand->data || !rows || !columns);
}

typedef struct {
    size_t start, count;
} Span;

static cudaError_t move_tile(Operand *operand, size_t size, Span rows, Span columns, bool back)
{
    Span down = operand->operation ? columns : rows, across = operand->operation ? rows : columns;
    operand->tile_step = down.count ? down.count : 1;
    if (!down.count || !across.count)
        return cudaSuccess;
    char *user = (char *)operand->data + (across.start * operand->step + down.start) * size;
    size_t width = down.count * size, pitch = operand->step * size;
    return back ? cudaMemcpy2D(user, pitch, operand->tile, width, width, across.count,
                               cudaMemcpyDefault)
                : cudaMemcpy2D(operand->tile, width, user, pitch, width, across.count,
                               cudaMemcpyDefault);
}

static cublasStatus_t multiply_tile(cublasXtHandle_t handle, Product *p, Span rows, Span columns)
{
    size_t size = data_type_size(p->type);
    bool is_double = data_type_real(p->type) == CUDA_R_64F;
    cublasStatus_t status = blas_status(move_tile(&p->c, size, rows, columns, false));
    for (size_t at = 0; !status && (!at || at < p->k); at += handle->side) {
        Span depth = {at, smaller(handle->side, p->k - at)};
        cudaError_t error = move_tile(&p->a, size, rows, depth, false);
        status = blas_status(error ? error : move_tile(&p->b, size, depth, columns, false));
        if (!status)
            status = cublasGemmEx(
                handle->blas, p->a.operation, p->b.operation, (int)rows.count, (int)columns.count,
                (int)depth.count, p->alpha, p->a.tile, p->type, (int)p->a.tile_step, p->b.tile,
                p->type, (int)p->b.tile_step, at ? p->one : p->beta, p->c.tile, p->type,
                (int)p->c.tile_step, is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
                CUBLAS_GEMM_DEFAULT);
    }
    return status ? status : blas_status(move_tile(&p->c, size, rows, columns, true));
}

static cublasStatus_t multiply(cublasXtHandle_t handle, Product *p)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!p->alpha || !p->beta || !is_valid(&p->a, p->m, p->k) || !is_valid(&p->b, p->k, p->n) ||
        !is_valid(&p->c, p->m, p->n))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!p->m || !p->n)
        return CUBLAS_STATUS_SUCCESS;
    size_t side = handle->side, size = data_type_size(p->type);
    size_t m = smaller(p->m, side), n = smaller(p->n, side), k = smaller(p->k, side);
    p->c.tile = workspace_acquire((m * n + m * k + k * n) * size, NULL);
    if (!p->c.tile)
        return CUBLAS_STATUS_ALLOC_FAILED;
    p->a.tile = p->c.tile + m * n * size;
    p->b.tile = p->a.tile + m * k * size;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (size_t j = 0; !status && j < p->n; j += side)
        for (size_t i = 0; !status && i < p->m; i += side)
            status = multiply_tile(handle, p, (Span){i, smaller(side, p->m - i)},
                                   (Span){j, smaller(side, p->n - j)});
    workspace_release(p->c.tile, NULL);
    return status ? status : blas_status(cudaStreamSynchronize(NULL));
}

#define GEMM(P, T, Real, element)                                                          \
    __CUBLASXT_GEMM(P, T)                                                                  \
    {                                                                                      \
        static const Real one[2] = {1, 0};                                                 \
        return multiply(handle, &(Product){element,                                        \
                                           m,                                              \
                                           n,                                              \
                                           k,                                              \
                                           alpha,                                          \
                                           beta,                                           \
                                           one,                                            \
                                           {(const char *)a, lda, transa, NULL, 0},        \
                                           {(const char *)b, ldb, transb, NULL, 0},        \
                                           {(const char *)c, ldc, CUBLAS_OP_N, NULL, 0}}); \
    }
GEMM(S, float, float, CUDA_R_32F)
GEMM(D, double, double, CUDA_R_64F)
GEMM(C, cuComplex, float, CUDA_C_32F)
GEMM(Z, cuDoubleComplex, double, CUDA_C_64F)
