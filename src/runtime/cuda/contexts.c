/* The driver API: devices and contexts. */
#include "runtime/capture.h"
#include "runtime/cuda/driver.h"
#include "runtime/properties.h"

#include <stdio.h>

enum { CONTEXT_API_VERSION = 3020 };

#define WITH_PROPERTIES(device, properties, call) \
    DRIVER_WITHOUT_CONTEXT(API_THEN(properties_get(device, &(properties)), call))
/* Evaluates the call with `context` checked, or set to the current one if it is NULL. */
#define WITH_CONTEXT(context, call) DRIVER_WITHOUT_CONTEXT(API_THEN(resolve(&(context)), call))
#define WITH_PRIMARY(device, context, call) \
    DRIVER_WITHOUT_CONTEXT(API_THEN(context_primary(device, &(context)), call))

static cudaError_t resolve(Context **context)
{
    if (!*context)
        *context = context_current();
    return context_is_valid(*context) ? cudaSuccess : cudaErrorDeviceUninitialized;
}

static CUdevprop summarise(const struct cudaDeviceProp *full)
{
    CUdevprop summary = {
        .maxThreadsPerBlock = full->maxThreadsPerBlock,
        .sharedMemPerBlock = (int)full->sharedMemPerBlock,
        .totalConstantMemory = (int)full->totalConstMem,
        .SIMDWidth = full->warpSize,
        .memPitch = (int)full->memPitch,
        .regsPerBlock = full->regsPerBlock,
        .clockRate = full->clockRate,
        .textureAlign = (int)full->textureAlignment,
    };
    CONVERT(summary.maxThreadsDim, full->maxThreadsDim);
    CONVERT(summary.maxGridSize, full->maxGridSize);
    return summary;
}

static cudaError_t copy_name(const char *name, char *text, int size)
{
    TRY(API_REQUIRE(text && size > 0));
    snprintf(text, (size_t)size, "%s", name);
    return cudaSuccess;
}

static cudaError_t retain(Context *context, CUcontext *result)
{
    TRY(API_RESULT(result, context));
    TRY(context_activate(context));
    context->retains++;
    return cudaSuccess;
}

static cudaError_t clear(Context *context)
{
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    if (context_is_primary(context))
        context_clear(context);
    else
        context_destroy(context);
    return cudaSuccess;
}

/* The runtime API counts as a user for as long as the context is active. */
static cudaError_t release(Context *context)
{
    if (!context->retains)
        return cudaErrorDeviceUninitialized;
    bool kept = context_is_primary(context) && context->used_by_runtime;
    return --context->retains || kept ? cudaSuccess : clear(context);
}

static cudaError_t create(CUcontext *result, const CUctxCreateParams *parameters, unsigned flags,
                          CUdevice device)
{
    Context *context;
    TRY(API_REQUIRE(result));
    if (parameters && (parameters->numExecAffinityParams || parameters->cigParams))
        return runtime_unsupported("a context with execution affinity or graphics sharing");
    TRY(context_start(device, flags, &context));
    return retain(context, result);
}

static cudaError_t set_current(Context *context)
{
    if (context && !context_is_valid(context))
        return cudaErrorDeviceUninitialized;
    context_set_current(context);
    return cudaSuccess;
}

static cudaError_t synchronize(Context *context)
{
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    TRY(capture_check_context_wait(context));
    return context_synchronize(context);
}

static cudaError_t set_peer_access(Context *peer, bool enabled, unsigned flags)
{
    if (!context_is_valid(peer))
        return cudaErrorDeviceUninitialized;
    return context_set_peer_access(peer->ordinal, enabled, flags);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return DRIVER_WITHOUT_CONTEXT(
        API_THEN(runtime_check_ordinal(ordinal), API_RESULT(device, ordinal)));
}

CUresult cuDeviceGetCount(int *count)
{
    return DRIVER_WITHOUT_CONTEXT(API_RESULT(count, runtime.device_count));
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    struct cudaDeviceProp properties;
    return WITH_PROPERTIES(device, properties, copy_name(properties.name, name, size));
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
    struct cudaDeviceProp properties;
    return WITH_PROPERTIES(device, properties, API_RESULT(uuid, properties.uuid));
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    struct cudaDeviceProp properties;
    return WITH_PROPERTIES(device, properties, API_RESULT(bytes, properties.totalGlobalMem));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
    struct cudaDeviceProp properties;
    return WITH_PROPERTIES(
        device, properties,
        API_THEN(API_RESULT(major, properties.major), API_RESULT(minor, properties.minor)));
}

