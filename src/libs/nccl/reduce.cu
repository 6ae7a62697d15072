// One thread reads an element of every rank, in order, and writes the result to each that wants it.
#include "libs/common/device.cuh"
#include "libs/nccl/call.h"

#include <algorithm>
#include <cuda_fp8.h>

namespace
{
constexpr unsigned BlockSize = 256, MostBlocks = 1 << 16;

// Sums and products of integers wrap.
template <class Value> DEVICE Value multiply_add(Value a, Value b, Value c)
{
    if constexpr (std::is_integral_v<Value>)
        return std::make_unsigned_t<Value>(a) * b + c;
    else
        return a * b + c;
}

template <class T, class Value> DEVICE Value input(const Reduction &reduction, int rank, size_t i)
{
    const Factor &factor = reduction.factors[rank];
    Value value = Value(static_cast<const T *>(reduction.in[rank])[i]);
    if (!factor.exists)
        return value;
    T scale;
    uint64_t bits = factor.bits;
    memcpy(&scale, &bits, sizeof scale);
    return multiply_add<Value>(
        value, Value(factor.device ? *static_cast<const T *>(factor.device) : scale), -Value(0));
}

template <class T, class Value>
__global__ void reduce_ranks(const __grid_constant__ Reduction reduction)
{
    ncclRedOp_t op = reduction.op;
    for (size_t i = blockIdx.x * BlockSize + threadIdx.x; i < reduction.count;
         i += gridDim.x * BlockSize) {
        Value result = input<T, Value>(reduction, 0, i);
        for (int rank = 1; rank < reduction.inputs; rank++) {
            Value value = input<T, Value>(reduction, rank, i);
            result = op == ncclMax    ? max(result, value)
                     : op == ncclMin  ? min(result, value)
                     : op == ncclProd ? multiply_add<Value>(result, value, -Value(0))
                                      : multiply_add<Value>(result, 1, value);
        }
        if (op == ncclAvg)
            result /= Value(reduction.inputs);
        for (int output = 0; output < reduction.outputs; output++)
            static_cast<T *>(reduction.out[output])[i] = T(result);
    }
}
} // namespace

cudaError_t launch_reduction(const Reduction *reduction, ncclDataType_t type, cudaStream_t stream)
{
    void (*const kernels[ncclNumTypes])(Reduction) = {
        reduce_ranks<int8_t, int>,
        reduce_ranks<uint8_t, unsigned>,
        reduce_ranks<int, int>,
        reduce_ranks<unsigned, unsigned>,
        reduce_ranks<long long, long long>,
        reduce_ranks<unsigned long long, unsigned long long>,
        reduce_ranks<__half, float>,
        reduce_ranks<float, float>,
        reduce_ranks<double, double>,
        reduce_ranks<__nv_bfloat16, float>,
        reduce_ranks<__nv_fp8_e4m3, float>,
        reduce_ranks<__nv_fp8_e5m2, float>};
    unsigned blocks = std::min<size_t>(divide_up(reduction->count, BlockSize), MostBlocks);
    return launch(kernels[type], {blocks, BlockSize, stream}, *reduction);
}
