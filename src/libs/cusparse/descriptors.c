/* Creating, reading and changing the descriptors of the generic API. */
#include "libs/cusparse/descriptors.h"

#include <stdlib.h>
#include <string.h>

/* Gives the user a copy of `model`, through a pointer to any type of descriptor. */
static cusparseStatus_t publish(const Call *call, void *out, const void *model, size_t size)
{
    REQUIRE(call, out, "the pointer for the descriptor is null");
    void *copy = malloc(size);
    if (copy) {
        memcpy(copy, model, size);
        memcpy(out, (const void *)&copy, sizeof copy);
    }
    return allocated(copy);
}

static cusparseStatus_t check_values(const Call *call, Values values)
{
    size_t size = data_type_size(values.type);
    REQUIRE(call, size, "the data type is unknown");
    REQUIRE(call, (uintptr_t)values.data % size == 0, "the values are not aligned for their type");
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t make_indices(const Call *call, const void *array, cusparseIndexType_t type,
                                     cusparseIndexBase_t base, Indices *indices)
{
    REQUIRE(call, type >= CUSPARSE_INDEX_16U && type <= CUSPARSE_INDEX_64I,
            "the index type is unknown");
    REQUIRE(call, (unsigned)base <= CUSPARSE_INDEX_BASE_ONE, "the index base is unknown");
    SUPPORT(call, type != CUSPARSE_INDEX_16U, "a 16-bit index");
    *indices = (Indices){(int *)array, type == CUSPARSE_INDEX_64I, base};
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseIndexType_t index_type_of(Keys keys)
{
    return keys.list.wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

/* The two arrays of indices in the order of the API's parameters. */
static Keys *major_keys(const SparseMatrix *matrix)
{
    return (Keys *)(matrix->format == CUSPARSE_FORMAT_CSC ? &matrix->entries.columns
                                                          : &matrix->entries.rows);
}

static Keys *minor_keys(const SparseMatrix *matrix)
{
    return (Keys *)(matrix->format == CUSPARSE_FORMAT_CSC ? &matrix->entries.rows
                                                          : &matrix->entries.columns);
}

static cusparseStatus_t create_sparse_vector(const Call *call, void *out, int64_t size,
                                             int64_t count, const void *indices, Values values,
                                             cusparseIndexType_t index_type,
                                             cusparseIndexBase_t base)
{
    TRY(check_sizes(call, 1, size, count));
    TRY(check_values(call, values));
    REQUIRE(call, count <= size, "there are more entries than places");
    struct cusparseSpVecDescr vector = {{.count = count, .columns.lines = size, .values = values}};
    TRY(make_indices(call, indices, index_type, base, &vector.entries.columns.list));
    vector.entries.rows = vector.entries.columns;
    return publish(call, out, &vector, sizeof vector);
}

static cusparseStatus_t create_dense_vector(const Call *call, void *out, int64_t size,
                                            Values values)
{
    TRY(check_sizes(call, size, 1, 0));
    TRY(check_values(call, values));
    struct cusparseDnVecDescr vector = {{size, 1, 1, 0, values}};
    return publish(call, out, &vector, sizeof vector);
}

static cusparseStatus_t create_dense(const Call *call, void *out, int64_t rows, int64_t columns,
                                     int64_t ld, Values values, cusparseOrder_t order)
{
    bool by_row = order == CUSPARSE_ORDER_ROW;
    TRY(check_sizes(call, rows, columns, 0));
    TRY(check_values(call, values));
    REQUIRE(call, by_row || order == CUSPARSE_ORDER_COL, "the order is unknown");
    REQUIRE(call, ld >= (by_row ? columns : rows), "the leading dimension is too small");
    DenseMatrix matrix = {
        {rows, columns, by_row ? ld : 1, by_row ? 1 : ld, values}, ld, 0, order, 1};
    return publish(call, out, &matrix, sizeof matrix);
}

static cusparseStatus_t create_sparse(const Call *call, void *out, cusparseFormat_t format,
                                      int64_t rows, int64_t columns, int64_t count,
                                      const void *major, const void *minor, Values values,
                                      cusparseIndexType_t major_type,
                                      cusparseIndexType_t minor_type, cusparseIndexBase_t base)
{
    TRY(check_sizes(call, rows, columns, count));
    TRY(check_values(call, values));
    REQUIRE(call, !count || (rows && columns), "an empty matrix has entries");
    SparseMatrix matrix = {.format = format,
                           .entries = {count, {.lines = rows}, {.lines = columns}, values},
                           .batch_count = 1};
    major_keys(&matrix)->compressed = format != CUSPARSE_FORMAT_COO;
    TRY(make_indices(call, major, major_type, base, &major_keys(&matrix)->list));
    TRY(make_indices(call, minor, minor_type, base, &minor_keys(&matrix)->list));
    return publish(call, out, &matrix, sizeof matrix);
}

static cusparseStatus_t get_sparse(const Call *call, const SparseMatrix *matrix,
                                   cusparseFormat_t format, int64_t *rows, int64_t *columns,
                                   int64_t *count, const void **major, const void **minor,
                                   const void **values, cusparseIndexType_t *major_type,
                                   cusparseIndexType_t *minor_type, cusparseIndexBase_t *base,
                                   cudaDataType *type)
{
    REQUIRE(call, matrix && major && minor && values && major_type && minor_type && base && type,
            "an argument is null");
    REQUIRE(call, matrix->format == format, "the matrix has another format");
    TRY(cusparseSpMatGetSize(matrix, rows, columns, count));
    *major = major_keys(matrix)->list.words;
    *minor = minor_keys(matrix)->list.words;
    *values = matrix->entries.values.data;
    *major_type = index_type_of(*major_keys(matrix));
    *minor_type = index_type_of(*minor_keys(matrix));
    *type = matrix->entries.values.type;
    return cusparseSpMatGetIndexBase(matrix, base);
}

#define NO_HANDLE RUN(NULL, NULL)
#define GIVEN_VALUES ((Values){(void *)values, type, false})

#define COMPRESSED(Const, Data, Format, format)                                                   \
    cusparseStatus_t cusparseCreate##Const##Format(                                               \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t nnz,        \
        Data *offsets, Data *indices, Data *values, cusparseIndexType_t offset_type,              \
        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type)              \
    {                                                                                             \
        return create_sparse(NO_HANDLE, matrix, format, rows, columns, nnz, offsets, indices,     \
                             GIVEN_VALUES, offset_type, index_type, base);                        \
    }                                                                                             \
    cusparseStatus_t cusparse##Const##Format##Get(                                                \
        cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,      \
        Data **offsets, Data **indices, Data **values, cusparseIndexType_t *offset_type,          \
        cusparseIndexType_t *index_type, cusparseIndexBase_t *base, cudaDataType *type)           \
    {                                                                                             \
        return get_sparse(NO_HANDLE, matrix, format, rows, columns, nnz, (const void **)offsets,  \
                          (const void **)indices, (const void **)values, offset_type, index_type, \
                          base, type);                                                            \
    }

#define GET_VALUES(Const, Data, Kind, member)                                                    \
    cusparseStatus_t cusparse##Const##Kind##GetValues(cusparse##Const##Kind##Descr_t descriptor, \
                                                      Data **values)                             \
    {                                                                                            \
        EXPECT(descriptor && values);                                                            \
        *values = descriptor->member.values.data;                                                \
        return CUSPARSE_STATUS_SUCCESS;                                                          \
    }

