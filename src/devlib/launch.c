/* The device's half of dynamic parallelism. cuda_device_runtime_api.h declares these. */
#include "devlib/children.h"
#include "devlib/devlib.h"

/* CUDA's values. */
enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    INVALID_CONFIGURATION = 9,
    PENDING_COUNT_EXCEEDED = 69,
    INVALID_DEVICE_FUNCTION = 98,
    TAIL_LAUNCH_STREAM = 3,
};

static ChildQueue *child_queue(void)
{
    __cupel_require(KERNEL_LAUNCHES_CHILDREN);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (ChildQueue *)(GLOBAL ChildQueue *)__cupel_launch_header()->control;
}

static uint32_t thread_number(void)
{
    const uint32_t *grid = __cupel_launch_header()->grid;
    uint32_t block =
        (__nvvm_read_ptx_sreg_ctaid_z() * grid[1] + __nvvm_read_ptx_sreg_ctaid_y()) * grid[0] +
        __nvvm_read_ptx_sreg_ctaid_x();
    uint32_t plane = block * __nvvm_read_ptx_sreg_ntid_z() + __nvvm_read_ptx_sreg_tid_z();
    uint32_t row = plane * __nvvm_read_ptx_sreg_ntid_y() + __nvvm_read_ptx_sreg_tid_y();
    return row * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x();
}

static uint32_t *error_slot(void)
{
    return &child_queue()->errors[thread_number() % CHILD_ERROR_SLOTS];
}

static uint32_t error_tag(void)
{
    return thread_number() / CHILD_ERROR_SLOTS << CHILD_ERROR_BITS;
}

int __cupel_child_fail(int error)
{
    __atomic_store_n(error_slot(), error_tag() | (uint32_t)error, __ATOMIC_RELAXED);
    return error;
}

int __cupel_child_last_error(bool clear)
{
    uint32_t error = __atomic_load_n(error_slot(), __ATOMIC_RELAXED) ^ error_tag();
    if (error >> CHILD_ERROR_BITS)
        return SUCCESS;
    if (clear && error)
        __atomic_store_n(error_slot(), 0, __ATOMIC_RELAXED);
    return (int)error;
}

int __cupel_child_attribute(uint32_t attribute)
{
    return attribute < CHILD_ATTRIBUTE_COUNT ? child_queue()->attributes[attribute] : 0;
}

/* The first record that does not fit still gets a header, of size 0, to mark the end. */
void *__cupel_child_reserve(uint64_t payload_bytes)
{
    ChildQueue *queue = child_queue();
    uint32_t size = sizeof(ChildRecord) + ((uint32_t)payload_bytes + CHILD_ALIGNMENT - 1) /
                                              CHILD_ALIGNMENT * CHILD_ALIGNMENT;
    uint32_t offset = __atomic_load_n(&queue->used_bytes, __ATOMIC_RELAXED);
    if (offset < queue->capacity && payload_bytes < queue->capacity) {
        offset = __atomic_fetch_add(&queue->used_bytes, size, __ATOMIC_RELAXED);
        ChildRecord *record = (ChildRecord *)((uint8_t *)(queue + 1) + offset);
        bool fits = offset + size <= queue->capacity;
        if (offset < queue->capacity) {
            record->kind = CHILD_UNUSED;
            record->size = fits ? size : 0;
        }
        if (fits)
            return record + 1;
    }
    __atomic_fetch_add(&queue->refused_count, 1, __ATOMIC_RELAXED);
    __cupel_child_fail(PENDING_COUNT_EXCEEDED);
    return NULL;
}

static int submit(void *payload, ChildKind kind, uint64_t stream)
{
    ChildRecord *record = (ChildRecord *)payload - 1;
    record->kind = kind;
    record->tail = stream == TAIL_LAUNCH_STREAM;
    record->order = __atomic_fetch_add(&child_queue()->launch_count, 1, __ATOMIC_RELAXED);
    return SUCCESS;
}

int __cupel_child_launch(uint64_t kernel, void *parameters, uint32_t grid_x, uint32_t grid_y,
                         uint32_t grid_z, uint32_t block_x, uint32_t block_y, uint32_t block_z,
                         uint32_t shared_bytes, uint64_t stream)
{
    if (!kernel)
        return __cupel_child_fail(INVALID_DEVICE_FUNCTION);
    if (grid_x - 1 >= INT32_MAX || grid_y - 1 >= 65535 || grid_z - 1 >= 65535 ||
        block_x - 1 >= 1024 || block_y - 1 >= 1024 || block_z - 1 >= 64 ||
        block_x * block_y * block_z > 1024)
        return __cupel_child_fail(INVALID_CONFIGURATION);
    if (!parameters && !(parameters = __cupel_child_reserve(0)))
        return PENDING_COUNT_EXCEEDED;
    ChildRecord *record = (ChildRecord *)parameters - 1;
    record->kernel = kernel;
    record->grid[0] = grid_x;
    record->grid[1] = grid_y;
    record->grid[2] = grid_z;
    record->block[0] = block_x;
    record->block[1] = block_y;
    record->block[2] = block_z;
    record->shared_bytes = shared_bytes;
    return submit(parameters, CHILD_KERNEL, stream);
}

int __cupel_child_transfer(bool is_fill, uint64_t to, uint64_t to_pitch, uint64_t from,
                           uint64_t from_pitch, uint64_t width, uint64_t height, uint64_t stream)
{
    if (width && height && (!to || (!is_fill && !from)))
        return __cupel_child_fail(INVALID_VALUE);
    ChildTransfer *transfer = __cupel_child_reserve(sizeof *transfer);
    if (!transfer)
        return PENDING_COUNT_EXCEEDED;
    *transfer = (ChildTransfer){to, to_pitch, from, from_pitch, width, height};
    return submit(transfer, is_fill ? CHILD_FILL : CHILD_COPY, stream);
}
