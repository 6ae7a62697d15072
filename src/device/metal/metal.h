/* What the files of the Metal device share. docs/metal.md gives the facts that it rests on.
 *
 * Locks are taken in the order QueueSet.lock, MetalQueue.lock, MetalMemory.lock.
 */
#ifndef CUPEL_DEVICE_METAL_METAL_H
#define CUPEL_DEVICE_METAL_METAL_H

#include "device/metal/objc.h"
#include "support/hash.h"
#include "support/map.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    METAL_PAGE_BYTES = 16384,
    METAL_MAX_THREADS = 1024,
    METAL_BUFFER_OPTIONS = MTLResourceStorageModeShared | MTLResourceHazardTrackingModeUntracked,
};

/* How a host-visible buffer comes to lie at its CUDA pointer, best first. */
typedef enum {
    MAPPING_REMAP,    /* its pages are mapped there a second time */
    MAPPING_REWRAP,   /* it is made again from pages that lie there, until Metal agrees */
    MAPPING_SEPARATE, /* it does not: the host uses another address */
    MAPPING_COUNT,
} Mapping;

typedef struct {
    DeviceBuffer base;
    Id object;
    uint64_t gpu_address;
    uint8_t *contents;
    Mapping mapping;
} MetalBuffer;

typedef struct {
    pthread_mutex_t lock; /* also held whenever Metal gives out or takes back a GPU address */
    /* The CUDA pointers of all buffers, kept from the host's other uses. Empty if refused. */
    uint64_t window, window_bytes;
    Mapping mapping;
    Id residency_set; /* nil where each encoder declares the buffers instead */
    Arena arena;
    LIST(Id) buffers;
    _Atomic uint64_t generation; /* rises with each new buffer; never 0 */
} MetalMemory;

typedef struct {
    int64_t math_mode;
    const char *math_mode_name;
    atomic_bool reported_unused;
    Digest identity; /* of the GPU and the system, whose compiler an archive depends on */
    bool use_archives;
    pthread_mutex_t lock;
    Arena arena;
    Map libraries; /* by the digest of source and language, or of a precompiled file */
    LIST(Id) owned;
} MetalCompiler;

typedef struct {
    Id state;
    MTLSize threads;
    uint32_t threadgroup_bytes_left;
    _Atomic float seconds_per_thread; /* an estimate, for staying under the watchdog */
} MetalPipeline;

typedef struct MetalQueue MetalQueue;

typedef struct {
    pthread_mutex_t lock;
    MetalQueue *first;
} QueueSet;

typedef enum { PROGRESS_NOT_MADE, PROGRESS_MADE, PROGRESS_UNKNOWN } Progress;

typedef struct {
    Device base;
    Id object;
    MetalMemory memory;
    MetalCompiler compiler;
    QueueSet queues;
    char pointer_note[256];
    pthread_mutex_t helpers_lock; /* guards what follows, which is made at first use */
    DevicePipeline *mover;
    Progress progress;
} MetalDevice;

static inline MetalDevice *metal_device(Device *device)
{
    return (MetalDevice *)device;
}
static inline MetalBuffer *metal_buffer(DeviceBuffer *buffer)
{
    return (MetalBuffer *)buffer;
}
static inline MetalPipeline *metal_pipeline(DevicePipeline *pipeline)
{
    return (MetalPipeline *)pipeline;
}

/* device.c. The index of CUPEL_<name>'s value among the choices; an unset one is left alone. */
bool metal_setting_choice(const char *name, const char *const *choices, int count, int *choice,
                          DeviceError *error);

/* addresses.c. Placing and releasing need the memory's lock. */
bool metal_window_open(MetalDevice *device, DeviceError *error);
void metal_window_close(MetalDevice *device);
bool metal_place_buffer(MetalDevice *device, MetalBuffer *buffer, BufferKind kind, void *pages,
                        DeviceError *error);
void metal_release_buffer(MetalBuffer *buffer);

/* buffer.c */
bool metal_memory_open(MetalDevice *device, DeviceError *error);
void metal_memory_close(MetalDevice *device);
bool metal_buffer_create(Device *device, BufferKind kind, uint64_t size, void *pages,
                         DeviceBuffer **buffer, DeviceError *error);
void metal_buffer_destroy(Device *device, DeviceBuffer *buffer);
/* Lets the encoder's kernels reach every buffer. `declared` is 0 for a new encoder. */
void metal_declare_buffers(MetalMemory *memory, Id encoder, uint64_t *declared);

/* pipeline.c */
bool metal_compiler_open(MetalDevice *device, DeviceError *error);
void metal_compiler_close(MetalDevice *device);
bool metal_pipeline_create(Device *device, const PipelineDescription *description,
                           DevicePipeline **pipeline, const char **origin, DeviceError *error);
void metal_pipeline_destroy(Device *device, DevicePipeline *pipeline);
/* One of the device's own kernels, which have no function constants. */
bool metal_helper_pipeline(MetalDevice *device, const char *source, const char *entry,
                           uint32_t threads, DevicePipeline **pipeline, DeviceError *error);

/* The device owns a library once it is kept. Both give nil for none. */
Id metal_known_library(MetalCompiler *compiler, Digest key);
Id metal_keep_library(MetalCompiler *compiler, Digest key, Id library);

/* precompiled.c. The kernel's library in CUPEL_METALLIB_DIR, with its name there and the file's
 * digest. Where that folder is set and of no use, the user is told why. */
Id metal_find_precompiled(Arena *arena, MetalDevice *device, const PipelineDescription *kernel,
                          const char **function, Digest *contents);
void metal_report_unused(MetalDevice *device, const PipelineDescription *kernel,
                         const char *reason);

/* archive.c: compiled pipelines on disk. Any failure is a miss. */
Id metal_archive_load(MetalDevice *device, Digest key, Id recipe);
void metal_archive_store(MetalDevice *device, Digest key, Id recipe);

/* capture.c */
bool metal_capture_start(Device *device, const char *path, DeviceError *error);
void metal_capture_stop(Device *device);

/* probes.c. The first settles the mapping, and fails if kernels cannot follow pointers at all. */
bool metal_prove_pointers(MetalDevice *device, DeviceError *error);
bool metal_groups_make_progress(Device *device);

#endif
