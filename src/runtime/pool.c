#include "runtime/pool.h"

#include "runtime/graph_memory.h"
#include "runtime/observe/shadow.h"
#include "runtime/pool_block.h"
#include "runtime/sharing.h"

#include <stdlib.h>

/* How many of a pool's unused blocks an allocation looks at, and how many it lets pile up. */
enum { UNUSED_LIMIT = 64 };

typedef TAILQ_HEAD(BlockList, PoolBlock) BlockList;

typedef struct {
    uint64_t now, most;
} Gauge;

struct CUmemPoolHandle_st {
    Handle handle;
    TAILQ_ENTRY(CUmemPoolHandle_st) link;
    int ordinal;
    MemoryKind kind;
    bool imported;  /* it only stands for another process's */
    bool destroyed; /* it stays until its last block is freed */
    uint64_t max_bytes, release_threshold;
    int reuse_policies[cudaMemPoolReuseAllowInternalDependencies + 1];
    uint32_t access; /* a bit for each device */
    Gauge used, reserved;
    BlockList held, unused; /* the latter by when they were freed, latest first */
    size_t unused_count;
};

static TAILQ_HEAD(, CUmemPoolHandle_st) pools = TAILQ_HEAD_INITIALIZER(pools);
static struct {
    Pool *standard, *chosen, *for_graphs;
} of_device[MAX_DEVICES];

static void gauge_add(Gauge *gauge, uint64_t bytes)
{
    gauge->now += bytes;
    gauge->most = larger(gauge->most, gauge->now);
}

static void destroy_block(PoolBlock *block, BlockList *list)
{
    block->pool->reserved.now -= block->allocation->size;
    block->pool->unused_count -= list == &block->pool->unused;
    TAILQ_REMOVE(list, block, link);
    point_release(&block->freed);
    memory_release(block->allocation);
    free(block);
}

static void destroy(Pool *pool)
{
    while (!TAILQ_EMPTY(&pool->unused))
        destroy_block(TAILQ_FIRST(&pool->unused), &pool->unused);
    while (!TAILQ_EMPTY(&pool->held))
        destroy_block(TAILQ_FIRST(&pool->held), &pool->held);
    TAILQ_REMOVE(&pools, pool, link);
    handle_free(pool);
}

static const HandleType pool_type = {sizeof(Pool), NULL};

static cudaError_t check(const Pool *pool)
{
    return handle_is_valid(pool, &pool_type) && !pool->destroyed ? cudaSuccess
                                                                 : cudaErrorInvalidValue;
}

static cudaError_t create(int ordinal, MemoryKind kind, uint64_t max_bytes, Pool **created)
{
    Pool *pool = handle_create(&pool_type, 0, NULL);
    if (!pool)
        return cudaErrorMemoryAllocation;
    pool->ordinal = ordinal;
    pool->kind = kind;
    pool->max_bytes = max_bytes ? max_bytes : UINT64_MAX;
    pool->access = 1u << ordinal;
    for (size_t i = 0; i < COUNT_OF(pool->reuse_policies); i++)
        pool->reuse_policies[i] = 1;
    TAILQ_INIT(&pool->held);
    TAILQ_INIT(&pool->unused);
    TAILQ_INSERT_TAIL(&pools, pool, link);
    *created = pool;
    return cudaSuccess;
}

cudaError_t pool_create(const struct cudaMemPoolProps *properties, Pool **pool)
{
    if (!pool || !properties || properties->allocType != cudaMemAllocationTypePinned ||
        properties->location.type == cudaMemLocationTypeInvalid)
        return cudaErrorInvalidValue;
    if (properties->handleTypes != cudaMemHandleTypeNone)
        TRY(sharing_check());
    if (properties->location.type != cudaMemLocationTypeDevice)
        return create(0, MEMORY_PINNED, properties->maxSize, pool);
    TRY(runtime_check_ordinal(properties->location.id));
    return create(properties->location.id, MEMORY_DEVICE, properties->maxSize, pool);
}

