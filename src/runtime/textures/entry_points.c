/* The runtime API's calls for texture and surface objects. */
#include "runtime/api.h"
#include "runtime/textures/object.h"

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind)
{
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view)
{
    return RUNTIME(texture_object_create(resource, sampling, view, texture));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return RUNTIME(object_destroy(OBJECT_TEXTURE, texture));
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture)
{
    return RUNTIME(object_get_resource(OBJECT_TEXTURE, texture, resource));
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture)
{
    return RUNTIME(texture_object_get_sampling(texture, sampling));
}

cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture)
{
    return RUNTIME(texture_object_get_view(texture, view));
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource)
{
    return RUNTIME(surface_object_create(resource, surface));
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return RUNTIME(object_destroy(OBJECT_SURFACE, surface));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface)
{
    return RUNTIME(object_get_resource(OBJECT_SURFACE, surface, resource));
}
