/* The options and reports of the Jacobi routines. */
#include "libs/cusolver/call.h"

#include <stdlib.h>

static Jacobi *create(void)
{
    Jacobi *jacobi = malloc(sizeof *jacobi);
    void *report;
    if (!jacobi || cudaMalloc(&report, sizeof(JacobiReport)) != cudaSuccess) {
        free(jacobi);
        return NULL;
    }
    *jacobi = (Jacobi){.most_sweeps = DEFAULT_SWEEPS, .sorted = true, .report = report};
    return jacobi;
}

static cusolverStatus_t destroy(Jacobi *jacobi)
{
    if (jacobi)
        cudaFree(jacobi->report);
    free(jacobi);
    return CUSOLVER_STATUS_SUCCESS;
}

/* Waits for the handle's stream. One of the two results is asked for. */
static cusolverStatus_t read_report(const char *function, cusolverDnHandle_t handle,
                                    const Jacobi *jacobi, double *residual, int *sweeps)
{
    if (!handle)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    if (!jacobi || !(residual || sweeps))
        return CUSOLVER_STATUS_INVALID_VALUE;
    if (jacobi->batched) {
        library_unsupported(function, "a report on a batch");
        return CUSOLVER_STATUS_NOT_SUPPORTED;
    }
    JacobiReport report = {0};
    Steps steps = {.stream = handle->stream};
    if (jacobi->has_run && !steps_download(&steps, &report, jacobi->report, sizeof report))
        return CUSOLVER_STATUS_EXECUTION_FAILED;
    if (residual)
        *residual = jacobi->is_wide ? report.residual.wide : report.residual.narrow;
    else
        *sweeps = report.sweeps;
    return CUSOLVER_STATUS_SUCCESS;
}

#define SETTER(name, Option, Type, field, expression)                              \
    cusolverStatus_t cusolverDnX##name##Set##Option(name##Info_t info, Type value) \
    {                                                                              \
        if (!info)                                                                 \
            return CUSOLVER_STATUS_INVALID_VALUE;                                  \
        ((Jacobi *)info)->field = (expression);                                    \
        return CUSOLVER_STATUS_SUCCESS;                                            \
    }

#define DEFINE(Name, name)                                                                        \
    cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t *info)                             \
    {                                                                                             \
        if (!info)                                                                                \
            return CUSOLVER_STATUS_INVALID_VALUE;                                                 \
        *info = (name##Info_t)create();                                                           \
        return *info ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;                    \
    }                                                                                             \
    cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t info)                             \
    {                                                                                             \
        return destroy((Jacobi *)info);                                                           \
    }                                                                                             \
    cusolverStatus_t cusolverDnX##name##GetResidual(cusolverDnHandle_t handle, name##Info_t info, \
                                                    double *residual)                             \
    {                                                                                             \
        return read_report(__func__, handle, (Jacobi *)info, residual, NULL);                     \
    }                                                                                             \
    cusolverStatus_t cusolverDnX##name##GetSweeps(cusolverDnHandle_t handle, name##Info_t info,   \
                                                  int *sweeps)                                    \
    {                                                                                             \
        return read_report(__func__, handle, (Jacobi *)info, NULL, sweeps);                       \
    }                                                                                             \
    SETTER(name, Tolerance, double, tolerance, value > 0 ? value : 0)                             \
    SETTER(name, MaxSweeps, int, most_sweeps, value > 0 ? value : DEFAULT_SWEEPS)                 \
    SETTER(name, SortEig, int, sorted, value != 0)

DEFINE(Syevj, syevj)
DEFINE(Gesvdj, gesvdj)
