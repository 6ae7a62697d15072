/* SpGEMM. One phase counts the entries of each row, and later ones write their columns and values.
 * Of the API's five buffers only one holds anything: the offsets, and a cursor for each entry of A.
 */
#include "libs/cusparse/descriptors.h"

#include <stdlib.h>

struct cusparseSpGEMMDescr {
    int64_t terms; /* or -1, until the work is estimated */
    int *offsets, *cursors;
    int rows, count;
};

typedef struct {
    cusparseOperation_t operation_a, operation_b;
    const SparseMatrix *a, *b;
    SparseMatrix *c;
    cusparseSpGEMMAlg_t algorithm;
    cusparseSpGEMMDescr_t product;
} Request;

#define REQUEST                                               \
    (Request)                                                 \
    {                                                         \
        operation_a, operation_b, a, b, c, algorithm, product \
    }
/* Each phase is a query while its buffer is null. */
#define PHASE(size, buffer) (buffer ? RUN(handle, buffer) : QUERY(handle, size))

static Rows stored_rows(const SparseMatrix *matrix)
{
    Entries entries = matrix->entries;
    return (Rows){entries.rows.lines,   entries.count, entries.rows.list,
                  entries.columns.list, IN_ORDER,      entries.values};
}

static cusparseStatus_t begin(Call *call, Request request)
{
    TRY(call_begin(call));
    const SparseMatrix *a = request.a, *b = request.b, *c = request.c;
    REQUIRE(call, a && b && c && request.product, "a descriptor is null");
    REQUIRE(call, (unsigned)request.algorithm <= CUSPARSE_SPGEMM_ALG3, "the algorithm is unknown");
    TRY(check_operation(call, request.operation_a));
    TRY(check_operation(call, request.operation_b));
    SUPPORT(call, !request.operation_a && !request.operation_b, "a transposed operand");
    SUPPORT(call,
            a->format == CUSPARSE_FORMAT_CSR && b->format == a->format && c->format == a->format,
            "a format other than CSR");
    REQUIRE(call,
            a->entries.columns.lines == b->entries.rows.lines &&
                a->entries.rows.lines == c->entries.rows.lines &&
                b->entries.columns.lines == c->entries.columns.lines,
            "the shapes of the operands do not agree");
    TRY(check_sparse(call, a->entries));
    return check_sparse(call, b->entries);
}

static cusparseStatus_t begin_numeric(Call *call, Request request, const void *alpha,
                                      const void *beta, cudaDataType compute_type, Scaling *scaling)
{
    TRY(begin(call, request));
    cudaDataType types[] = {request.a->entries.values.type, request.b->entries.values.type,
                            request.c->entries.values.type};
    SUPPORT(call, types[2] == compute_type, "a result in another type than the compute type");
    return check_scaling(call, alpha, beta, types, compute_type, scaling);
}

/* An operand without entries need not have offsets, so no kernel may see it. */
static bool is_zero(Request request)
{
    return !request.a->entries.count || !request.b->entries.count;
}

static cusparseStatus_t estimate(Call *call, Request request)
{
    int64_t *terms = steps_take(&call->steps, 1, sizeof *terms);
    request.product->terms = call->steps.measuring ? -1 : 0;
    if (!is_zero(request)) {
        count_products(&call->steps, stored_rows(request.a), stored_rows(request.b), terms);
        steps_download(&call->steps, &request.product->terms, terms, sizeof *terms);
    }
    return call_finish(call);
}

static cusparseStatus_t count_entries(Call *call, Request request, const size_t *size)
{
    Steps *steps = &call->steps;
    if (!steps->measuring) {
        size_t needed;
        REQUIRE(call, size, "the pointer for the size is null");
        TRY(count_entries(QUERY(call->handle, &needed), request, NULL));
        if (*size < needed)
            return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    }
    Rows a = stored_rows(request.a);
    int *offsets = take_indices(steps, a.rows + 1), *cursors = take_indices(steps, a.count), count;
    if (is_zero(request))
        steps_fill(steps, offsets, 0, a.rows * sizeof *offsets);
    else
        multiply_patterns(steps, a, stored_rows(request.b), cursors, offsets, (Rows){0});
    write_offsets(steps, offsets, stored_rows(request.c));
    if (steps_download(steps, &count, offsets + a.rows, sizeof count)) {
        if (count > LARGEST_COUNT)
            return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
        *request.product =
            (struct cusparseSpGEMMDescr){request.product->terms, offsets, cursors, a.rows, count};
        request.c->entries.count = count;
    }
    return call_finish(call);
}

