#include "runtime/copy.h"

#include "runtime/array.h"
#include "runtime/capture.h"
#include "runtime/observe/shadow.h"
#include "runtime/profile/activity.h"
#include "runtime/region.h"
#include "runtime/work.h"

#include <string.h>

/* Up to this size, staging a pageable source is cheaper than waiting for the stream. */
enum { STAGING_LIMIT = 256 << 10 };

typedef struct {
    Region to, from;
    Shape shape;
} Transfer;

Copy copy_linear(uint64_t to, uint64_t from, uint64_t size)
{
    return (Copy){.to = {.address = to, .pitch = size},
                  .from = {.address = from, .pitch = size},
                  .width = size,
                  .height = 1,
                  .depth = 1};
}

cudaError_t copy_set_kind(Copy *copy, enum cudaMemcpyKind kind)
{
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if (kind != cudaMemcpyDefault &&
        ((copy->to.on_device && !to_device) || (copy->from.on_device && !from_device)))
        return cudaErrorInvalidMemcpyDirection;
    copy->to.on_device |= to_device;
    copy->from.on_device |= from_device;
    return cudaSuccess;
}

/* A position within an array counts its elements, and any other counts bytes. */
static cudaError_t read_side(cudaArray_t array, struct cudaPos position,
                             struct cudaPitchedPtr pointer, const Copy *copy, CopySide *side)
{
    if (!array == !pointer.ptr)
        return cudaErrorInvalidValue;
    if (array) {
        position.x *= array->element_bytes;
        return array_side(array, position, copy, side);
    }
    if (copy->height > 1 && pointer.pitch < copy->width)
        return cudaErrorInvalidPitchValue;
    *side = (CopySide){.pitch = pointer.pitch, .slice_pitch = pointer.pitch * pointer.ysize};
    side->address = address_of(pointer.ptr) + position.z * side->slice_pitch +
                    position.y * side->pitch + position.x;
    return cudaSuccess;
}

cudaError_t copy_from_parameters(const struct cudaMemcpy3DParms *parameters, Copy *copy)
{
    if (!parameters)
        return cudaErrorInvalidValue;
    cudaArray_t to = parameters->dstArray, from = parameters->srcArray;
    if ((to && !array_is_valid(to)) || (from && !array_is_valid(from)))
        return cudaErrorInvalidResourceHandle;
    if (to && from && to->element_bytes != from->element_bytes)
        return cudaErrorInvalidValue;
    uint64_t element_bytes = to ? to->element_bytes : from ? from->element_bytes : 1;
    *copy = (Copy){.width = parameters->extent.width * element_bytes,
                   .height = parameters->extent.height,
                   .depth = parameters->extent.depth};
    TRY(read_side(to, parameters->dstPos, parameters->dstPtr, copy, &copy->to));
    TRY(read_side(from, parameters->srcPos, parameters->srcPtr, copy, &copy->from));
    return copy_set_kind(copy, parameters->kind);
}

static struct cudaPitchedPtr write_side(CopySide side, const Copy *copy)
{
    return (struct cudaPitchedPtr){pointer_to(side.address), side.pitch, copy->width,
                                   side.slice_pitch ? side.slice_pitch / side.pitch : copy->height};
}

struct cudaMemcpy3DParms copy_to_parameters(const Copy *copy)
{
    static const enum cudaMemcpyKind kinds[2][2] = {
        {cudaMemcpyDefault, cudaMemcpyHostToDevice},
        {cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice},
    };
    return (struct cudaMemcpy3DParms){.srcPtr = write_side(copy->from, copy),
                                      .dstPtr = write_side(copy->to, copy),
                                      .extent = {copy->width, copy->height, copy->depth},
                                      .kind = kinds[copy->from.on_device][copy->to.on_device]};
}

static Shape shape_of(const Copy *copy)
{
    return (Shape){copy->width, copy->height, copy->depth};
}

static cudaError_t locate(const Copy *copy, Transfer *transfer)
{
    TRY(region_locate(copy->to, shape_of(copy), &transfer->to));
    TRY(region_locate(copy->from, shape_of(copy), &transfer->from));
    transfer->shape = region_merge_rows(shape_of(copy), &transfer->to, &transfer->from);
    return cudaSuccess;
}

cudaError_t copy_check(const Copy *copy)
{
    Transfer transfer;
    return shape_is_empty(shape_of(copy)) ? cudaSuccess : locate(copy, &transfer);
}

/* A device cannot copy between overlapping ranges, so those go in pieces as long as their distance,
 * in the order that reads each byte before writing over it. */
static cudaError_t encode_row(Stream *stream, DeviceBuffer *to, uint64_t to_offset,
                              DeviceBuffer *from, uint64_t from_offset, uint64_t size)
{
    uint64_t distance = larger(to_offset, from_offset) - smaller(to_offset, from_offset);
    uint64_t step = to == from ? smaller(distance, size) : size;
    for (uint64_t done = 0; step && done < size; done += step) {
        uint64_t piece = smaller(step, size - done);
        uint64_t start = to_offset > from_offset ? size - done - piece : done;
        DeviceQueue *queue;
        DeviceError error;
        TRY(stream_begin_command(stream, &queue));
        if (!runtime.device->functions->copy(queue, to, to_offset + start, from,
                                             from_offset + start, piece, &error))
            return runtime_report_device(&error);
        TRY(shadow_encode_copy(stream, to->pointer + to_offset + start,
                               from->pointer + from_offset + start, piece));
    }
    return cudaSuccess;
}

