/* NVML's questions, put to the runtime. */
#include <cuda_runtime_api.h>
#include <nvml.h>

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The driver release that goes with CUDA 13.0. */
#define DRIVER_VERSION "580.00"

#define REQUIRE(condition)                      \
    do {                                        \
        if (!users)                             \
            return NVML_ERROR_UNINITIALIZED;    \
        if (!(condition))                       \
            return NVML_ERROR_INVALID_ARGUMENT; \
    } while (0)

static struct nvmlDevice_st {
    char unused;
} devices[16];
static atomic_int users, device_count;

static bool describe(nvmlDevice_t device, struct cudaDeviceProp *properties)
{
    for (int i = 0; i < device_count; i++)
        if (device == &devices[i])
            return cudaGetDeviceProperties(properties, i) == cudaSuccess;
    return false;
}

static nvmlReturn_t give_text(const char *value, char *text, unsigned size)
{
    REQUIRE(text);
    if (strlen(value) >= size)
        return NVML_ERROR_INSUFFICIENT_SIZE;
    memcpy(text, value, strlen(value) + 1);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlInit(void)
{
    int count;
    if (cudaGetDeviceCount(&count) != cudaSuccess)
        return NVML_ERROR_DRIVER_NOT_LOADED;
    device_count = count;
    users++;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlInitWithFlags(unsigned flags)
{
    (void)flags;
    return nvmlInit();
}

nvmlReturn_t nvmlShutdown(void)
{
    int seen = users;
    while (seen && !atomic_compare_exchange_weak(&users, &seen, seen - 1)) {
    }
    return seen ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
    static const char *const texts[] = {"Success",
                                        "Uninitialized",
                                        "Invalid Argument",
                                        "Not Supported",
                                        "Insufficient Permissions",
                                        "Already Initialized",
                                        "Not Found",
                                        "Insufficient Size",
                                        "Insufficient External Power",
                                        "Driver Not Loaded"};
    return (unsigned)result < sizeof texts / sizeof *texts ? texts[result] : "Unknown Error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    return give_text(DRIVER_VERSION, text, size);
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char *text, unsigned size)
{
    return give_text("13." DRIVER_VERSION, text, size);
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version)
{
    return version && !cudaDriverGetVersion(version) ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int *version)
{
    return nvmlSystemGetCudaDriverVersion(version);
}

nvmlReturn_t nvmlDeviceGetCount(unsigned *count)
{
    REQUIRE(count);
    *count = (unsigned)device_count;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t *device)
{
    REQUIRE(device && index < (unsigned)device_count);
    *device = &devices[index];
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device)
{
    REQUIRE(uuid && device);
    char own[NVML_DEVICE_UUID_V2_BUFFER_SIZE];
    for (int i = 0; i < device_count; i++)
        if (!nvmlDeviceGetUUID(&devices[i], own, sizeof own) && strcmp(own, uuid) == 0)
            return nvmlDeviceGetHandleByIndex((unsigned)i, device);
    return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char *bus_id, nvmlDevice_t *device)
{
    REQUIRE(bus_id && device);
    int index;
    return cudaDeviceGetByPCIBusId(&index, bus_id)
               ? NVML_ERROR_NOT_FOUND
               : nvmlDeviceGetHandleByIndex((unsigned)index, device);
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index)
{
    struct cudaDeviceProp properties;
    REQUIRE(index && describe(device, &properties));
    *index = (unsigned)(device - devices);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *text, unsigned size)
{
    struct cudaDeviceProp properties;
    REQUIRE(describe(device, &properties));
    return give_text(properties.name, text, size);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *text, unsigned size)
{
    struct cudaDeviceProp properties;
    REQUIRE(describe(device, &properties));
    char uuid[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU";
    for (size_t i = 0; i < sizeof properties.uuid; i++)
        snprintf(uuid + strlen(uuid), sizeof "-00", "%s%02x",
                 i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                 (unsigned char)properties.uuid.bytes[i]);
    return give_text(uuid, text, size);
}

nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    struct cudaDeviceProp properties;
    REQUIRE(pci && describe(device, &properties));
    unsigned char bus = (unsigned char)properties.pciBusID;
    *pci = (nvmlPciInfo_t){.bus = bus};
    snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, "0000:%02X:00.0", bus);
    snprintf(pci->busId, sizeof pci->busId, "00000000:%02X:00.0", bus);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    struct cudaDeviceProp properties;
    REQUIRE(major && minor && describe(device, &properties));
    *major = properties.major;
    *minor = properties.minor;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    struct cudaDeviceProp properties;
    size_t available, total;
    REQUIRE(memory && describe(device, &properties));
    if (cudaMemGetInfo(&available, &total) != cudaSuccess)
        return NVML_ERROR_UNKNOWN;
    *memory = (nvmlMemory_t){total, available, total - available};
    return NVML_SUCCESS;
}
