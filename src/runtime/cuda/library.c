/* The driver API: starting, errors, and finding entry points. */
#include "runtime/cuda/driver.h"
#include "runtime/profile/session.h"
#include "support/text.h"

#include <dlfcn.h>
#include <stdio.h>

typedef struct {
    CUresult code;
    const char *name, *description;
} ErrorText;

static const ErrorText errors[] = {
    {CUDA_SUCCESS, "CUDA_SUCCESS", "no error"},
#define CUPEL_RUNTIME_ERROR(code, name, description)
#define CUPEL_ERROR(code, name, driver_name, description) \
    {CUDA_ERROR_##driver_name, "CUDA_ERROR_" #driver_name, description},
#include <cupel/errors.def>
};

static const struct {
    const char *name;
    int since;
    const char *symbol;
} versions[] = {
#define VERSION(name, since, symbol) {#name, since, #symbol},
#include "runtime/cuda/versions.def"
#undef VERSION
};

static const ErrorText *find_error(int code)
{
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if ((int)errors[i].code == code)
            return &errors[i];
    return NULL;
}

/* The codes that only the runtime API has are all about bad arguments. */
CUresult driver_result(cudaError_t status)
{
    if (status == cudaErrorInvalidDeviceFunction)
        return CUDA_ERROR_INVALID_HANDLE;
    return find_error(status) ? (CUresult)status : CUDA_ERROR_INVALID_VALUE;
}

static cudaError_t meet(ApiNeed need)
{
    if (need == NEEDS_NOTHING)
        return cudaSuccess;
    if (!runtime.device)
        return cudaErrorInitializationError;
    TRY(runtime_open());
    if (need == NEEDS_DEVICE)
        return cudaSuccess;
    Context *context = context_current();
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    if (!context)
        return cudaErrorDeviceUninitialized;
    if (!context_is_valid(context))
        return cudaErrorContextIsDestroyed;
    TRY(context_activate(context));
    return context->failure;
}

bool driver_enter(ApiNeed need)
{
    return api_enter(NEEDS_NOTHING) && api_passes(meet(need));
}

CUresult cuInit(unsigned flags)
{
    return DRIVER_WITH(NEEDS_NOTHING, flags ? cudaErrorInvalidValue : runtime_open());
}

CUresult cuDriverGetVersion(int *version)
{
    return driver_result(API_RESULT(version, CUDA_VERSION));
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    const ErrorText *text = find_error(error);
    return driver_result(API_THEN(API_RESULT(name, text ? text->name : NULL), API_REQUIRE(text)));
}

CUresult cuGetErrorString(CUresult error, const char **description)
{
    const ErrorText *text = find_error(error);
    return driver_result(
        API_THEN(API_RESULT(description, text ? text->description : NULL), API_REQUIRE(text)));
}

/* As in CUDA, these do nothing while no profiler is attached. */
CUresult cuProfilerStart(void)
{
    return DRIVER(profile_switch(true));
}

CUresult cuProfilerStop(void)
{
    return DRIVER(profile_switch(false));
}

CUresult cuGetExportTable(const void **table, const CUuuid *id)
{
    (void)table, (void)id;
    return runtime_report(CUDA_ERROR_NOT_SUPPORTED,
                          "cuGetExportTable is not supported. Only NVIDIA's own libraries call it, "
                          "so this program probably holds NVIDIA's static runtime; rebuild it with "
                          "cupel's nvcc, or link it with -cudart shared");
}

/* NULL if the name is newer than the version. */
static const char *choose_symbol(const char *name, int version)
{
    const char *symbol = NULL;
    bool listed = false;
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (!string_equals(name, versions[i].name))
            continue;
        listed = true;
        if (versions[i].since <= version)
            symbol = versions[i].symbol;
    }
    return listed ? symbol : name;
}

/* Looks in this library alone: the nvidia device has NVIDIA's, with the same names, open too. */
static void *find_own_symbol(const char *symbol, const char *suffix)
{
    Dl_info own;
    char name[128];
    snprintf(name, sizeof name, "%s%s", symbol, suffix);
    void *library = dladdr(versions, &own) ? dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = library ? dlsym(library, name) : NULL;
    if (library)
        dlclose(library);
    return function;
}

static void *find_entry_point(const char *symbol, bool per_thread)
{
    if (!string_starts_with(symbol, "cu") || symbol[2] < 'A' || symbol[2] > 'Z')
        return NULL;
    void *function = per_thread ? find_own_symbol(symbol, "_ptsz") : NULL;
    if (per_thread && !function)
        function = find_own_symbol(symbol, "_ptds");
    return function ? function : find_own_symbol(symbol, "");
}

CUresult cuGetProcAddress(const char *symbol, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *result)
{
    if (!symbol || !function || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    const char *chosen = choose_symbol(symbol, version);
    *function =
        chosen ? find_entry_point(chosen, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
               : NULL;
    if (result && !chosen)
        *result = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
    else if (result)
        *result = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *result)
{
    CUdriverProcAddressQueryResult found;
    if (cuGetProcAddress(symbol, function, (int)version, flags, &found) != CUDA_SUCCESS)
        return api_remember(cudaErrorInvalidValue);
    if (result)
        *result = (enum cudaDriverEntryPointQueryResult)found;
    return RUNTIME_WITH(NEEDS_DEVICE, cudaSuccess);
}

cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *result)
{
    return cudaGetDriverEntryPointByVersion(symbol, function, CUDART_VERSION, flags, result);
}