CUresult cuDeviceGetProperties(CUdevprop *summary, CUdevice device)
{
    struct cudaDeviceProp properties;
    return WITH_PROPERTIES(device, properties, API_RESULT(summary, summarise(&properties)));
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(properties_get_attribute(device, attribute, value));
}

CUresult cuDeviceGetPCIBusId(char *busId, int size, CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(properties_get_bus_id(device, busId, size));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *busId)
{
    return DRIVER_WITHOUT_CONTEXT(properties_find_bus_id(busId, device));
}

CUresult cuDeviceCanAccessPeer(int *possible, CUdevice device, CUdevice peer)
{
    return DRIVER_WITHOUT_CONTEXT(properties_can_access_peer(device, peer, possible));
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer)
{
    return DRIVER_WITHOUT_CONTEXT(properties_get_peer_attribute(device, peer, attribute, value));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    Context *primary;
    return WITH_PRIMARY(device, primary, retain(primary, context));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    Context *primary;
    return WITH_PRIMARY(device, primary, release(primary));
}

CUresult cuDevicePrimaryCtxReset(CUdevice device)
{
    Context *primary;
    return WITH_PRIMARY(device, primary, clear(primary));
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active)
{
    Context *primary;
    return WITH_PRIMARY(
        device, primary,
        API_THEN(API_RESULT(flags, primary->flags), API_RESULT(active, primary->services != NULL)));
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags)
{
    Context *primary;
    return WITH_PRIMARY(device, primary, context_set_flags(primary, flags));
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                     CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(create(context, parameters, flags, device));
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    return DRIVER_WITHOUT_CONTEXT(create(context, NULL, flags, device));
}

CUresult cuCtxDestroy(CUcontext context)
{
    return DRIVER_WITHOUT_CONTEXT(context_is_valid(context) && !context_is_primary(context)
                                      ? clear(context)
                                      : cudaErrorDeviceUninitialized);
}

CUresult cuCtxAttach(CUcontext *context, unsigned flags)
{
    return DRIVER(flags ? cudaErrorInvalidValue : retain(context_current(), context));
}

CUresult cuCtxDetach(CUcontext context)
{
    return WITH_CONTEXT(context, release(context));
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    return DRIVER_WITHOUT_CONTEXT(context_push(context));
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    return DRIVER_WITHOUT_CONTEXT(context_pop(context));
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    return DRIVER_WITHOUT_CONTEXT(set_current(context));
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    return DRIVER_WITHOUT_CONTEXT(API_RESULT(context, context_current()));
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return cuCtxGetDevice_v2(device, NULL);
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    return WITH_CONTEXT(context, API_RESULT(device, context->ordinal));
}

CUresult cuCtxGetFlags(unsigned *flags)
{
    return DRIVER(API_RESULT(flags, context_current()->flags));
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id)
{
    return WITH_CONTEXT(context, API_RESULT(id, context->id));
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
    return WITH_CONTEXT(context, API_RESULT(version, CONTEXT_API_VERSION));
}

CUresult cuCtxSynchronize(void)
{
    return cuCtxSynchronize_v2(NULL);
}

CUresult cuCtxSynchronize_v2(CUcontext context)
{
    return WITH_CONTEXT(context, synchronize(context));
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    return DRIVER(context_get_limit((enum cudaLimit)limit, value));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    return DRIVER(context_set_limit((enum cudaLimit)limit, value));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *preference)
{
    return DRIVER(API_RESULT(preference, (CUfunc_cache)context_current()->cache_preference));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference)
{
    return DRIVER(context_set_cache_preference((enum cudaFuncCache)preference));
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig *banks)
{
    return DRIVER(API_RESULT(banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig banks)
{
    return DRIVER(API_REQUIRE((unsigned)banks <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    return DRIVER(stream_priority_range(least, greatest));
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    return DRIVER(set_peer_access(peer, true, flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer)
{
    return DRIVER(set_peer_access(peer, false, 0));
}
