/* The state of the process: its one device, and the one lock that guards all of the runtime.
 *
 * Unless it says otherwise, every function in this folder expects the lock to be held. Whatever
 * takes long (waiting, compiling, copying, the user's functions) steps out of the lock first; such
 * a function is said to block. */
#ifndef CUPEL_RUNTIME_RUNTIME_H
#define CUPEL_RUNTIME_RUNTIME_H

#include "device/device.h"
#include "support/arena.h"

#include <driver_types.h>
#include <pthread.h>
#include <sys/queue.h>

/* Returns from the enclosing function if the call fails. */
#define TRY(call)                    \
    do {                             \
        cudaError_t tried_ = (call); \
        if (tried_ != cudaSuccess)   \
            return tried_;           \
    } while (0)

enum { MAX_DEVICES = 16 };

typedef struct CUctx_st Context;
typedef struct CUstream_st Stream;

typedef struct {
    Device *device;          /* NULL until runtime_open succeeds */
    int device_count;        /* logical devices, which all share it */
    uint32_t architecture;   /* 89 for sm_89 */
    uint32_t shared_limit;   /* the most shared memory that a block may opt in to */
    uint32_t compile_notice; /* CUPEL_COMPILE_NOTICE */
    bool trace;              /* CUPEL_TRACE */
    bool tensor_exact;       /* CUPEL_TENSOR_EXACT */
    unsigned calls;          /* entry points in progress */
    unsigned host_functions; /* in progress */
    uint64_t modules_destroyed;
} Runtime;

extern Runtime runtime;

void runtime_lock(void);
void runtime_unlock(void);
/* Blocks until another thread calls runtime_notify, or for no reason. */
void runtime_wait(void);
void runtime_notify(void);
/* Blocks until `wake` is signalled or the time is up; false in the second case. */
bool runtime_sleep(pthread_cond_t *wake, unsigned milliseconds);

/* Opens the device at the first call, and answers every later call as it did the first. */
cudaError_t runtime_open(void);
cudaError_t runtime_check_ordinal(int ordinal);

/* Tells the user on stderr what an error code alone cannot, and returns the code. */
#define runtime_report(status, ...) (runtime_say(__VA_ARGS__), (status))
void runtime_say(const char *format, ...) PRINTF_LIKE(1, 2);
cudaError_t runtime_report_device(const DeviceError *error);
/* For a call or a feature that cupel lacks. */
cudaError_t runtime_unsupported(const char *name);

static inline uint64_t address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline void *pointer_to(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

#endif
