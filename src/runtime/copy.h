/* Copies and fills of up to three dimensions. Addresses alone decide the direction. */
#ifndef CUPEL_RUNTIME_COPY_H
#define CUPEL_RUNTIME_COPY_H

#include "runtime/stream.h"

typedef struct {
    uint64_t address, pitch, slice_pitch;
    bool on_device; /* the user said so, which makes pageable memory an error */
} CopySide;

typedef struct {
    CopySide to, from;
    uint64_t width, height, depth; /* the width in bytes */
} Copy;

typedef struct {
    uint64_t address, pitch, slice_pitch;
    uint64_t width, height, depth; /* the width in elements */
    uint32_t value, element_bytes;
} Fill;

/* Where a copy or fill goes: to a stream, or to the default stream for a call that blocks. */
typedef struct {
    cudaStream_t stream;
    bool asynchronous;
} Order;

#define BLOCKING ((Order){0})
#define IN_STREAM(stream) ((Order){(stream), true})

Copy copy_linear(uint64_t to, uint64_t from, uint64_t size);
/* Marks the sides that a cudaMemcpyKind places on the device. */
cudaError_t copy_set_kind(Copy *copy, enum cudaMemcpyKind kind);
cudaError_t copy_from_parameters(const struct cudaMemcpy3DParms *parameters, Copy *copy);
struct cudaMemcpy3DParms copy_to_parameters(const Copy *copy);
cudaError_t copy_check(const Copy *copy);
cudaError_t copy_submit(const Copy *copy, Order order);
/* The blocking form is ordered with all work on every device. */
cudaError_t copy_submit_between_devices(const Copy *copy, Order order);

Fill fill_linear(uint64_t address, uint32_t value, uint32_t element_bytes, uint64_t count);
cudaError_t fill_check(const Fill *fill);
cudaError_t fill_submit(const Fill *fill, Order order);

/* For work.c. Pageable memory is read and written when the stream comes to the copy. */
cudaError_t copy_enqueue(Stream *stream, const Copy *copy);
cudaError_t fill_enqueue(Stream *stream, const Fill *fill);

#endif