#define DESCRIPTORS(Const, Data)                                                                   \
    COMPRESSED(Const, Data, Csr, CUSPARSE_FORMAT_CSR)                                              \
    COMPRESSED(Const, Data, Csc, CUSPARSE_FORMAT_CSC)                                              \
    GET_VALUES(Const, Data, SpVec, entries)                                                        \
    GET_VALUES(Const, Data, SpMat, entries)                                                        \
    GET_VALUES(Const, Data, DnVec, matrix)                                                         \
    GET_VALUES(Const, Data, DnMat, matrix)                                                         \
    cusparseStatus_t cusparseCreate##Const##Coo(                                                   \
        cusparse##Const##SpMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t nnz,         \
        Data *row_indices, Data *column_indices, Data *values, cusparseIndexType_t index_type,     \
        cusparseIndexBase_t base, cudaDataType type)                                               \
    {                                                                                              \
        return create_sparse(NO_HANDLE, matrix, CUSPARSE_FORMAT_COO, rows, columns, nnz,           \
                             row_indices, column_indices, GIVEN_VALUES, index_type, index_type,    \
                             base);                                                                \
    }                                                                                              \
    cusparseStatus_t cusparse##Const##CooGet(                                                      \
        cusparse##Const##SpMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *nnz,       \
        Data **row_indices, Data **column_indices, Data **values, cusparseIndexType_t *index_type, \
        cusparseIndexBase_t *base, cudaDataType *type)                                             \
    {                                                                                              \
        return get_sparse(NO_HANDLE, matrix, CUSPARSE_FORMAT_COO, rows, columns, nnz,              \
                          (const void **)row_indices, (const void **)column_indices,               \
                          (const void **)values, index_type, index_type, base, type);              \
    }                                                                                              \
    cusparseStatus_t cusparseCreate##Const##SpVec(                                                 \
        cusparse##Const##SpVecDescr_t *vector, int64_t size, int64_t nnz, Data *indices,           \
        Data *values, cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) \
    {                                                                                              \
        return create_sparse_vector(NO_HANDLE, vector, size, nnz, indices, GIVEN_VALUES,           \
                                    index_type, base);                                             \
    }                                                                                              \
    cusparseStatus_t cusparse##Const##SpVecGet(cusparse##Const##SpVecDescr_t vector,               \
                                               int64_t *size, int64_t *nnz, Data **indices,        \
                                               Data **values, cusparseIndexType_t *index_type,     \
                                               cusparseIndexBase_t *base, cudaDataType *type)      \
    {                                                                                              \
        EXPECT(vector && size && nnz && indices && values && index_type && base && type);          \
        *size = vector->entries.columns.lines;                                                     \
        *nnz = vector->entries.count;                                                              \
        *indices = vector->entries.columns.list.words;                                             \
        *values = vector->entries.values.data;                                                     \
        *index_type = index_type_of(vector->entries.columns);                                      \
        *type = vector->entries.values.type;                                                       \
        return cusparseSpVecGetIndexBase(vector, base);                                            \
    }                                                                                              \
    cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t *vector,           \
                                                  int64_t size, Data *values, cudaDataType type)   \
    {                                                                                              \
        return create_dense_vector(NO_HANDLE, vector, size, GIVEN_VALUES);                         \
    }                                                                                              \
    cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector,               \
                                               int64_t *size, Data **values, cudaDataType *type)   \
    {                                                                                              \
        EXPECT(vector && size && values && type);                                                  \
        *size = vector->matrix.rows;                                                               \
        *values = vector->matrix.values.data;                                                      \
        *type = vector->matrix.values.type;                                                        \
        return CUSPARSE_STATUS_SUCCESS;                                                            \
    }                                                                                              \
    cusparseStatus_t cusparseCreate##Const##DnMat(                                                 \
        cusparse##Const##DnMatDescr_t *matrix, int64_t rows, int64_t columns, int64_t ld,          \
        Data *values, cudaDataType type, cusparseOrder_t order)                                    \
    {                                                                                              \
        return create_dense(NO_HANDLE, matrix, rows, columns, ld, GIVEN_VALUES, order);            \
    }                                                                                              \
    cusparseStatus_t cusparse##Const##DnMatGet(                                                    \
        cusparse##Const##DnMatDescr_t matrix, int64_t *rows, int64_t *columns, int64_t *ld,        \
        Data **values, cudaDataType *type, cusparseOrder_t *order)                                 \
    {                                                                                              \
        EXPECT(matrix && rows && columns && ld && values && type && order);                        \
        *rows = matrix->matrix.rows;                                                               \
        *columns = matrix->matrix.columns;                                                         \
        *ld = matrix->ld;                                                                          \
        *values = matrix->matrix.values.data;                                                      \
        *type = matrix->matrix.values.type;                                                        \
        *order = matrix->order;                                                                    \
        return CUSPARSE_STATUS_SUCCESS;                                                            \
    }
