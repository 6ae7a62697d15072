/* A launch that starts an edge of CUPEL_GRAPH is held back until the next call, from whichever
 * thread. It writes device memory only, so nothing but a call could tell. */
#include "runtime/fusion/chain.h"
#include "runtime/fusion/fusion.h"
#include "runtime/stream.h"
#include "runtime/work.h"

static struct {
    Chain chain;
    Stream *stream;
    bool busy; /* a thread is at work on it, and may have stepped out of the lock */
} held;

static void acquire(void)
{
    while (held.busy)
        runtime_wait();
    held.busy = true;
}

static void release(void)
{
    held.busy = false;
    runtime_notify();
}

/* Its launches have returned, so a failure is the context's. */
static void enqueue_held(void)
{
    if (!held.chain.count)
        return;
    Launch launch;
    cudaError_t status = chain_fuse(&held.chain, &launch);
    context_fail(held.stream->handle.context,
                 status == cudaSuccess ? launch_enqueue(held.stream, &launch) : status);
    chain_clear(&held.chain);
}

void fusion_flush(void)
{
    if (!runtime.device || this_thread.in_host_function || (!held.chain.count && !held.busy))
        return;
    acquire();
    enqueue_held();
    release();
}

static bool follows_held(const Stream *stream, const Kernel *kernel)
{
    return held.chain.count && stream == held.stream &&
           fusion_is_named(held.chain.links[held.chain.count - 1].launch.function->kernel, kernel);
}

static cudaError_t take(const Launch *launch, Stream *stream, bool *taken)
{
    const Kernel *kernel = launch->function->kernel;
    bool leads = fusion_is_named(kernel, NULL);
    if (follows_held(stream, kernel))
        TRY(chain_add(&held.chain, launch, taken));
    if (!*taken) {
        enqueue_held();
        if (!leads || stream->capture || launch->function->handle.context != stream->handle.context)
            return cudaSuccess;
        TRY(stream_order_with_legacy(stream));
        held.stream = stream;
        TRY(chain_add(&held.chain, launch, taken));
    }
    cudaError_t status = leads ? chain_is_hidden(&held.chain, &leads) : cudaSuccess;
    if (!leads || status != cudaSuccess)
        enqueue_held();
    return status;
}

cudaError_t fusion_submit(const Launch *launch, cudaStream_t handle)
{
    Stream *stream;
    TRY(stream_find(handle, &stream));
    bool taken = false;
    if (fusion_settings.edges.count) {
        acquire();
        cudaError_t status = take(launch, stream, &taken);
        release();
        TRY(status);
    }
    return taken ? cudaSuccess
                 : work_submit_to(stream,
                                  &(Work){.type = cudaGraphNodeTypeKernel, .launch = *launch});
}
