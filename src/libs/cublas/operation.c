/* Chooses the kernel for an operation. */
#include "libs/cublas/kernels.h"

enum {
    SHORTEST_SLICE = 512,
    MOST_MATRIX_SLICES = 32,
    LEAST_TALL_ROWS = 4096,
    /* Below so many multiplications, a blocked kernel does not repay its first compilation. */
    LEAST_BLOCKED_WORK = 1 << 20
};

typedef enum {
    DOWN = VECTOR_DOWN,
    ACROSS = VECTOR_ACROSS,
    TALL = VECTOR_TALL,
    GENERAL,
    BLOCKED
} Kernel;

static void mark_plain(Matrix *matrix, int64_t rows, int64_t columns)
{
    matrix->plain = !matrix->ones && !matrix->unit_diagonal && matrix->symmetry != HERMITIAN &&
                    !matrix->row_growth && !matrix->column_growth && matrix->below >= rows - 1 &&
                    matrix->above >= columns - 1;
}

static void mark_outputs(Operation *operation)
{
    Matrix *all[] = {&operation->c, &operation->d, &operation->bias, &operation->saved};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        mark_plain(all[i], operation->rows, operation->columns);
    operation->slices = 1;
    operation->slice_depth = operation->depth;
}

static bool is_missing(Matrix matrix)
{
    return !matrix.data && !matrix.ones;
}

/* Refuses a null operand that is sure to be used. A factor on the device may be zero. */
static bool has_work(Queue *queue, const Operation *operation)
{
    if (queue->error || !operation->rows || !operation->columns || !operation->batches)
        return false;
    bool reads_x = operation->depth && !operation->alpha.device && !scalar_is(operation->alpha, 0);
    bool reads_c = !operation->beta.device && !scalar_is(operation->beta, 0);
    if (is_missing(operation->d) || (reads_c && is_missing(operation->c)) ||
        (reads_x && (is_missing(operation->a) || is_missing(operation->b))))
        queue->error = cudaErrorInvalidValue;
    return !queue->error;
}

static void transpose_elements(Operation *operation)
{
    int64_t rows = operation->rows;
    operation->rows = operation->columns;
    operation->columns = rows;
    Matrix *all[] = {&operation->a, &operation->b, &operation->c, &operation->d, &operation->bias};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        *all[i] = matrix_transpose(*all[i]);
}

/* Kernels put a warp's lanes on consecutive rows of D. */
static bool is_better_transposed(const Operation *operation)
{
    if (operation->activation || operation->columns == 1)
        return false;
    return operation->rows == 1 || (operation->d.row_step != 1 && operation->d.column_step == 1);
}

static bool is_run(const Operation *operation, Matrix matrix)
{
    return matrix.plain && !matrix.listed && !matrix.conjugate && matrix.type == operation->type &&
           matrix.row_step == 1 &&
           (operation->columns == 1 || matrix.column_step == operation->rows) &&
           (operation->batches == 1 || matrix.batch_step == operation->rows * operation->columns);
}

void blas_combine(Queue *queue, Operation operation)
{
    operation.depth = 1;
    if (!has_work(queue, &operation))
        return;
    if (is_better_transposed(&operation))
        transpose_elements(&operation);
    mark_outputs(&operation);
    mark_plain(&operation.a, operation.rows, operation.columns);
    mark_plain(&operation.b, operation.rows, operation.columns);

    bool in_place =
        operation.c.data == operation.d.data && operation.c.offset == operation.d.offset;
    if (operation.b.ones && in_place && is_run(&operation, operation.a) &&
        is_run(&operation, operation.c) && is_run(&operation, operation.d))
        QUEUE_LAUNCH(queue, launch_run_combination, &operation);
    else
        QUEUE_LAUNCH(queue, launch_combination, &operation);
}

static bool has_unit_step(Matrix matrix)
{
    return matrix.plain && (matrix.row_step == 1 || matrix.column_step == 1);
}

static bool has_whole_columns(Matrix matrix)
{
    return !matrix.data || (matrix.row_step == 1 && !matrix.row_growth && !matrix.column_growth);
}

static Kernel choose_kernel(const Operation *operation)
{
    int64_t rows = operation->rows, columns = operation->columns, depth = operation->depth;
    if (columns == 1 && !operation->activation && operation->type != CUDA_R_32I)
        return rows == 1 || (operation->a.row_step != 1 && operation->a.column_step == 1) ? ACROSS
               : rows >= LEAST_TALL_ROWS                                                  ? TALL
                                                                                          : DOWN;
    if (!has_whole_columns(operation->c) || !has_whole_columns(operation->d) ||
        !has_whole_columns(operation->bias) || rows < 16 || columns < 8 || depth < 16)
        return GENERAL;

    cudaDataType element = operation->a.type;
    if (element == CUDA_R_16F || element == CUDA_R_16BF || operation->type == CUDA_R_32I)
        return BLOCKED;
    bool large =
        rows >= 64 && (double)rows * columns * depth * operation->batches >= LEAST_BLOCKED_WORK;
    return large && element == operation->type && element != CUDA_C_64F ? BLOCKED : GENERAL;
}

