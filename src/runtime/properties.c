#include "runtime/properties.h"

#include "image/launch.h"
#include "runtime/virtual.h"
#include "support/hash.h"
#include "support/text.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SHARED_BYTES = 48 << 10, RESERVED_SHARED_BYTES = 1024 };

/* Clocks, bus and cache are nominal: programs divide by them, and Metal reports none. */
static const struct cudaDeviceProp fixed = {
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    .warpSize = WARP_SIZE,
    .memPitch = INT_MAX,
    .maxThreadsPerBlock = 1024,
    .maxThreadsDim = {1024, 1024, 64},
    .maxGridSize = {INT_MAX, 65535, 65535},
    .totalConstMem = 65536,
    .reservedSharedMemPerBlock = RESERVED_SHARED_BYTES,
    .textureAlignment = 512,
    .texturePitchAlignment = 32,
    .surfaceAlignment = 512,
    .maxTexture1D = 131072,
    .maxTexture1DLinear = 1 << 28,
    .maxTexture1DMipmap = 32768,
    .maxTexture2D = {131072, 65536},
    .maxTexture2DMipmap = {32768, 32768},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DGather = {32768, 32768},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 32768},
    .maxTextureCubemap = 32768,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTextureCubemapLayered = {32768, 2046},
    .maxSurface1D = 32768,
    .maxSurface2D = {131072, 65536},
    .maxSurface3D = {16384, 16384, 16384},
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurfaceCubemap = 32768,
    .maxSurfaceCubemapLayered = {32768, 2046},
    .clockRate = 1000000,
    .memoryClockRate = 3200000,
    .memoryBusWidth = 128,
    .l2CacheSize = 4 << 20,
    .persistingL2CacheMaxSize = 3 << 20,
    .accessPolicyMaxWindowSize = 128 << 20,
    .singleToDoublePrecisionPerfRatio = 64,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .deviceOverlap = 1,
    .asyncEngineCount = 1,
    .unifiedAddressing = 1,
    .streamPrioritiesSupported = 1,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .cooperativeLaunch = 1,
    .hostRegisterSupported = 1,
    .memoryPoolsSupported = 1,
    .deviceNumaId = -1,
    .hostNumaId = -1,
};

