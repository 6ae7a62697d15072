// What loaders written for older drivers look up: symbols with no version, the short list of
// properties, mipmapped arrays, and copies to and from an array in a stream.
// nvcc: -std=c++17 -lcuda -ldl
#include <cuda.h>
#include <dlfcn.h>

#include <cstdio>

#define SHOW(call) printf("%s: %d\n", #call, call)
#define OLDER(name, ...) \
    printf("%s: %d\n", #name, ((decltype(&name))dlsym(RTLD_DEFAULT, #name))(__VA_ARGS__))

static bool agrees(int value, CUdevice_attribute attribute)
{
    int wanted = -1;
    cuDeviceGetAttribute(&wanted, attribute, 0);
    return value == wanted;
}

static void show_properties()
{
    CUdevprop p;
    SHOW(cuDeviceGetProperties(&p, 99));
    SHOW(cuDeviceGetProperties(nullptr, 0));
    SHOW(cuDeviceGetProperties(&p, 0));
    printf("%d threads, %d deep, %d blocks high, %d lanes, %d constant bytes\n",
           p.maxThreadsPerBlock, p.maxThreadsDim[2], p.maxGridSize[1], p.SIMDWidth,
           p.totalConstantMemory);
    printf("as the attributes: %d %d %d %d %d\n",
           agrees(p.sharedMemPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
           agrees(p.memPitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH),
           agrees(p.regsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
           agrees(p.clockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
           agrees(p.textureAlign, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT));
}

static void copy_through_level(CUstream stream)
{
    CUDA_ARRAY3D_DESCRIPTOR shape = {16, 0, 0, CU_AD_FORMAT_SIGNED_INT32, 1, 0};
    CUmipmappedArray mipmap;
    CUarray level;
    SHOW(cuMipmappedArrayCreate(&mipmap, nullptr, 3));
    SHOW(cuMipmappedArrayCreate(&mipmap, &shape, 3));
    SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 3));
    SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 2));
    cuArray3DGetDescriptor(&shape, level);
    int sent[4] = {5, 6, 7, 8}, back[2] = {};
    SHOW(cuMemcpyHtoAAsync(level, 0, sent, sizeof sent, stream));
    SHOW(cuMemcpyAtoHAsync(back, level, 8, sizeof back, stream));
    SHOW(cuMemcpyAtoHAsync(back, level, 12, sizeof back, stream));
    cuStreamSynchronize(stream);
    printf("%zu wide, ending in %d %d\n", shape.Width, back[0], back[1]);
    SHOW(cuMipmappedArrayDestroy(mipmap));
}

int main()
{
    CUcontext context, popped;
    CUstream stream;
    CUevent event;
    cuInit(0);
    show_properties();
    cuCtxCreate(&context, nullptr, 0, 0);
    cuStreamCreate(&stream, 0);
    cuEventCreate(&event, 0);
    copy_through_level(stream);

    OLDER(cuCtxPopCurrent, &popped);
    printf("the same context: %d\n", popped == context);
    OLDER(cuCtxPushCurrent, context);
    OLDER(cuGraphicsResourceSetMapFlags, nullptr, 0);
    OLDER(cuEventDestroy, event);
    OLDER(cuStreamDestroy, stream);
    OLDER(cuCtxDestroy, context);
    SHOW(cuCtxSynchronize());
}