static cusparseStatus_t check_counted(const Call *call, Request request)
{
    Rows c = stored_rows(request.c);
    REQUIRE(call, request.product->offsets, "the product has not been computed");
    REQUIRE(call, c.rows == request.product->rows && c.count == request.product->count,
            "the product was computed for another result");
    return check_sparse(call, request.c->entries);
}

static void write_pattern(Steps *steps, Request request)
{
    Rows c = stored_rows(request.c);
    if (c.offsets.words)
        copy_indices(steps, request.product->offsets, c.rows + 1, c.offsets);
    if (c.count)
        multiply_patterns(steps, stored_rows(request.a), stored_rows(request.b),
                          request.product->cursors, NULL, c);
}

static cusparseStatus_t write_result(Call *call, Request request, bool with_pattern,
                                     const void *alpha, const void *beta, cudaDataType compute_type)
{
    Scaling scaling;
    TRY(begin_numeric(call, request, alpha, beta, compute_type, &scaling));
    TRY(check_counted(call, request));
    if (with_pattern)
        write_pattern(&call->steps, request);
    if (request.c->entries.count)
        multiply_values(&call->steps, scaling, stored_rows(request.a), stored_rows(request.b),
                        stored_rows(request.c));
    return call_finish(call);
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *product)
{
    EXPECT(product);
    if ((*product = calloc(1, sizeof **product)))
        (*product)->terms = -1;
    return allocated(*product);
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t product)
{
    free(product);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t product, int64_t *count)
{
    EXPECT(product && count && product->terms >= 0);
    *count = product->terms;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_workEstimation(__CUPEL_SPGEMM, size_t *size1, void *buffer1)
{
    Call *call = PHASE(size1, buffer1);
    TRY(begin_numeric(call, REQUEST, alpha, beta, compute_type, &(Scaling){0}));
    return estimate(call, REQUEST);
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(__CUPEL_SPGEMM, float chunk_fraction, size_t *size3,
                                               void *buffer3, size_t *size2)
{
    Call *call = QUERY(handle, buffer3 ? size2 : size3);
    TRY(begin_numeric(call, REQUEST, alpha, beta, compute_type, &(Scaling){0}));
    REQUIRE(call, algorithm != CUSPARSE_SPGEMM_ALG3 || (chunk_fraction > 0 && chunk_fraction <= 1),
            "the chunk fraction is outside (0, 1]");
    return buffer3 ? count_entries(call, REQUEST, NULL) : call_finish(call);
}

cusparseStatus_t cusparseSpGEMM_compute(__CUPEL_SPGEMM, size_t *size2, void *buffer2)
{
    Call *call = PHASE(size2, buffer2);
    TRY(begin_numeric(call, REQUEST, alpha, beta, compute_type, &(Scaling){0}));
    return count_entries(call, REQUEST, size2);
}

cusparseStatus_t cusparseSpGEMM_copy(__CUPEL_SPGEMM)
{
    return write_result(RUN(handle, NULL), REQUEST, true, alpha, beta, compute_type);
}

cusparseStatus_t cusparseSpGEMMreuse_workEstimation(__CUPEL_SPGEMM_REUSE, size_t *size1,
                                                    void *buffer1)
{
    Call *call = PHASE(size1, buffer1);
    TRY(begin(call, REQUEST));
    return estimate(call, REQUEST);
}

/* The user may free the second buffer after this call, and the third after the copy. */
cusparseStatus_t cusparseSpGEMMreuse_nnz(__CUPEL_SPGEMM_REUSE, size_t *size2, void *buffer2,
                                         size_t *size3, void *buffer3, size_t *size4, void *buffer4)
{
    Call *call = PHASE(size3, buffer3);
    TRY(begin(call, REQUEST));
    REQUIRE(call, size2 && size4, "the pointer for a size is null");
    if (!buffer2)
        *size2 = steps_workspace_size(&call->steps);
    if (!buffer4)
        *size4 = steps_workspace_size(&call->steps);
    return count_entries(call, REQUEST, size3);
}

cusparseStatus_t cusparseSpGEMMreuse_copy(__CUPEL_SPGEMM_REUSE, size_t *size5, void *buffer5)
{
    Call *call = PHASE(size5, buffer5);
    TRY(begin(call, REQUEST));
    TRY(check_counted(call, REQUEST));
    write_pattern(&call->steps, REQUEST);
    return call_finish(call);
}

cusparseStatus_t cusparseSpGEMMreuse_compute(__CUPEL_SPGEMM)
{
    return write_result(RUN(handle, NULL), REQUEST, false, alpha, beta, compute_type);
}
