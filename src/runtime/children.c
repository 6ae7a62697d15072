#include "runtime/children.h"

#include "devlib/children.h"
#include "runtime/properties.h"
#include "runtime/work.h"

#include <stdlib.h>
#include <string.h>

/* No child starts before its parent ends, so the queue is far larger than CUDA's default. */
enum { LEAST_CAPACITY = 8 << 20, MOST_CAPACITY = 1 << 30, BYTES_PER_LAUNCH = 512 };

_Static_assert((int)cudaDevAttrMax <= CHILD_ATTRIBUTE_COUNT, "the queue holds every attribute");

/* One parent's records. Batches form a stack, so that a child's children run before its siblings
 * and no chain of launches, however long, recurses. */
typedef struct ChildBatch {
    struct ChildBatch *below;
    uint8_t *bytes;
    size_t count, started;
    const ChildRecord *records[];
} ChildBatch;

static cudaError_t create_queue(Context *context, uint32_t capacity, Allocation **created)
{
    ChildQueue header = {.capacity = capacity, .attributes = {context->ordinal}};
    for (int attribute = 1; attribute < cudaDevAttrMax; attribute++)
        TRY(properties_get_attribute(context->ordinal, attribute, &header.attributes[attribute]));
    TRY(memory_allocate(context, MEMORY_DEVICE, sizeof header + capacity, created));
    cudaError_t status = memory_write((*created)->pointer, &header, sizeof header);
    if (status != cudaSuccess) {
        memory_release(*created);
        *created = NULL;
    }
    return status;
}

cudaError_t children_provide_queue(Stream *stream, const Allocation **queue, size_t *cleared)
{
    Context *context = stream->handle.context;
    uint64_t launches = smaller(context->limits[cudaLimitDevRuntimePendingLaunchCount],
                                MOST_CAPACITY / BYTES_PER_LAUNCH);
    uint32_t capacity = larger(launches * BYTES_PER_LAUNCH, LEAST_CAPACITY);
    /* Each parent has ended by the time that the next is encoded. */
    if (stream->child_queue && stream->child_queue->size < sizeof(ChildQueue) + capacity) {
        memory_release(stream->child_queue);
        stream->child_queue = NULL;
    }
    if (!stream->child_queue)
        TRY(create_queue(context, capacity, &stream->child_queue));
    *queue = stream->child_queue;
    *cleared = offsetof(ChildQueue, capacity);
    return cudaSuccess;
}

static int compare_records(const void *left, const void *right)
{
    const ChildRecord *a = *(const ChildRecord *const *)left,
                      *b = *(const ChildRecord *const *)right;
    if (a->tail != b->tail)
        return a->tail ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

/* A kernel may have written anything anywhere, so no size is trusted. */
static void index_records(ChildBatch *batch, size_t size)
{
    for (size_t offset = 0; size - offset >= sizeof(ChildRecord);) {
        const ChildRecord *record = (const ChildRecord *)(batch->bytes + offset);
        if (!record->size || record->size % CHILD_ALIGNMENT || record->size > size - offset)
            break;
        if (record->kind != CHILD_UNUSED)
            batch->records[batch->count++] = record;
        offset += record->size;
    }
    qsort((void *)batch->records, batch->count, sizeof(ChildRecord *), compare_records);
}

static cudaError_t push_batch(Stream *stream)
{
    const Allocation *queue = stream->child_queue;
    ChildQueue header;
    TRY(memory_read(queue->pointer, &header, offsetof(ChildQueue, errors)));
    if (header.refused_count)
        runtime_say(
            "%u child launches did not fit the queue; raise cudaLimitDevRuntimePendingLaunchCount",
            header.refused_count);
    size_t size =
        smaller(header.used_bytes, queue->size - sizeof header) / CHILD_ALIGNMENT * CHILD_ALIGNMENT;
    if (!size)
        return cudaSuccess;

    ChildBatch *batch = malloc(sizeof *batch + size / sizeof(ChildRecord) * sizeof(ChildRecord *));
    if (!batch)
        return cudaErrorMemoryAllocation;
    *batch = (ChildBatch){.below = stream->children, .bytes = aligned_alloc(CHILD_ALIGNMENT, size)};
    stream->children = batch;
    if (!batch->bytes)
        return cudaErrorMemoryAllocation;
    TRY(memory_read(queue->pointer + sizeof header, batch->bytes, size));
    index_records(batch, size);
    return cudaSuccess;
}

static cudaError_t launch_child(Stream *stream, Module *module, const ChildRecord *record)
{
    const ImageKernel *image = NULL;
    FOR_EACH (each, module->program->image.kernels)
        if (each->address == record->kernel)
            image = each;
    if (!image || image->parameter_bytes > record->size - sizeof *record)
        return runtime_report(cudaErrorInvalidDeviceFunction,
                              "a kernel launched something that is no kernel of its module");

    Launch launch = {.shared_bytes = record->shared_bytes,
                     .parameters = (const uint8_t *)(record + 1)};
    memcpy(launch.grid, record->grid, sizeof launch.grid);
    memcpy(launch.block, record->block, sizeof launch.block);
    Kernel *kernel;
    TRY(program_find_kernel(module->program, image->name, &kernel));
    TRY(function_in_context(kernel, module->handle.context, &launch.function));
    if (launch_check(&launch) != cudaSuccess)
        return runtime_report(
            cudaErrorLaunchOutOfResources,
            "a child launch of %s asks for too many threads or too much shared memory",
            image->name);
    return launch_enqueue(stream, &launch);
}

static cudaError_t start_child(Stream *stream, Module *module, const ChildRecord *record)
{
    if (record->kind == CHILD_KERNEL)
        return launch_child(stream, module, record);
    if (record->size < sizeof *record + sizeof(ChildTransfer))
        return cudaErrorIllegalAddress;
    const ChildTransfer *transfer = (const ChildTransfer *)(record + 1);
    Fill fill = {transfer->to,
                 transfer->to_pitch,
                 0,
                 transfer->width,
                 transfer->height,
                 1,
                 (uint8_t)transfer->from,
                 1};
    Copy copy = {{transfer->to, transfer->to_pitch, 0, true},
                 {transfer->from, transfer->from_pitch, 0, true},
                 transfer->width,
                 transfer->height,
                 1};
    cudaError_t status =
        record->kind == CHILD_FILL ? fill_enqueue(stream, &fill) : copy_enqueue(stream, &copy);
    if (status == cudaErrorInvalidValue)
        runtime_say("a kernel asked for a copy or fill outside the memory that the host allocated");
    return status;
}

static cudaError_t run_batches(Stream *stream, Module *module, cudaError_t status)
{
    for (ChildBatch *batch; (batch = stream->children);) {
        bool last = status != cudaSuccess || batch->count - batch->started <= 1;
        if (last)
            stream->children = batch->below;
        if (status == cudaSuccess && batch->started < batch->count)
            status = start_child(stream, module, batch->records[batch->started++]);
        if (last) {
            free(batch->bytes);
            free(batch);
        }
    }
    return status;
}

cudaError_t children_run(Stream *stream, Module *module)
{
    TRY(stream_drain(stream));
    cudaError_t status = push_batch(stream);
    if (stream->running_children)
        return status;
    stream->running_children = true;
    status = run_batches(stream, module, status);
    stream->running_children = false;
    return status;
}
