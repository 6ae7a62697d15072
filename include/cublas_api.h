/* The types and functions of cuBLAS, by their exported names. Programs include cublas_v2.h. */
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "driver_types.h"
#include "library_types.h"

#include <stddef.h>
#include <stdint.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 3
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#define CUBLASWINAPI
#ifndef CUBLASAPI
#define CUBLASAPI
#endif

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16
} cublasStatus_t;

typedef enum {
    CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER,
    CUBLAS_FILL_MODE_FULL
} cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
    CUBLAS_OP_N,
    CUBLAS_OP_T,
    CUBLAS_OP_C,
    CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
    CUBLAS_OP_CONJG
} cublasOperation_t;

/* clang-format off */
#define __CUBLAS_ALGORITHMS(suffix) \
    CUBLAS_GEMM_ALGO0##suffix, CUBLAS_GEMM_ALGO1##suffix, CUBLAS_GEMM_ALGO2##suffix, \
    CUBLAS_GEMM_ALGO3##suffix, CUBLAS_GEMM_ALGO4##suffix, CUBLAS_GEMM_ALGO5##suffix, \
    CUBLAS_GEMM_ALGO6##suffix, CUBLAS_GEMM_ALGO7##suffix, CUBLAS_GEMM_ALGO8##suffix, \
    CUBLAS_GEMM_ALGO9##suffix, CUBLAS_GEMM_ALGO10##suffix, CUBLAS_GEMM_ALGO11##suffix, \
    CUBLAS_GEMM_ALGO12##suffix, CUBLAS_GEMM_ALGO13##suffix, CUBLAS_GEMM_ALGO14##suffix, \
    CUBLAS_GEMM_ALGO15##suffix

/* cupel accepts each of these, and chooses its kernel by the operands alone. */
typedef enum {
    CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT = -1,
    __CUBLAS_ALGORITHMS(),
    CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19,
    CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
    CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
    __CUBLAS_ALGORITHMS(_TENSOR_OP),
    CUBLAS_GEMM_AUTOTUNE = 999
} cublasGemmAlgo_t;
#undef __CUBLAS_ALGORITHMS
/* clang-format on */

typedef enum {
    CUBLAS_DEFAULT_MATH = 0,
    CUBLAS_TENSOR_OP_MATH = 1,
    CUBLAS_PEDANTIC_MATH = 2,
    CUBLAS_TF32_TENSOR_OP_MATH = 3,
    CUBLAS_FP32_EMULATED_BF16X9_MATH = 4,
    CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8,
    CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_16F_PEDANTIC = 65,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_64F_PEDANTIC = 71,
    CUBLAS_COMPUTE_32I = 72,
    CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
    CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78,
    CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT = 79
} cublasComputeType_t;

typedef enum {
    CUBLAS_EMULATION_STRATEGY_DEFAULT,
    CUBLAS_EMULATION_STRATEGY_PERFORMANT,
    CUBLAS_EMULATION_STRATEGY_EAGER
} cublasEmulationStrategy_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;
typedef void (*cublasLogCallback)(const char *message);

#ifdef __cplusplus
#define __CUBLAS_HALF __half
#define __CUBLAS_BFLOAT __nv_bfloat16
extern "C" {
#else
#define __CUBLAS_HALF void
#define __CUBLAS_BFLOAT void
#endif
#pragma GCC visibility push(default)

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
size_t cublasGetCudartVersion(void);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);
/* Told of each bad argument, by its place in Netlib's routine. A program may define its own. */
void cublasXerbla(const char *routine, int place);

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size);
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t *mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int *count);
cublasStatus_t cublasSetEmulationStrategy(cublasHandle_t handle,
                                          cublasEmulationStrategy_t strategy);
cublasStatus_t cublasGetEmulationStrategy(cublasHandle_t handle,
                                          cublasEmulationStrategy_t *strategy);

#define __CUBLAS_VECTORS(I) I n, I size, const void *from, I from_step, void *to, I to_step
#define __CUBLAS_MATRICES(I) \
    I rows, I columns, I size, const void *from, I from_step, void *to, I to_step
