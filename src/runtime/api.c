#include "runtime/api.h"

#include "runtime/fusion/fusion.h"

static _Thread_local cudaError_t refusal;

cudaError_t api_choose_context(Context **context)
{
    *context = context_current();
    if (*context)
        return context_is_valid(*context) ? cudaSuccess : cudaErrorContextIsDestroyed;
    TRY(context_primary(0, context));
    context_set_current(*context);
    return cudaSuccess;
}

static cudaError_t meet(ApiNeed need)
{
    if (need == NEEDS_NOTHING)
        return cudaSuccess;
    TRY(runtime_open());
    if (need == NEEDS_DEVICE)
        return cudaSuccess;
    /* CUDA forbids it, and the function's own stream would wait for ever. */
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    Context *context;
    TRY(api_choose_context(&context));
    TRY(context_activate(context));
    context->used_by_runtime = true;
    return context->failure;
}

bool api_enter(ApiNeed need)
{
    runtime_lock();
    runtime.calls++;
    if (!this_thread.launching)
        fusion_flush();
    return api_passes(meet(need));
}

bool api_passes(cudaError_t status)
{
    refusal = status;
    return status == cudaSuccess;
}

cudaError_t api_refusal(void)
{
    return refusal;
}

cudaError_t api_leave(cudaError_t status)
{
    this_thread.per_thread_default = this_thread.launching = false;
    runtime.calls--;
    runtime_unlock();
    return status;
}

cudaError_t api_remember(cudaError_t status)
{
    if (status != cudaSuccess && status != cudaErrorNotReady)
        this_thread.last_error = status;
    return status;
}
