// Adds two vectors on the device, and checks every sum on the host.
#include "check.h"

#include <vector>

__global__ void add(const float *left, const float *right, float *sum, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        sum[i] = left[i] + right[i];
}

int main()
{
    const int count = 1000000, threads = 256;
    const size_t size = count * sizeof(float);
    std::vector<float> left(count), right(count), sum(count);
    for (int i = 0; i < count; i++) {
        left[i] = 0.5f * i;
        right[i] = i % 7;
    }

    float *device_left, *device_right, *device_sum;
    CHECK(cudaMalloc(&device_left, size));
    CHECK(cudaMalloc(&device_right, size));
    CHECK(cudaMalloc(&device_sum, size));
    CHECK(cudaMemcpy(device_left, left.data(), size, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_right, right.data(), size, cudaMemcpyHostToDevice));
    add<<<(count + threads - 1) / threads, threads>>>(device_left, device_right, device_sum, count);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sum.data(), device_sum, size, cudaMemcpyDeviceToHost));
    for (float *memory : {device_left, device_right, device_sum})
        CHECK(cudaFree(memory));

    int wrong = 0;
    for (int i = 0; i < count; i++)
        wrong += sum[i] != left[i] + right[i];
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("%d sums on %s, %d wrong\n", count, device.name, wrong);
    return wrong != 0;
}
