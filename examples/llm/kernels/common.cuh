// What several kernels need.
#pragma once

#include "../../check.h"
#include "kernels.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// threadIdx.x is the lane, and threadIdx.y the warp.
constexpr int lanes = 32, warps = 4;
#define WARPS_BLOCK dim3(lanes, warps)

// A head has at most 256 elements, so a warp holds it in so many registers.
constexpr int head_registers = 8;

inline unsigned blocks_for(size_t items, int in_each)
{
    return unsigned((items + in_each - 1) / in_each);
}

// Calls `launch` with a value of the C++ type.
template <typename Launch> void with_type(NumberType type, Launch launch)
{
    switch (type) {
    case NumberType::bf16: launch(__nv_bfloat16()); break;
    case NumberType::f16: launch(half()); break;
    case NumberType::f32: launch(float()); break;
    }
    CHECK(cudaGetLastError());
}

__device__ inline float warp_sum(float value)
{
#pragma unroll
    for (int distance = lanes / 2; distance; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__device__ inline float sigmoid(float x)
{
    return 1 / (1 + expf(-x));
}

__device__ inline float silu(float x)
{
    return x * sigmoid(x);
}

// Stores a float for the tensor cores: its nearest half, and in the next row what that lacks.
__device__ inline void store_as_halves(float value, half *place, int row_size)
{
    half nearest = __float2half(value);
    place[0] = nearest;
    place[row_size] = __float2half(value - __half2float(nearest));
}

// One head's vector, spread over a warp and padded with zeros.
struct Head {
    float elements[head_registers] = {};

    __device__ Head() {}

    __device__ Head(const float *source, int size)
    {
#pragma unroll
        for (int i = 0; i < head_registers; i++)
            if (index(i) < size)
                elements[i] = source[index(i)];
    }

    __device__ static int index(int i) { return i * lanes + int(threadIdx.x); }

    __device__ void store(float *target, int size) const
    {
#pragma unroll
        for (int i = 0; i < head_registers; i++)
            if (index(i) < size)
                target[index(i)] = elements[i];
    }

    __device__ float dot(const Head &other) const
    {
        float sum = 0;
#pragma unroll
        for (int i = 0; i < head_registers; i++)
            sum += elements[i] * other.elements[i];
        return warp_sum(sum);
    }

    // Becomes `keep` times itself, plus `take` times the other.
    __device__ void blend(float keep, float take, const Head &other)
    {
#pragma unroll
        for (int i = 0; i < head_registers; i++)
            elements[i] = keep * elements[i] + take * other.elements[i];
    }

    __device__ void normalize(const float *weight, int size, float epsilon)
    {
        Head weights(weight, size);
        float scale = rsqrtf(dot(*this) / size + epsilon);
#pragma unroll
        for (int i = 0; i < head_registers; i++)
            elements[i] *= scale * weights.elements[i];
    }
};
