/* cuSPARSE: sparse linear algebra. docs/cusparse.md says what is implemented. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VER_BUILD 0
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)
#ifndef CUSPARSEAPI
#define CUSPARSEAPI
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
typedef struct csric02Info *csric02Info_t;
typedef struct csrilu02Info *csrilu02Info_t;
typedef struct bsric02Info *bsric02Info_t;
typedef struct bsrilu02Info *bsrilu02Info_t;
typedef struct cusparseSpVecDescr *cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t;
typedef const struct cusparseSpVecDescr *cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr *cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr *cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr *cusparseConstDnMatDescr_t;
typedef struct cusparseSpSVDescr *cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr *cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr *cusparseSpGEMMDescr_t;

typedef enum {
    CUSPARSE_STATUS_SUCCESS,
    CUSPARSE_STATUS_NOT_INITIALIZED,
    CUSPARSE_STATUS_ALLOC_FAILED,
    CUSPARSE_STATUS_INVALID_VALUE,
    CUSPARSE_STATUS_ARCH_MISMATCH,
    CUSPARSE_STATUS_MAPPING_ERROR,
    CUSPARSE_STATUS_EXECUTION_FAILED,
    CUSPARSE_STATUS_INTERNAL_ERROR,
    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
    CUSPARSE_STATUS_ZERO_PIVOT,
    CUSPARSE_STATUS_NOT_SUPPORTED,
    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES
} cusparseStatus_t;

typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum {
    CUSPARSE_MATRIX_TYPE_GENERAL,
    CUSPARSE_MATRIX_TYPE_SYMMETRIC,
    CUSPARSE_MATRIX_TYPE_HERMITIAN,
    CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum {
    CUSPARSE_OPERATION_NON_TRANSPOSE,
    CUSPARSE_OPERATION_TRANSPOSE,
    CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;
typedef enum { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN } cusparseDirection_t;
typedef enum {
    CUSPARSE_SOLVE_POLICY_NO_LEVEL,
    CUSPARSE_SOLVE_POLICY_USE_LEVEL
} cusparseSolvePolicy_t;
typedef enum {
    CUSPARSE_FORMAT_CSR = 1,
    CUSPARSE_FORMAT_CSC,
    CUSPARSE_FORMAT_COO,
    CUSPARSE_FORMAT_BLOCKED_ELL = 5,
    CUSPARSE_FORMAT_BSR,
    CUSPARSE_FORMAT_SLICED_ELLPACK
} cusparseFormat_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;
typedef enum { CUSPARSE_SPSV_UPDATE_GENERAL, CUSPARSE_SPSV_UPDATE_DIAGONAL } cusparseSpSVUpdate_t;
typedef enum { CUSPARSE_SPSM_UPDATE_GENERAL, CUSPARSE_SPSM_UPDATE_DIAGONAL } cusparseSpSMUpdate_t;

typedef enum { CUSPARSE_CSR2CSC_ALG_DEFAULT = 1, CUSPARSE_CSR2CSC_ALG1 = 1 } cusparseCsr2CscAlg_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum {
    CUSPARSE_SPMV_ALG_DEFAULT,
    CUSPARSE_SPMV_COO_ALG1,
    CUSPARSE_SPMV_CSR_ALG1,
    CUSPARSE_SPMV_CSR_ALG2,
    CUSPARSE_SPMV_COO_ALG2,
    CUSPARSE_SPMV_SELL_ALG1,
    CUSPARSE_SPMV_BSR_ALG1
} cusparseSpMVAlg_t;
typedef enum {
    CUSPARSE_SPMM_ALG_DEFAULT,
    CUSPARSE_SPMM_COO_ALG1,
    CUSPARSE_SPMM_COO_ALG2,
    CUSPARSE_SPMM_COO_ALG3,
    CUSPARSE_SPMM_CSR_ALG1,
    CUSPARSE_SPMM_COO_ALG4,
    CUSPARSE_SPMM_CSR_ALG2,
    CUSPARSE_SPMM_CSR_ALG3 = 12,
    CUSPARSE_SPMM_BLOCKED_ELL_ALG1,
    CUSPARSE_SPMM_BSR_ALG1
} cusparseSpMMAlg_t;
typedef enum {
    CUSPARSE_SPGEMM_DEFAULT,
    CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC,
    CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC,
    CUSPARSE_SPGEMM_ALG1,
    CUSPARSE_SPGEMM_ALG2,
    CUSPARSE_SPGEMM_ALG3
} cusparseSpGEMMAlg_t;

/* The library and its handles */

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value);
const char *cusparseGetErrorName(cusparseStatus_t status);
const char *cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode);

