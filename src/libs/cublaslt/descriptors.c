/* Handles, descriptors and their attributes. */
#include "libs/cublaslt/descriptors.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t offset, size;
} Field;

#define FIELD(Type, field) {offsetof(Type, field), sizeof((Type *)0)->field}

#define LAYOUT(name, field) [CUBLASLT_MATRIX_LAYOUT_##name] = FIELD(Layout, field)
static const Field Layout_fields[] = {
    LAYOUT(TYPE, type),
    LAYOUT(ORDER, order),
    LAYOUT(ROWS, rows),
    LAYOUT(COLS, columns),
    LAYOUT(LD, step),
    LAYOUT(BATCH_COUNT, batches),
    LAYOUT(STRIDED_BATCH_OFFSET, batch_step),
    LAYOUT(PLANE_OFFSET, plane_offset),
    LAYOUT(BATCH_MODE, batch_mode),
};

#define MATMUL(name, field) [CUBLASLT_MATMUL_DESC_##name] = FIELD(Matmul, field)
static const Field Matmul_fields[] = {
    MATMUL(COMPUTE_TYPE, compute),
    MATMUL(SCALE_TYPE, scale),
    MATMUL(POINTER_MODE, pointer_mode),
    MATMUL(TRANSA, transa),
    MATMUL(TRANSB, transb),
    MATMUL(TRANSC, transc),
    MATMUL(FILL_MODE, fill),
    MATMUL(EPILOGUE, epilogue),
    MATMUL(BIAS_POINTER, bias),
    MATMUL(BIAS_BATCH_STRIDE, bias_batch_step),
    MATMUL(BIAS_DATA_TYPE, bias_type),
    MATMUL(EPILOGUE_AUX_POINTER, saved),
    MATMUL(EPILOGUE_AUX_LD, saved_step),
    MATMUL(EPILOGUE_AUX_BATCH_STRIDE, saved_batch_step),
    MATMUL(EPILOGUE_AUX_DATA_TYPE, saved_type),
    MATMUL(ALPHA_VECTOR_BATCH_STRIDE, alpha_batch_step),
    MATMUL(SM_COUNT_TARGET, processor_target),
    MATMUL(FAST_ACCUM, fast_sums),
    MATMUL(A_SCALE_POINTER, fp8_factors[0]),
    MATMUL(B_SCALE_POINTER, fp8_factors[1]),
    MATMUL(C_SCALE_POINTER, fp8_factors[2]),
    MATMUL(D_SCALE_POINTER, fp8_factors[3]),
    MATMUL(AMAX_D_POINTER, fp8_factors[4]),
    MATMUL(EPILOGUE_AUX_SCALE_POINTER, fp8_factors[5]),
    MATMUL(EPILOGUE_AUX_AMAX_POINTER, fp8_factors[6]),
};

#define TRANSFORM(name, field) [CUBLASLT_MATRIX_TRANSFORM_DESC_##name] = FIELD(Transform, field)
static const Field Transform_fields[] = {
    TRANSFORM(SCALE_TYPE, scale),
    TRANSFORM(POINTER_MODE, pointer_mode),
    TRANSFORM(TRANSA, transa),
    TRANSFORM(TRANSB, transb),
};

#define PREFERENCE(name, field) [CUBLASLT_MATMUL_PREF_##name] = FIELD(Preference, field)
static const Field Preference_fields[] = {
    PREFERENCE(SEARCH_MODE, search_mode),
    PREFERENCE(MAX_WORKSPACE_BYTES, workspace_size),
    PREFERENCE(REDUCTION_SCHEME_MASK, reduction_schemes),
    PREFERENCE(MIN_ALIGNMENT_A_BYTES, alignments[0]),
    PREFERENCE(MIN_ALIGNMENT_B_BYTES, alignments[1]),
    PREFERENCE(MIN_ALIGNMENT_C_BYTES, alignments[2]),
    PREFERENCE(MIN_ALIGNMENT_D_BYTES, alignments[3]),
    PREFERENCE(MAX_WAVES_COUNT, waves),
    PREFERENCE(IMPL_MASK, implementations),
};

