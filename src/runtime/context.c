#include "runtime/context.h"

#include "runtime/memory.h"
#include "runtime/observe/shadow.h"
#include "runtime/pool.h"
#include "runtime/stream.h"

#include <string.h>

enum { MAX_STACK_BYTES = 512 << 10 };

_Thread_local Thread this_thread;

static TAILQ_HEAD(, CUctx_st) contexts = TAILQ_HEAD_INITIALIZER(contexts);
static Context *primaries[MAX_DEVICES];

static void destroy(void *context)
{
    context_destroy(context);
}

static const HandleType context_type = {sizeof(Context), destroy};

/* The printf buffer and the heap are the services' to size. */
static const size_t default_limits[LIMIT_COUNT] = {
    [cudaLimitStackSize] = DEFAULT_STACK_BYTES,
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
};

static const struct {
    cudaError_t status;
    const char *explanation; /* NULL where the code says it all */
} faults[] = {
    [FAULT_TRAP] = {cudaErrorLaunchFailure, NULL},
    [FAULT_ASSERT] = {cudaErrorAssert, NULL},
    [FAULT_STACK_OVERFLOW] = {cudaErrorIllegalAddress,
                              "a kernel overflowed its stack; raise cudaLimitStackSize"},
    [FAULT_BAD_FUNCTION_POINTER] = {cudaErrorInvalidPc,
                                    "a kernel called through a pointer that is no function's"},
    [FAULT_SPIN_TIMEOUT] = {cudaErrorLaunchTimeout,
                            "a kernel kept waiting for a thread that could not run beside it"},
    [FAULT_ILLEGAL_ADDRESS] = {cudaErrorIllegalAddress, NULL},
};

Context *context_current(void)
{
    return this_thread.depth ? this_thread.contexts[this_thread.depth - 1] : NULL;
}

bool context_is_valid(const Context *context)
{
    return handle_is_valid(context, &context_type);
}

bool context_is_primary(const Context *context)
{
    return primaries[context->ordinal] == context;
}

void context_set_current(Context *context)
{
    if (this_thread.depth)
        this_thread.depth--;
    if (context)
        this_thread.contexts[this_thread.depth++] = context;
}

cudaError_t context_push(Context *context)
{
    if (!context_is_valid(context))
        return cudaErrorDeviceUninitialized;
    if (this_thread.depth == CONTEXT_STACK_DEPTH)
        return runtime_report(cudaErrorInvalidValue, "a thread can stack at most %d contexts",
                              CONTEXT_STACK_DEPTH);
    this_thread.contexts[this_thread.depth++] = context;
    return cudaSuccess;
}

cudaError_t context_pop(Context **popped)
{
    if (!this_thread.depth)
        return cudaErrorDeviceUninitialized;
    if (popped)
        *popped = context_current();
    this_thread.depth--;
    return cudaSuccess;
}

cudaError_t context_set_flags(Context *context, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if ((flags & ~(unsigned)cudaDeviceMask) || (schedule & (schedule - 1)))
        return cudaErrorInvalidValue;
    context->flags = flags;
    return cudaSuccess;
}

cudaError_t context_create(int ordinal, unsigned flags, Context **created)
{
    static unsigned long long last_id;
    TRY(runtime_check_ordinal(ordinal));
    Context *context = handle_create(&context_type, 0, NULL);
    if (!context)
        return cudaErrorMemoryAllocation;
    TAILQ_INSERT_TAIL(&contexts, context, link);
    TAILQ_INIT(&context->handles);
    TAILQ_INIT(&context->allocations);
    context->ordinal = ordinal;
    context->id = ++last_id;
    cudaError_t status = context_set_flags(context, flags);
    if (status != cudaSuccess)
        context_destroy(context);
    else
        *created = context;
    return status;
}

cudaError_t context_primary(int ordinal, Context **context)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!primaries[ordinal])
        TRY(context_create(ordinal, 0, &primaries[ordinal]));
    *context = primaries[ordinal];
    return cudaSuccess;
}

static bool read_for_services(void *context, uint64_t pointer, void *data, size_t size)
{
    (void)context;
    return memory_read(pointer, data, size) == cudaSuccess;
}

cudaError_t context_activate(Context *context)
{
    if (context->services)
        return cudaSuccess;
    if (!context->legacy)
        TRY(stream_create(context, cudaStreamDefault, 0, &context->legacy));
    memcpy(context->limits, default_limits, sizeof default_limits);
    context->services = services_create(runtime.device, read_for_services, NULL);
    return context->services ? cudaSuccess : cudaErrorMemoryAllocation;
}

