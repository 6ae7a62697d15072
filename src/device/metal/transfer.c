/* Copies and fills. Metal's blits take whole 32-bit words and an encoder of their own, so a small
 * kernel does the odd bytes, and the short transfers that come between dispatches. */
#include "device/metal/queue.h"

enum {
    WORD_BYTES = 4,
    SHORT_BYTES = 64 << 10,
    LONGEST_BLIT = 1 << 30, /* Metal has mishandled those of 4 GiB */
    MOVER_THREADS = 256,
};

static const char mover_source[] =
    "#include <metal_stdlib>\n"
    "using namespace metal;\n"
    "struct cu_move_parameters { ulong to; ulong from; ulong size; uint origin[3]; uint value; };\n"
    "kernel void cu_move(constant cu_move_parameters &move [[buffer(0)]],\n"
    "                    uint3 group [[threadgroup_position_in_grid]],\n"
    "                    uint3 position [[thread_position_in_threadgroup]]) {\n"
    "    ulong first = (ulong(group.x + move.origin[0]) * 256ul + ulong(position.x)) * 4ul;\n"
    "    for (ulong i = first; i < first + 4ul && i < move.size; i++) {\n"
    "        uchar value = uchar(move.value);\n"
    "        if (move.from != 0ul)\n"
    "            value = *(device uchar *)(move.from + i);\n"
    "        *(device uchar *)(move.to + i) = value;\n"
    "    }\n"
    "}\n";

typedef struct {
    uint64_t to, from, size;
    uint32_t origin[3];
    uint32_t value;
} MoveParameters;

/* A fill where there is no `from`. */
typedef struct {
    const MetalBuffer *to, *from;
    uint64_t to_offset, from_offset;
    uint8_t value;
} Transfer;

static DevicePipeline *find_mover(MetalDevice *device, DeviceError *error)
{
    pthread_mutex_lock(&device->helpers_lock);
    if (!device->mover)
        metal_helper_pipeline(device, mover_source, "cu_move", MOVER_THREADS, &device->mover,
                              error);
    DevicePipeline *mover = device->mover;
    pthread_mutex_unlock(&device->helpers_lock);
    return mover;
}

static bool move_by_kernel(MetalQueue *queue, const Transfer *transfer, uint64_t size,
                           DeviceError *error)
{
    MoveParameters parameters = {
        .to = transfer->to->gpu_address + transfer->to_offset,
        .from = transfer->from ? transfer->from->gpu_address + transfer->from_offset : 0,
        .size = size,
        .value = transfer->value,
    };
    uint64_t group_bytes = (uint64_t)MOVER_THREADS * WORD_BYTES;
    DeviceDispatch dispatch = {
        .pipeline = find_mover(queue->device, error),
        .groups = {(uint32_t)(align_up(size, group_bytes) / group_bytes), 1, 1},
        .bindings = &(DeviceBinding){.bytes = &parameters, .size = sizeof parameters},
        .binding_count = 1,
        .splittable = true,
        .origin_offset = offsetof(MoveParameters, origin),
    };
    return dispatch.pipeline && metal_dispatch((DeviceQueue *)queue, &dispatch, error);
}

static bool move_by_blit(MetalQueue *queue, const Transfer *transfer, uint64_t size,
                         DeviceError *error)
{
    AUTORELEASE_POOL();
    pthread_mutex_lock(&queue->lock);
    Id encoder = batch_encoder(queue, ENCODER_BLIT, error);
    if (encoder) {
        if (transfer->from)
            mtl_blit_copy(encoder, transfer->from->object, transfer->from_offset,
                          transfer->to->object, transfer->to_offset, size);
        else
            mtl_blit_fill(encoder, transfer->to->object, (NSRange){transfer->to_offset, size},
                          transfer->value);
        /* Nothing orders the blits of one encoder where their buffers are untracked. */
        batch_end_encoder(queue);
        batch_end_command(queue);
        /* Pacing does not count blits, and a long one is a batch's worth by itself. */
        if (size > LONGEST_BLIT / 16)
            batch_commit(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return encoder;
}

static bool is_between_dispatches(MetalQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    bool between = queue->encoder && queue->encoder_kind == ENCODER_COMPUTE;
    pthread_mutex_unlock(&queue->lock);
    return between;
}

static bool run_transfer(MetalQueue *queue, Transfer transfer, uint64_t size, DeviceError *error)
{
    bool words_line_up = (transfer.to_offset - transfer.from_offset) % WORD_BYTES == 0;
    bool whole_words = (transfer.to_offset | size) % WORD_BYTES == 0;
    if (!words_line_up || (size <= SHORT_BYTES && (!whole_words || is_between_dispatches(queue))))
        return move_by_kernel(queue, &transfer, size, error);

    while (size) {
        uint64_t head = align_up(transfer.to_offset, WORD_BYTES) - transfer.to_offset;
        uint64_t odd_bytes = size < WORD_BYTES ? size : head;
        uint64_t word_bytes = size < LONGEST_BLIT ? size - size % WORD_BYTES : LONGEST_BLIT;
        uint64_t step = odd_bytes ? odd_bytes : word_bytes;
        if (!(odd_bytes ? move_by_kernel : move_by_blit)(queue, &transfer, step, error))
            return false;
        transfer.to_offset += step;
        transfer.from_offset += step;
        size -= step;
    }
    return true;
}

bool metal_copy(DeviceQueue *queue, DeviceBuffer *to, uint64_t to_offset, DeviceBuffer *from,
                uint64_t from_offset, uint64_t size, DeviceError *error)
{
    Transfer copy = {metal_buffer(to), metal_buffer(from), to_offset, from_offset, 0};
    return run_transfer(metal_queue(queue), copy, size, error);
}

bool metal_fill(DeviceQueue *queue, DeviceBuffer *buffer, uint64_t offset, uint64_t size,
                uint8_t value, DeviceError *error)
{
    Transfer fill = {metal_buffer(buffer), NULL, offset, offset, value};
    return run_transfer(metal_queue(queue), fill, size, error);
}
