/* Factors, types, workspace and copies. */
#include "libs/cublas/kernels.h"

#include <math.h>

static double from_sixteen_bits(uint16_t bits, int fraction_bits)
{
    int top = 0x7fff >> fraction_bits, exponent = bits >> fraction_bits & top;
    int fraction = bits & ((1 << fraction_bits) - 1), unit = -top / 2 - fraction_bits;
    double size = exponent == top ? (fraction ? NAN : INFINITY)
                  : exponent      ? ldexp(fraction | 1 << fraction_bits, exponent + unit)
                                  : ldexp(fraction, 1 + unit);
    return bits >> 15 ? -size : size;
}

static double read_part(const void *address, cudaDataType type, int part)
{
    switch (data_type_real(type)) {
    case CUDA_R_16F: return from_sixteen_bits(((const uint16_t *)address)[part], 10);
    case CUDA_R_16BF: return from_sixteen_bits(((const uint16_t *)address)[part], 7);
    case CUDA_R_32I: return ((const int32_t *)address)[part];
    case CUDA_R_32F: return ((const float *)address)[part];
    default: return ((const double *)address)[part];
    }
}

Scalar blas_scalar(const void *address, cudaDataType type, bool on_device)
{
    Scalar scalar = {.device = on_device ? address : NULL, .type = type};
    for (int part = 0; !on_device && part <= data_type_is_complex(type); part++)
        scalar.narrow[part] = (float)(scalar.wide[part] = read_part(address, type, part));
    if (type == CUDA_R_32I)
        scalar.integer = (int32_t)scalar.wide[0];
    return scalar;
}

Scalar blas_constant(int value)
{
    return blas_scalar(&value, CUDA_R_32I, false);
}

bool scalar_is(Scalar scalar, int value)
{
    return !scalar.device && scalar.wide[0] == value && scalar.wide[1] == 0;
}

cudaDataType blas_arithmetic(cudaDataType element)
{
    bool narrow = element == CUDA_R_16F || element == CUDA_R_16BF || element == CUDA_R_8I;
    return narrow ? CUDA_R_32F : element;
}

bool blas_product_types(cudaDataType scale, cudaDataType a, cudaDataType b, cudaDataType c)
{
    static const struct {
        cudaDataType scale, in, out;
    } accepted[] = {
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F}, {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F}, {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
        {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
        {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},  {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
        {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F}, {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    };
    for (size_t i = 0; i < sizeof accepted / sizeof *accepted; i++)
        if (accepted[i].scale == scale && accepted[i].in == a && a == b && accepted[i].out == c)
            return true;
    return false;
}

bool blas_scale_type(cublasComputeType_t compute, cudaDataType c, cudaDataType *scale)
{
    switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: *scale = CUDA_R_16F; return true;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: *scale = CUDA_R_32I; return true;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
        *scale = data_type_is_complex(c) ? CUDA_C_32F : CUDA_R_32F;
        return true;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
        *scale = data_type_is_complex(c) ? CUDA_C_64F : CUDA_R_64F;
        return true;
    }
    return false;
}

cublasStatus_t blas_status(cudaError_t error)
{
    switch (error) {
    case cudaSuccess: return CUBLAS_STATUS_SUCCESS;
    case cudaErrorMemoryAllocation: return CUBLAS_STATUS_ALLOC_FAILED;
    case cudaErrorInvalidValue: return CUBLAS_STATUS_INVALID_VALUE;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
    }
}

int blas_processors(void)
{
    int device, count;
    bool failed = cudaGetDevice(&device) ||
                  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device);
    return failed ? 0 : count;
}

void *queue_acquire(Queue *queue, size_t size)
{
    if (queue->error)
        return NULL;
    size_t padded = (size / WORKSPACE_ALIGNMENT + 1) * WORKSPACE_ALIGNMENT;
    if (padded <= queue->workspace_size - queue->workspace_used) {
        queue->workspace_used += padded;
        return queue->workspace + queue->workspace_used - padded;
    }
    void *memory = workspace_acquire(size, queue->stream);
    if (!memory)
        queue->error = cudaErrorMemoryAllocation;
    return memory;
}

void queue_release(Queue *queue, void *memory)
{
    uintptr_t place = (uintptr_t)memory - (uintptr_t)queue->workspace;
    if (place < queue->workspace_size)
        queue->workspace_used = place;
    else
        workspace_release(memory, queue->stream);
}

void assign(Queue *queue, Scalar alpha, int64_t rows, int64_t columns, int64_t batches, Matrix a,
            Matrix d)
{
    blas_combine(queue, (Operation){.type = blas_arithmetic(d.type),
                                    .rows = rows,
                                    .columns = columns,
                                    .batches = batches,
                                    .alpha = alpha,
                                    .a = a,
                                    .b = matrix_ones(),
                                    .c = d,
                                    .d = d});
}

Matrix duplicate(Queue *queue, int64_t rows, int64_t columns, int64_t batches, Matrix matrix)
{
    void *memory = queue_acquire(queue, rows * columns * batches * data_type_size(matrix.type));
    Matrix copy = matrix_strided(matrix_dense(memory, matrix.type, rows), rows * columns);
    assign(queue, blas_constant(1), rows, columns, batches, matrix, copy);
    return copy;
}
