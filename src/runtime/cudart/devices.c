/* The runtime API: devices. */
#include "runtime/api.h"
#include "runtime/capture.h"
#include "runtime/properties.h"
#include "runtime/stream.h"

#define WITH_DEVICE(call) RUNTIME_WITH(NEEDS_DEVICE, call)

cudaError_t cudaGetDeviceCount(int *count)
{
    if (count)
        *count = 0;
    return WITH_DEVICE(API_RESULT(count, runtime.device_count));
}

static cudaError_t get_device(int *device)
{
    Context *context = context_current();
    if (context && !context_is_valid(context))
        return cudaErrorContextIsDestroyed;
    return API_RESULT(device, context ? context->ordinal : 0);
}

cudaError_t cudaGetDevice(int *device)
{
    return WITH_DEVICE(get_device(device));
}

static cudaError_t set_device(int device)
{
    Context *context;
    TRY(context_primary(device, &context));
    context_set_current(context);
    return context_activate(context);
}

cudaError_t cudaSetDevice(int device)
{
    return WITH_DEVICE(set_device(device));
}

static cudaError_t initialise_device(int device, unsigned device_flags, unsigned flags)
{
    Context *context;
    TRY(context_primary(device, &context));
    if (flags & cudaInitDeviceFlagsAreValid)
        TRY(context_set_flags(context, device_flags));
    return context_activate(context);
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    return WITH_DEVICE(initialise_device(device, deviceFlags, flags));
}

/* All devices are alike. */
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *properties)
{
    return WITH_DEVICE(properties ? API_RESULT(device, 0) : cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    return RUNTIME(API_RESULT(flags, context_current()->flags | cudaDeviceMapHost));
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    return RUNTIME(context_set_flags(context_current(), flags));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    return WITH_DEVICE(properties_get(device, properties));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    return WITH_DEVICE(properties_get_attribute(device, attribute, value));
}

cudaError_t cudaDeviceGetPCIBusId(char *busId, int size, int device)
{
    return WITH_DEVICE(properties_get_bus_id(device, busId, size));
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *busId)
{
    return WITH_DEVICE(properties_find_bus_id(busId, device));
}

static cudaError_t synchronize(void)
{
    TRY(capture_check_context_wait(context_current()));
    return context_synchronize(context_current());
}

cudaError_t cudaDeviceSynchronize(void)
{
    return RUNTIME(synchronize());
}

static cudaError_t reset(void)
{
    int device;
    Context *context;
    if (this_thread.in_host_function)
        return cudaErrorNotPermitted;
    TRY(get_device(&device));
    TRY(context_primary(device, &context));
    context_clear(context);
    this_thread.last_error = cudaSuccess;
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    return WITH_DEVICE(reset());
}

cudaError_t cudaThreadSynchronize(void)
{
    return RUNTIME(synchronize());
}

cudaError_t cudaThreadExit(void)
{
    return WITH_DEVICE(reset());
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    return RUNTIME(context_get_limit(limit, value));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    return RUNTIME(context_set_limit(limit, value));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference)
{
    return RUNTIME(API_RESULT(preference, context_current()->cache_preference));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference)
{
    return RUNTIME(context_set_cache_preference(preference));
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks)
{
    return RUNTIME(API_RESULT(banks, cudaSharedMemBankSizeFourByte));
}

/* CUDA too ignores this where the size of banks is fixed. */
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks)
{
    return RUNTIME(API_REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return RUNTIME(stream_priority_range(least, greatest));
}

/* Access policies are hints that no device takes, so nothing persists. */
cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return RUNTIME(cudaSuccess);
}

cudaError_t cudaDeviceCanAccessPeer(int *possible, int device, int peer)
{
    return WITH_DEVICE(properties_can_access_peer(device, peer, possible));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    return RUNTIME(context_set_peer_access(peer, true, flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return RUNTIME(context_set_peer_access(peer, false, 0));
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device,
                                      int peer)
{
    return WITH_DEVICE(properties_get_peer_attribute(device, peer, attribute, value));
}