static cudaError_t run_on_device(Stream *stream, void *data)
{
    const Transfer *transfer = data;
    const Region *to = &transfer->to, *from = &transfer->from;
    Shape shape = transfer->shape;
    for (uint64_t row = 0; row < shape.height * shape.depth; row++)
        TRY(encode_row(stream, to->buffer, to->offset + region_row(to, shape, row), from->buffer,
                       from->offset + region_row(from, shape, row), shape.width));
    return cudaSuccess;
}

/* Needs no lock. At least one side is the host's. */
static bool transfer_now(const Transfer *transfer, DeviceError *error)
{
    Device *device = runtime.device;
    const Region *to = &transfer->to, *from = &transfer->from;
    Shape shape = transfer->shape;
    bool succeeded = true;
    for (uint64_t row = 0; succeeded && row < shape.height * shape.depth; row++) {
        uint64_t to_row = region_row(to, shape, row), from_row = region_row(from, shape, row);
        if (!to->host)
            shadow_copy(to->buffer->pointer + to->offset + to_row, 0, shape.width);
        if (to->host && from->host)
            memmove(to->host + to_row, from->host + from_row, shape.width);
        else if (from->host)
            succeeded = device->functions->buffer_write(device, to->buffer, to->offset + to_row,
                                                        from->host + from_row, shape.width, error);
        else
            succeeded =
                device->functions->buffer_read(device, from->buffer, from->offset + from_row,
                                               to->host + to_row, shape.width, error);
    }
    return succeeded;
}

static cudaError_t run_on_host(Stream *stream, void *transfer)
{
    stream_drain(stream);
    TRY(context_collect(stream->handle.context));
    DeviceError error;
    runtime_unlock();
    bool succeeded = transfer_now(transfer, &error);
    runtime_lock();
    return succeeded ? cudaSuccess : runtime_report_device(&error);
}

static uint64_t byte_count(Shape shape)
{
    return shape.width * shape.height * shape.depth;
}

static cudaError_t enqueue(Stream *stream, Operation operation)
{
    static const char *const directions[2][2] = {
        {"copy device to device", "copy device to host"},
        {"copy host to device", "copy host to host"},
    };
    const Transfer *transfer = operation.data;
    const char *direction = directions[transfer->from.host != NULL][transfer->to.host != NULL];
    return activity_enqueue(
        stream, operation,
        &(Activity){.transfer = direction, .bytes = byte_count(transfer->shape)});
}

static cudaError_t enqueue_on_device(Stream *stream, Transfer *transfer)
{
    return enqueue(stream,
                   (Operation){run_on_device, NULL, transfer, sizeof *transfer, RUN_ENCODES});
}

static cudaError_t enqueue_on_host(Stream *stream, Transfer *transfer, RunKind kind)
{
    return enqueue(stream, (Operation){run_on_host, NULL, transfer, sizeof *transfer, kind});
}

cudaError_t copy_enqueue(Stream *stream, const Copy *copy)
{
    Transfer transfer;
    if (shape_is_empty(shape_of(copy)))
        return cudaSuccess;
    TRY(locate(copy, &transfer));
    return transfer.to.buffer && transfer.from.buffer
               ? enqueue_on_device(stream, &transfer)
               : enqueue_on_host(stream, &transfer, RUN_WAITS);
}

/* The program may change a pageable source as soon as the call returns. */
static cudaError_t enqueue_staged(Stream *stream, Transfer *transfer)
{
    Shape shape = transfer->shape;
    Allocation *staging;
    TRY(memory_allocate(stream->handle.context, MEMORY_PINNED, byte_count(shape), &staging));
    for (uint64_t row = 0; row < shape.height * shape.depth; row++)
        memcpy(staging->host + row * shape.width,
               transfer->from.host + region_row(&transfer->from, shape, row), shape.width);
    transfer->from = (Region){staging->buffer, staging->offset, staging->host, shape.width,
                              shape.width * shape.height};
    cudaError_t status = enqueue_on_device(stream, transfer);
    stream_release_later(stream, staging);
    return status;
}

static bool is_worth_staging(Stream *stream, const Transfer *transfer)
{
    bool busy = stream->completed < stream->issued;
    return transfer->to.buffer && !transfer->to.host &&
           (stream_is_held(stream) || (busy && byte_count(transfer->shape) <= STAGING_LIMIT));
}

cudaError_t copy_submit(const Copy *copy, Order order)
{
    Stream *stream;
    Transfer transfer;
    TRY(stream_find(order.stream, &stream));
    if (shape_is_empty(shape_of(copy)))
        return cudaSuccess;
    TRY(locate(copy, &transfer));
    if (stream->capture && !order.asynchronous)
        return capture_invalidate(stream, cudaErrorStreamCaptureUnsupported);
    bool reachable = transfer.to.buffer && transfer.from.buffer;
    bool host_sees_it = transfer.to.host || transfer.from.host;
    if (stream->capture || (reachable && (order.asynchronous || !host_sees_it)))
        return work_submit_to(stream, &(Work){.type = cudaGraphNodeTypeMemcpy, .copy = *copy});

    TRY(stream_order_with_legacy(stream));
    if (order.asynchronous && is_worth_staging(stream, &transfer))
        return enqueue_staged(stream, &transfer);
    TRY(enqueue_on_host(stream, &transfer, RUN_AWAITED));
    point_wait((Point){stream, stream->issued});
    return stream->handle.context->failure;
}

cudaError_t copy_submit_between_devices(const Copy *copy, Order order)
{
    if (order.asynchronous)
        return copy_submit(copy, order);
    contexts_wait_all();
    TRY(copy_submit(copy, order));
    return stream_synchronize(order.stream);
}
