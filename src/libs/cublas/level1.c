/* Level 1. As in Netlib's, no size or increment is an error: the routine may just do nothing. */
#include "libs/cublas/routines.h"

enum { ELEMENTS_A_BLOCK = 4096 };

/* Requires that the call's arithmetic be the one for elements of this type. */
static void require_element(Call *call, cudaDataType element)
{
    cudaDataType arithmetic = blas_arithmetic(call->type), real = data_type_real(arithmetic);
    require_types(call, (real == CUDA_R_32F || real == CUDA_R_64F) && element != CUDA_R_8I &&
                            blas_arithmetic(element) == arithmetic);
}

/* A factor may also be real where the elements are complex. */
static void require_factor(Call *call, cudaDataType factor)
{
    require_element(call, factor == data_type_real(call->type) ? call->type : factor);
}

static void require_pair(Call *call, Matrix x, Matrix y)
{
    require_element(call, x.type);
    require_types(call, x.type == y.type);
}

void axpy(Call *call, int64_t n, const void *alpha, cudaDataType alpha_type, Matrix x, Matrix y)
{
    require_pair(call, x, y);
    require_factor(call, alpha_type);
    if (n <= 0)
        return;
    skip(call, 1);
    Scalar factor = take_factor(call, alpha, alpha_type), one = blas_constant(1);
    x = as_column(x, n), y = as_column(y, n);
    if (y.row_step == 0) /* Every term goes to one element. */
        call_multiply(call, 1, 1, n, 1, factor, matrix_transpose(x), matrix_ones(), one, y);
    else if (!scalar_is(factor, 0))
        call_combine(call, n, 1, factor, x, matrix_ones(), one, y, y);
}

void scal(Call *call, int64_t n, const void *alpha, cudaDataType alpha_type, Matrix x)
{
    require_element(call, x.type);
    require_factor(call, alpha_type);
    if (n <= 0 || x.column_step <= 0)
        return;
    skip(call, 1);
    x = as_column(x, n);
    call_combine(call, n, 1, take_factor(call, alpha, alpha_type), x, matrix_ones(),
                 blas_constant(0), x, x);
}

void copy(Call *call, int64_t n, Matrix x, Matrix y)
{
    require_pair(call, x, y);
    if (n <= 0 || call->status)
        return;
    /* In one place, only the last element stays. */
    int64_t first = y.column_step == 0 ? n - 1 : 0;
    assign(&call->queue, blas_constant(1), n - first, 1, 1, matrix_from(as_column(x, n), first, 0),
           as_column(y, n));
}

static void rotate(Call *call, Rotation *rotation)
{
    if (call->status || rotation->count <= 0)
        return;
    rotation->x = as_column(rotation->x, rotation->count);
    rotation->y = as_column(rotation->y, rotation->count);
    if (!rotation->x.data || !rotation->y.data)
        call->status = CUBLAS_STATUS_INVALID_VALUE;
    else
        QUEUE_LAUNCH(&call->queue, launch_rotation, blas_arithmetic(call->type), rotation);
}

void swap(Call *call, int64_t n, Matrix x, Matrix y)
{
    require_pair(call, x, y);
    rotate(call, &(Rotation){.kind = SWAP, .count = n, .x = x, .y = y});
}

void rot(Call *call, int64_t n, Matrix x, Matrix y, const void *c, const void *s,
         cudaDataType s_type)
{
    require_pair(call, x, y);
    require_factor(call, s_type);
    skip(call, 5);
    Rotation rotation = {.kind = GIVENS, .count = n, .x = x, .y = y};
    rotation.factors[0] = take_factor(call, c, data_type_real(s_type));
    rotation.factors[1] = take_factor(call, s, s_type);
    rotate(call, &rotation);
}

void rotm(Call *call, int64_t n, Matrix x, Matrix y, const void *param, cudaDataType param_type)
{
    require_pair(call, x, y);
    require_element(call, param_type);
    require_types(call, !data_type_is_complex(param_type));
    skip(call, 5);
    take(call, param);
    Rotation rotation = {.kind = MODIFIED_GIVENS, .count = n, .x = x, .y = y};
    for (int i = 0; i < 5 && !call->status; i++)
        rotation.factors[i] = blas_scalar((const char *)param + i * data_type_size(param_type),
                                          param_type, call->on_device);
    rotate(call, &rotation);
}

