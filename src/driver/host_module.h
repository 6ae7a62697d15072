/* Completes the host bitcode that clang made of a CUDA source. */
#ifndef CUPEL_DRIVER_HOST_MODULE_H
#define CUPEL_DRIVER_HOST_MODULE_H

#include "support/diagnostics.h"

/* Embeds `device_code`, has it registered before any of the user's constructors run, and sends
 * the host's uses of __managed__ variables to their storage. `unit_id` is NULL unless the device
 * code is relocatable. */
bool host_module_complete(Arena *arena, Bytes *host, Bytes device_code, const char *unit_id,
                          Diagnostics *diagnostics);

#endif