/* Releases unused blocks, oldest first, until both bounds hold. */
static void shrink(Pool *pool, uint64_t bytes, size_t count)
{
    PoolBlock *block = TAILQ_LAST(&pool->unused, BlockList);
    for (PoolBlock *newer; block && (pool->reserved.now > bytes || pool->unused_count > count);
         block = newer) {
        newer = TAILQ_PREV(block, BlockList, link);
        if (point_has_passed(block->freed))
            destroy_block(block, &pool->unused);
        else if (pool->reserved.now <= bytes)
            break;
    }
}

static void release_all_beyond(bool threshold)
{
    for (Pool *next, *pool = TAILQ_FIRST(&pools); pool; pool = next) {
        next = TAILQ_NEXT(pool, link);
        shrink(pool, threshold && !pool->destroyed ? pool->release_threshold : 0, SIZE_MAX);
        if (pool->destroyed && !pool->reserved.now)
            destroy(pool);
    }
}

void pools_release_excess(void)
{
    release_all_beyond(true);
}

void pools_release_unused(void)
{
    release_all_beyond(false);
}

void pools_destroy_all(void)
{
    while (!TAILQ_EMPTY(&pools))
        destroy(TAILQ_FIRST(&pools));
}

cudaError_t pool_export(Pool *pool, int type, int *file)
{
    TRY(check(pool));
    return sharing_export_pool(type, file);
}

cudaError_t pool_import(int type, Pool **pool)
{
    TRY(sharing_check());
    if (!pool || type != cudaMemHandleTypePosixFileDescriptor)
        return cudaErrorInvalidValue;
    TRY(create(context_current()->ordinal, MEMORY_DEVICE, 0, pool));
    (*pool)->imported = true;
    return cudaSuccess;
}

cudaError_t pool_import_pointer(Pool *pool, const void *handle, void **pointer)
{
    TRY(check(pool));
    return pool->imported ? sharing_import_memory(handle, pointer) : cudaErrorInvalidValue;
}

cudaError_t pool_user_destroy(Pool *pool)
{
    TRY(check(pool));
    if (pool == of_device[pool->ordinal].standard)
        return cudaErrorInvalidValue;
    if (pool == of_device[pool->ordinal].chosen)
        of_device[pool->ordinal].chosen = NULL;
    pool->destroyed = true;
    pools_release_excess();
    return cudaSuccess;
}

cudaError_t pool_get_default(int ordinal, Pool **pool)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!pool)
        return cudaErrorInvalidValue;
    if (!of_device[ordinal].standard)
        TRY(create(ordinal, MEMORY_DEVICE, 0, &of_device[ordinal].standard));
    *pool = of_device[ordinal].standard;
    return cudaSuccess;
}

cudaError_t pool_get_current(int ordinal, Pool **pool)
{
    TRY(pool_get_default(ordinal, pool));
    if (of_device[ordinal].chosen)
        *pool = of_device[ordinal].chosen;
    return cudaSuccess;
}

cudaError_t pool_set_current(int ordinal, Pool *pool)
{
    TRY(runtime_check_ordinal(ordinal));
    TRY(check(pool));
    if (pool->ordinal != ordinal || pool->kind != MEMORY_DEVICE)
        return cudaErrorInvalidValue;
    of_device[ordinal].chosen = pool;
    return cudaSuccess;
}

cudaError_t pool_trim(Pool *pool, size_t bytes_to_keep)
{
    TRY(check(pool));
    shrink(pool, bytes_to_keep, SIZE_MAX);
    return cudaSuccess;
}

static bool is_reuse_policy(enum cudaMemPoolAttr attribute)
{
    return attribute >= cudaMemPoolReuseFollowEventDependencies &&
           attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

cudaError_t pool_get_attribute(Pool *pool, enum cudaMemPoolAttr attribute, void *value)
{
    TRY(check(pool));
    uint64_t *bytes = value;
    if (!value)
        return cudaErrorInvalidValue;
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: *bytes = pool->release_threshold; break;
    case cudaMemPoolAttrReservedMemCurrent: *bytes = pool->reserved.now; break;
    case cudaMemPoolAttrReservedMemHigh: *bytes = pool->reserved.most; break;
    case cudaMemPoolAttrUsedMemCurrent: *bytes = pool->used.now; break;
    case cudaMemPoolAttrUsedMemHigh: *bytes = pool->used.most; break;
    default:
        if (!is_reuse_policy(attribute))
            return cudaErrorInvalidValue;
        *(int *)value = pool->reuse_policies[attribute];
    }
    return cudaSuccess;
}

