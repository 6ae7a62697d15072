#include "runtime/runtime.h"

#include "runtime/context.h"
#include "runtime/fusion/fusion.h"
#include "runtime/heap.h"
#include "runtime/observe/shadow.h"
#include "runtime/pool.h"
#include "runtime/profile/session.h"
#include "runtime/stream.h"
#include "support/settings.h"
#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DEFAULT_ARCHITECTURE = 89, DEFAULT_NOTICE_SECONDS = 5, EXIT_PATIENCE_MILLISECONDS = 2000 };

Runtime runtime;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static bool opened;
static cudaError_t open_status;

void runtime_lock(void)
{
    pthread_mutex_lock(&lock);
}

void runtime_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void runtime_wait(void)
{
    pthread_cond_wait(&changed, &lock);
}

void runtime_notify(void)
{
    pthread_cond_broadcast(&changed);
}

bool runtime_sleep(pthread_cond_t *wake, unsigned milliseconds)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    long long nanoseconds = end.tv_nsec + milliseconds * 1000000LL;
    end.tv_sec += nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    return pthread_cond_timedwait(wake, &lock, &end) == 0;
}

void runtime_say(const char *format, ...)
{
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "cupel: %s%s", message, string_ends_with(message, "\n") ? "" : "\n");
    arena_free(&arena);
}

cudaError_t runtime_report_device(const DeviceError *error)
{
    static const cudaError_t statuses[] = {
        [DEVICE_OK] = cudaErrorUnknown,
        [DEVICE_UNAVAILABLE] = cudaErrorNoDevice,
        [DEVICE_OUT_OF_MEMORY] = cudaErrorMemoryAllocation,
        [DEVICE_UNSUPPORTED] = cudaErrorNotSupported,
        [DEVICE_COMPILE_FAILED] = cudaErrorInvalidKernelImage,
        [DEVICE_OUT_OF_RESOURCES] = cudaErrorLaunchOutOfResources,
        [DEVICE_ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
        [DEVICE_MISALIGNED_ADDRESS] = cudaErrorMisalignedAddress,
        [DEVICE_TIMEOUT] = cudaErrorLaunchTimeout,
        [DEVICE_FAILED] = cudaErrorLaunchFailure,
    };
    return runtime_report(statuses[error->status], "%s", error->message);
}

cudaError_t runtime_unsupported(const char *name)
{
    return runtime_report(cudaErrorNotSupported, "%s is not supported", name);
}

/* Leaves `value` alone where the setting is absent. */
static cudaError_t read_number(const char *name, const char *prefix, uint32_t least, uint32_t most,
                               uint32_t *value)
{
    const char *text = setting(name);
    if (!text)
        return cudaSuccess;
    char *end;
    unsigned long number =
        strtoul(text + (string_starts_with(text, prefix) ? strlen(prefix) : 0), &end, 10);
    if (*end || number < least || number > most)
        return runtime_report(cudaErrorInitializationError,
                              "CUPEL_%s is '%s', but must lie between %s%u and %s%u", name, text,
                              prefix, least, prefix, most);
    *value = (uint32_t)number;
    return cudaSuccess;
}

static cudaError_t read_settings(void)
{
    uint32_t device_count = 1;
    TRY(read_number("DEVICES", "", 1, MAX_DEVICES, &device_count));
    runtime.device_count = (int)device_count;
    runtime.architecture = DEFAULT_ARCHITECTURE;
    TRY(read_number("ARCH", "sm_", 50, 90, &runtime.architecture));
    runtime.shared_limit = runtime.architecture == 90 ? 232448 : 101376;
    TRY(read_number("SHARED_LIMIT", "", 1024, runtime.shared_limit, &runtime.shared_limit));
    runtime.compile_notice = DEFAULT_NOTICE_SECONDS;
    TRY(read_number("COMPILE_NOTICE", "", 0, 3600, &runtime.compile_notice));
    runtime.tensor_exact = setting_enabled("TENSOR_EXACT");
    runtime.trace = setting_enabled("TRACE");
    return fusion_read_settings();
}

/* As with NVIDIA's runtime, a device does not survive fork. */
static void disown_device(void)
{
    runtime.device = NULL;
    open_status = cudaErrorInitializationError;
    runtime_unlock();
}

static cudaError_t open_device(void)
{
    TRY(read_settings());
    TRY(sanitizer_open());
    DeviceError error;
    if (!device_open(&runtime.device, &error))
        return runtime_report(cudaErrorNoDevice, "%s", error.message);
    pthread_atfork(runtime_lock, runtime_unlock, disown_device);
    profile_open();
    return cudaSuccess;
}

cudaError_t runtime_open(void)
{
    if (!opened) {
        opened = true;
        open_status = open_device();
    }
    return open_status;
}

cudaError_t runtime_check_ordinal(int ordinal)
{
    return ordinal >= 0 && ordinal < runtime.device_count ? cudaSuccess : cudaErrorInvalidDevice;
}

static bool runtime_is_quiet(void)
{
    return !runtime.calls && !runtime.host_functions && streams_poll_all();
}

/* Runs after the destructors of everything that links this library, so those can still use CUDA.
 * A program may exit while a kernel or another thread goes on for ever; then it is all left to the
 * operating system. */
__attribute__((destructor)) static void runtime_close(void)
{
    runtime_lock();
    opened = true;
    open_status = cudaErrorCudartUnloading;
    if (runtime.device) {
        pthread_cond_t never = PTHREAD_COND_INITIALIZER;
        for (int i = 0; i < EXIT_PATIENCE_MILLISECONDS && !runtime_is_quiet(); i++)
            runtime_sleep(&never, 1);
        profile_close();
        if (runtime_is_quiet()) {
            contexts_clear_all();
            handles_destroy_all(NULL);
            pools_destroy_all();
            shadow_release_withheld();
            heap_trim();
            runtime.device->functions->close(runtime.device);
            runtime.device = NULL;
        }
    }
    runtime_unlock();
}
