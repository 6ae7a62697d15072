/* Incomplete LU and Cholesky factorisations without fill, in place. */
#include "libs/cusparse/schedule.h"

#include <stdlib.h>

typedef struct {
    int *storage; /* owned device memory behind `factor`, once analysed */
    int base;
    Incomplete factor;
} Info;

struct csrilu02Info {
    Info state;
};

struct csric02Info {
    Info state;
};

typedef struct {
    int rows, count;
    cusparseMatDescr_t description;
    Values values;
    const int *offsets, *columns;
    Info *info;
    cusparseSolvePolicy_t policy;
} Request;

static cusparseStatus_t begin(Call *call, Request request, Rows *matrix)
{
    TRY(call_begin(call));
    REQUIRE(call, request.info, "the info is null");
    REQUIRE(call, (unsigned)request.policy <= CUSPARSE_SOLVE_POLICY_USE_LEVEL,
            "the policy is unknown");
    TRY(check_legacy(call, request.description, request.rows, request.rows, request.count,
                     request.offsets, request.columns, matrix));
    matrix->values = request.values;
    return CUSPARSE_STATUS_SUCCESS;
}

static void find_structural_zero(Steps *steps, Incomplete factor, Rows matrix)
{
    steps_fill(steps, factor.zero_pivot, 0xff, sizeof *factor.zero_pivot);
    find_diagonal(steps, matrix, factor.diagonal, factor.zero_pivot);
}

static cusparseStatus_t analyse(Call *call, Request request)
{
    Rows matrix;
    TRY(begin(call, request, &matrix));
    Steps *steps = &call->steps;
    Info measured = {0}, *info = steps->measuring ? &measured : request.info;
    if (!steps->measuring) {
        cudaFree(info->storage);
        info->storage = NULL;
        if (cudaMalloc((void **)&info->storage, (1 + matrix.rows + schedule_length(matrix.rows)) *
                                                    sizeof(int)) != cudaSuccess)
            return CUSPARSE_STATUS_ALLOC_FAILED;
    }
    info->base = matrix.offsets.base;
    info->factor.zero_pivot = (unsigned *)info->storage;
    info->factor.diagonal = info->storage + 1;
    schedule_find(steps, entries_of(matrix, matrix.rows), matrix, false,
                  info->factor.diagonal + matrix.rows, &info->factor.schedule);
    find_structural_zero(steps, info->factor, matrix);
    return call_finish(call);
}

static cusparseStatus_t measure(Call *call, Request request, int *size)
{
    size_t bytes;
    call->size = size ? &bytes : NULL;
    TRY(analyse(call, request));
    /* The answer is an int. */
    if (bytes > INT_MAX)
        return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    *size = bytes;
    return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t factor(Call *call, Request request)
{
    Rows matrix;
    TRY(begin(call, request, &matrix));
    REQUIRE(call, request.info->storage && request.info->factor.schedule.rows == matrix.rows,
            "the matrix has not been analysed");
    REQUIRE(call, matrix.values.data || !matrix.count, "the values are null");
    find_structural_zero(&call->steps, request.info->factor, matrix);
    factor_incomplete(&call->steps, request.info->factor, matrix);
    return call_finish(call);
}

static cusparseStatus_t report_zero_pivot(Call *call, const Info *info, int *position)
{
    TRY(call_begin(call));
    REQUIRE(call, info && position, "an argument is null");
    int row = -1;
    if (info->storage && steps_download(&call->steps, &row, info->factor.zero_pivot, sizeof row) &&
        row >= 0)
        row += info->base;
    if (call->handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE)
        steps_download(&call->steps, position, &row, sizeof row);
    else
        *position = row;
    TRY(call_finish(call));
    return row < 0 ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

static cusparseStatus_t set_boost(Call *call, Info *info, bool enable, const double *tolerance,
                                  const void *boost, cudaDataType type)
{
    TRY(call_begin(call));
    REQUIRE(call, info && (!enable || (tolerance && boost)), "an argument is null");
    info->factor.boosts = enable;
    if (enable) {
        info->factor.tolerance = call_scalar(call, tolerance, CUDA_R_64F);
        info->factor.boost = call_scalar(call, boost, type);
    }
    return CUSPARSE_STATUS_SUCCESS;
}

#define STATE (info ? &info->state : NULL)
#define INFO(Name, name, is_cholesky)                                                        \
    cusparseStatus_t cusparseCreate##Name##Info(name##Info_t *info)                          \
    {                                                                                        \
        EXPECT(info);                                                                        \
        if ((*info = calloc(1, sizeof **info)))                                              \
            (*info)->state.factor.cholesky = is_cholesky;                                    \
        return allocated(*info);                                                             \
    }                                                                                        \
    cusparseStatus_t cusparseDestroy##Name##Info(name##Info_t info)                          \
    {                                                                                        \
        if (info) {                                                                          \
            cudaFree(info->state.storage);                                                   \
            free(info->state.factor.schedule.host_starts);                                   \
        }                                                                                    \
        free(info);                                                                          \
        return CUSPARSE_STATUS_SUCCESS;                                                      \
    }                                                                                        \
    cusparseStatus_t cusparseX##name##_zeroPivot(cusparseHandle_t handle, name##Info_t info, \
                                                 int *position)                              \
    {                                                                                        \
        return report_zero_pivot(RUN(handle, NULL), STATE, position);                        \
    }
INFO(Csrilu02, csrilu02, false)
INFO(Csric02, csric02, true)

#define REQUEST(type, policy)                                                               \
    (Request)                                                                               \
    {                                                                                       \
        m, nnz, description, {(void *)values, type, false}, offsets, columns, STATE, policy \
    }
#define CALLS(P, T, type, name)                                                                   \
    cusparseStatus_t cusparse##P##name##_bufferSize(__CUPEL_INCOMPLETE(name, T), int *size)       \
    {                                                                                             \
        return measure(QUERY(handle, NULL), REQUEST(type, 0), size);                              \
    }                                                                                             \
    cusparseStatus_t cusparse##P##name##_analysis(__CUPEL_INCOMPLETE(name, const T),              \
                                                  cusparseSolvePolicy_t policy, void *buffer)     \
    {                                                                                             \
        return analyse(RUN(handle, buffer), REQUEST(type, policy));                               \
    }                                                                                             \
    cusparseStatus_t cusparse##P##name(__CUPEL_INCOMPLETE(name, T), cusparseSolvePolicy_t policy, \
                                       void *buffer)                                              \
    {                                                                                             \
        return factor(RUN(handle, buffer), REQUEST(type, policy));                                \
    }
#define TYPED(P, T, type)                                                                      \
    CALLS(P, T, type, csrilu02)                                                                \
    CALLS(P, T, type, csric02)                                                                 \
    cusparseStatus_t cusparse##P##csrilu02_numericBoost(                                       \
        cusparseHandle_t handle, csrilu02Info_t info, int enable, double *tolerance, T *boost) \
    {                                                                                          \
        return set_boost(RUN(handle, NULL), STATE, enable, tolerance, boost, type);            \
    }
__CUPEL_SPARSE_TYPES(TYPED)
