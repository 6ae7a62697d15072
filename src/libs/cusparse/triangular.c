/* SpSV and SpSM. An analysis keeps the levels, the diagonal and a copy of the values in its buffer.
 */
#include "libs/cusparse/schedule.h"

#include <stdlib.h>

typedef struct {
    bool ready;
    cusparseOperation_t operation;
    int *diagonal_entries;
    Triangle triangle;
} Analysis;

struct cusparseSpSVDescr {
    Analysis state;
};

struct cusparseSpSMDescr {
    Analysis state;
};

typedef struct {
    cusparseOperation_t operation_a, operation_b;
    const void *alpha;
    const SparseMatrix *a;
    const DenseMatrix *b, *x;
    cudaDataType compute_type;
    unsigned algorithm;
    Analysis *analysis;
} Request;

static cusparseStatus_t begin(Call *call, Request request)
{
    TRY(call_begin(call));
    REQUIRE(call, request.a && request.analysis, "a descriptor is null");
    REQUIRE(call, request.algorithm == 0, "the algorithm is unknown");
    TRY(check_operation(call, request.operation_a));
    TRY(check_operation(call, request.operation_b));
    Entries a = request.a->entries;
    REQUIRE(call, a.rows.lines == a.columns.lines, "the matrix is not square");
    bool uniform = is_number_type(request.compute_type) && a.values.type == request.compute_type;
    if (request.b && request.x) {
        Dense b = dense_operand(request.b, 0, request.operation_b), x = request.x->matrix;
        REQUIRE(call, b.rows == a.rows.lines && x.rows == b.rows && x.columns == b.columns,
                "the shapes of the operands do not agree");
        SUPPORT(call,
                request.a->batch_count == 1 && request.b->batch_count == 1 &&
                    request.x->batch_count == 1,
                "a batch");
        uniform &= b.values.type == a.values.type && x.values.type == a.values.type;
    }
    SUPPORT(call, uniform, "a solve in mixed or narrow types");
    return check_sparse(call, a);
}

static void load_values(Steps *steps, const Analysis *analysis, const void *values)
{
    Rows matrix = analysis->triangle.matrix;
    steps_copy(steps, matrix.values.data, values,
               matrix.count * data_type_size(matrix.values.type));
    move_values(steps, matrix.values, plain(analysis->diagonal_entries), matrix.rows,
                analysis->triangle.diagonal, IN_ORDER);
}

static cusparseStatus_t analyse(Call *call, Request request)
{
    TRY(begin(call, request));
    Steps *steps = &call->steps;
    REQUIRE(call, steps->workspace || steps->measuring, "the buffer is null");
    Analysis measured = {0}, *analysis = steps->measuring ? &measured : request.analysis;
    Entries a = sparse_operand(request.a, 0, request.operation_a);
    size_t element_size = data_type_size(a.values.type);

    Triangle *triangle = &analysis->triangle;
    triangle->upper = (request.a->fill == CUSPARSE_FILL_MODE_UPPER) ==
                      (request.operation_a == CUSPARSE_OPERATION_NON_TRANSPOSE);
    triangle->unit = request.a->diagonal == CUSPARSE_DIAG_TYPE_UNIT;
    triangle->matrix = rows_of(steps, a);
    schedule_find(steps, a, triangle->matrix, triangle->upper,
                  take_indices(steps, schedule_length(a.rows.lines)), &triangle->schedule);
    triangle->matrix.values.data = steps_take(steps, a.count, element_size);
    triangle->diagonal = steps_take(steps, a.rows.lines, element_size);
    analysis->diagonal_entries = take_indices(steps, a.rows.lines);
    find_diagonal(steps, triangle->matrix, analysis->diagonal_entries, NULL);
    load_values(steps, analysis, a.values.data);
    analysis->operation = request.operation_a;
    analysis->ready = steps_active(steps);
    return call_finish(call);
}

static cusparseStatus_t solve(Call *call, Request request)
{
    TRY(begin(call, request));
    REQUIRE(call, request.alpha && request.b && request.x, "an argument is null");
    const Analysis *analysis = request.analysis;
    Rows matrix = analysis->triangle.matrix;
    REQUIRE(call, analysis->ready, "the analysis has not been done");
    REQUIRE(call,
            analysis->operation == request.operation_a && matrix.rows == request.x->matrix.rows &&
                matrix.values.type == request.compute_type,
            "the analysis was for other arguments");
    TRY(check_dense(call, request.b->matrix));
    TRY(check_dense(call, request.x->matrix));
    solve_triangle(&call->steps, analysis->triangle,
                   call_scalar(call, request.alpha, request.compute_type),
                   dense_operand(request.b, 0, request.operation_b), request.x->matrix);
    return call_finish(call);
}

static cusparseStatus_t update(Call *call, const Analysis *analysis, const void *values,
                               unsigned part)
{
    TRY(call_begin(call));
    REQUIRE(call, analysis && values, "an argument is null");
    REQUIRE(call, analysis->ready, "the analysis has not been done");
    REQUIRE(call, part <= CUSPARSE_SPSV_UPDATE_DIAGONAL, "the part to update is unknown");
    Rows matrix = analysis->triangle.matrix;
    if (part == CUSPARSE_SPSV_UPDATE_GENERAL)
        load_values(&call->steps, analysis, values);
    else
        steps_copy(&call->steps, analysis->triangle.diagonal, values,
                   matrix.rows * data_type_size(matrix.values.type));
    return call_finish(call);
}

#define STATE (analysis ? &analysis->state : NULL)
#define ENTRY_POINTS(Name, parameters, request)                                                    \
    cusparseStatus_t cusparse##Name##_createDescr(cusparse##Name##Descr_t *analysis)               \
    {                                                                                              \
        EXPECT(analysis);                                                                          \
        return allocated(*analysis = calloc(1, sizeof **analysis));                                \
    }                                                                                              \
    cusparseStatus_t cusparse##Name##_destroyDescr(cusparse##Name##Descr_t analysis)               \
    {                                                                                              \
        if (analysis)                                                                              \
            free(analysis->state.triangle.schedule.host_starts);                                   \
        free(analysis);                                                                            \
        return CUSPARSE_STATUS_SUCCESS;                                                            \
    }                                                                                              \
    cusparseStatus_t cusparse##Name##_bufferSize(parameters, size_t *size)                         \
    {                                                                                              \
        return analyse(QUERY(handle, size), request);                                              \
    }                                                                                              \
    cusparseStatus_t cusparse##Name##_analysis(parameters, void *buffer)                           \
    {                                                                                              \
        return analyse(RUN(handle, buffer), request);                                              \
    }                                                                                              \
    cusparseStatus_t cusparse##Name##_solve(parameters)                                            \
    {                                                                                              \
        return solve(RUN(handle, NULL), request);                                                  \
    }                                                                                              \
    cusparseStatus_t cusparse##Name##_updateMatrix(cusparseHandle_t handle,                        \
                                                   cusparse##Name##Descr_t analysis, void *values, \
                                                   cusparse##Name##Update_t part)                  \
    {                                                                                              \
        return update(RUN(handle, NULL), STATE, values, part);                                     \
    }

ENTRY_POINTS(SpSV, __CUPEL_SPSV,
             ((Request){operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, AS_MATRIX(x),
                        AS_MATRIX(y), compute_type, algorithm, STATE}))
ENTRY_POINTS(SpSM, __CUPEL_SPSM,
             ((Request){operation_a, operation_b, alpha, a, b, c, compute_type, algorithm, STATE}))
