#include <cstdio>
#include <cuda.h>

int main()
{
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr value;
    void *arguments[] = {&value};
    int host = 21, grid, block;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
        cuModuleLoad(&module, "a_dlink.cubin") || cuModuleGetFunction(&kernel, module, "k") ||
        cuMemAlloc(&value, sizeof host) || cuMemcpyHtoD(value, &host, sizeof host) ||
        cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, kernel, nullptr, 0, 1,
                                                  CU_OCCUPANCY_DEFAULT) ||
        cuLaunchKernel(kernel, 1, 1, 1, block, 1, 1, 0, nullptr, arguments, nullptr) ||
        cuMemcpyDtoH(&host, value, sizeof host))
        return 1;
    printf("%d from a block of %d\n", host, block);
    printf("unknown flags: %d\n",
           cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, kernel, nullptr, 0, 1, 2));
}
