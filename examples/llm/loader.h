// Brings weights to the device. They go there straight from the mapped files, whose pages are then
// let go, so the process holds them once.
#pragma once

#include "device_memory.h"
#include "files/checkpoint.h"
#include "kernels/kernels.h"

class Loader
{
  public:
    // With no checkpoint, the weights are random.
    Loader(const Checkpoint *checkpoint, DeviceMemory &memory)
        : checkpoint(checkpoint), memory(memory)
    {
    }

    struct Part {
        std::string module; // the tensors' name, less ".weight" or ".bias"
        int rows;
    };

    // The parts, one below the other.
    Matrix matrix(const std::vector<Part> &parts, int columns, bool has_bias = false);
    const float *floats(const std::string &name, const Shape &shape, float offset = 0);
    // The tensor `fused` holds all experts' matrices. If there is none, each expert has modules of
    // its own, which are the parts of its matrix.
    Int4Matrices experts(const std::string &prefix, int count, const char *fused,
                         const std::vector<Part> &parts, int columns);

  private:
    Tensor find(const std::string &name, const Shape &shape) const;
    void read_floats(const std::string &name, const Shape &shape, std::vector<float> &values);
    void fill(const Matrix &matrix, const char *data);

    const Checkpoint *checkpoint;
    DeviceMemory &memory;
    uint32_t seed = 1;
};
