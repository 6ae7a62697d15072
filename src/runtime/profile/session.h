/* The start and end of profiling, and of the GPU trace that CUPEL_CAPTURE asks for. */
#ifndef CUPEL_RUNTIME_PROFILE_SESSION_H
#define CUPEL_RUNTIME_PROFILE_SESSION_H

#include "runtime/runtime.h"

/* Once the device is open, and before it closes. */
void profile_open(void);
void profile_close(void);
/* cudaProfilerStart and cudaProfilerStop. May block. */
cudaError_t profile_switch(bool recording);
/* A time of the device's as one of profile_now's. */
uint64_t profile_host_time(double device_seconds);

#endif
