/* What a device says of itself: the real device's name, memory and cores, with the limits of the
 * architecture that it presents. */
#ifndef CUPEL_RUNTIME_PROPERTIES_H
#define CUPEL_RUNTIME_PROPERTIES_H

#include "runtime/runtime.h"

/* Those of device 0. Logical devices differ only in their identities. */
const struct cudaDeviceProp *properties_shared(void);
/* What a block may use without opting in. */
uint32_t properties_default_shared_bytes(void);

cudaError_t properties_get(int ordinal, struct cudaDeviceProp *properties);
/* Takes the numbers of either API. */
cudaError_t properties_get_attribute(int ordinal, int attribute, int *value);
cudaError_t properties_get_bus_id(int ordinal, char *text, int size);
cudaError_t properties_find_bus_id(const char *text, int *ordinal);
cudaError_t properties_can_access_peer(int ordinal, int peer, int *possible);
cudaError_t properties_get_peer_attribute(int ordinal, int peer, int attribute, int *value);

#endif