#define __CUBLAS_TRANSFERS(W, I, verb)                                             \
    cublasStatus_t verb##Vector##W(__CUBLAS_VECTORS(I));                           \
    cublasStatus_t verb##Matrix##W(__CUBLAS_MATRICES(I));                          \
    cublasStatus_t verb##VectorAsync##W(__CUBLAS_VECTORS(I), cudaStream_t stream); \
    cublasStatus_t verb##MatrixAsync##W(__CUBLAS_MATRICES(I), cudaStream_t stream);
__CUBLAS_TRANSFERS(, int, cublasSet)
__CUBLAS_TRANSFERS(, int, cublasGet)
__CUBLAS_TRANSFERS(_64, int64_t, cublasSet)
__CUBLAS_TRANSFERS(_64, int64_t, cublasGet)

#include "cupel/cublas.def"
#define __CUBLAS_WITH_HANDLE(...) (cublasHandle_t handle, __VA_ARGS__)
#define __CUBLAS_DECLARE(name, type, parameters, action) \
    cublasStatus_t name __CUBLAS_WITH_HANDLE parameters;
__CUBLAS_ROUTINES(__CUBLAS_DECLARE)

/* These link, and answer CUBLAS_STATUS_NOT_SUPPORTED. */
cublasStatus_t cublasLoggerConfigure(int on, int to_stdout, int to_stderr, const char *path);
cublasStatus_t cublasSetLoggerCallback(cublasLogCallback callback);
cublasStatus_t cublasGetLoggerCallback(cublasLogCallback *callback);

#pragma GCC visibility pop
#ifdef __cplusplus
}

/* Before CUDA 11, the type of the arithmetic was a cudaDataType. */
static inline cublasStatus_t cublasMigrateComputeType(cublasHandle_t, cudaDataType_t type,
                                                      cublasComputeType_t *compute)
{
    switch (type) {
    case CUDA_R_16F: *compute = CUBLAS_COMPUTE_16F; break;
    case CUDA_R_32I: *compute = CUBLAS_COMPUTE_32I; break;
    case CUDA_R_32F:
    case CUDA_C_32F: *compute = CUBLAS_COMPUTE_32F; break;
    case CUDA_R_64F:
    case CUDA_C_64F: *compute = CUBLAS_COMPUTE_64F; break;
    default: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return CUBLAS_STATUS_SUCCESS;
}

#define __CUBLAS_UNPACK(...) __VA_ARGS__
#define __CUBLAS_MIGRATE(name, parameters, ...)                                                 \
    static inline cublasStatus_t name(cublasHandle_t handle, __CUBLAS_SHAPE(int),               \
                                      __CUBLAS_UNPACK parameters, cudaDataType type,            \
                                      cublasGemmAlgo_t algorithm)                               \
    {                                                                                           \
        cublasComputeType_t compute = CUBLAS_COMPUTE_32F;                                       \
        cublasStatus_t status = cublasMigrateComputeType(handle, type, &compute);               \
        return status ? status                                                                  \
                      : name(handle, transa, transb, m, n, k, __VA_ARGS__, compute, algorithm); \
    }
__CUBLAS_MIGRATE(cublasGemmEx,
                 (const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b,
                  cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type,
                  int ldc),
                 alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc)
__CUBLAS_MIGRATE(cublasGemmBatchedEx,
                 (const void *alpha, const void *const a[], cudaDataType a_type, int lda,
                  const void *const b[], cudaDataType b_type, int ldb, const void *beta,
                  void *const c[], cudaDataType c_type, int ldc, int batches),
                 alpha, a, a_type, lda, b, b_type, ldb, beta, c, c_type, ldc, batches)
__CUBLAS_MIGRATE(cublasGemmStridedBatchedEx,
                 (const void *alpha, const void *a, cudaDataType a_type, int lda,
                  long long stride_a, const void *b, cudaDataType b_type, int ldb,
                  long long stride_b, const void *beta, void *c, cudaDataType c_type, int ldc,
                  long long stride_c, int batches),
                 alpha, a, a_type, lda, stride_a, b, b_type, ldb, stride_b, beta, c, c_type, ldc,
                 stride_c, batches)
#endif

#endif
