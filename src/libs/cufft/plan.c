/* Handles, and the life and options of a plan. */
#include "libs/cufft/plan.h"

#include <pthread.h>
#include <stdlib.h>

/* A handle is one more than its index, so that a zeroed one is never live. */
static struct {
    pthread_mutex_t lock;
    Plan **plans;
    int count;
} handles = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Plan *look_up(cufftHandle handle, bool remove)
{
    pthread_mutex_lock(&handles.lock);
    Plan *plan = handle > 0 && handle <= handles.count ? handles.plans[handle - 1] : NULL;
    if (plan && remove)
        handles.plans[handle - 1] = NULL;
    pthread_mutex_unlock(&handles.lock);
    return plan;
}

/* Returns 0 without memory. */
static cufftHandle enter(Plan *plan)
{
    pthread_mutex_lock(&handles.lock);
    int index = 0;
    while (index < handles.count && handles.plans[index])
        index++;
    Plan **plans = index < handles.count
                       ? handles.plans
                       : (Plan **)realloc((void *)handles.plans, (index + 1) * sizeof *plans);
    if (plans) {
        plans[index] = plan;
        handles.plans = plans;
        handles.count += index == handles.count;
    }
    pthread_mutex_unlock(&handles.lock);
    return plans ? index + 1 : 0;
}

Plan *plan_find(cufftHandle handle)
{
    return look_up(handle, false);
}

Plan *plan_find_made(cufftHandle handle)
{
    Plan *plan = plan_find(handle);
    return plan && plan->transform.axis_count > 0 ? plan : NULL;
}

cufftResult cufftCreate(cufftHandle *out)
{
    if (!out)
        return CUFFT_INVALID_VALUE;
    Plan *plan = malloc(sizeof *plan);
    if (!plan)
        return CUFFT_ALLOC_FAILED;
    *plan = (Plan){.allocates = true};
    cufftHandle handle = enter(plan);
    if (!handle) {
        free(plan);
        return CUFFT_ALLOC_FAILED;
    }
    *out = handle;
    return CUFFT_SUCCESS;
}

static void release_work_area(Plan *plan)
{
    if (plan->owns_work_area)
        cudaFree(plan->work_area);
    plan->owns_work_area = false;
    plan->work_area = NULL;
}

static void unmake(Plan *plan)
{
    release_work_area(plan);
    for (int i = 0; i < plan->transform.axis_count; i++)
        cudaFree(plan->transform.axes[i].tables);
    plan->transform.axis_count = 0;
}

cufftResult cufftDestroy(cufftHandle handle)
{
    Plan *plan = look_up(handle, true);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    unmake(plan);
    free(plan);
    return CUFFT_SUCCESS;
}

cufftResult plan_make(cufftHandle handle, const Request *request, size_t *work_size)
{
    Plan *plan = plan_find(handle);
    if (!plan || plan->transform.axis_count > 0)
        return CUFFT_INVALID_PLAN;
    Transform transform;
    cufftResult result = transform_design(request, &transform);
    if (result != CUFFT_SUCCESS)
        return result;

    plan->transform = transform;
    cudaError_t status = cudaSuccess;
    if (plan->allocates && transform.work_size > 0) {
        status = cudaMalloc(&plan->work_area, transform.work_size);
        plan->owns_work_area = status == cudaSuccess;
    }
    for (int i = 0; i < transform.axis_count && status == cudaSuccess; i++)
        status = axis_make_tables(&plan->transform.axes[i]);
    if (status != cudaSuccess) {
        unmake(plan);
        return status == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED : CUFFT_INTERNAL_ERROR;
    }
    if (work_size)
        *work_size = transform.work_size;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetSize(cufftHandle handle, size_t *work_size)
{
    const Plan *plan = plan_find_made(handle);
    if (!plan || !work_size)
        return plan ? CUFFT_INVALID_VALUE : CUFFT_INVALID_PLAN;
    *work_size = plan->transform.work_size;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetAutoAllocation(cufftHandle handle, int allocates)
{
    Plan *plan = plan_find(handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    plan->allocates = allocates;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *work_area)
{
    Plan *plan = plan_find(handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    release_work_area(plan);
    plan->work_area = work_area;
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
    Plan *plan = plan_find(handle);
    if (!plan)
        return CUFFT_INVALID_PLAN;
    plan->stream = stream;
    return CUFFT_SUCCESS;
}

Callback *plan_callback(Plan *plan, cufftXtCallbackType type)
{
    bool stores = type >= CUFFT_CB_ST_COMPLEX;
    const Array *array = stores ? &plan->transform.output : &plan->transform.input;
    /* The types go complex, complex double, real, real double. */
    unsigned fitting = (stores ? CUFFT_CB_ST_COMPLEX : CUFFT_CB_LD_COMPLEX) + 2 * array->real +
                       (array->scalar == SCALAR_DOUBLE);
    if (type != fitting || array->scalar > SCALAR_DOUBLE)
        return NULL;
    return stores ? &plan->store : &plan->load;
}

cufftResult cufftXtClearCallback(cufftHandle handle, cufftXtCallbackType type)
{
    Plan *plan = plan_find_made(handle);
    Callback *callback = plan ? plan_callback(plan, type) : NULL;
    if (!callback)
        return plan ? CUFFT_INVALID_TYPE : CUFFT_INVALID_PLAN;
    *callback = (Callback){0};
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version)
{
    if (!version)
        return CUFFT_INVALID_VALUE;
    *version = CUFFT_VERSION;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    if (library_version_part(type, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH, value))
        return CUFFT_SUCCESS;
    return value ? CUFFT_INVALID_TYPE : CUFFT_INVALID_VALUE;
}
