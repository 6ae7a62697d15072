/* Streams: CUDA's ordering rules over a device's queues.
 *
 * A stream numbers its operations from 1. One that only encodes commands runs at once, on the
 * caller's thread. One that must wait (for another stream, or for the device before a host
 * function) is held on the host, with all that follows it, for the stream's own thread to run. The
 * device never waits, since Metal would time out. */
#ifndef CUPEL_RUNTIME_STREAM_H
#define CUPEL_RUNTIME_STREAM_H

#include "runtime/context.h"
#include "runtime/memory.h"

enum { MAX_SUBMISSIONS = 8 };

/* The moment when a stream has finished its first `position` operations. It holds a reference to
 * the stream. A zeroed Point has passed. */
typedef struct {
    Stream *stream;
    uint64_t position;
} Point;

/* Receives the device's clock; shared between an event and the work that it waits for. */
typedef struct Timestamp {
    unsigned references;
    double seconds;
    void (*dispose)(struct Timestamp *timestamp); /* in place of free, unless NULL */
} Timestamp;

typedef struct {
    uint64_t value;    /* of the device queue's counter */
    uint64_t position; /* that the stream has reached by then */
    Timestamp *timestamp;
} Submission;

typedef enum {
    RUN_ENCODES, /* it does not wait for the device */
    RUN_WAITS,   /* it blocks, and the caller must not */
    RUN_AWAITED, /* it blocks, and the caller would wait for it anyway */
} RunKind;

typedef struct {
    /* Skipped once the context has failed. It may enqueue, and what it enqueues runs at once. */
    cudaError_t (*run)(Stream *stream, void *data);
    /* Optional. Called once, whether or not `run` was; with no stream if enqueueing failed. */
    void (*finish)(Stream *stream, void *data);
    void *data; /* copied if the operation is held */
    size_t size;
    RunKind kind;
} Operation;

struct CUstream_st {
    Handle handle;
    TAILQ_ENTRY(CUstream_st) link;
    unsigned references;
    bool destroyed;
    unsigned flags;
    int priority;
    unsigned long long id;
    const Thread *owner; /* of a per-thread stream */
    struct cudaAccessPolicyWindow access_policy;
    enum cudaSynchronizationPolicy synchronization_policy;
    struct CaptureMember *capture;
    /* How far it has waited for the legacy stream, and the legacy stream for it. */
    uint64_t legacy_awaited, awaited_by_legacy;

    uint64_t issued, executed, completed;
    STAILQ_HEAD(, HeldOperation) held;
    const Thread *executor; /* the thread that is within an operation */
    bool has_worker, worker_asleep;
    pthread_cond_t wake;

    DeviceQueue *queue; /* made at the first command */
    unsigned unsubmitted;
    Submission submissions[MAX_SUBMISSIONS]; /* unfinished, oldest first */
    unsigned submission_count;
    unsigned waiters;
    STAILQ_HEAD(, Allocation) retiring;
    Allocation *scratch;

    Allocation *child_queue;
    struct ChildBatch *children;
    bool running_children;
};

/* stream.c: the objects */

cudaError_t stream_create(Context *context, unsigned flags, int priority, Stream **stream);
/* Its work still runs. */
cudaError_t stream_user_destroy(cudaStream_t handle);
/* Resolves the default streams' names too. */
cudaError_t stream_find(cudaStream_t handle, Stream **stream);
/* Makes what is enqueued next wait as the legacy stream's rules demand. */
cudaError_t stream_order_with_legacy(Stream *stream);
bool stream_orders_with_legacy(const Stream *stream);
cudaError_t stream_synchronize(cudaStream_t handle);
cudaError_t stream_query(cudaStream_t handle);
cudaError_t stream_priority_range(int *least, int *greatest);
cudaError_t stream_get_attribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                 cudaStreamAttrValue *value);
cudaError_t stream_set_attribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                 const cudaStreamAttrValue *value);
void stream_release(Stream *stream);
/* Frees what a destroyed stream holds. Blocks until its work is done. */
void stream_dismantle(Stream *stream);

bool streams_are_idle(const Context *context);
/* Starts all work of every context, and tells whether it has finished. */
bool streams_poll_all(void);
/* Both block. */
void streams_wait_all(Context *context);
void streams_destroy_all(Context *context);

/* schedule.c: who runs an operation, and when */

/* Returns the operation's failure if it ran at once; a later one becomes the context's. */
cudaError_t stream_enqueue(Stream *stream, Operation operation);
cudaError_t stream_enqueue_wait(Stream *stream, Point point);
/* Whether an operation enqueued now would be held. */
bool stream_is_held(const Stream *stream);
cudaError_t stream_wake_worker(Stream *stream);

/* timeline.c: progress on the device */

/* For a running operation: the queue to which it then encodes one command. May block. */
cudaError_t stream_begin_command(Stream *stream, DeviceQueue **queue);
/* Starts what has been encoded. A timestamp is optional, and counts as a command of its own. */
void stream_submit(Stream *stream, Timestamp *timestamp);
/* Blocks until all that has been encoded is done, and returns the context's failure. */
cudaError_t stream_drain(Stream *stream);
/* Call after an operation has run. */
void stream_advance(Stream *stream);
/* Releases the memory once everything enqueued so far is done. */
void stream_release_later(Stream *stream, Allocation *allocation);

/* After everything enqueued so far. */
Point point_at_end(Stream *stream);
Point point_copy(Point point);
void point_release(Point *point);
/* As far as is known without asking the device. */
bool point_has_passed(Point point);
bool point_poll(Point point);
/* Blocks. A failed context's work passes too. */
void point_wait(Point point);

void timestamp_release(Timestamp *timestamp);

#endif