DESCRIPTORS(, void)
DESCRIPTORS(Const, const void)

#define CHANGES(Kind, member)                                                                    \
    cusparseStatus_t cusparseDestroy##Kind(cusparseConst##Kind##Descr_t descriptor)              \
    {                                                                                            \
        free((void *)descriptor);                                                                \
        return CUSPARSE_STATUS_SUCCESS;                                                          \
    }                                                                                            \
    cusparseStatus_t cusparse##Kind##SetValues(cusparse##Kind##Descr_t descriptor, void *values) \
    {                                                                                            \
        EXPECT(descriptor);                                                                      \
        TRY(check_values(NO_HANDLE, (Values){values, descriptor->member.values.type, false}));   \
        descriptor->member.values.data = values;                                                 \
        return CUSPARSE_STATUS_SUCCESS;                                                          \
    }
CHANGES(SpVec, entries)
CHANGES(SpMat, entries)
CHANGES(DnVec, matrix)
CHANGES(DnMat, matrix)

#define SET_POINTERS(Format, FORMAT)                                                         \
    cusparseStatus_t cusparse##Format##SetPointers(cusparseSpMatDescr_t matrix, void *major, \
                                                   void *minor, void *values)                \
    {                                                                                        \
        EXPECT(matrix && matrix->format == FORMAT);                                          \
        TRY(cusparseSpMatSetValues(matrix, values));                                         \
        major_keys(matrix)->list.words = major;                                              \
        minor_keys(matrix)->list.words = minor;                                              \
        matrix->prepared.buffer = NULL;                                                      \
        return CUSPARSE_STATUS_SUCCESS;                                                      \
    }