void context_clear(Context *context)
{
    streams_destroy_all(context);
    context->legacy = NULL;
    context_collect(context);
    handles_destroy_all(context);
    shadow_end_context(context);
    memory_release_all(context);
    services_destroy(context->services);
    context->services = NULL;
    context->failure = cudaSuccess;
    context->peers = 0;
    context->used_by_runtime = false;
}

void context_destroy(Context *context)
{
    context_clear(context);
    if (context_is_primary(context))
        primaries[context->ordinal] = NULL;
    if (context_current() == context)
        this_thread.depth--;
    TAILQ_REMOVE(&contexts, context, link);
    handle_free(context);
}

cudaError_t context_start(int ordinal, unsigned flags, Context **context)
{
    TRY(context_create(ordinal, flags, context));
    cudaError_t status = context_activate(*context);
    if (status == cudaSuccess)
        status = context_push(*context);
    if (status != cudaSuccess)
        context_destroy(*context);
    return status;
}

Context *context_next(Context *previous)
{
    return previous ? TAILQ_NEXT(previous, link) : TAILQ_FIRST(&contexts);
}

void contexts_clear_all(void)
{
    for (Context *context = NULL; (context = context_next(context));)
        context_clear(context);
}

void contexts_wait_all(void)
{
    for (Context *context = NULL; (context = context_next(context));)
        streams_wait_all(context);
}

cudaError_t context_fail(Context *context, cudaError_t status)
{
    if (context->failure == cudaSuccess)
        context->failure = status;
    return context->failure;
}

cudaError_t context_collect(Context *context)
{
    if (!context->services)
        return context->failure;
    Fault fault = services_collect(context->services, streams_are_idle(context));
    if (fault == FAULT_NONE || context->failure != cudaSuccess)
        return context->failure;
    /* A wild store can leave any number there. */
    if (fault >= COUNT_OF(faults))
        fault = FAULT_ILLEGAL_ADDRESS;
    if (faults[fault].explanation)
        runtime_say("%s", faults[fault].explanation);
    return context_fail(context, faults[fault].status);
}

cudaError_t context_synchronize(Context *context)
{
    streams_wait_all(context);
    pools_release_excess();
    return context_collect(context);
}

static bool is_services_limit(enum cudaLimit limit, ServicesLimit *which)
{
    *which = limit == cudaLimitPrintfFifoSize ? SERVICES_PRINTF_BYTES : SERVICES_HEAP_BYTES;
    return limit == cudaLimitPrintfFifoSize || limit == cudaLimitMallocHeapSize;
}

cudaError_t context_get_limit(enum cudaLimit limit, size_t *value)
{
    Context *context = context_current();
    ServicesLimit which;
    if (!value)
        return cudaErrorInvalidValue;
    if ((unsigned)limit >= LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    *value = is_services_limit(limit, &which) ? services_limit(context->services, which)
                                              : context->limits[limit];
    return cudaSuccess;
}

cudaError_t context_set_limit(enum cudaLimit limit, size_t value)
{
    Context *context = context_current();
    ServicesLimit which;
    if ((unsigned)limit >= LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    if (is_services_limit(limit, &which))
        return services_set_limit(context->services, which, value) ? cudaSuccess
                                                                   : cudaErrorInvalidValue;
    if (limit == cudaLimitStackSize && value > MAX_STACK_BYTES)
        return cudaErrorInvalidValue;
    context->limits[limit] = limit == cudaLimitStackSize ? align_up(value, 16) : value;
    return cudaSuccess;
}

cudaError_t context_set_cache_preference(enum cudaFuncCache preference)
{
    if ((unsigned)preference > cudaFuncCachePreferEqual)
        return cudaErrorInvalidValue;
    context_current()->cache_preference = preference;
    return cudaSuccess;
}

/* Logical devices share one address space, so access needs only to be remembered. */
cudaError_t context_set_peer_access(int peer, bool enabled, unsigned flags)
{
    Context *context = context_current();
    TRY(runtime_check_ordinal(peer));
    if (flags)
        return cudaErrorInvalidValue;
    if (enabled && peer == context->ordinal)
        return cudaErrorInvalidDevice;
    if (enabled == ((context->peers >> peer) & 1))
        return enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
    context->peers ^= 1u << peer;
    return cudaSuccess;
}
