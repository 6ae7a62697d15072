#include "runtime/copy.h"
#include "runtime/observe/shadow.h"
#include "runtime/profile/activity.h"
#include "runtime/region.h"
#include "runtime/work.h"

#include <string.h>

enum { PATTERN_BYTES = 4096 };

typedef struct {
    Region region;
    Shape shape;
    uint8_t value;
    /* A device fills with one byte. A wider value is copied from here, and then doubled. */
    const Allocation *pattern;
} LocatedFill;

Fill fill_linear(uint64_t address, uint32_t value, uint32_t element_bytes, uint64_t count)
{
    return (Fill){.address = address,
                  .width = count,
                  .height = 1,
                  .depth = 1,
                  .value = value,
                  .element_bytes = element_bytes};
}

static bool is_empty(const Fill *fill)
{
    return shape_is_empty((Shape){fill->width, fill->height, fill->depth});
}

static cudaError_t locate(const Fill *fill, LocatedFill *located)
{
    uint64_t size = fill->element_bytes;
    Shape shape = {.height = fill->height, .depth = fill->depth};
    if ((size != 1 && size != 2 && size != 4) || fill->address % size ||
        (fill->height > 1 && fill->pitch % size) ||
        __builtin_mul_overflow(fill->width, size, &shape.width))
        return cudaErrorInvalidValue;
    *located = (LocatedFill){.value = (uint8_t)fill->value};
    CopySide side = {fill->address, fill->pitch, fill->slice_pitch, true};
    if (region_locate(side, shape, &located->region) != cudaSuccess)
        return cudaErrorInvalidValue;
    located->shape = region_merge_rows(shape, &located->region, &located->region);
    return cudaSuccess;
}

cudaError_t fill_check(const Fill *fill)
{
    LocatedFill located;
    return is_empty(fill) ? cudaSuccess : locate(fill, &located);
}

static cudaError_t encode_row(Stream *stream, const LocatedFill *fill, uint64_t start)
{
    const DeviceFunctions *device = runtime.device->functions;
    const Allocation *pattern = fill->pattern;
    DeviceBuffer *buffer = fill->region.buffer;
    uint64_t width = fill->shape.width;
    for (uint64_t piece, done = 0; done < width; done += piece) {
        DeviceQueue *queue;
        DeviceError error;
        bool encoded;
        TRY(stream_begin_command(stream, &queue));
        if (!pattern) {
            piece = width;
            encoded = device->fill(queue, buffer, start, piece, fill->value, &error);
        } else if (!done) {
            piece = pattern->size;
            encoded =
                device->copy(queue, buffer, start, pattern->buffer, pattern->offset, piece, &error);
        } else {
            piece = smaller(done, width - done);
            encoded = device->copy(queue, buffer, start + done, buffer, start, piece, &error);
        }
        if (!encoded)
            return runtime_report_device(&error);
    }
    return shadow_encode_copy(stream, buffer->pointer + start, 0, width);
}

static cudaError_t run(Stream *stream, void *data)
{
    const LocatedFill *fill = data;
    for (uint64_t row = 0; row < fill->shape.height * fill->shape.depth; row++)
        TRY(encode_row(stream, fill,
                       fill->region.offset + region_row(&fill->region, fill->shape, row)));
    return cudaSuccess;
}

static bool bytes_are_equal(const Fill *fill)
{
    for (uint32_t i = 1; i < fill->element_bytes; i++)
        if ((uint8_t)(fill->value >> (8 * i)) != (uint8_t)fill->value)
            return false;
    return true;
}

cudaError_t fill_enqueue(Stream *stream, const Fill *fill)
{
    LocatedFill located;
    if (is_empty(fill))
        return cudaSuccess;
    TRY(locate(fill, &located));
    Operation operation = {run, NULL, &located, sizeof located, RUN_ENCODES};
    Shape shape = located.shape;
    Activity activity = {.transfer = "fill", .bytes = shape.width * shape.height * shape.depth};
    if (bytes_are_equal(fill))
        return activity_enqueue(stream, operation, &activity);

    Allocation *pattern;
    TRY(memory_allocate(stream->handle.context, MEMORY_PINNED,
                        smaller(located.shape.width, PATTERN_BYTES), &pattern));
    for (uint64_t i = 0; i < pattern->size; i += fill->element_bytes)
        memcpy(pattern->host + i, &fill->value, fill->element_bytes);
    located.pattern = pattern;
    cudaError_t status = activity_enqueue(stream, operation, &activity);
    stream_release_later(stream, pattern);
    return status;
}

/* As in CUDA, even the blocking form waits only where the host could see the memory. */
cudaError_t fill_submit(const Fill *fill, Order order)
{
    Stream *stream;
    LocatedFill located;
    TRY(stream_find(order.stream, &stream));
    if (is_empty(fill))
        return cudaSuccess;
    TRY(locate(fill, &located));
    TRY(work_submit_to(stream, &(Work){.type = cudaGraphNodeTypeMemset, .fill = *fill}));
    return !order.asynchronous && located.region.host ? stream_synchronize(order.stream)
                                                      : cudaSuccess;
}