/* Descriptors of the generic API. Those that hold pointers have a second, read-only form. */

#define __CUPEL_SPARSE_DESCRIPTORS(Const, Data)                                                    \
    cusparseStatus_t cusparseCreate##Const##SpVec(cusparse##Const##SpVecDescr_t *vector,           \
                                                  int64_t size, int64_t nnz, Data *indices,        \
                                                  Data *values, cusparseIndexType_t index_type,    \
                                                  cusparseIndexBase_t base, cudaDataType type);    \
    cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector,               \
                                               int64_t *size, int64_t *nnz, Data **indices,        \
                                               Data **values, cusparseIndexType_t *index_type,     \
                                               cusparseIndexBase_t *base, cudaDataType *type);     \
    cusparseStatus_t cusparse##Const##SpVecGetValues(cusparse##Const##SpVecDescr_t vector,         \
                                                     Data **values);                               \
    cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *vector,           \
                                                  int64_t size, Data *values, cudaDataType type);  \
    cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector,               \
                                               int64_t *size, Data **values, cudaDataType *type);  \
    cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t vector,         \
                                                     Data **values);                               \
    cusparseStatus_t cusparseCreate##Const##DnMat(                                                 \
        cusparse##Const##DnMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t ld,          \
        Data *values, cudaDataType type, cusparseOrder_t order);                                   \
    cusparseStatus_t cusparse##Const##DnMatGet(                                                    \
        cusparse##Const##DnMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *ld,        \
        Data **values, cudaDataType *type, cusparseOrder_t *order);                                \
    cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t matrix,         \
                                                     Data **values);                               \
    __CUPEL_SPARSE_COMPRESSED(Const, Data, Csr)                                                    \
    __CUPEL_SPARSE_COMPRESSED(Const, Data, Csc)                                                    \
    cusparseStatus_t cusparseCreate##Const##Coo(                                                   \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t nnz,         \
        Data *row_indices, Data *column_indices, Data *values, cusparseIndexType_t index_type,     \
        cusparseIndexBase_t base, cudaDataType type);                                              \
    cusparseStatus_t cusparse##Const##CooGet(                                                      \
        cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,       \
        Data **row_indices, Data **column_indices, Data **values, cusparseIndexType_t *index_type, \
        cusparseIndexBase_t *base, cudaDataType *type);                                            \
    cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t matrix,         \
                                                     Data **values);
#define __CUPEL_SPARSE_COMPRESSED(Const, Data, Format)                                       \
    cusparseStatus_t cusparseCreate##Const##Format(                                          \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t nnz,   \
        Data *offsets, Data *indices, Data *values, cusparseIndexType_t offset_type,         \
        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type);        \
    cusparseStatus_t cusparse##Const##Format##Get(                                           \
        cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz, \
        Data **offsets, Data **indices, Data **values, cusparseIndexType_t *offset_type,     \
        cusparseIndexType_t *index_type, cusparseIndexBase_t *base, cudaDataType *type);
__CUPEL_SPARSE_DESCRIPTORS(, void)
__CUPEL_SPARSE_DESCRIPTORS(Const, const void)

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector,
                                           cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t vector, void *values);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void *values);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int *count,
                                              int64_t *stride);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t *format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t *base);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nnz);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void *values);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int *count);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offsets_stride, int64_t entries_stride);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t size);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t size);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void *row_indices,
                                        void *column_indices, void *values);

/* Operations of the generic API. The calls of one operation begin with the same parameters. */

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y);
cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
                               cusparseConstSpVecDescr_t x, const void *beta,
                               cusparseDnVecDescr_t y);
cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void *cosine, const void *sine,
                             cusparseSpVecDescr_t x, cusparseDnVecDescr_t y);

#define __CUPEL_SPVV                                                                     \
    cusparseHandle_t handle, cusparseOperation_t operation, cusparseConstSpVecDescr_t x, \
        cusparseConstDnVecDescr_t y
cusparseStatus_t cusparseSpVV_bufferSize(__CUPEL_SPVV, const void *result,
                                         cudaDataType compute_type, size_t *size);
