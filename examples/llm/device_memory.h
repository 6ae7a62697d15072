// Owns allocations on the device.
#pragma once

#include "../check.h"
#include "fail.h"

#include <vector>

class DeviceMemory
{
  public:
    DeviceMemory() = default;
    DeviceMemory(const DeviceMemory &) = delete;

    ~DeviceMemory()
    {
        for (void *block : blocks)
            CHECK(cudaFree(block));
    }

    size_t bytes() const { return total; }

    template <typename T> T *allocate(size_t count)
    {
        T *block = nullptr;
        if (cudaError_t status = cudaMalloc(&block, count * sizeof(T)))
            fail("cannot allocate %zu MB on the device, after %zu MB: %s",
                 count * sizeof(T) / 1000000, total / 1000000, cudaGetErrorString(status));
        blocks.push_back(block);
        total += count * sizeof(T);
        return block;
    }

    template <typename T> T *zeros(size_t count)
    {
        T *block = allocate<T>(count);
        CHECK(cudaMemset(block, 0, count * sizeof(T)));
        return block;
    }

    template <typename T> T *copy_of(const std::vector<T> &values)
    {
        T *block = allocate<T>(values.size());
        CHECK(cudaMemcpy(block, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
        return block;
    }

  private:
    std::vector<void *> blocks;
    size_t total = 0;
};