cudaError_t pool_set_attribute(Pool *pool, enum cudaMemPoolAttr attribute, const void *value)
{
    TRY(check(pool));
    const uint64_t *bytes = value;
    if (!value)
        return cudaErrorInvalidValue;
    if (is_reuse_policy(attribute))
        pool->reuse_policies[attribute] = *(const int *)value != 0;
    else if (attribute == cudaMemPoolAttrReleaseThreshold)
        pool->release_threshold = *bytes;
    else if (attribute == cudaMemPoolAttrReservedMemHigh && !*bytes)
        pool->reserved.most = pool->reserved.now;
    else if (attribute == cudaMemPoolAttrUsedMemHigh && !*bytes)
        pool->used.most = pool->used.now;
    else
        return cudaErrorInvalidValue;
    return cudaSuccess;
}

static cudaError_t check_device_location(const struct cudaMemLocation *location)
{
    if (!location || location->type != cudaMemLocationTypeDevice)
        return cudaErrorInvalidValue;
    return runtime_check_ordinal(location->id);
}

cudaError_t pool_get_access(Pool *pool, const struct cudaMemLocation *location,
                            enum cudaMemAccessFlags *flags)
{
    TRY(check(pool));
    TRY(check_device_location(location));
    if (!flags)
        return cudaErrorInvalidValue;
    *flags = (pool->access >> location->id) & 1 ? cudaMemAccessFlagsProtReadWrite
                                                : cudaMemAccessFlagsProtNone;
    return cudaSuccess;
}

/* Logical devices share one address space, so access needs only to be remembered. */
cudaError_t pool_set_access(Pool *pool, const struct cudaMemAccessDesc *access, size_t count)
{
    TRY(check(pool));
    for (size_t i = 0; i < count; i++) {
        TRY(check_device_location(access ? &access[i].location : NULL));
        uint32_t bit = 1u << access[i].location.id;
        pool->access = access[i].flags ? pool->access | bit : pool->access & ~bit;
    }
    return cudaSuccess;
}

cudaError_t pool_create_block(Pool *pool, size_t size, PoolBlock **created)
{
    if (size > pool->max_bytes - pool->reserved.now)
        shrink(pool, 0, 0);
    PoolBlock *block =
        size <= pool->max_bytes - pool->reserved.now ? calloc(1, sizeof *block) : NULL;
    if (!block)
        return cudaErrorMemoryAllocation;
    cudaError_t status = memory_allocate(NULL, pool->kind, size, &block->allocation);
    if (status != cudaSuccess) {
        free(block);
        return status;
    }
    block->pool = pool;
    block->allocation->pooled = block;
    block->allocation->ordinal = pool->ordinal;
    gauge_add(&pool->reserved, size);
    TAILQ_INSERT_TAIL(&pool->held, block, link);
    *created = block;
    return cudaSuccess;
}

static PoolBlock *reuse_block(Pool *pool, size_t size, const Stream *stream)
{
    PoolBlock *block = TAILQ_FIRST(&pool->unused);
    for (int tries = 0; block && tries < UNUSED_LIMIT; tries++, block = TAILQ_NEXT(block, link)) {
        if (block->allocation->size != size ||
            (block->freed.stream != stream && !point_has_passed(block->freed)))
            continue;
        TAILQ_REMOVE(&pool->unused, block, link);
        TAILQ_INSERT_TAIL(&pool->held, block, link);
        pool->unused_count--;
        return block;
    }
    return NULL;
}

void pool_hand_out(PoolBlock *block, Stream *stream)
{
    if (block->allocation->internal)
        gauge_add(&block->pool->used, block->allocation->size);
    block->allocation->internal = false;
    shadow_set_held(block->allocation, true, stream);
}

