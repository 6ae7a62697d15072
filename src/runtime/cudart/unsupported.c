/* The runtime API: calls that programs link against and cupel lacks. Each fails, and names itself.
 * They are weak, which keeps them out of `cupel surface`. */
#include "runtime/api.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define REFUSAL(name, parameters)                        \
    __attribute__((weak)) cudaError_t name parameters    \
    {                                                    \
        return api_remember(runtime_unsupported(#name)); \
    }

REFUSAL(cudaOccupancyMaxActiveClusters,
        (int *clusters, const void *kernel, const cudaLaunchConfig_t *configuration))
REFUSAL(cudaOccupancyMaxPotentialClusterSize,
        (int *size, const void *kernel, const cudaLaunchConfig_t *configuration))
REFUSAL(cudaGraphicsMapResources,
        (int count, cudaGraphicsResource_t *resources, cudaStream_t stream))
REFUSAL(cudaGraphicsUnmapResources,
        (int count, cudaGraphicsResource_t *resources, cudaStream_t stream))
REFUSAL(cudaGraphicsResourceGetMappedPointer,
        (void **pointer, size_t *size, cudaGraphicsResource_t resource))
REFUSAL(cudaGraphicsSubResourceGetMappedArray,
        (cudaArray_t * array, cudaGraphicsResource_t resource, unsigned int index,
         unsigned int level))
REFUSAL(cudaGraphicsResourceSetMapFlags, (cudaGraphicsResource_t resource, unsigned int flags))
REFUSAL(cudaGraphicsUnregisterResource, (cudaGraphicsResource_t resource))
REFUSAL(cudaGraphicsGLRegisterBuffer,
        (cudaGraphicsResource_t * resource, unsigned int buffer, unsigned int flags))
REFUSAL(cudaGraphicsGLRegisterImage, (cudaGraphicsResource_t * resource, unsigned int image,
                                      unsigned int target, unsigned int flags))
