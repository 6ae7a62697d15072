/* Checks CUDA's description of a texture, and turns it into the device library's. */
#ifndef CUPEL_RUNTIME_TEXTURES_DESCRIBE_H
#define CUPEL_RUNTIME_TEXTURES_DESCRIBE_H

#include "devlib/texture/descriptor.h"

#include <texture_types.h>

/* `view` may be NULL. */
cudaError_t texture_describe(const struct cudaResourceDesc *resource,
                             const struct cudaTextureDesc *sampling,
                             const struct cudaResourceViewDesc *view,
                             TextureDescriptor *descriptor);

#endif
