/* macOS ends a command buffer that keeps the GPU from the display for too long, and documents no
 * limit. So each pipeline has an estimate of its time for one thread, corrected from the GPU's own
 * times, and no command buffer is given more than a fraction of a second's work. */
#include "device/metal/queue.h"

#define BATCH_SECONDS 0.25

enum {
    /* What a pipeline that has not been timed is trusted with in one command buffer. */
    UNTIMED_THREADS = 1 << 22,
    /* This many fill the largest GPU, so a smaller part would take no less time. */
    SMALLEST_PART_THREADS = 1 << 18,
    /* This many fill the smallest, and a lesser dispatch is charged as if it did. */
    SMALLEST_CHARGE_THREADS = 1 << 14,
    /* A kernel's time may depend on its data, so one quick run is believed only so far. */
    LARGEST_SPEEDUP = 8,
};

static uint64_t group_threads(const MetalPipeline *pipeline)
{
    return pipeline->threads.width * pipeline->threads.height * pipeline->threads.depth;
}

static double estimate(const MetalPipeline *pipeline)
{
    return atomic_load_explicit(&pipeline->seconds_per_thread, memory_order_relaxed);
}

static double charged_threads(const MetalPipeline *pipeline, uint64_t groups)
{
    double threads = (double)groups * (double)group_threads(pipeline);
    return threads > SMALLEST_CHARGE_THREADS ? threads : SMALLEST_CHARGE_THREADS;
}

void pacing_start(MetalPipeline *pipeline)
{
    atomic_init(&pipeline->seconds_per_thread, (float)(BATCH_SECONDS / UNTIMED_THREADS));
}

uint64_t pacing_group_limit(const MetalPipeline *pipeline)
{
    double threads = BATCH_SECONDS / estimate(pipeline);
    if (threads < SMALLEST_PART_THREADS)
        threads = SMALLEST_PART_THREADS;
    /* The GPU counts each axis's threads in 32 bits. */
    return (threads < UINT32_MAX ? (uint64_t)threads : UINT32_MAX) / group_threads(pipeline);
}

bool pacing_fits(const Batch *batch, const MetalPipeline *pipeline, uint64_t groups)
{
    double seconds = charged_threads(pipeline, groups) * estimate(pipeline);
    return batch->estimated_seconds == 0 || batch->estimated_seconds + seconds <= BATCH_SECONDS;
}

void pacing_charge(Batch *batch, MetalPipeline *pipeline, uint64_t groups)
{
    size_t i = 0;
    while (i < batch->charges.count && batch->charges.items[i].pipeline != pipeline)
        i++;
    if (i == batch->charges.count)
        LIST_PUSH(&batch->arena, &batch->charges, (Charge){.pipeline = pipeline});

    double threads = charged_threads(pipeline, groups);
    double seconds = threads * estimate(pipeline);
    batch->charges.items[i].threads += threads;
    batch->charges.items[i].seconds += seconds;
    batch->estimated_seconds += seconds;
}

/* Pipelines share the time as they shared the estimate. One that is blamed for another's time
 * gets command buffers of its own, which clears it. */
void pacing_learn(const Batch *batch, double seconds)
{
    FOR_EACH (charge, batch->charges) {
        double measured = seconds * charge->seconds / batch->estimated_seconds / charge->threads;
        double least = estimate(charge->pipeline) / LARGEST_SPEEDUP;
        if (least < BATCH_SECONDS / UINT32_MAX)
            least = BATCH_SECONDS / UINT32_MAX;
        atomic_store_explicit(&charge->pipeline->seconds_per_thread,
                              (float)(measured > least ? measured : least), memory_order_relaxed);
    }
}
