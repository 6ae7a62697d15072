/* From a caller's sizes, strides and types to arrays and axes. */
#include "libs/cufft/plan.h"

/* Leaves room for a pass to count its lines in 32 bits, and bytes in 64. */
#define MAX_ELEMENTS (UINT64_C(1) << 31)
#define MAX_STRIDE (UINT64_C(1) << 56)

static const struct {
    cudaDataType real, complex;
} types[] = {
    [SCALAR_FLOAT] = {CUDA_R_32F, CUDA_C_32F},
    [SCALAR_DOUBLE] = {CUDA_R_64F, CUDA_C_64F},
    [SCALAR_HALF] = {CUDA_R_16F, CUDA_C_16F},
    [SCALAR_BFLOAT16] = {CUDA_R_16BF, CUDA_C_16BF},
};

static bool set_type(Array *array, cudaDataType type)
{
    for (Scalar scalar = 0; scalar <= SCALAR_BFLOAT16; scalar++)
        if (type == types[scalar].real || type == types[scalar].complex) {
            array->scalar = scalar;
            array->real = type == types[scalar].real;
            return true;
        }
    return false;
}

static bool set_types(Transform *transform, const Request *request)
{
    Array *input = &transform->input, *output = &transform->output, execution;
    return set_type(input, request->input.type) && set_type(output, request->output.type) &&
           set_type(&execution, request->execution_type) && input->scalar == output->scalar &&
           input->scalar == execution.scalar && !(input->real && output->real);
}

static bool multiply_within(uint64_t *product, long long factor, uint64_t limit)
{
    return factor > 0 && !__builtin_mul_overflow(*product, factor, product) && *product <= limit;
}

static bool set_extents(Transform *transform, const Request *request)
{
    uint64_t elements = 1;
    for (int i = 0; i < DIMENSIONS; i++) {
        int given = i - (DIMENSIONS - request->rank);
        long long extent = i == 0 ? request->batch : given < 0 ? 1 : request->sizes[given];
        if (!multiply_within(&elements, extent, MAX_ELEMENTS) || (i > 0 && extent > MAX_LENGTH))
            return false;
        transform->input.extents[i] = transform->output.extents[i] = extent;
    }
    if (transform->input.real || transform->output.real) {
        Array *spectrum = transform->input.real ? &transform->output : &transform->input;
        spectrum->extents[LAST_AXIS] = spectrum->extents[LAST_AXIS] / 2 + 1;
    }
    return true;
}

static bool set_strides(Array *array, const Layout *layout, int rank, bool contiguous)
{
    uint64_t stride = 1;
    if (!contiguous && !multiply_within(&stride, layout->stride, MAX_STRIDE))
        return false;
    for (int i = LAST_AXIS; i > 0; i--) {
        int given = i - (DIMENSIONS - rank);
        long long extent = (long long)array->extents[i],
                  embed = contiguous || given <= 0 ? extent : layout->embed[given];
        array->strides[i] = stride;
        if (embed < extent || !multiply_within(&stride, embed, MAX_STRIDE))
            return false;
    }
    array->strides[0] = contiguous || array->extents[0] == 1 ? stride : (uint64_t)layout->distance;
    return multiply_within(&(uint64_t){array->extents[0]}, (long long)array->strides[0],
                           MAX_STRIDE);
}

const Array *transform_source(const Transform *transform, int axis)
{
    return axis == 0 || transform->output.real ? &transform->input : &transform->output;
}

const Array *transform_target(const Transform *transform, int axis)
{
    return axis == transform->axis_count - 1 || !transform->output.real ? &transform->output
                                                                        : &transform->input;
}

cufftResult transform_design(const Request *request, Transform *transform)
{
    *transform = (Transform){.contiguous = !request->input.embed || !request->output.embed,
                             .axis_count = request->rank};
    if (request->rank < 1 || request->rank > LAST_AXIS)
        return CUFFT_INVALID_SIZE;
    if (!request->sizes)
        return CUFFT_INVALID_VALUE;
    if (!set_types(transform, request))
        return CUFFT_INVALID_TYPE;
    if (!set_extents(transform, request))
        return CUFFT_INVALID_SIZE;
    if (!set_strides(&transform->input, &request->input, request->rank, transform->contiguous) ||
        !set_strides(&transform->output, &request->output, request->rank, transform->contiguous))
        return CUFFT_INVALID_VALUE;

    for (int i = 0; i < transform->axis_count; i++) {
        const Array *source = transform_source(transform, i);
        int dimension =
            transform->output.real ? DIMENSIONS - transform->axis_count + i : LAST_AXIS - i;
        transform->axes[i] = axis_design(source, transform_target(transform, i), dimension);
        size_t work_size = axis_work_size(&transform->axes[i], source);
        transform->work_size = work_size > transform->work_size ? work_size : transform->work_size;
    }
    return CUFFT_SUCCESS;
}
