// A module's static variable has its plain name, and mappings outlive every context.
// nvcc: -std=c++17 -lcuda -lnvrtc
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <vector>

#define SHOW(call) printf("%s: %d\n", #call, call)

int main()
{
    CUcontext context;
    cuInit(0);
    cuCtxCreate(&context, nullptr, 0, 0);

    nvrtcProgram program;
    size_t size;
    const char *source =
        "static __constant__ int table[3]; __global__ void k(int *p) { *p = table[*p]; }";
    nvrtcCreateProgram(&program, source, "k.cu", 0, nullptr, nullptr);
    nvrtcCompileProgram(program, 0, nullptr);
    nvrtcGetPTXSize(program, &size);
    std::vector<char> ptx(size);
    nvrtcGetPTX(program, ptx.data());
    CUmodule module;
    cuModuleLoadData(&module, ptx.data());
    SHOW(cuModuleGetGlobal(nullptr, &size, module, "table"));
    printf("%zu bytes\n", size);

    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    cuMemGetAllocationGranularity(&size, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    CUmemGenericAllocationHandle handle;
    CUdeviceptr start;
    cuMemCreate(&handle, size, &properties, 0);
    cuMemAddressReserve(&start, 2 * size, 0, 0, 0);
    cuMemMap(start, size, 0, handle, 0);
    cuMemSetAccess(start, size, &access, 1);
    cuMemsetD32(start, 77, 1);
    cuCtxSynchronize();
    cuCtxDestroy(context);

    SHOW(cuMemUnmap(start, size));
    SHOW(cuMemMap(start + size, size, 0, handle, 0));
    cuMemSetAccess(start + size, size, &access, 1);
    cuCtxCreate(&context, nullptr, 0, 0);
    int value = 0;
    cuMemcpyDtoH(&value, start + size, sizeof value);
    printf("kept %d\n", value);
    cuMemUnmap(start + size, size);
    cuMemRelease(handle);
    cuMemAddressFree(start, 2 * size);
    return cuCtxDestroy(context);
}
