/* Running a plan on the caller's arrays. */
#include "libs/cufft/plan.h"

static size_t element_size(const Array *array)
{
    size_t scalar_size = array->scalar == SCALAR_DOUBLE ? 8 : array->scalar == SCALAR_FLOAT ? 4 : 2;
    return array->real ? scalar_size : 2 * scalar_size;
}

/* The bytes from the first element to the end of the last. */
static size_t span(const Array *array)
{
    size_t last = 0;
    for (int i = 0; i < DIMENSIONS; i++)
        last += (array->extents[i] - 1) * array->strides[i];
    return (last + 1) * element_size(array);
}

static void pad_real_rows(Transform *transform)
{
    Array *signal = transform->input.real ? &transform->input : &transform->output;
    const Array *spectrum = transform->input.real ? &transform->output : &transform->input;
    for (int i = 0; signal->real && i < LAST_AXIS; i++)
        signal->strides[i] = 2 * spectrum->strides[i];
}

/* Whether each row is written where it was read, so that a pass can run in place. */
static bool rows_coincide(const Array *input, const Array *output)
{
    for (int i = 0; i < LAST_AXIS; i++)
        if (input->extents[i] > 1 &&
            input->strides[i] * element_size(input) != output->strides[i] * element_size(output))
            return false;
    return input->strides[LAST_AXIS] == output->strides[LAST_AXIS] &&
           (input->real == output->real || input->strides[LAST_AXIS] == 1);
}

static cudaError_t run_axes(const Plan *plan, const Transform *transform, bool inverse)
{
    cudaError_t status = cudaSuccess;
    for (int i = 0; i < transform->axis_count && status == cudaSuccess; i++)
        status = axis_run(&transform->axes[i], transform_source(transform, i),
                          transform_target(transform, i), plan->work_area, inverse, plan->stream);
    return status;
}

/* A copy stands in for an operand that has a callback, and for an input that would be overwritten
 * before it is read. */
static cudaError_t run(const Plan *plan, Transform *transform, bool inverse)
{
    const Array input = transform->input, output = transform->output;
    bool copies_input =
        plan->load.run || (input.data == output.data && !rows_coincide(&input, &output));
    void *input_copy = copies_input ? workspace_acquire(span(&input), plan->stream) : NULL;
    void *output_copy = plan->store.run ? workspace_acquire(span(&output), plan->stream) : NULL;
    transform->input.data = copies_input ? input_copy : input.data;
    transform->output.data = plan->store.run ? output_copy : output.data;

    cudaError_t status = cudaSuccess;
    if (!transform->input.data || !transform->output.data)
        status = cudaErrorMemoryAllocation;
    else if (plan->load.run)
        status = plan->load.run(&plan->load, &input, input_copy, plan->stream);
    else if (copies_input)
        status =
            cudaMemcpyAsync(input_copy, input.data, span(&input), cudaMemcpyDefault, plan->stream);
    if (status == cudaSuccess)
        status = run_axes(plan, transform, inverse);
    if (status == cudaSuccess && plan->store.run)
        status = plan->store.run(&plan->store, &output, output_copy, plan->stream);
    workspace_release(output_copy, plan->stream);
    workspace_release(input_copy, plan->stream);
    return status;
}

static bool is_usable(const Array *array)
{
    return array->data && (uintptr_t)array->data % element_size(array) == 0;
}

cufftResult cufftXtExec(cufftHandle handle, void *input, void *output, int direction)
{
    const Plan *plan = plan_find_made(handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    Transform transform = plan->transform;
    transform.input.data = input;
    transform.output.data = output;
    if (transform.input.real || transform.output.real)
        direction = transform.input.real ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (!is_usable(&transform.input) || !is_usable(&transform.output) ||
        (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE))
        return CUFFT_INVALID_VALUE;
    if (transform.work_size > 0 && !plan->work_area)
        return CUFFT_NO_WORKSPACE;
    if (input == output && transform.contiguous)
        pad_real_rows(&transform);
    return run(plan, &transform, direction == CUFFT_INVERSE) == cudaSuccess ? CUFFT_SUCCESS
                                                                            : CUFFT_EXEC_FAILED;
}

static cufftType type_of(const Transform *transform)
{
    if (transform->input.scalar == SCALAR_DOUBLE)
        return transform->input.real ? CUFFT_D2Z : transform->output.real ? CUFFT_Z2D : CUFFT_Z2Z;
    return transform->input.real ? CUFFT_R2C : transform->output.real ? CUFFT_C2R : CUFFT_C2C;
}

static cufftResult execute(cufftType type, cufftHandle handle, void *input, void *output,
                           int direction)
{
    const Plan *plan = plan_find_made(handle);
    if (plan && type_of(&plan->transform) != type)
        return CUFFT_INVALID_VALUE;
    return cufftXtExec(handle, input, output, direction);
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *input, cufftComplex *output, int direction)
{
    return execute(CUFFT_C2C, plan, input, output, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *input, cufftComplex *output)
{
    return execute(CUFFT_R2C, plan, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *input, cufftReal *output)
{
    return execute(CUFFT_C2R, plan, input, output, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleComplex *output,
                         int direction)
{
    return execute(CUFFT_Z2Z, plan, input, output, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *input, cufftDoubleComplex *output)
{
    return execute(CUFFT_D2Z, plan, input, output, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *input, cufftDoubleReal *output)
{
    return execute(CUFFT_Z2D, plan, input, output, CUFFT_INVERSE);
}
