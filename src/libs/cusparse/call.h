/* A call to cuSPARSE: its checks, its steps and its status. */
#ifndef CUPEL_LIBS_CUSPARSE_CALL_H
#define CUPEL_LIBS_CUSPARSE_CALL_H

#include "libs/cusparse/kernels.h"

#include <cusparse.h>

struct cusparseContext {
    cudaStream_t stream;
    cusparsePointerMode_t pointer_mode;
};

struct cusparseMatDescr {
    cusparseMatrixType_t type;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    cusparseIndexBase_t base;
};

typedef struct {
    const char *function;
    cusparseHandle_t handle;
    size_t *size; /* where a query puts its answer */
    Steps steps;
} Call;

/* The enclosing entry point, as one that works in a buffer or as one that asks for its size. */
#define RUN(handle, buffer) (&(Call){__func__, handle, NULL, {.workspace = (char *)(buffer)}})
#define QUERY(handle, size) (&(Call){__func__, handle, size, {.measuring = true}})

#define TRY(expression)                        \
    do {                                       \
        cusparseStatus_t tried = (expression); \
        if (tried != CUSPARSE_STATUS_SUCCESS)  \
            return tried;                      \
    } while (0)
#define REQUIRE(call, condition, problem)                       \
    do {                                                        \
        if (!(condition))                                       \
            return invalid_argument((call)->function, problem); \
    } while (0)
/* For entry points that only get or set, where the condition says enough. */
#define EXPECT(condition) REQUIRE(RUN(NULL, NULL), condition, "the arguments fail `" #condition "`")
#define SUPPORT(call, condition, ...)                           \
    do {                                                        \
        if (!(condition)) {                                     \
            library_unsupported((call)->function, __VA_ARGS__); \
            return CUSPARSE_STATUS_NOT_SUPPORTED;               \
        }                                                       \
    } while (0)

/* Names the problem on stderr, as NVIDIA's library does. */
cusparseStatus_t invalid_argument(const char *function, const char *problem);
cusparseStatus_t call_begin(Call *call);
/* Answers a query, or else gives the first failure of the steps. */
cusparseStatus_t call_finish(Call *call);

/* `pointer` is on the host or the device, as the handle's pointer mode says. */
Scalar call_scalar(const Call *call, const void *pointer, cudaDataType type);
Scalar host_scalar(const void *pointer, cudaDataType type);
Scalar scalar_one(cudaDataType type);
/* Delivers a result as the pointer mode says. One for the host has arrived on return. */
void call_deliver(Call *call, void *result, const void *device, size_t size);

cusparseStatus_t check_operation(const Call *call, cusparseOperation_t operation);
/* For c = alpha * a * b + beta * c, given the types of a, b and c. */
cusparseStatus_t check_types(const Call *call, const cudaDataType operands[3],
                             cudaDataType compute_type);
cusparseStatus_t check_scaling(const Call *call, const void *alpha, const void *beta,
                               const cudaDataType operands[3], cudaDataType compute_type,
                               Scaling *scaling);
/* For the arguments that describe a general CSR matrix in the legacy API. */
cusparseStatus_t check_legacy(const Call *call, cusparseMatDescr_t description, int rows,
                              int columns, int count, const int *offsets, const int *indices,
                              Rows *matrix);
cusparseStatus_t check_sizes(const Call *call, int64_t rows, int64_t columns, int64_t count);

static inline cusparseStatus_t allocated(const void *object)
{
    return object ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

static inline bool is_number_type(cudaDataType type)
{
    return type == CUDA_R_32F || type == CUDA_R_64F || type == CUDA_C_32F || type == CUDA_C_64F;
}

#endif