void dot(Call *call, bool conjugate, int64_t n, Matrix x, Matrix y, void *result,
         cudaDataType result_type)
{
    require_pair(call, x, y);
    require_element(call, result_type);
    skip(call, 5);
    take(call, result);
    if (call->status)
        return;
    size_t size = data_type_size(result_type);
    void *staged = call_stage(call, result, size, false);
    call_multiply(call, 1, 1, n > 0 ? n : 0, 1, blas_constant(1),
                  as_operand(as_column(x, n), conjugate ? CUBLAS_OP_C : CUBLAS_OP_T),
                  as_column(y, n), blas_constant(0), matrix_dense(staged, result_type, 1));
    call_deliver(call, result, staged, size);
}

void measure(Call *call, MeasureKind kind, int64_t n, Matrix x, void *result,
             cudaDataType result_type)
{
    require_element(call, x.type);
    if (kind == EUCLIDEAN_NORM || kind == ABSOLUTE_SUM)
        require_factor(call, result_type);
    int64_t count = n > 0 && x.column_step > 0 ? n : 0;
    skip(call, 1);
    take(call, x.data || !count);
    skip(call, 1);
    take(call, result);
    if (call->status)
        return;

    Queue *queue = &call->queue;
    size_t size = data_type_size(result_type);
    int64_t blocks = count / ELEMENTS_A_BLOCK + 1, most = 8 * queue->processors;
    Measure work = {kind,
                    count,
                    as_column(x, count),
                    (int)(blocks < most ? blocks : most),
                    .result = call_stage(call, result, size, false),
                    .result_type = result_type};
    if (work.blocks > 1)
        work.parts = queue_acquire(queue, work.blocks * MEASURE_PART_SIZE);
    QUEUE_LAUNCH(queue, launch_measure, blas_arithmetic(call->type), &work);
    queue_release(queue, work.parts);
    call_deliver(call, result, work.result, size);
}

typedef struct {
    void *user;
    cudaDataType type;
    int read, written; /* how many elements */
} RotationArgument;

static void make_rotation(Call *call, __typeof__(launch_rotg) *launcher, int count,
                          const RotationArgument *arguments)
{
    for (int i = 0; i < count; i++) {
        require_factor(call, arguments[i].type);
        take(call, arguments[i].user);
    }
    if (call->status)
        return;
    RotationArguments staged = {0};
    for (int i = 0; i < count; i++) {
        int elements = arguments[i].read ? arguments[i].read : arguments[i].written;
        staged.types[i] = arguments[i].type;
        staged.at[i] = call_stage(call, arguments[i].user,
                                  elements * data_type_size(staged.types[i]), arguments[i].read);
    }
    QUEUE_LAUNCH(&call->queue, launcher, blas_arithmetic(call->type), &staged);
    for (int i = count - 1; i >= 0; i--)
        call_deliver(call, arguments[i].user, staged.at[i],
                     arguments[i].written * data_type_size(staged.types[i]));
}

void rotg(Call *call, void *a, void *b, void *c, void *s, cudaDataType ab_type, cudaDataType s_type)
{
    make_rotation(call, launch_rotg, 4,
                  (RotationArgument[]){{a, ab_type, 1, 1},
                                       {b, ab_type, 1, !data_type_is_complex(ab_type)},
                                       {c, data_type_real(s_type), 0, 1},
                                       {s, s_type, 0, 1}});
}

/* The parameter is read too, since the entries that its flag implies are left as they were. */
void rotmg(Call *call, void *d1, void *d2, void *x1, const void *y1, void *param, cudaDataType type)
{
    require_types(call, !data_type_is_complex(call->type));
    make_rotation(call, launch_rotmg, 5,
                  (RotationArgument[]){{d1, type, 1, 1},
                                       {d2, type, 1, 1},
                                       {x1, type, 1, 1},
                                       {(void *)y1, type, 1, 0},
                                       {param, type, 5, 5}});
}