/* Where each attribute lies among the properties. One that is not listed is 0. */
#define FIELD(attribute, field) \
    [cudaDevAttr##attribute] = {offsetof(struct cudaDeviceProp, field), sizeof fixed.field}
static const struct {
    uint16_t offset, size;
} fields[cudaDevAttrMax] = {
    FIELD(MaxThreadsPerBlock, maxThreadsPerBlock),
    FIELD(MaxSharedMemoryPerBlock, sharedMemPerBlock),
    FIELD(TotalConstantMemory, totalConstMem),
    FIELD(WarpSize, warpSize),
    FIELD(MaxPitch, memPitch),
    FIELD(MaxRegistersPerBlock, regsPerBlock),
    FIELD(ClockRate, clockRate),
    FIELD(TextureAlignment, textureAlignment),
    FIELD(GpuOverlap, deviceOverlap),
    FIELD(MultiProcessorCount, multiProcessorCount),
    FIELD(KernelExecTimeout, kernelExecTimeoutEnabled),
    FIELD(Integrated, integrated),
    FIELD(CanMapHostMemory, canMapHostMemory),
    FIELD(SurfaceAlignment, surfaceAlignment),
    FIELD(ConcurrentKernels, concurrentKernels),
    FIELD(PciBusId, pciBusID),
    FIELD(MemoryClockRate, memoryClockRate),
    FIELD(GlobalMemoryBusWidth, memoryBusWidth),
    FIELD(L2CacheSize, l2CacheSize),
    FIELD(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
    FIELD(AsyncEngineCount, asyncEngineCount),
    FIELD(UnifiedAddressing, unifiedAddressing),
    FIELD(TexturePitchAlignment, texturePitchAlignment),
    FIELD(ComputeCapabilityMajor, major),
    FIELD(ComputeCapabilityMinor, minor),
    FIELD(StreamPrioritiesSupported, streamPrioritiesSupported),
    FIELD(GlobalL1CacheSupported, globalL1CacheSupported),
    FIELD(LocalL1CacheSupported, localL1CacheSupported),
    FIELD(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor),
    FIELD(MaxRegistersPerMultiprocessor, regsPerMultiprocessor),
    FIELD(ManagedMemory, managedMemory),
    FIELD(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio),
    FIELD(CooperativeLaunch, cooperativeLaunch),
    FIELD(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin),
    FIELD(HostRegisterSupported, hostRegisterSupported),
    FIELD(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor),
    FIELD(MaxPersistingL2CacheSize, persistingL2CacheMaxSize),
    FIELD(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize),
    FIELD(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock),
    FIELD(MemoryPoolsSupported, memoryPoolsSupported),
    FIELD(MemoryPoolSupportedHandleTypes, memoryPoolSupportedHandleTypes),
    FIELD(IpcEventSupport, ipcEventSupported),
    FIELD(HostNumaId, hostNumaId),
    FIELD(NumaId, deviceNumaId),
    FIELD(MaxTexture1DWidth, maxTexture1D),
    FIELD(MaxTexture1DLinearWidth, maxTexture1DLinear),
    FIELD(MaxTexture1DMipmappedWidth, maxTexture1DMipmap),
    FIELD(MaxTextureCubemapWidth, maxTextureCubemap),
    FIELD(MaxSurface1DWidth, maxSurface1D),
    FIELD(MaxSurfaceCubemapWidth, maxSurfaceCubemap),
    FIELD(MaxBlockDimX, maxThreadsDim[0]),
    FIELD(MaxBlockDimY, maxThreadsDim[1]),
    FIELD(MaxBlockDimZ, maxThreadsDim[2]),
    FIELD(MaxGridDimX, maxGridSize[0]),
    FIELD(MaxGridDimY, maxGridSize[1]),
    FIELD(MaxGridDimZ, maxGridSize[2]),
    FIELD(MaxTexture3DWidthAlt, maxTexture3DAlt[0]),
    FIELD(MaxTexture3DHeightAlt, maxTexture3DAlt[1]),
    FIELD(MaxTexture3DDepthAlt, maxTexture3DAlt[2]),
    FIELD(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0]),
    FIELD(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1]),
    FIELD(MaxTexture2DLinearWidth, maxTexture2DLinear[0]),
    FIELD(MaxTexture2DLinearHeight, maxTexture2DLinear[1]),
    FIELD(MaxTexture2DLinearPitch, maxTexture2DLinear[2]),
    FIELD(MaxTexture2DGatherWidth, maxTexture2DGather[0]),
    FIELD(MaxTexture2DGatherHeight, maxTexture2DGather[1]),
    FIELD(MaxTexture2DWidth, maxTexture2D[0]),
    FIELD(MaxTexture2DHeight, maxTexture2D[1]),
    FIELD(MaxTexture3DWidth, maxTexture3D[0]),
    FIELD(MaxTexture3DHeight, maxTexture3D[1]),
    FIELD(MaxTexture3DDepth, maxTexture3D[2]),
    FIELD(MaxTexture1DLayeredWidth, maxTexture1DLayered[0]),
    FIELD(MaxTexture1DLayeredLayers, maxTexture1DLayered[1]),
    FIELD(MaxTexture2DLayeredWidth, maxTexture2DLayered[0]),
    FIELD(MaxTexture2DLayeredHeight, maxTexture2DLayered[1]),
    FIELD(MaxTexture2DLayeredLayers, maxTexture2DLayered[2]),
    FIELD(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0]),
    FIELD(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1]),
    FIELD(MaxSurface2DWidth, maxSurface2D[0]),
    FIELD(MaxSurface2DHeight, maxSurface2D[1]),
    FIELD(MaxSurface3DWidth, maxSurface3D[0]),
    FIELD(MaxSurface3DHeight, maxSurface3D[1]),
    FIELD(MaxSurface3DDepth, maxSurface3D[2]),
    FIELD(MaxSurface1DLayeredWidth, maxSurface1DLayered[0]),
    FIELD(MaxSurface1DLayeredLayers, maxSurface1DLayered[1]),
    FIELD(MaxSurface2DLayeredWidth, maxSurface2DLayered[0]),
    FIELD(MaxSurface2DLayeredHeight, maxSurface2DLayered[1]),
    FIELD(MaxSurface2DLayeredLayers, maxSurface2DLayered[2]),
    FIELD(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0]),
    FIELD(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1]),
};

uint32_t properties_default_shared_bytes(void)
{
    return smaller(DEFAULT_SHARED_BYTES, runtime.shared_limit);
}

