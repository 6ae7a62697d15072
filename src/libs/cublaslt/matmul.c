/* Turns descriptors into operations of cuBLAS's engine. */
#include "libs/cublaslt/descriptors.h"

/* An epilogue's number is a set of these. */
enum {
    ADDS_RELU = 2,
    ADDS_BIAS = 4,
    UNDOES_RELU = 8,
    SUMS_D = 16,
    ADDS_GELU = 32,
    UNDOES_GELU = 64,
    USES_SAVED = 128,
    SUMS_A = 256,
    SUMS_B = 512,
    SUMS_ANY = SUMS_D | SUMS_A | SUMS_B
};

/* What has been found of a call so far. The first problem is the one that counts. */
typedef struct {
    const char *function;
    cublasStatus_t status;
    Operation operation;
} Plan;

static Plan plan_open(const char *function, cublasLtHandle_t handle)
{
    return (Plan){function,
                  .status = handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED};
}

static bool require(Plan *plan, bool valid)
{
    if (!valid && !plan->status)
        plan->status = CUBLAS_STATUS_INVALID_VALUE;
    return !plan->status;
}

static void require_support(Plan *plan, bool supported, const char *what)
{
    if (supported || plan->status)
        return;
    library_unsupported(plan->function, "%s", what);
    plan->status = CUBLAS_STATUS_NOT_SUPPORTED;
}

/* The view of an operand, which must have the given shape after its operation. */
static Matrix view(Plan *plan, const Layout *layout, int32_t operation, int64_t rows,
                   int64_t columns)
{
    bool by_rows = layout->order == CUBLASLT_ORDER_ROW, transposes = operation != CUBLAS_OP_N;
    require(plan, (uint32_t)operation <= CUBLAS_OP_C &&
                      (uint32_t)layout->order <= CUBLASLT_ORDER_COL32_2R_4R4 &&
                      (uint32_t)layout->batch_mode <= CUBLASLT_BATCH_MODE_POINTER_ARRAY);
    require_support(plan, layout->order <= CUBLASLT_ORDER_ROW, "a tiled order");
    require_support(plan, !layout->plane_offset, "a planar complex layout");
    require(plan, rows >= 0 && columns >= 0 && layout->rows == (transposes ? columns : rows) &&
                      layout->columns == (transposes ? rows : columns) &&
                      layout->step >= (by_rows ? layout->columns : layout->rows) &&
                      layout->batches >= 0 && layout->batches == plan->operation.batches);
    Matrix matrix = matrix_dense(NULL, layout->type, layout->step);
    matrix =
        layout->batch_mode ? matrix_listed(matrix) : matrix_strided(matrix, layout->batch_step);
    return matrix_conjugate_if(matrix_transpose_if(matrix, by_rows != transposes),
                               operation == CUBLAS_OP_C && data_type_is_complex(matrix.type));
}

