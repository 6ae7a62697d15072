#include "libs/cudnn/call.h"

#include <stdio.h>

static _Thread_local struct {
    const char *call, *condition;
} last_error;

cudnnStatus_t bad_parameter(const char *call, const char *condition)
{
    last_error.call = call;
    last_error.condition = condition;
    return CUDNN_STATUS_BAD_PARAM;
}

void cudnnGetLastErrorString(char *message, size_t capacity)
{
    if (!message || !capacity)
        return;
    *message = '\0';
    if (last_error.call)
        snprintf(message, capacity, "%s: the arguments fail `%s`", last_error.call,
                 last_error.condition);
    last_error.call = NULL;
}

size_t call_workspace_size(const Steps *measured)
{
    return measured->peak ? steps_workspace_size(measured) : 0;
}

void call_offer_workspace(Steps *steps, const Steps *measured, void *workspace, size_t size)
{
    if (size >= call_workspace_size(measured))
        steps->workspace = workspace;
}

cudnnStatus_t call_finish(Steps *steps)
{
    switch (steps_finish(steps)) {
    case cudaSuccess: return CUDNN_STATUS_SUCCESS;
    case cudaErrorMemoryAllocation: return CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    default: return CUDNN_STATUS_EXECUTION_FAILED;
    }
}
