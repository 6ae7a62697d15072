/* The host's side of what kernels ask for while they run: faults, assertions, printf, the heap and
 * locks. Any thread may call. */
#ifndef CUPEL_RUNTIME_SERVICES_SERVICES_H
#define CUPEL_RUNTIME_SERVICES_SERVICES_H

#include "device/device.h"
#include "image/launch.h"

typedef struct HostServices HostServices;

typedef enum { SERVICES_PRINTF_BYTES, SERVICES_HEAP_BYTES, SERVICES_LIMIT_COUNT } ServicesLimit;

/* Copies global memory to the host at once, even after a fault; false if the range is not all in
 * one allocation. */
typedef bool DeviceReader(void *context, uint64_t pointer, void *data, size_t size);

/* Allocates nothing on the device yet. NULL if the host is out of memory. */
HostServices *services_create(Device *device, DeviceReader *read, void *read_context);
/* No kernel is running. Takes NULL. */
void services_destroy(HostServices *services);

uint64_t services_limit(HostServices *services, ServicesLimit limit);
/* Fails, as in CUDA, once a kernel that uses the resource has been launched. */
bool services_set_limit(HostServices *services, ServicesLimit limit, uint64_t bytes);

/* Call before launching a kernel with KERNEL_USES_SERVICES. Creates what its KernelFeatures need,
 * and gives LaunchHeader.services. */
bool services_prepare(HostServices *services, uint32_t features, uint64_t *pointer,
                      DeviceError *error);

/* Call when launches have finished. Writes their printf output to stdout and their failed
 * assertions to stderr, and returns the first fault of any kernel so far. `idle` promises that no
 * kernel is running; false is always safe. Costs little when there is nothing to do. */
Fault services_collect(HostServices *services, bool idle);

#endif