cusparseStatus_t cusparseSpVV(__CUPEL_SPVV, void *result, cudaDataType compute_type, void *buffer);

#define __CUPEL_SPMV                                                                \
    cusparseHandle_t handle, cusparseOperation_t operation, const void *alpha,      \
        cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void *beta, \
        cusparseDnVecDescr_t y, cudaDataType compute_type, cusparseSpMVAlg_t algorithm
cusparseStatus_t cusparseSpMV_bufferSize(__CUPEL_SPMV, size_t *size);
cusparseStatus_t cusparseSpMV_preprocess(__CUPEL_SPMV, void *buffer);
cusparseStatus_t cusparseSpMV(__CUPEL_SPMV, void *buffer);

#define __CUPEL_SPMM                                                                           \
    cusparseHandle_t handle, cusparseOperation_t operation_a, cusparseOperation_t operation_b, \
        const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,           \
        const void *beta, cusparseDnMatDescr_t c, cudaDataType compute_type,                   \
        cusparseSpMMAlg_t algorithm
cusparseStatus_t cusparseSpMM_bufferSize(__CUPEL_SPMM, size_t *size);
cusparseStatus_t cusparseSpMM_preprocess(__CUPEL_SPMM, void *buffer);
cusparseStatus_t cusparseSpMM(__CUPEL_SPMM, void *buffer);

#define __CUPEL_SDDMM                                                                          \
    cusparseHandle_t handle, cusparseOperation_t operation_a, cusparseOperation_t operation_b, \
        const void *alpha, cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b,           \
        const void *beta, cusparseSpMatDescr_t c, cudaDataType compute_type,                   \
        cusparseSDDMMAlg_t algorithm
cusparseStatus_t cusparseSDDMM_bufferSize(__CUPEL_SDDMM, size_t *size);
cusparseStatus_t cusparseSDDMM_preprocess(__CUPEL_SDDMM, void *buffer);
cusparseStatus_t cusparseSDDMM(__CUPEL_SDDMM, void *buffer);

#define __CUPEL_SPSV                                                                      \
    cusparseHandle_t handle, cusparseOperation_t operation, const void *alpha,            \
        cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, \
        cudaDataType compute_type, cusparseSpSVAlg_t algorithm, cusparseSpSVDescr_t analysis
cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t *analysis);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t analysis);
cusparseStatus_t cusparseSpSV_bufferSize(__CUPEL_SPSV, size_t *size);
cusparseStatus_t cusparseSpSV_analysis(__CUPEL_SPSV, void *buffer);
cusparseStatus_t cusparseSpSV_solve(__CUPEL_SPSV);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t analysis,
                                           void *values, cusparseSpSVUpdate_t part);

#define __CUPEL_SPSM                                                                           \
    cusparseHandle_t handle, cusparseOperation_t operation_a, cusparseOperation_t operation_b, \
        const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,           \
        cusparseDnMatDescr_t c, cudaDataType compute_type, cusparseSpSMAlg_t algorithm,        \
        cusparseSpSMDescr_t analysis
cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t *analysis);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t analysis);
cusparseStatus_t cusparseSpSM_bufferSize(__CUPEL_SPSM, size_t *size);
cusparseStatus_t cusparseSpSM_analysis(__CUPEL_SPSM, void *buffer);
cusparseStatus_t cusparseSpSM_solve(__CUPEL_SPSM);
cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t analysis,
                                           void *values, cusparseSpSMUpdate_t part);

#define __CUPEL_SPGEMM                                                                         \
    cusparseHandle_t handle, cusparseOperation_t operation_a, cusparseOperation_t operation_b, \
        const void *alpha, cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,           \
        const void *beta, cusparseSpMatDescr_t c, cudaDataType compute_type,                   \
        cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t product
#define __CUPEL_SPGEMM_REUSE                                                                   \
    cusparseHandle_t handle, cusparseOperation_t operation_a, cusparseOperation_t operation_b, \
        cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b, cusparseSpMatDescr_t c,      \
        cusparseSpGEMMAlg_t algorithm, cusparseSpGEMMDescr_t product
cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *product);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t product);
cusparseStatus_t cusparseSpGEMM_workEstimation(__CUPEL_SPGEMM, size_t *size1, void *buffer1);
cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t product, int64_t *count);
cusparseStatus_t cusparseSpGEMM_estimateMemory(__CUPEL_SPGEMM, float chunk_fraction, size_t *size3,
                                               void *buffer3, size_t *size2);
