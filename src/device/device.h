/* The one interface between the runtime and a device. It has Metal's shape: buffers with GPU
 * addresses, pipelines from MSL, and queues of dispatches and copies that count their progress.
 * Streams, graphs, allocation and CUDA's errors are written once, above it.
 *
 * Every function may be called from any thread, but one thread at a time encodes to a queue.
 * A function that fails fills in `error`, acquires nothing and leaves the device usable.
 */
#ifndef CUPEL_DEVICE_DEVICE_H
#define CUPEL_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    DEVICE_OK,
    DEVICE_UNAVAILABLE,
    DEVICE_OUT_OF_MEMORY,
    DEVICE_UNSUPPORTED, /* such as a kernel that needs a newer macOS */
    DEVICE_COMPILE_FAILED,
    DEVICE_OUT_OF_RESOURCES, /* the pipeline cannot run so many threads */
    DEVICE_ILLEGAL_ADDRESS,
    DEVICE_MISALIGNED_ADDRESS,
    DEVICE_TIMEOUT,
    DEVICE_FAILED,
} DeviceStatus;

typedef struct {
    DeviceStatus status;
    char message[2048]; /* for the user, with the driver's own words where it has any */
} DeviceError;

/* Fills in the error, and returns false. */
bool device_fail(DeviceError *error, DeviceStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct {
    char name[128];
    uint64_t memory_bytes; /* the most to allocate; device_open applies CUPEL_MEM_FRACTION */
    uint64_t max_buffer_bytes;
    /* A GPU address is its CUDA pointer plus this multiple of 2^32. */
    uint64_t address_offset;
    uint32_t page_bytes;
    uint32_t core_count;
    uint32_t language; /* the newest MSL that it compiles: 310, 320, 400 */
    /* Whether a host-visible buffer's `host` equals its `pointer`. If not, `pointer_note` says why.
     */
    bool one_pointer;
    const char *pointer_note;
    bool integrated; /* it shares the host's memory */
} DeviceInfo;

typedef enum {
    BUFFER_DEVICE,   /* reached by kernels and copies only */
    BUFFER_HOST,     /* reached by the host too, between submissions */
    BUFFER_WRAPPED,  /* the caller's own pages; `pointer` may differ from `host` */
    BUFFER_RESERVED, /* only addresses, for buffer_map */
} BufferKind;

/* Each device extends these structs with its own members. */
typedef struct {
    uint64_t
        pointer; /* the CUDA pointer: page aligned, and never a live host address by accident */
    uint64_t size;
    void *host; /* NULL for BUFFER_DEVICE */
} DeviceBuffer;

typedef struct DevicePipeline DevicePipeline;
typedef struct DeviceQueue DeviceQueue;
typedef struct DeviceRecording DeviceRecording;
typedef struct DeviceFunctions DeviceFunctions;

typedef struct {
    const DeviceFunctions *functions;
    DeviceInfo info;
} Device;

/* Receives a kernel's calls of cu::observe, on the cpu device. One thread runs a whole group. */
typedef struct DeviceObserver {
    /* Gives what the other two know the group by. `arguments` is
     * binding 0, and a threadgroup address is an offset from `window`. */
    void *(*start)(const struct DeviceObserver *observer, const void *arguments, uint8_t *window);
    /* Fails to end the dispatch at once. */
    bool (*observe)(void *group, uint32_t word, uint64_t a, uint64_t b, DeviceError *error);
    void (*finish)(void *group, bool completed);
    bool in_order; /* one thread runs all groups */
} DeviceObserver;

typedef struct {
    const char *source; /* MSL */
    const char *entry;
    uint32_t language;
    const uint32_t *constants; /* the `uint` function constants, from index 0 */
    uint32_t constant_count;
    uint32_t threads[3];            /* the threadgroup shape of every dispatch */
    bool flush_subnormals;          /* wanted, not merely allowed */
    bool generated;                 /* cupel wrote the source, so mslc's policy applies to it */
    const DeviceObserver *observer; /* or NULL; it outlives the pipeline */
} PipelineDescription;

/* Either bytes, which are copied at once and bound as `constant`, or a place in a buffer. */
typedef struct {
    const void *bytes;
    size_t size;
    DeviceBuffer *buffer;
    uint64_t offset;
} DeviceBinding;

typedef struct {
    DevicePipeline *pipeline;
    uint32_t groups[3];
    const DeviceBinding *bindings; /* for [[buffer(0)]] onwards */
    uint32_t binding_count;
    uint32_t
        threadgroup_bytes; /* for [[threadgroup(0)]]; a multiple of 16, or 0 if there is none */
    /* If set, the device may run the grid as several dispatches in order, adding each part's
     * first group to the three 32-bit words at `origin_offset` in binding 0's bytes. */
    bool splittable;
    uint32_t origin_offset;
    /* Groups may wait for groups that have started, which must therefore keep running. */
    bool groups_wait;
} DeviceDispatch;

/* A queue runs its commands one after another, each seeing what the earlier ones wrote. Queues
 * run independently; the runtime orders them by holding commands back on the host. */
struct DeviceFunctions {
    /* Everything made from the device has been destroyed by then. */
    void (*close)(Device *device);
    /* Whether groups that have started keep running while others spin. May run a probe. */
    bool (*groups_make_progress)(Device *device);

    /* Kernels may use every live buffer by its address. The size is a multiple of the page size,
     * as is `pages`, which is NULL unless wrapping. Contents start undefined. A buffer is
     * destroyed only when no unfinished command uses it. */
    bool (*buffer_create)(Device *device, BufferKind kind, uint64_t size, void *pages,
                          DeviceBuffer **buffer, DeviceError *error);
    void (*buffer_destroy)(Device *device, DeviceBuffer *buffer);
    /* Immediate copies from and to any host memory. No unfinished command uses the range. */
    bool (*buffer_write)(Device *device, DeviceBuffer *buffer, uint64_t offset, const void *data,
                         uint64_t size, DeviceError *error);
    bool (*buffer_read)(Device *device, DeviceBuffer *buffer, uint64_t offset, void *data,
                        uint64_t size, DeviceError *error);

    /* These two are NULL unless the device can choose the pages behind an address. The first makes
     * whole pages of a reserved buffer show the start of a file, or for -1 nothing. The second
     * moves an unused BUFFER_DEVICE to a file, which the buffer owns, if it has none yet. */
    bool (*buffer_map)(DeviceBuffer *buffer, uint64_t offset, uint64_t size, int file,
                       DeviceError *error);
    bool (*buffer_share)(DeviceBuffer *buffer, int *file, DeviceError *error);

    /* `origin` says where the code came from, for CUPEL_TRACE: "cache", "compiled" or
     * "precompiled". */
    bool (*pipeline_create)(Device *device, const PipelineDescription *description,
                            DevicePipeline **pipeline, const char **origin, DeviceError *error);
    void (*pipeline_destroy)(Device *device, DevicePipeline *pipeline);

    bool (*queue_create)(Device *device, DeviceQueue **queue, DeviceError *error);
    /* Waits for what was submitted. */
    void (*queue_destroy)(DeviceQueue *queue);

    /* Commands take any size above 0 and any alignment; a copy's ranges do not overlap. The device
     * batches them, and may start them at any time up to the next submit. */
    bool (*dispatch)(DeviceQueue *queue, const DeviceDispatch *dispatch, DeviceError *error);
    bool (*copy)(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                 uint64_t from_offset, uint64_t size, DeviceError *error);
    bool (*fill)(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                 uint8_t value, DeviceError *error);
    /* NULL but on the cpu device. Calls a function with a copy of `data`, as a command. */
    bool (*call)(DeviceQueue *queue, void (*function)(const void *data), const void *data,
                 size_t size, DeviceError *error);

    /* These three are NULL unless the device runs a recorded series of dispatches faster than it
     * does the dispatches themselves. A replay is one command. A recording may be destroyed while
     * it runs, and after its pipelines. */
    bool (*recording_create)(Device *device, const DeviceDispatch *dispatches, size_t count,
                             DeviceRecording **recording, DeviceError *error);
    void (*recording_destroy)(Device *device, DeviceRecording *recording);
    bool (*replay)(DeviceQueue *queue, DeviceRecording *recording, DeviceError *error);

    /* Starts everything encoded so far, and gives the value that the queue's counter reaches
     * when that is done. Values rise. `finish_time`, if not NULL, receives the device's clock in
     * seconds at that moment; it is written before a wait or poll reports the value. */
    bool (*submit)(DeviceQueue *queue, uint64_t *value, double *finish_time, DeviceError *error);
    /* Both may run beside encoding. They fail, from then on, once a command has failed. */
    bool (*wait)(DeviceQueue *queue, uint64_t value, DeviceError *error);
    bool (*poll)(DeviceQueue *queue, uint64_t *reached, DeviceError *error);

    /* NULL unless the device can write a trace of its commands for a debugger. */
    bool (*capture_start)(Device *device, const char *path, DeviceError *error);
    void (*capture_stop)(Device *device);
};

/* Opens the device that CUPEL_DEVICE names, or the platform's default. There is no fallback. */
bool device_open(Device **device, DeviceError *error);
/* "metal", "cpu" or "nvidia": the name that device_open goes by, whether valid or not. */
const char *device_chosen_name(void);

bool cpu_device_open(Device **device, DeviceError *error);
bool metal_device_open(Device **device, DeviceError *error);
bool nvidia_device_open(Device **device, DeviceError *error);

#endif