static void describe(int ordinal, struct cudaDeviceProp *properties)
{
    const DeviceInfo *info = &runtime.device->info;
    bool consumer = runtime.architecture >= 86 && runtime.architecture <= 89;
    *properties = fixed;
    snprintf(properties->name, sizeof properties->name, "%s", info->name);
    memcpy(properties->uuid.bytes, hash_bytes(string_bytes(info->name)).bytes,
           sizeof properties->uuid);
    properties->uuid.bytes[sizeof properties->uuid - 1] = (char)ordinal;
    properties->pciBusID = ordinal + 1;
    properties->totalGlobalMem = info->memory_bytes;
    properties->multiProcessorCount = (int)larger(info->core_count, 1);
    properties->integrated = info->integrated;
    properties->managedMemory = info->one_pointer;
    properties->ipcEventSupported = virtual_maps_pages();
    properties->memoryPoolSupportedHandleTypes =
        virtual_maps_pages() ? cudaMemHandleTypePosixFileDescriptor : 0;
    properties->major = (int)runtime.architecture / 10;
    properties->minor = (int)runtime.architecture % 10;
    properties->maxThreadsPerMultiProcessor = consumer ? 1536 : 2048;
    properties->maxBlocksPerMultiProcessor = consumer ? 24 : 32;
    properties->sharedMemPerBlock = properties_default_shared_bytes();
    properties->sharedMemPerBlockOptin = runtime.shared_limit;
    properties->sharedMemPerMultiprocessor =
        larger(runtime.shared_limit, DEFAULT_SHARED_BYTES) + RESERVED_SHARED_BYTES;
}

static const struct cudaDeviceProp *properties_of(int ordinal)
{
    static struct cudaDeviceProp described[MAX_DEVICES];
    if (!described[ordinal].warpSize)
        describe(ordinal, &described[ordinal]);
    return &described[ordinal];
}

const struct cudaDeviceProp *properties_shared(void)
{
    return properties_of(0);
}

cudaError_t properties_get(int ordinal, struct cudaDeviceProp *properties)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!properties)
        return cudaErrorInvalidValue;
    *properties = *properties_of(ordinal);
    return cudaSuccess;
}

cudaError_t properties_get_attribute(int ordinal, int attribute, int *value)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!value || attribute <= 0 || attribute >= cudaDevAttrMax)
        return cudaErrorInvalidValue;
    const char *field = (const char *)properties_of(ordinal) + fields[attribute].offset;
    if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED ||
        attribute == CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED)
        *value = virtual_maps_pages();
    else if (fields[attribute].size == sizeof(size_t))
        *value = (int)*(const size_t *)field;
    else
        *value = fields[attribute].size ? *(const int *)field : 0;
    return cudaSuccess;
}

cudaError_t properties_get_bus_id(int ordinal, char *text, int size)
{
    TRY(runtime_check_ordinal(ordinal));
    if (!text || size <= 0)
        return cudaErrorInvalidValue;
    int length = snprintf(text, (size_t)size, "0000:%02X:00.0", properties_of(ordinal)->pciBusID);
    return length < size ? cudaSuccess : cudaErrorInvalidValue;
}

/* The text is [domain:]bus:device[.function]. */
cudaError_t properties_find_bus_id(const char *text, int *ordinal)
{
    const char *last_colon = text ? strrchr(text, ':') : NULL;
    if (!ordinal || !last_colon)
        return cudaErrorInvalidValue;
    const char *first_colon = strchr(text, ':');
    long bus = strtol(first_colon == last_colon ? text : first_colon + 1, NULL, 16);
    if (bus < 1 || bus > runtime.device_count)
        return cudaErrorInvalidDevice;
    *ordinal = (int)bus - 1;
    return cudaSuccess;
}

cudaError_t properties_can_access_peer(int ordinal, int peer, int *possible)
{
    TRY(runtime_check_ordinal(ordinal));
    TRY(runtime_check_ordinal(peer));
    if (!possible)
        return cudaErrorInvalidValue;
    *possible = ordinal != peer;
    return cudaSuccess;
}

cudaError_t properties_get_peer_attribute(int ordinal, int peer, int attribute, int *value)
{
    TRY(properties_can_access_peer(ordinal, peer, value));
    if (ordinal == peer)
        return cudaErrorInvalidDevice;
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return cudaErrorInvalidValue;
    *value = attribute != cudaDevP2PAttrPerformanceRank;
    return cudaSuccess;
}