SET_POINTERS(Csr, CUSPARSE_FORMAT_CSR)
SET_POINTERS(Csc, CUSPARSE_FORMAT_CSC)
SET_POINTERS(Coo, CUSPARSE_FORMAT_COO)

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector,
                                           cusparseIndexBase_t *base)
{
    EXPECT(vector && base);
    *base = vector->entries.columns.list.base;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t *base)
{
    EXPECT(matrix && base);
    *base = matrix->entries.columns.list.base;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t *format)
{
    EXPECT(matrix && format);
    *format = matrix->format;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nnz)
{
    EXPECT(matrix && rows && columns && nnz);
    *rows = matrix->entries.rows.lines;
    *columns = matrix->entries.columns.lines;
    *nnz = matrix->entries.count;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride)
{
    EXPECT(matrix && count > 0 && stride >= 0);
    matrix->batch_count = count;
    matrix->batch_stride = stride;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int *count,
                                              int64_t *stride)
{
    EXPECT(matrix && count && stride);
    *count = matrix->batch_count;
    *stride = matrix->batch_stride;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offsets_stride, int64_t entries_stride)
{
    EXPECT(matrix && count > 0 && offsets_stride >= 0 && entries_stride >= 0);
    matrix->batch_count = count;
    matrix->offsets_stride = offsets_stride;
    matrix->entries_stride = entries_stride;
    matrix->prepared.buffer = NULL;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride)
{
    return cusparseCsrSetStridedBatch(matrix, count, 0, stride);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int *count)
{
    EXPECT(matrix && count);
    *count = matrix->batch_count;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t size)
{
    EXPECT(matrix && data && (unsigned)attribute <= CUSPARSE_SPMAT_DIAG_TYPE &&
           size == sizeof(unsigned));
    *(unsigned *)data =
        attribute == CUSPARSE_SPMAT_FILL_MODE ? (unsigned)matrix->fill : (unsigned)matrix->diagonal;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t size)
{
    EXPECT(matrix && data && (unsigned)attribute <= CUSPARSE_SPMAT_DIAG_TYPE &&
           size == sizeof(unsigned));
    unsigned value = *(unsigned *)data;
    EXPECT(value <= 1);
    if (attribute == CUSPARSE_SPMAT_FILL_MODE)
        matrix->fill = value;
    else
        matrix->diagonal = value;
    return CUSPARSE_STATUS_SUCCESS;
}
