/* A queue is a Metal command queue with at most one open command buffer, its batch.
 *
 * Buffers are untracked, so Metal orders nothing but the dispatches of one serial encoder. One
 * fence, which each encoder waits for first and updates last, orders the rest. The GPU never waits
 * for the host or for another queue: Metal fails a command buffer whose wait lasts five seconds.
 */
#ifndef CUPEL_DEVICE_METAL_QUEUE_H
#define CUPEL_DEVICE_METAL_QUEUE_H

#include "device/metal/metal.h"

/* What a batch has been charged for one pipeline. */
typedef struct {
    MetalPipeline *pipeline;
    double threads, seconds;
} Charge;

typedef struct {
    double *finish_time;
    double submitted;
} Stamp;

/* Room for bindings that are too large for setBytes. */
typedef struct {
    Id buffer;
    uint8_t *contents;
    size_t size, used;
} Upload;

typedef struct Batch {
    struct Batch *next;
    Arena arena; /* holds the batch itself */
    Id commands;
    uint64_t value; /* what the queue has reached once this and all earlier batches are done */
    unsigned command_count;
    double committed, estimated_seconds;
    LIST(Charge) charges;
    LIST(Stamp) stamps;
    LIST(Upload) uploads;
} Batch;

typedef enum { ENCODER_COMPUTE, ENCODER_BLIT } EncoderKind;

struct MetalQueue {
    MetalDevice *device;
    MetalQueue *next;
    Id object, fence;
    pthread_mutex_t lock; /* guards the rest */

    Batch *open;
    Id encoder;
    EncoderKind encoder_kind;
    const MetalPipeline *bound;
    uint64_t declared;
    uint32_t threadgroup_bytes;
    bool fence_updated;

    Batch *oldest, *newest; /* committed, and not yet seen to be done */
    uint64_t value, reached;
    double finish_time;
    DeviceError failure;
    Arena arena;
    LIST(Upload) spare_uploads;
};

static inline MetalQueue *metal_queue(DeviceQueue *queue)
{
    return (MetalQueue *)queue;
}

/* queue.c */
bool metal_queue_create(Device *device, DeviceQueue **queue, DeviceError *error);
void metal_queue_destroy(DeviceQueue *queue);
bool metal_submit(DeviceQueue *queue, uint64_t *value, double *finish_time, DeviceError *error);
bool metal_wait(DeviceQueue *queue, uint64_t value, DeviceError *error);
bool metal_poll(DeviceQueue *queue, uint64_t *reached, DeviceError *error);
/* Submits and waits. */
bool metal_finish(DeviceQueue *queue, DeviceError *error);
void metal_queues_drain(MetalDevice *device);

/* batch.c. All need the queue's lock and a pool. */

/* The encoder for one more command, or nil. Each command ends with batch_end_command. */
Id batch_encoder(MetalQueue *queue, EncoderKind kind, DeviceError *error);
void batch_end_encoder(MetalQueue *queue);
void batch_end_command(MetalQueue *queue);
/* Room that lasts as long as the open batch, at `used` - `size` in the result. */
Upload *batch_upload(MetalQueue *queue, size_t size, DeviceError *error);
void batch_commit(MetalQueue *queue);
/* Accounts for the batches that are done, oldest first. */
void batch_retire(MetalQueue *queue);
bool batch_commands_are_done(Id commands);
void batch_release_upload(MetalDevice *device, Upload upload);
/* The clock of a command buffer's GPU times, in seconds. */
double metal_now(void);

/* pacing.c: keeping each command buffer short enough for the watchdog. */
void pacing_start(MetalPipeline *pipeline);
/* How many threadgroups one dispatch should have at most. */
uint64_t pacing_group_limit(const MetalPipeline *pipeline);
bool pacing_fits(const Batch *batch, const MetalPipeline *pipeline, uint64_t groups);
void pacing_charge(Batch *batch, MetalPipeline *pipeline, uint64_t groups);
void pacing_learn(const Batch *batch, double seconds);

/* dispatch.c and transfer.c */
bool metal_dispatch(DeviceQueue *queue, const DeviceDispatch *dispatch, DeviceError *error);
bool metal_copy(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                uint64_t from_offset, uint64_t size, DeviceError *error);
bool metal_fill(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                uint8_t value, DeviceError *error);

#endif
