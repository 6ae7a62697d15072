// CUB's single-pass scan, whose blocks wait for earlier ones, over 2^22 keys.
#include <cstdio>
#include <cub/device/device_scan.cuh>
#include <vector>

int main()
{
    constexpr unsigned count = 1 << 22;
    std::vector<unsigned> keys(count), sums(count);
    for (unsigned i = 0; i < count; i++)
        keys[i] = i * 2654435761u >> 24;

    unsigned *input, *output;
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
    cudaMalloc(&input, count * sizeof *input);
    cudaMalloc(&output, count * sizeof *output);
    cudaMemcpy(input, keys.data(), count * sizeof *input, cudaMemcpyHostToDevice);
    cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, input, output, count);
    cudaMalloc(&scratch, scratch_bytes);
    cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, input, output, count);
    cudaError_t error =
        cudaMemcpy(sums.data(), output, count * sizeof *output, cudaMemcpyDeviceToHost);

    unsigned wrong = 0;
    for (unsigned i = 0, sum = 0; i < count; i++)
        wrong += sums[i] != (sum += keys[i]);
    printf("%s, %u wrong\n", cudaGetErrorName(error), wrong);
    return error != cudaSuccess || wrong;
}