static void require_pointer_mode(Plan *plan, uint32_t mode)
{
    require(plan, mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    require_support(plan, mode <= CUBLASLT_POINTER_MODE_DEVICE, "a vector of factors");
}

static bool is_float(int32_t type)
{
    return type == CUDA_R_32F || type == CUDA_R_16F || type == CUDA_R_16BF;
}

static void require_types(Plan *plan, __CUBLASLT_TYPES)
{
    cudaDataType usual;
    require(plan, blas_scale_type(compute, d, &usual));
    require_support(plan,
                    !plan->status && blas_arithmetic(usual) == blas_arithmetic(scale) && c == d &&
                        blas_product_types(scale, a, b, d),
                    "this combination of types");
}

static bool is_epilogue(int32_t epilogue)
{
    switch (epilogue) {
    case CUBLASLT_EPILOGUE_DEFAULT:
    case CUBLASLT_EPILOGUE_BIAS:
    case CUBLASLT_EPILOGUE_BGRADA:
    case CUBLASLT_EPILOGUE_BGRADB: return true;
    }
    int32_t forward = epilogue & ~(ADDS_BIAS | USES_SAVED), backward = epilogue & ~SUMS_D;
    return forward == ADDS_RELU || forward == ADDS_GELU || backward == CUBLASLT_EPILOGUE_DRELU ||
           backward == CUBLASLT_EPILOGUE_DGELU;
}

static void plan_epilogue(Plan *plan, const Matmul *matmul)
{
    Operation *operation = &plan->operation;
    int32_t epilogue = matmul->epilogue;
    if (!require(plan, is_epilogue(epilogue)) || epilogue == CUBLASLT_EPILOGUE_DEFAULT)
        return;
    int32_t bias_type =
        matmul->bias_type == DEFAULT_TYPE ? (int32_t)operation->d.type : matmul->bias_type;
    int32_t saved_type =
        matmul->saved_type == DEFAULT_TYPE ? (int32_t)operation->d.type : matmul->saved_type;
    require_support(plan,
                    is_float(operation->d.type) && is_float(bias_type) && is_float(saved_type) &&
                        operation->a.type != CUDA_R_8I,
                    "an epilogue on these types");
    operation->activation = epilogue & ADDS_RELU     ? RELU
                            : epilogue & ADDS_GELU   ? GELU
                            : epilogue & UNDOES_RELU ? RELU_GRADIENT
                            : epilogue & UNDOES_GELU ? GELU_GRADIENT
                                                     : NO_ACTIVATION;
    operation->bias = matrix_strided(matrix_dense(NULL, bias_type, 0), matmul->bias_batch_step);
    if (epilogue & USES_SAVED) {
        /* The steps of RELU's mask are in bits. */
        int unit = epilogue & (ADDS_RELU | UNDOES_RELU) ? 8 : 1;
        require(plan, matmul->saved_step >= operation->rows && matmul->saved_step % unit == 0 &&
                          matmul->saved_batch_step % unit == 0);
        operation->saved =
            matrix_strided(matrix_dense(matmul->saved, saved_type, matmul->saved_step / unit),
                           matmul->saved_batch_step / unit);
    }
}

/* Fills in all of the operation but its factors and the addresses of its matrices. */
static void plan_matmul(Plan *plan, const Matmul *matmul, const Layout *a, const Layout *b,
                        const Layout *c, const Layout *d)
{
    if (!require(plan, matmul && a && b && c && d))
        return;
    int64_t rows = d->rows, columns = d->columns,
            depth = matmul->transa == CUBLAS_OP_N ? a->columns : a->rows;
    Operation *operation = &plan->operation;
    *operation = (Operation){blas_arithmetic(matmul->scale), .rows = rows, .columns = columns,
                             .depth = depth, .batches = d->batches};
    operation->a = view(plan, a, matmul->transa, rows, depth);
    operation->b = view(plan, b, matmul->transb, depth, columns);
    operation->c = view(plan, c, matmul->transc, rows, columns);
    operation->d = view(plan, d, CUBLAS_OP_N, rows, columns);
    require_types(plan, matmul->compute, matmul->scale, a->type, b->type, c->type, d->type);
    require_pointer_mode(plan, matmul->pointer_mode);
    require_support(plan, matmul->fill == CUBLAS_FILL_MODE_FULL, "a fill mode");
    for (size_t i = 0; i < sizeof matmul->fp8_factors / sizeof(void *); i++)
        require_support(plan, !matmul->fp8_factors[i], "scaling for 8-bit floats");
    plan_epilogue(plan, matmul);
}

/* The gradient of a bias is the sum of each row of A, of D or of the transpose of B. */
static void sum_rows(Queue *queue, const Operation *product, int32_t epilogue, Matrix sums)
{
    blas_multiply(queue, (Operation){CUDA_R_32F,
                                     .rows = epilogue & SUMS_B ? product->columns : product->rows,
                                     .columns = 1,
                                     .depth = epilogue & SUMS_D ? product->columns : product->depth,
                                     .batches = product->batches, .alpha = blas_constant(1),
                                     .a = epilogue & SUMS_A   ? product->a
                                          : epilogue & SUMS_D ? product->d
                                                              : matrix_transpose(product->b),
                                     .b = matrix_ones(), .d = sums});
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t description,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t a_layout,
                              const void *b, cublasLtMatrixLayout_t b_layout, const void *beta,
                              const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t workspace_size, cudaStream_t stream)
{
    (void)algorithm;
    const Matmul *matmul = (Matmul *)description;
    Plan plan = plan_open(__func__, handle);
    plan_matmul(&plan, matmul, (Layout *)a_layout, (Layout *)b_layout, (Layout *)c_layout,
                (Layout *)d_layout);
    if (!require(&plan, alpha && beta))
        return plan.status;
    int32_t epilogue = matmul->epilogue;
    if (!require(&plan, (matmul->bias || !(epilogue & (ADDS_BIAS | SUMS_ANY))) &&
                            (matmul->saved || !(epilogue & USES_SAVED))))
        return plan.status;

    Operation *operation = &plan.operation;
    operation->alpha = blas_scalar(alpha, matmul->scale, matmul->pointer_mode);
    operation->beta = blas_scalar(beta, matmul->scale, matmul->pointer_mode);
    operation->a.data = (void *)a, operation->b.data = (void *)b;
    operation->c.data = (void *)c, operation->d.data = d;
    Matrix sums = operation->bias;
    *(epilogue & ADDS_BIAS ? &operation->bias.data : &sums.data) = matmul->bias;

    bool is_usable = workspace && (uintptr_t)workspace % 16 == 0;
    Queue queue = {stream,
                   matmul->processor_target > 0 ? matmul->processor_target : blas_processors(),
                   workspace, .workspace_size = is_usable ? workspace_size : 0};
    blas_multiply(&queue, *operation);
    if (epilogue & SUMS_ANY)
        sum_rows(&queue, operation, epilogue, sums);
    return blas_status(queue.error);
}

static cublasStatus_t describe_algorithm(Plan *plan, cublasLtMatmulDesc_t matmul,
                                         __CUBLASLT_LAYOUTS,
                                         cublasLtMatmulHeuristicResult_t *result)
{
    plan_matmul(plan, (Matmul *)matmul, (Layout *)a, (Layout *)b, (Layout *)c, (Layout *)d);
    if (require(plan, result))
        *result = (cublasLtMatmulHeuristicResult_t){.wavesCount = 1};
    return plan->status;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                              __CUBLASLT_LAYOUTS,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *found)
{
    Plan plan = plan_open(__func__, handle);
    if (require(&plan, preference && wanted > 0 && found))
        *found = !describe_algorithm(&plan, matmul, a, b, c, d, results);
    return plan.status;
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t matmul,
                                       __CUBLASLT_LAYOUTS, const cublasLtMatmulAlgo_t *algorithm,
                                       cublasLtMatmulHeuristicResult_t *result)
{
    Plan plan = plan_open(__func__, handle);
    require(&plan, algorithm);
    return describe_algorithm(&plan, matmul, a, b, c, d, result);
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, __CUBLASLT_TYPES, int wanted,
                                        int ids[], int *found)
{
    Plan plan = plan_open(__func__, handle);
    require_types(&plan, compute, scale, a, b, c, d);
    if (require(&plan, wanted > 0 && ids && found))
        ids[0] = 0, *found = 1;
    return plan.status;
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, __CUBLASLT_TYPES, int id,
                                      cublasLtMatmulAlgo_t *algorithm)
{
    Plan plan = plan_open(__func__, handle);
    require_types(&plan, compute, scale, a, b, c, d);
    if (require(&plan, id == 0 && algorithm))
        *algorithm = (cublasLtMatmulAlgo_t){0};
    return plan.status;
}

/* An operand of a transform may be left out if its factor is 0. */
static Matrix transform_operand(Plan *plan, const void *data, const Layout *layout,
                                int32_t operation)
{
    Operation *sum = &plan->operation;
    if (!layout)
        return matrix_dense(NULL, sum->type, 0);
    Matrix matrix = view(plan, layout, operation, sum->rows, sum->columns);
    matrix.data = (void *)data;
    require_support(plan, blas_arithmetic(matrix.type) == sum->type, "this combination of types");
    return matrix;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t description, const void *alpha,
                                       const void *a, cublasLtMatrixLayout_t a_layout,
                                       const void *beta, const void *b,
                                       cublasLtMatrixLayout_t b_layout, void *c,
                                       cublasLtMatrixLayout_t c_layout, cudaStream_t stream)
{
    const Transform *transform = (Transform *)description;
    const Layout *result = (Layout *)c_layout;
    Plan plan = plan_open(__func__, handle);
    if (!require(&plan, transform && result && alpha && (beta || !b)))
        return plan.status;
    cudaDataType scale = transform->scale, real = data_type_real(blas_arithmetic(scale));
    Operation *sum = &plan.operation;
    *sum = (Operation){blas_arithmetic(scale), .rows = result->rows, .columns = result->columns,
                       .batches = result->batches, .b = matrix_ones()};
    sum->a = transform_operand(&plan, a, (Layout *)a_layout, transform->transa);
    sum->c = transform_operand(&plan, b, (Layout *)b_layout, transform->transb);
    sum->d = transform_operand(&plan, c, result, CUBLAS_OP_N);
    require_pointer_mode(&plan, transform->pointer_mode);
    require_support(&plan,
                    (real == CUDA_R_32F || real == CUDA_R_64F) && scale != CUDA_R_8I &&
                        result->type != CUDA_R_8I,
                    "a transform of integers");
    if (plan.status)
        return plan.status;
    sum->alpha = blas_scalar(alpha, scale, transform->pointer_mode);
    sum->beta = beta ? blas_scalar(beta, scale, transform->pointer_mode) : blas_constant(0);
    Queue queue = {.stream = stream};
    blas_combine(&queue, *sum);
    return blas_status(queue.error);
}