cusparseStatus_t cusparseSpGEMM_compute(__CUPEL_SPGEMM, size_t *size2, void *buffer2);
cusparseStatus_t cusparseSpGEMM_copy(__CUPEL_SPGEMM);
cusparseStatus_t cusparseSpGEMMreuse_workEstimation(__CUPEL_SPGEMM_REUSE, size_t *size1,
                                                    void *buffer1);
cusparseStatus_t cusparseSpGEMMreuse_nnz(__CUPEL_SPGEMM_REUSE, size_t *size2, void *buffer2,
                                         size_t *size3, void *buffer3, size_t *size4,
                                         void *buffer4);
cusparseStatus_t cusparseSpGEMMreuse_copy(__CUPEL_SPGEMM_REUSE, size_t *size5, void *buffer5);
cusparseStatus_t cusparseSpGEMMreuse_compute(__CUPEL_SPGEMM);

#define __CUPEL_TO_DENSE                                                                   \
    cusparseHandle_t handle, cusparseConstSpMatDescr_t sparse, cusparseDnMatDescr_t dense, \
        cusparseSparseToDenseAlg_t algorithm
cusparseStatus_t cusparseSparseToDense_bufferSize(__CUPEL_TO_DENSE, size_t *size);
cusparseStatus_t cusparseSparseToDense(__CUPEL_TO_DENSE, void *buffer);

#define __CUPEL_TO_SPARSE                                                                  \
    cusparseHandle_t handle, cusparseConstDnMatDescr_t dense, cusparseSpMatDescr_t sparse, \
        cusparseDenseToSparseAlg_t algorithm
cusparseStatus_t cusparseDenseToSparse_bufferSize(__CUPEL_TO_SPARSE, size_t *size);
cusparseStatus_t cusparseDenseToSparse_analysis(__CUPEL_TO_SPARSE, void *buffer);
cusparseStatus_t cusparseDenseToSparse_convert(__CUPEL_TO_SPARSE, void *buffer);

/* The legacy API: what does not depend on a type */

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t type);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t description, cusparseFillMode_t fill);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t description,
                                        cusparseDiagType_t diagonal);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t base);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t description);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t description);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t description);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t description);

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int *rows, int nnz, int m,
                                  int *offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int *offsets, int nnz, int m,
                                  int *rows, cusparseIndexBase_t base);
#define __CUPEL_CSR2CSC                                                                      \
    cusparseHandle_t handle, int m, int n, int nnz, const void *csr_values,                  \
        const int *csr_offsets, const int *csr_columns, void *csc_values, int *csc_offsets,  \
        int *csc_rows, cudaDataType type, cusparseAction_t action, cusparseIndexBase_t base, \
        cusparseCsr2CscAlg_t algorithm
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(__CUPEL_CSR2CSC, size_t *size);
cusparseStatus_t cusparseCsr2cscEx2(__CUPEL_CSR2CSC, void *buffer);

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                   int *permutation);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *rows, const int *columns, size_t *size);
cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                       int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int *rows,
                                          int *columns, int *permutation, void *buffer);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *columns,
                                                size_t *size);
cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *columns,
                                  int *permutation, void *buffer);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int *offsets, const int *rows, size_t *size);
cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  cusparseMatDescr_t description, const int *offsets, int *rows,
                                  int *permutation, void *buffer);

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t a,
                                      int a_nnz, const int *a_offsets, const int *a_columns,
                                      cusparseMatDescr_t b, int b_nnz, const int *b_offsets,
                                      const int *b_columns, cusparseMatDescr_t c, int *c_offsets,
                                      int *c_nnz, void *buffer);

#define __CUPEL_INCOMPLETE_INFO(Name, name)                                                  \
    cusparseStatus_t cusparseCreate##Name##Info(name##Info_t *info);                         \
    cusparseStatus_t cusparseDestroy##Name##Info(name##Info_t info);                         \
    cusparseStatus_t cusparseX##name##_zeroPivot(cusparseHandle_t handle, name##Info_t info, \
                                                 int *position);
__CUPEL_INCOMPLETE_INFO(Csrilu02, csrilu02)
__CUPEL_INCOMPLETE_INFO(Csric02, csric02)

