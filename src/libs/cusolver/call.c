#include "libs/cusolver/call.h"

#include <limits.h>
#include <string.h>

Call call_open(cusolverDnHandle_t handle, const char *name, const char *parameters,
               cudaDataType type)
{
    Call call = {name, parameters, .work = {.steps.measuring = true, .type = type, .batches = 1}};
    if (!handle) {
        call.status = CUSOLVER_STATUS_NOT_INITIALIZED;
        return call;
    }
    call.work.steps.stream = handle->stream;
    call.work.processors = handle->processors;
    cudaDataType real = data_type_real(type);
    require(&call, real == CUDA_R_32F || real == CUDA_R_64F, "a_type");
    return call;
}

void call_set_query(Call *call, int *elements, size_t *device_bytes, size_t *host_bytes)
{
    call->is_query = true;
    call->elements = elements, call->device_bytes = device_bytes, call->host_bytes = host_bytes;
    if (!call->status && !elements && !(device_bytes && host_bytes))
        call->status = CUSOLVER_STATUS_INVALID_VALUE;
}

void call_set_workspace(Call *call, void *workspace, size_t size, int *info)
{
    call->workspace = workspace;
    call->workspace_size = workspace ? size : 0;
    call->work.info = info;
}

/* Programs pass one routine's workspace to another where NVIDIA's sizes allow it, so one that is
 * too small is replaced rather than refused. */
bool call_next_pass(Call *call)
{
    if (call->passes++ == 0)
        return call->status != CUSOLVER_STATUS_NOT_INITIALIZED;
    if (call->passes > 2 || call->status || call->is_query || !call->work.batches)
        return false;
    Steps *steps = &call->work.steps;
    size_t size = steps_workspace_size(steps);
    if (steps->peak && call->workspace_size < size) {
        call->workspace = call->borrowed = workspace_acquire(size, steps->stream);
        if (!call->borrowed)
            steps_record(steps, cudaErrorMemoryAllocation);
    }
    *steps = (Steps){.stream = steps->stream, .workspace = call->workspace, .error = steps->error};
    return true;
}

static cusolverStatus_t answer_query(const Call *call)
{
    size_t size = steps_workspace_size(&call->work.steps);
    size_t elements = divide_up(size, data_type_size(call->work.type));
    if (!call->elements)
        *call->device_bytes = size, *call->host_bytes = 0;
    else if (elements <= INT_MAX)
        *call->elements = (int)elements;
    else
        return CUSOLVER_STATUS_INVALID_VALUE;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t call_close(Call *call)
{
    Steps *steps = &call->work.steps;
    if (call->refused && call->work.info) {
        steps->measuring = false;
        step_set_info(&call->work, -call->refused);
    }
    workspace_release(call->borrowed, steps->stream);
    cudaError_t error = steps_finish(steps);
    if (call->status)
        return call->status;
    if (error)
        return error == cudaErrorMemoryAllocation ? CUSOLVER_STATUS_ALLOC_FAILED
                                                  : CUSOLVER_STATUS_EXECUTION_FAILED;
    return call->is_query ? answer_query(call) : CUSOLVER_STATUS_SUCCESS;
}

/* A parameter's name follows a space or a star, and ends its declaration. */
static int place_of(const Call *call, const char *parameter)
{
    size_t length = strlen(parameter);
    int place = 1;
    for (const char *text = call->parameters; *text; text++) {
        place += *text == ',';
        if (strchr(" *", *text) && strncmp(text + 1, parameter, length) == 0) {
            const char *end = text + 1 + length;
            if (strchr(",[)", end[strspn(end, " ")]))
                break;
        }
    }
    return place;
}

static void refuse(Call *call, int place)
{
    if (call->status == CUSOLVER_STATUS_NOT_INITIALIZED)
        return;
    call->status = CUSOLVER_STATUS_INVALID_VALUE;
    if (!call->refused || place < call->refused)
        call->refused = place;
}

void require(Call *call, bool valid, const char *parameter)
{
    if (!valid)
        refuse(call, place_of(call, parameter));
}

void require_size(Call *call, int64_t size, const char *parameter)
{
    require(call, size >= 0, parameter);
    if (size > INT_MAX && !call->status) {
        library_unsupported(call->name, "%s of 2^31 or more", parameter);
        call->status = CUSOLVER_STATUS_NOT_SUPPORTED;
    }
}

void require_array(Call *call, const void *array, bool is_used, const char *parameter)
{
    require(call, array || !is_used || call->is_query || call->work.batches <= 0, parameter);
}

void require_block(Call *call, Block block, const char *parameter)
{
    require_array(call, block.view.data, !block_is_empty(block), parameter);
    if (block.view.column_step < 1 || block.view.column_step < block.rows)
        refuse(call, place_of(call, parameter) + 1);
}

void require_fill(Call *call, cublasFillMode_t uplo)
{
    require(call, uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER, "uplo");
}

void require_job(Call *call, cusolverEigMode_t jobz)
{
    require(call, jobz == CUSOLVER_EIG_MODE_NOVECTOR || jobz == CUSOLVER_EIG_MODE_VECTOR, "jobz");
}

Call *call_with_batches(Call *call, int64_t batches)
{
    require_size(call, batches, "batches");
    call->batched = true;
    call->work.batches = batches;
    return call;
}

Call *call_with_jacobi(Call *call, void *jacobi)
{
    require(call, jacobi, "params");
    call->jacobi = jacobi;
    return call;
}

bool call_begin(Call *call)
{
    if (!call->status && call->work.info)
        steps_fill(&call->work.steps, call->work.info, 0, call->work.batches * sizeof(int));
    return !call->status;
}
