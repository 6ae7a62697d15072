#include "runtime/textures/object.h"

#include "runtime/context.h"
#include "runtime/memory.h"
#include "runtime/textures/describe.h"

typedef struct {
    Handle handle;
    Range range; /* in `objects` */
    ObjectKind kind;
    Allocation *descriptor;
    struct cudaResourceDesc resource;
    struct cudaTextureDesc sampling;
    struct cudaResourceViewDesc view;
    bool has_view;
} Object;

/* By their descriptors' addresses. */
static RangeSet objects;

static void release_object(void *pointer)
{
    Object *object = pointer;
    ranges_remove(&objects, &object->range);
    memory_release(object->descriptor);
    handle_free(object);
}

static const HandleType object_type = {sizeof(Object), release_object};

static Object *find_object(ObjectKind kind, uint64_t address)
{
    Object *object = ranges_owner(&objects, address);
    return object && object->kind == kind ? object : NULL;
}

static cudaError_t create_object(ObjectKind kind, const struct cudaResourceDesc *resource,
                                 const struct cudaTextureDesc *sampling,
                                 const struct cudaResourceViewDesc *view,
                                 unsigned long long *address)
{
    if (!address || !resource || !sampling)
        return cudaErrorInvalidValue;
    TextureDescriptor descriptor;
    TRY(texture_describe(resource, sampling, view, &descriptor));

    Allocation *memory;
    TRY(memory_allocate(context_current(), MEMORY_DEVICE, sizeof descriptor, &memory));
    cudaError_t status = memory_write(memory->pointer, &descriptor, sizeof descriptor);
    Object *object =
        status == cudaSuccess ? handle_create(&object_type, 0, context_current()) : NULL;
    if (!object) {
        memory_release(memory);
        return status == cudaSuccess ? cudaErrorMemoryAllocation : status;
    }
    object->kind = kind;
    object->descriptor = memory;
    object->resource = *resource;
    object->sampling = *sampling;
    object->has_view = view != NULL;
    if (view)
        object->view = *view;
    ranges_insert(&objects, &object->range, memory->pointer, 1, object);
    *address = memory->pointer;
    return cudaSuccess;
}

cudaError_t texture_object_create(const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling,
                                  const struct cudaResourceViewDesc *view,
                                  unsigned long long *address)
{
    return create_object(OBJECT_TEXTURE, resource, sampling, view, address);
}

cudaError_t surface_object_create(const struct cudaResourceDesc *resource,
                                  unsigned long long *address)
{
    if (!resource || resource->resType != cudaResourceTypeArray)
        return cudaErrorInvalidValue;
    return create_object(OBJECT_SURFACE, resource, &(struct cudaTextureDesc){0}, NULL, address);
}

cudaError_t object_destroy(ObjectKind kind, unsigned long long address)
{
    if (!address)
        return cudaSuccess;
    Object *object = find_object(kind, address);
    if (object)
        TRY(context_synchronize(object->handle.context));
    /* Other threads ran during the wait. */
    object = find_object(kind, address);
    if (!object)
        return cudaErrorInvalidValue;
    release_object(object);
    return cudaSuccess;
}

cudaError_t object_get_resource(ObjectKind kind, unsigned long long address,
                                struct cudaResourceDesc *resource)
{
    const Object *object = find_object(kind, address);
    if (!object || !resource)
        return cudaErrorInvalidValue;
    *resource = object->resource;
    return cudaSuccess;
}

cudaError_t texture_object_get_sampling(unsigned long long address,
                                        struct cudaTextureDesc *sampling)
{
    const Object *object = find_object(OBJECT_TEXTURE, address);
    if (!object || !sampling)
        return cudaErrorInvalidValue;
    *sampling = object->sampling;
    return cudaSuccess;
}

cudaError_t texture_object_get_view(unsigned long long address, struct cudaResourceViewDesc *view)
{
    const Object *object = find_object(OBJECT_TEXTURE, address);
    if (!object || !view || !object->has_view)
        return cudaErrorInvalidValue;
    *view = object->view;
    return cudaSuccess;
}