static cublasStatus_t set_field(char *descriptor, Field field, const void *value, size_t size)
{
    if (!descriptor || !field.size || !value || size != field.size)
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(descriptor + field.offset, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

/* A size of 0 asks for the field's. */
static cublasStatus_t get_field(const char *descriptor, Field field, void *value, size_t size,
                                size_t *written)
{
    if (!descriptor || !field.size || (size ? !value || size != field.size : !written))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (size)
        memcpy(value, descriptor + field.offset, size);
    if (written)
        *written = field.size;
    return CUBLAS_STATUS_SUCCESS;
}

#define FIND(Type, attribute)                                                            \
    ((size_t)attribute < sizeof Type##_fields / sizeof(Field) ? Type##_fields[attribute] \
                                                              : (Field){0})

/* The last arguments are the first contents. */
#define DESCRIPTOR(Name, Attribute, parameters, arguments, Type, ...)                              \
    _Static_assert(sizeof(Type) <= sizeof(Name##Opaque_t), "the public structure has room");       \
    cublasStatus_t Name##Init_internal(Name##_t descriptor,                                        \
                                       size_t size __CUBLASLT_UNPACK parameters)                   \
    {                                                                                              \
        if (!descriptor)                                                                           \
            return CUBLAS_STATUS_INVALID_VALUE;                                                    \
        if (size < sizeof(Type))                                                                   \
            return CUBLAS_STATUS_ALLOC_FAILED;                                                     \
        *(Type *)descriptor = (Type){__VA_ARGS__};                                                 \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t Name##Create(Name##_t *made __CUBLASLT_UNPACK parameters)                       \
    {                                                                                              \
        if (!made)                                                                                 \
            return CUBLAS_STATUS_INVALID_VALUE;                                                    \
        *made = calloc(1, sizeof **made);                                                          \
        return *made ? Name##Init(*made __CUBLASLT_UNPACK arguments) : CUBLAS_STATUS_ALLOC_FAILED; \
    }                                                                                              \
    cublasStatus_t Name##Destroy(Name##_t descriptor)                                              \
    {                                                                                              \
        free(descriptor);                                                                          \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t Name##SetAttribute(Name##_t descriptor, Attribute attribute, const void *value, \
                                      size_t size)                                                 \
    {                                                                                              \
        return set_field((char *)descriptor, FIND(Type, attribute), value, size);                  \
    }                                                                                              \
    cublasStatus_t Name##GetAttribute(Name##_t descriptor, Attribute attribute, void *value,       \
                                      size_t size, size_t *written)                                \
    {                                                                                              \
        return get_field((char *)descriptor, FIND(Type, attribute), value, size, written);         \
    }

DESCRIPTOR(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t,
           (, cudaDataType type, uint64_t rows, uint64_t columns, int64_t ld),
           (, type, rows, columns, ld), Layout, .type = type, .rows = rows, .columns = columns,
           .step = ld, .batches = 1)
DESCRIPTOR(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t,
           (, cublasComputeType_t compute, cudaDataType scale), (, compute, scale), Matmul,
           .compute = compute, .scale = scale, .fill = CUBLAS_FILL_MODE_FULL,
           .epilogue = CUBLASLT_EPILOGUE_DEFAULT, .bias_type = DEFAULT_TYPE,
           .saved_type = DEFAULT_TYPE)
DESCRIPTOR(cublasLtMatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t,
           (, cudaDataType scale), (, scale), Transform, .scale = scale)
DESCRIPTOR(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, (), (), Preference,
           .reduction_schemes = CUBLASLT_REDUCTION_SCHEME_MASK, .alignments = {256, 256, 256, 256},
           .implementations = UINT64_MAX)

/* A handle of either library serves the other. */
cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    return cublasCreate_v2((cublasHandle_t *)handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublasDestroy_v2((cublasHandle_t)handle);
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}

size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

size_t cublasLtGetCudartVersion(void)
{
    return cublasGetCudartVersion();
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value)
{
    return cublasGetProperty(type, value);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define REFUSAL(name, parameters) \
    LIBRARY_REFUSAL(cublasStatus_t, CUBLAS_STATUS_NOT_SUPPORTED, name, parameters)
__CUBLASLT_REFUSED(REFUSAL)
