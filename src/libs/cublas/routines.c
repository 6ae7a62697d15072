/* Defines a function for each row of cupel/cublas.def. The macros are the words of its last column.
 */
#include "libs/cublas/routines.h"

#define NO_TYPE ((cudaDataType) - 1)

#define OF(type, array, step) matrix_dense(array, type, step)
#define LISTED(matrix) matrix_listed(matrix)
#define STRIDED(matrix, step) matrix_strided(matrix, step)
/* An element of an array, so that its address can be taken. */
#define MATRIX(name) (Matrix[]){OF(call->type, name, ld##name)}[0]
#define VECTOR(name) (Matrix[]){OF(call->type, name, inc##name)}[0]
#define ARRAY(name) OF(call->type, name, 0)
#define TYPED_MATRIX(name) OF(name##_type, name, ld##name)
#define TYPED_VECTOR(name) OF(name##_type, name, inc##name)
#define INDEX_TYPE(Index) (sizeof(Index) == 4 ? CUDA_R_32I : CUDA_R_64I)
#define COMMON_TYPE(a, b, c, d, e) (a == b && a == c && a == d && a == e ? a : NO_TYPE)
#define SCALE_TYPE scale_type(compute, c_type)
#define WITH_ALGORITHM(call) with_algorithm(call, algorithm)

/* The first pass has no batches, so that a bad group is found before any is written. */
#define GEMM_GROUPS(a_type, b_type, c_type)                                                      \
    take(call, groups == 0 || (groups > 0 && transa && transb && m && n && k && alpha && beta && \
                               lda && ldb && ldc && sizes));                                     \
    for (int64_t pass = 0; pass < 2; pass++)                                                     \
        for (int64_t i = 0, first = 0; i < groups && !call->status; first += sizes[i++]) {       \
            size_t factor = i * data_type_size(call->type);                                      \
            call->taken = 0;                                                                     \
            gemm(call, transa[i], transb[i], m[i], n[i], k[i], (const char *)alpha + factor,     \
                 LISTED(OF(a_type, a + first, lda[i])), LISTED(OF(b_type, b + first, ldb[i])),   \
                 (const char *)beta + factor, LISTED(OF(c_type, c + first, ldc[i])),             \
                 pass || sizes[i] < 0 ? sizes[i] : 0);                                           \
        }

static cudaDataType scale_type(cublasComputeType_t compute, cudaDataType c)
{
    cudaDataType scale;
    return blas_scale_type(compute, c, &scale) ? scale : NO_TYPE;
}

static Call *with_algorithm(Call *call, cublasGemmAlgo_t algorithm)
{
    bool known =
        (algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
        (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
        algorithm == CUBLAS_GEMM_AUTOTUNE;
    if (!known && !call->status)
        call->status = CUBLAS_STATUS_INVALID_VALUE;
    return call;
}

#define DEFINE(name, type, parameters, action)                         \
    cublasStatus_t name __CUBLAS_WITH_HANDLE parameters                \
    {                                                                  \
        Call opened = call_open(handle, #name, type), *call = &opened; \
        action;                                                        \
        return call_close(call);                                       \
    }
__CUBLAS_ROUTINES(DEFINE)
