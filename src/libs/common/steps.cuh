// Launching kernels as steps of a call.
#ifndef CUPEL_LIBS_COMMON_STEPS_CUH
#define CUPEL_LIBS_COMMON_STEPS_CUH

#include "libs/common/device.cuh"
#include "libs/common/steps.h"

constexpr int StepThreads = 256, StepWarps = StepThreads / WarpSize;

template <class... Parameters>
void step(Steps *steps, void (*kernel)(Parameters...), dim3 grid,
          typename NotDeduced<Parameters>::Type... arguments)
{
    if (steps_active(steps))
        steps->error = launch(kernel, {grid, StepThreads, steps->stream}, arguments...);
}

// The blocks that give each of `count` items `width` neighbouring lanes, and a lane's item.
inline unsigned blocks_for(size_t count, int width = 1)
{
    return divide_up(count, StepThreads / width);
}

__device__ __forceinline__ int own_item(int width = 1)
{
    return blockIdx.x * (StepThreads / width) + threadIdx.x / width;
}

__device__ __forceinline__ int own_lane(int width = WarpSize)
{
    return threadIdx.x & (width - 1);
}

// Calls `use` with a value of the given type, which is one of the four of BLAS.
template <class Use> void with_number_type(cudaDataType type, Use use)
{
    switch (type) {
    case CUDA_R_64F: return use(double());
    case CUDA_C_32F: return use(Complex<float>());
    case CUDA_C_64F: return use(Complex<double>());
    default: return use(float());
    }
}

#endif
