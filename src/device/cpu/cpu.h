/* The CPU device's own state, and the parts of device.h that have files of their own. */
#ifndef CUPEL_DEVICE_CPU_CPU_H
#define CUPEL_DEVICE_CPU_CPU_H

#include "device/cpu/pool.h"

typedef struct CpuBuffer {
    DeviceBuffer base;
    bool wrapped, reserved;
    int file;               /* that it has been moved to, or -1 */
    struct CpuBuffer *next; /* in the region, by address */
} CpuBuffer;

/* Buffers lie in one reserved region, with unmapped pages between them. So a kernel that leaves a
 * buffer faults, and a pointer to the host's own memory is easy to tell. */
typedef struct {
    pthread_mutex_t lock;
    uint64_t start, size;
    CpuBuffer *buffers;
    atomic_uint wrapped_count; /* of buffers outside the region */
} CpuMemory;

typedef struct {
    Device base;
    CpuMemory memory;
    CpuPool *pool;
} CpuDevice;

struct DevicePipeline {
    CpuKernel *kernel;
};

bool cpu_memory_open(CpuMemory *memory, uint64_t capacity, DeviceError *error);
void cpu_memory_close(CpuMemory *memory);
bool cpu_buffer_create(Device *device, BufferKind kind, uint64_t size, void *pages,
                       DeviceBuffer **buffer, DeviceError *error);
bool cpu_buffer_map(DeviceBuffer *buffer, uint64_t offset, uint64_t size, int file,
                    DeviceError *error);
bool cpu_buffer_share(DeviceBuffer *buffer, int *file, DeviceError *error);
void cpu_buffer_destroy(Device *device, DeviceBuffer *buffer);

static inline uint8_t *cpu_buffer_bytes(const DeviceBuffer *buffer, uint64_t offset)
{
    return (uint8_t *)(uintptr_t)(buffer->pointer + offset);
}

bool cpu_queue_create(Device *device, DeviceQueue **queue, DeviceError *error);
void cpu_queue_destroy(DeviceQueue *queue);
bool cpu_queue_dispatch(DeviceQueue *queue, const DeviceDispatch *dispatch, DeviceError *error);
bool cpu_queue_copy(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                    uint64_t from_offset, uint64_t size, DeviceError *error);
bool cpu_queue_fill(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                    uint8_t value, DeviceError *error);
bool cpu_queue_call(DeviceQueue *queue, void (*function)(const void *data), const void *data,
                    size_t size, DeviceError *error);
bool cpu_queue_submit(DeviceQueue *queue, uint64_t *value, double *finish_time, DeviceError *error);
bool cpu_queue_wait(DeviceQueue *queue, uint64_t value, DeviceError *error);
bool cpu_queue_poll(DeviceQueue *queue, uint64_t *reached, DeviceError *error);

#endif
