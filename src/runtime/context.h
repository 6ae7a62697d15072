/* Contexts, and each thread's choice among them. The runtime API uses the thread's current context,
 * and the primary context of device 0 where there is none. */
#ifndef CUPEL_RUNTIME_CONTEXT_H
#define CUPEL_RUNTIME_CONTEXT_H

#include "runtime/handle.h"
#include "runtime/services/services.h"

enum {
    LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1,
    CONTEXT_STACK_DEPTH = 64,
    DEFAULT_STACK_BYTES = 1024,
};

typedef TAILQ_HEAD(HandleList, Handle) HandleList;

struct CUctx_st {
    Handle handle;
    TAILQ_ENTRY(CUctx_st) link;
    HandleList handles;
    TAILQ_HEAD(, Allocation) allocations;
    int ordinal;
    unsigned long long id;
    unsigned flags;
    unsigned retains;
    bool used_by_runtime;
    HostServices *services; /* NULL while the context is not active */
    Stream *legacy;
    cudaError_t failure; /* once a kernel has failed, so does every use of the context */
    size_t limits[LIMIT_COUNT];
    enum cudaFuncCache cache_preference;
    uint32_t peers; /* a bit for each device to which access is enabled */
};

typedef struct {
    Context *contexts[CONTEXT_STACK_DEPTH];
    unsigned depth;
    cudaError_t last_error;
    bool per_thread_default; /* during this call, stream 0 is the per-thread stream */
    bool launching;          /* this call is a launch, which may join those before it */
    bool in_host_function;
    enum cudaStreamCaptureMode capture_mode;
} Thread;

/* Needs no lock. */
extern _Thread_local Thread this_thread;

/* NULL if the thread has none. Within RUNTIME() and DRIVER() it has one, which is active. */
Context *context_current(void);
bool context_is_valid(const Context *context);
bool context_is_primary(const Context *context);
/* Replaces the top of the thread's stack. */
void context_set_current(Context *context);
cudaError_t context_push(Context *context);
cudaError_t context_pop(Context **popped);

/* It need not be active. */
cudaError_t context_primary(int ordinal, Context **context);
cudaError_t context_create(int ordinal, unsigned flags, Context **context);
cudaError_t context_activate(Context *context);
/* Creates a context, activates it and pushes it. A failure leaves none. */
cudaError_t context_start(int ordinal, unsigned flags, Context **context);
/* Blocks for the context's work, destroys all that it holds and forgets its failure. */
void context_clear(Context *context);
void context_destroy(Context *context);
void contexts_clear_all(void);
/* Blocks. */
void contexts_wait_all(void);
/* Starts with NULL, and ends with it. */
Context *context_next(Context *previous);

/* Makes the failure the context's, unless it has one. Returns the one that it then has. */
cudaError_t context_fail(Context *context, cudaError_t status);
/* Writes what finished kernels have printed, and returns the context's failure. Call it wherever
 * the program learns that work has finished. */
cudaError_t context_collect(Context *context);
/* Blocks. */
cudaError_t context_synchronize(Context *context);

cudaError_t context_set_flags(Context *context, unsigned flags);
cudaError_t context_get_limit(enum cudaLimit limit, size_t *value);
cudaError_t context_set_limit(enum cudaLimit limit, size_t value);
cudaError_t context_set_cache_preference(enum cudaFuncCache preference);
cudaError_t context_set_peer_access(int peer, bool enabled, unsigned flags);

#endif