void pool_retire_if_unreferenced(PoolBlock *block)
{
    Pool *pool = block->pool;
    if (block->graph_references || !block->allocation->internal)
        return;
    TAILQ_REMOVE(&pool->held, block, link);
    TAILQ_INSERT_HEAD(&pool->unused, block, link);
    pool->unused_count++;
    shrink(pool, UINT64_MAX, UNUSED_LIMIT);
}

void pool_take_back(PoolBlock *block, Point freed)
{
    point_release(&block->freed);
    block->freed = freed;
    block->pool->used.now -= block->allocation->size;
    block->allocation->internal = true;
    pool_retire_if_unreferenced(block);
}

void pool_reclaim(PoolBlock *block)
{
    pool_take_back(block, (Point){0});
    pools_release_excess();
}

Pool *pool_of(const PoolBlock *block)
{
    return block->pool == of_device[block->pool->ordinal].for_graphs ? NULL : block->pool;
}

/* Memory that work in flight is about to free may be all that there is. */
static cudaError_t obtain_block(Pool *pool, size_t size, Stream *stream, PoolBlock **block)
{
    *block = reuse_block(pool, size, stream);
    if (*block)
        return cudaSuccess;
    if (pool->unused_count &&
        size > smaller(heap_available_bytes(), pool->max_bytes - pool->reserved.now))
        point_wait(TAILQ_FIRST(&pool->unused)->freed);
    return pool_create_block(pool, size, block);
}

cudaError_t pool_allocate(Pool *pool, size_t size, cudaStream_t handle, void **pointer)
{
    Stream *stream;
    PoolBlock *block;
    TRY(stream_find(handle, &stream));
    TRY(check(pool));
    if (!pointer || pool->imported)
        return cudaErrorInvalidValue;
    *pointer = NULL;
    if (!size)
        return cudaSuccess;
    TRY(stream->capture ? graph_memory_create(pool->ordinal, size, &block)
                        : obtain_block(pool, size, stream, &block));
    const Allocation *allocation = block->allocation;
    void *address = allocation->host ? allocation->host : pointer_to(allocation->pointer);
    if (stream->capture)
        TRY(graph_memory_capture(stream, cudaGraphNodeTypeMemAlloc, block));
    else
        pool_hand_out(block, stream);
    *pointer = address;
    return cudaSuccess;
}

cudaError_t pool_allocate_from_current(size_t size, cudaStream_t handle, void **pointer)
{
    Stream *stream;
    Pool *pool;
    TRY(stream_find(handle, &stream));
    TRY(pool_get_current(stream->handle.context->ordinal, &pool));
    return pool_allocate(pool, size, stream, pointer);
}

cudaError_t pool_free(uint64_t address, cudaStream_t handle)
{
    Stream *stream;
    PoolBlock *block;
    TRY(stream_find(handle, &stream));
    if (!address)
        return cudaSuccess;
    if (stream->capture) {
        TRY(graph_memory_find(address, &block));
        return graph_memory_capture(stream, cudaGraphNodeTypeMemFree, block);
    }
    TRY(stream_order_with_legacy(stream));
    uint64_t offset;
    Allocation *allocation = memory_find(address, &offset);
    if (!allocation || offset || allocation->internal)
        return cudaErrorInvalidValue;
    if (!allocation->pooled &&
        (allocation->context != stream->handle.context || allocation->kind != MEMORY_DEVICE))
        return memory_user_free(address);
    shadow_set_held(allocation, false, stream);
    if (allocation->pooled)
        pool_take_back(allocation->pooled, point_at_end(stream));
    else
        stream_release_later(stream, allocation);
    return cudaSuccess;
}

cudaError_t pool_for_graphs(int ordinal, Pool **pool)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!of_device[ordinal].for_graphs)
        TRY(create(ordinal, MEMORY_DEVICE, 0, &of_device[ordinal].for_graphs));
    *pool = of_device[ordinal].for_graphs;
    return cudaSuccess;
}
