/* The library's version and statuses, handles, and the legacy API's matrix descriptions. */
#include "libs/cusparse/call.h"

#include <stdlib.h>

static const struct {
    const char *name, *text;
} statuses[] = {
#define STATUS(name, text) [CUSPARSE_STATUS_##name] = {"CUSPARSE_STATUS_" #name, text}
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "initialization error"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "invalid value"),
    STATUS(ARCH_MISMATCH, "architecture mismatch"),
    STATUS(MAPPING_ERROR, "texture memory mapping error"),
    STATUS(EXECUTION_FAILED, "kernel launch failure"),
    STATUS(INTERNAL_ERROR, "internal error"),
    STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
    STATUS(ZERO_PIVOT, "zero pivot"),
    STATUS(NOT_SUPPORTED, "operation not supported"),
    STATUS(INSUFFICIENT_RESOURCES, "insufficient resources"),
};
static const char unknown_status[] = "unrecognized error code";

const char *cusparseGetErrorName(cusparseStatus_t status)
{
    return (size_t)status < sizeof statuses / sizeof *statuses ? statuses[status].name
                                                               : unknown_status;
}

const char *cusparseGetErrorString(cusparseStatus_t status)
{
    return (size_t)status < sizeof statuses / sizeof *statuses ? statuses[status].text
                                                               : unknown_status;
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int *value)
{
    EXPECT(library_version_part(type, CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH,
                                value));
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int *version)
{
    EXPECT(handle && version);
    *version = CUSPARSE_VERSION;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle)
{
    EXPECT(handle);
    int device;
    if (cudaGetDevice(&device) != cudaSuccess)
        return CUSPARSE_STATUS_NOT_INITIALIZED;
    return allocated(*handle = calloc(1, sizeof **handle));
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle)
{
    EXPECT(handle);
    free(handle);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream)
{
    EXPECT(handle);
    handle->stream = stream;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream)
{
    EXPECT(handle && stream);
    *stream = handle->stream;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode)
{
    EXPECT(handle && (unsigned)mode <= CUSPARSE_POINTER_MODE_DEVICE);
    handle->pointer_mode = mode;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode)
{
    EXPECT(handle && mode);
    *mode = handle->pointer_mode;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *description)
{
    EXPECT(description);
    return allocated(*description = calloc(1, sizeof **description));
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description)
{
    free(description);
    return CUSPARSE_STATUS_SUCCESS;
}

#define PROPERTY(Name, Type, field, last)                                             \
    cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t description, Type field) \
    {                                                                                 \
        EXPECT(description && (unsigned)field <= last);                               \
        description->field = field;                                                   \
        return CUSPARSE_STATUS_SUCCESS;                                               \
    }                                                                                 \
    Type cusparseGetMat##Name(cusparseMatDescr_t description)                         \
    {                                                                                 \
        return description ? description->field : 0;                                  \
    }
PROPERTY(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
PROPERTY(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
PROPERTY(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
PROPERTY(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
