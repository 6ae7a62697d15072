/* Texture and surface objects. Kernels hold one as the address of its descriptor. */
#ifndef CUPEL_RUNTIME_TEXTURES_OBJECT_H
#define CUPEL_RUNTIME_TEXTURES_OBJECT_H

#include <texture_types.h>

typedef enum { OBJECT_TEXTURE, OBJECT_SURFACE } ObjectKind;

/* `view` may be NULL. */
cudaError_t texture_object_create(const struct cudaResourceDesc *resource,
                                  const struct cudaTextureDesc *sampling,
                                  const struct cudaResourceViewDesc *view,
                                  unsigned long long *address);
cudaError_t surface_object_create(const struct cudaResourceDesc *resource,
                                  unsigned long long *address);
/* Blocks until the device is idle. Takes 0. */
cudaError_t object_destroy(ObjectKind kind, unsigned long long address);

cudaError_t object_get_resource(ObjectKind kind, unsigned long long address,
                                struct cudaResourceDesc *resource);
cudaError_t texture_object_get_sampling(unsigned long long address,
                                        struct cudaTextureDesc *sampling);
/* Fails for a texture that was made without a view. */
cudaError_t texture_object_get_view(unsigned long long address, struct cudaResourceViewDesc *view);

#endif
