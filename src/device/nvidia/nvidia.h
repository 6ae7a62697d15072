/* The nvidia device: mslc's PTX on NVIDIA's driver, which is opened at run time. */
#ifndef CUPEL_DEVICE_NVIDIA_NVIDIA_H
#define CUPEL_DEVICE_NVIDIA_NVIDIA_H

#include "device/device.h"
#include "mslc/nvidia/artifact.h"

#include <pthread.h>

typedef enum {
    DRIVER_SUCCESS = 0,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NOT_READY = 600,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_OUT_OF_RESOURCES = 701,
    DRIVER_TIMEOUT = 702,
    DRIVER_MISALIGNED_ADDRESS = 716,
    DRIVER_INVALID_ADDRESS_SPACE = 717,
} DriverResult;

typedef struct {
    void *function;
    unsigned groups[3], threads[3], shared_bytes;
    void **parameters, **extra;
} DriverKernelNode;

typedef struct {
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define FUNCTION(member, symbol, parameters) DriverResult(*member) parameters;
#include "device/nvidia/driver.def"
#undef FUNCTION
} Driver;

typedef struct {
    Device base;
    Driver driver;
    int handle;
    void *context;
    const char *processor;
    /* The driver times only pairs of events, in floats; so the clock is the last timed event. */
    pthread_mutex_t clock_lock;
    void *clock_event;
    double clock_seconds;
} NvidiaDevice;

typedef struct {
    uint32_t binding;
    uint32_t size; /* 0 for an address */
} NvidiaParameter;

typedef struct {
    void *module, *function;
} NvidiaCode;

struct DevicePipeline {
    NvidiaCode code, roomy; /* the second takes as many registers as speed it up */
    char *ptx;              /* until `roomy` has been tried */
    uint32_t threads[3];
    uint32_t parameter_count;
    NvidiaParameter parameters[NVIDIA_MAX_PARAMETERS];
};

bool nvidia_assemble(const NvidiaDevice *device, const char *ptx, DevicePipeline *pipeline,
                     DeviceError *error);
void nvidia_unload(const NvidiaDevice *device, DevicePipeline *pipeline);
/* The best function for a dispatch that will be repeated. This may assemble the kernel again. */
void *nvidia_function_to_repeat(const NvidiaDevice *device, const DeviceDispatch *command);

/* A dispatch's parameters as the driver takes them. */
typedef struct {
    void *values[NVIDIA_MAX_PARAMETERS];
    char bytes[NVIDIA_PARAMETER_BYTES];
} NvidiaArguments;

bool nvidia_gather_arguments(const DeviceDispatch *command, NvidiaArguments *arguments,
                             DeviceError *error);

/* The library stays loaded. */
bool nvidia_driver_open(Driver *driver, DeviceError *error);
/* Makes the device's context current on this thread. */
const Driver *nvidia_enter(const NvidiaDevice *device);
/* Whether the result is a success. `action` completes "cannot ...". */
bool nvidia_check(const Driver *driver, DriverResult result, const char *action,
                  DeviceError *error);

/* These fill in their parts of the table. */
void nvidia_add_buffer_functions(DeviceFunctions *functions);
void nvidia_add_pipeline_functions(DeviceFunctions *functions);
void nvidia_add_queue_functions(DeviceFunctions *functions);
void nvidia_add_recording_functions(DeviceFunctions *functions);

#endif