/* The legacy API: what has a form for each type, such as cusparseScsrilu02 for float */

#define __CUPEL_SPARSE_TYPES(X) \
    X(S, float, CUDA_R_32F)     \
    X(D, double, CUDA_R_64F) X(C, cuComplex, CUDA_C_32F) X(Z, cuDoubleComplex, CUDA_C_64F)

#define __CUPEL_INCOMPLETE(name, Value)                                                     \
    cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t description, Value *values, \
        const int *offsets, const int *columns, name##Info_t info
#define __CUPEL_INCOMPLETE_CALLS(P, T, name)                                                      \
    cusparseStatus_t cusparse##P##name##_bufferSize(__CUPEL_INCOMPLETE(name, T), int *size);      \
    cusparseStatus_t cusparse##P##name##_analysis(__CUPEL_INCOMPLETE(name, const T),              \
                                                  cusparseSolvePolicy_t policy, void *buffer);    \
    cusparseStatus_t cusparse##P##name(__CUPEL_INCOMPLETE(name, T), cusparseSolvePolicy_t policy, \
                                       void *buffer);
#define __CUPEL_GEAM(T)                                                                     \
    cusparseHandle_t handle, int m, int n, const T *alpha, cusparseMatDescr_t a, int a_nnz, \
        const T *a_values, const int *a_offsets, const int *a_columns, const T *beta,       \
        cusparseMatDescr_t b, int b_nnz, const T *b_values, const int *b_offsets,           \
        const int *b_columns, cusparseMatDescr_t c
#define __CUPEL_DIAGONALS(Value) Value *lower, Value *diagonal, Value *upper

#define __CUPEL_SPARSE_TYPED(P, T, type)                                                          \
    __CUPEL_INCOMPLETE_CALLS(P, T, csrilu02)                                                      \
    __CUPEL_INCOMPLETE_CALLS(P, T, csric02)                                                       \
    cusparseStatus_t cusparse##P##csrilu02_numericBoost(                                          \
        cusparseHandle_t handle, csrilu02Info_t info, int enable, double *tolerance, T *boost);   \
    cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(__CUPEL_GEAM(T), const T *c_values,      \
                                                         const int *c_offsets,                    \
                                                         const int *c_columns, size_t *size);     \
    cusparseStatus_t cusparse##P##csrgeam2(__CUPEL_GEAM(T), T *c_values, int *c_offsets,          \
                                           int *c_columns, void *buffer);                         \
    cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction,     \
                                      int m, int n, cusparseMatDescr_t description, const T *a,   \
                                      int lda, int *counts, int *total);                          \
    cusparseStatus_t cusparse##P##nnz_compress(                                                   \
        cusparseHandle_t handle, int m, cusparseMatDescr_t description, const T *values,          \
        const int *offsets, int *counts, int *total, T tolerance);                                \
    cusparseStatus_t cusparse##P##csr2csr_compress(                                               \
        cusparseHandle_t handle, int m, int n, cusparseMatDescr_t description, const T *values,   \
        const int *columns, const int *offsets, int nnz, const int *counts, T *c_values,          \
        int *c_columns, int *c_offsets, T tolerance);                                             \
    cusparseStatus_t cusparse##P##gtsv2_bufferSizeExt(cusparseHandle_t handle, int m, int n,      \
                                                      __CUPEL_DIAGONALS(const T), const T *b,     \
                                                      int ldb, size_t *size);                     \
    cusparseStatus_t cusparse##P##gtsv2(cusparseHandle_t handle, int m, int n,                    \
                                        __CUPEL_DIAGONALS(const T), T *b, int ldb, void *buffer); \
    cusparseStatus_t cusparse##P##gtsv2_nopivot_bufferSizeExt(cusparseHandle_t handle, int m,     \
                                                              int n, __CUPEL_DIAGONALS(const T),  \
                                                              const T *b, int ldb, size_t *size); \
    cusparseStatus_t cusparse##P##gtsv2_nopivot(cusparseHandle_t handle, int m, int n,            \
                                                __CUPEL_DIAGONALS(const T), T *b, int ldb,        \
                                                void *buffer);                                    \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(                                \
        cusparseHandle_t handle, int m, __CUPEL_DIAGONALS(const T), const T *x, int count,        \
        int stride, size_t *size);                                                                \
    cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m,               \
                                                    __CUPEL_DIAGONALS(const T), T *x, int count,  \
                                                    int stride, void *buffer);                    \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(                             \
        cusparseHandle_t handle, int algorithm, int m, __CUPEL_DIAGONALS(const T), const T *x,    \
        int count, size_t *size);                                                                 \
    cusparseStatus_t cusparse##P##gtsvInterleavedBatch(cusparseHandle_t handle, int algorithm,    \
                                                       int m, __CUPEL_DIAGONALS(T), T *x,         \
                                                       int count, void *buffer);                  \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch_bufferSizeExt(                             \
        cusparseHandle_t handle, int algorithm, int m, const T *lowest,                           \
        __CUPEL_DIAGONALS(const T), const T *highest, const T *x, int count, size_t *size);       \
    cusparseStatus_t cusparse##P##gpsvInterleavedBatch(cusparseHandle_t handle, int algorithm,    \
                                                       int m, T *lowest, __CUPEL_DIAGONALS(T),    \
                                                       T *highest, T *x, int count, void *buffer);