static TileSize tile_size(const Operation *operation, Kernel kernel)
{
    switch (kernel) {
    case GENERAL: return GENERAL_TILE;
    case BLOCKED: return data_type_size(operation->type) > 4 ? WIDE_BLOCKED_TILE : BLOCKED_TILE;
    default: return VECTOR_TILES[kernel];
    }
}

/* A product with too few tiles to fill the device is cut along its depth. The partial sums take
 * no more memory than A and B do. */
static int64_t count_slices(const Queue *queue, const Operation *operation, Kernel kernel)
{
    int64_t rows = operation->rows, columns = operation->columns, depth = operation->depth;
    if (depth < 2 * SHORTEST_SLICE || operation->type == CUDA_R_32I || operation->activation)
        return 1;
    TileSize tile = tile_size(operation, kernel);
    int64_t tiles =
        divide_up(rows, tile.rows) * divide_up(columns, tile.columns) * operation->batches;
    int64_t reach = operation->a.below + operation->a.above;
    int64_t limits[] = {
        queue->processors * (columns == 1 ? 8 : 2) / tiles,
        (reach < depth / 2 ? reach : depth) / SHORTEST_SLICE,
        (rows + columns) * depth * data_type_size(operation->a.type) /
            (rows * columns * data_type_size(operation->type)),
        columns == 1 ? INT64_MAX : MOST_MATRIX_SLICES,
    };
    int64_t slices = INT64_MAX;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        slices = limits[i] < slices ? limits[i] : slices;
    return slices;
}

static void launch_product(Queue *queue, const Operation *operation, Kernel kernel)
{
    switch (kernel) {
    case GENERAL: QUEUE_LAUNCH(queue, launch_general_product, operation); break;
    case BLOCKED: QUEUE_LAUNCH(queue, launch_blocked_product, operation); break;
    default: QUEUE_LAUNCH(queue, launch_vector_product, operation, (VectorForm)kernel);
    }
}

/* The slices are added in order by a second kernel, so no result depends on timing. */
static void multiply_in_slices(Queue *queue, Operation whole, Kernel kernel, int64_t slices)
{
    Operation part = whole;
    part.slice_depth = divide_up(whole.depth, slices * 64) * 64;
    part.slices = divide_up(whole.depth, part.slice_depth);
    int64_t size = whole.rows * whole.columns;
    void *sums =
        queue_acquire(queue, size * part.slices * whole.batches * data_type_size(whole.type));
    part.d = matrix_strided(matrix_dense(sums, whole.type, whole.rows), size);
    part.d.plain = true;
    part.beta = blas_constant(0);
    part.c.data = part.bias.data = NULL;
    launch_product(queue, &part, kernel);

    whole.alpha = blas_constant(1);
    whole.b = matrix_ones();
    whole.slice_depth = whole.depth = part.slices;
    if (whole.columns == 1) {
        whole.a = matrix_strided(part.d, size * part.slices);
        launch_product(queue, &whole, whole.rows == 1 ? ACROSS : DOWN);
    } else {
        whole.a = part.d;
        QUEUE_LAUNCH(queue, launch_combination, &whole);
    }
    queue_release(queue, sums);
}

/* Gives a blocked kernel a dense copy of a triangle or a symmetric matrix. Returns its memory. */
static void *make_dense(Queue *queue, Matrix *matrix, int64_t rows, int64_t columns,
                        int64_t batches)
{
    if (has_unit_step(*matrix))
        return NULL;
    *matrix = duplicate(queue, rows, columns, batches, *matrix);
    matrix->plain = true;
    return matrix->data;
}

void blas_multiply(Queue *queue, Operation operation)
{
    if (scalar_is(operation.alpha, 0))
        operation.depth = 0;
    if (!has_work(queue, &operation))
        return;
    if (!operation.depth)
        operation.alpha = blas_constant(0);
    if (is_better_transposed(&operation)) {
        Matrix a = operation.a;
        operation.a = operation.b;
        operation.b = a;
        transpose_elements(&operation);
    }
    mark_outputs(&operation);
    mark_plain(&operation.a, operation.rows, operation.depth);
    mark_plain(&operation.b, operation.depth, operation.columns);

    Kernel kernel = choose_kernel(&operation);
    void *copies[2] = {NULL, NULL};
    if (kernel == BLOCKED) {
        copies[0] =
            make_dense(queue, &operation.a, operation.rows, operation.depth, operation.batches);
        copies[1] =
            make_dense(queue, &operation.b, operation.depth, operation.columns, operation.batches);
    }
    int64_t slices = count_slices(queue, &operation, kernel);
    if (slices > 1)
        multiply_in_slices(queue, operation, kernel, slices);
    else
        launch_product(queue, &operation, kernel);
    queue_release(queue, copies[1]);
    queue_release(queue, copies[0]);
}
