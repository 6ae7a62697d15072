/* What turns a function of the core into an entry point: `return RUNTIME(core_function(...));`.
 * The call is evaluated under the lock, and only if what it needs is there. */
#ifndef CUPEL_RUNTIME_API_H
#define CUPEL_RUNTIME_API_H

#include "runtime/context.h"

#include <cuda_runtime_api.h>

#define EXPORT __attribute__((visibility("default")))

typedef enum {
    NEEDS_NOTHING,
    NEEDS_DEVICE,
    NEEDS_CONTEXT, /* a current one that is active and has not failed */
} ApiNeed;

/* Takes the lock. If the need is not met it returns false, and api_refusal says why. */
bool api_enter(ApiNeed need);
/* Whether the status is success. If not, api_refusal gives it. */
bool api_passes(cudaError_t status);
cudaError_t api_refusal(void);
/* Releases the lock, and returns the status. */
cudaError_t api_leave(cudaError_t status);
/* Keeps a failure for cudaGetLastError, and returns the status. Needs no lock. */
cudaError_t api_remember(cudaError_t status);
/* The current context, which becomes device 0's primary if there is none. It need not be active. */
cudaError_t api_choose_context(Context **context);

#define RUNTIME_WITH(need, call) api_remember(api_leave(api_enter(need) ? (call) : api_refusal()))
#define RUNTIME(call) RUNTIME_WITH(NEEDS_CONTEXT, call)

/* Stores a result through a pointer that the user gave. */
#define API_RESULT(pointer, value) \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

#define API_REQUIRE(condition) ((condition) ? cudaSuccess : cudaErrorInvalidValue)
/* Evaluates `second` only if `first` succeeds. */
#define API_THEN(first, second) (api_passes(first) ? (second) : api_refusal())
/* API_RESULT for a value of a stream, whose handle `stream` is resolved in place. */
#define STREAM_RESULT(stream, pointer, value) \
    API_THEN(stream_find(stream, &(stream)), API_RESULT(pointer, value))

/* Defines an entry point that uses a stream, and its twin for which stream 0 is the thread's own.
 */
#define STREAM_ENTRY(Result, wrap, name, suffix, parameters, call) \
    Result name parameters                                         \
    {                                                              \
        return wrap(call);                                         \
    }                                                              \
    EXPORT Result name##_##suffix parameters                       \
    {                                                              \
        this_thread.per_thread_default = true;                     \
        return wrap(call);                                         \
    }
#define RUNTIME_BLOCKING(name, parameters, call) \
    STREAM_ENTRY(cudaError_t, RUNTIME, name, ptds, parameters, call)
#define RUNTIME_IN_STREAM(name, parameters, call) \
    STREAM_ENTRY(cudaError_t, RUNTIME, name, ptsz, parameters, call)
#define RUNTIME_LAUNCHING(call) (this_thread.launching = true, RUNTIME(call))
#define RUNTIME_LAUNCH(name, parameters, call) \
    STREAM_ENTRY(cudaError_t, RUNTIME_LAUNCHING, name, ptsz, parameters, call)

#endif