__CUPEL_SPARSE_TYPES(__CUPEL_SPARSE_TYPED)

/* The block and ELLPACK formats. These link, and return CUSPARSE_STATUS_NOT_SUPPORTED. */

#define __CUPEL_BLOCK_DESCRIPTORS(Const, Data)                                                     \
    cusparseStatus_t cusparseCreate##Const##Bsr(                                                   \
        cusparse##Const##SpMatDescr_t *matrix, int64_t block_rows, int64_t block_columns,          \
        int64_t blocks, int64_t block_height, int64_t block_width, Data *offsets, Data *indices,   \
        Data *values, cusparseIndexType_t offset_type, cusparseIndexType_t index_type,             \
        cusparseIndexBase_t base, cudaDataType type, cusparseOrder_t order);                       \
    cusparseStatus_t cusparseCreate##Const##BlockedEll(                                            \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t block_size,  \
        int64_t stored_columns, Data *indices, Data *values, cusparseIndexType_t index_type,       \
        cusparseIndexBase_t base, cudaDataType type);                                              \
    cusparseStatus_t cusparseCreate##Const##SlicedEll(                                             \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t nnz,         \
        int64_t stored, int64_t slice_size, Data *offsets, Data *indices, Data *values,            \
        cusparseIndexType_t offset_type, cusparseIndexType_t index_type, cusparseIndexBase_t base, \
        cudaDataType type);
__CUPEL_BLOCK_DESCRIPTORS(, void)
__CUPEL_BLOCK_DESCRIPTORS(Const, const void)
__CUPEL_INCOMPLETE_INFO(Bsrilu02, bsrilu02)
__CUPEL_INCOMPLETE_INFO(Bsric02, bsric02)

#define __CUPEL_BLOCK_INCOMPLETE(name, Value)                                                  \
    cusparseHandle_t handle, cusparseDirection_t direction, int block_rows, int blocks,        \
        cusparseMatDescr_t description, Value *values, const int *offsets, const int *columns, \
        int block_size, name##Info_t info
#define __CUPEL_BLOCK_INCOMPLETE_CALLS(P, T, name, Analysed)                                       \
    cusparseStatus_t cusparse##P##name##_bufferSize(__CUPEL_BLOCK_INCOMPLETE(name, T), int *size); \
    cusparseStatus_t cusparse##P##name##_analysis(__CUPEL_BLOCK_INCOMPLETE(name, Analysed),        \
                                                  cusparseSolvePolicy_t policy, void *buffer);     \
    cusparseStatus_t cusparse##P##name(__CUPEL_BLOCK_INCOMPLETE(name, T),                          \
                                       cusparseSolvePolicy_t policy, void *buffer);
#define __CUPEL_BLOCK_TYPED(P, T, type)                    \
    __CUPEL_BLOCK_INCOMPLETE_CALLS(P, T, bsrilu02, T)      \
    __CUPEL_BLOCK_INCOMPLETE_CALLS(P, T, bsric02, const T) \
    cusparseStatus_t cusparse##P##bsrilu02_numericBoost(   \
        cusparseHandle_t handle, bsrilu02Info_t info, int enable, double *tolerance, T *boost);
__CUPEL_SPARSE_TYPES(__CUPEL_BLOCK_TYPED)

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
