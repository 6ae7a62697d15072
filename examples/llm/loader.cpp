#include "loader.h"

#include <algorithm>
#include <cmath>
#include <cstring>

static size_t bytes_in(const Matrix &matrix)
{
    return size_t(matrix.rows) * matrix.columns * size_of(matrix.type);
}

static float float_at(Tensor tensor, size_t index)
{
    uint32_t bits = 0;
    memcpy(&bits, tensor.data + index * size_of(tensor.type), size_of(tensor.type));
    if (tensor.type == NumberType::f16) {
        int exponent = bits >> 10 & 31, fraction = bits & 1023;
        float size = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
        return (bits >> 15 ? -1 : 1) * (exponent == 31 ? INFINITY : size);
    }
    bits <<= tensor.type == NumberType::bf16 ? 16 : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint32_t advance(uint32_t &seed)
{
    return seed = 1664525 * seed + 1013904223;
}

Tensor Loader::find(const std::string &name, const Shape &shape) const
{
    return checkpoint ? checkpoint->find(name, shape) : Tensor{NumberType::bf16, nullptr};
}

void Loader::fill(const Matrix &matrix, const char *data)
{
    if (!data)
        return randomize(matrix, advance(seed));
    constexpr size_t most_mapped = 16 << 20;
    for (size_t done = 0, size; (size = std::min(bytes_in(matrix) - done, most_mapped));
         done += size) {
        CHECK(cudaMemcpy(static_cast<char *>(matrix.data) + done, data + done, size,
                         cudaMemcpyHostToDevice));
        MappedFile::release(data + done, size);
    }
}

void Loader::read_floats(const std::string &name, const Shape &shape, std::vector<float> &values)
{
    Tensor tensor = find(name, shape);
    size_t count = 1;
    for (int64_t size : shape)
        count *= size;
    for (size_t i = 0; i < count; i++)
        values.push_back(tensor.data ? float_at(tensor, i) : advance(seed) * 0x1p-32f - 0.5f);
}

const float *Loader::floats(const std::string &name, const Shape &shape, float offset)
{
    std::vector<float> values;
    read_floats(name, shape, values);
    for (float &value : values)
        value += offset;
    return memory.copy_of(values);
}

Matrix Loader::matrix(const std::vector<Part> &parts, int columns, bool has_bias)
{
    Matrix whole = {nullptr, NumberType::bf16, 0, columns, nullptr};
    std::vector<Tensor> tensors;
    std::vector<float> bias;
    for (const Part &part : parts) {
        tensors.push_back(find(part.module + ".weight", {part.rows, columns}));
        if (tensors.back().type != tensors[0].type)
            fail("%s and %s differ in type", parts[0].module.c_str(), part.module.c_str());
        if (has_bias)
            read_floats(part.module + ".bias", {part.rows}, bias);
        whole.rows += part.rows;
    }
    whole.type = tensors[0].type;
    whole.bias = has_bias ? memory.copy_of(bias) : nullptr;
    whole.data = memory.allocate<char>(bytes_in(whole));

    Matrix piece = whole;
    for (size_t i = 0; i < parts.size(); i++) {
        piece.rows = parts[i].rows;
        fill(piece, tensors[i].data);
        piece.data = static_cast<char *>(piece.data) + bytes_in(piece);
    }
    return whole;
}

// One part of one expert at a time passes through the device at its full width.
Int4Matrices Loader::experts(const std::string &prefix, int count, const char *fused,
                             const std::vector<Part> &parts, int columns)
{
    int rows = 0;
    for (const Part &part : parts)
        rows += part.rows;
    bool is_fused = !checkpoint || !checkpoint->has(prefix + "0." + parts[0].module + ".weight");
    Tensor all = is_fused ? find(prefix + fused, {count, rows, columns}) : Tensor{};
    size_t groups = size_t(count) * rows * columns / int4_group, first_row = 0;
    Int4Matrices matrices = {memory.allocate<uint4>(groups), memory.allocate<uint16_t>(groups),
                             rows, columns};

    DeviceMemory scratch;
    void *passage = scratch.allocate<float>(size_t(rows) * columns);
    for (int expert = 0; expert < count; expert++) {
        for (const Part &part : parts) {
            Tensor tensor = all;
            if (!is_fused)
                tensor = find(prefix + std::to_string(expert) + "." + part.module + ".weight",
                              {part.rows, columns});
            else if (tensor.data)
                tensor.data += first_row * columns * size_of(tensor.type);
            Matrix wide = {passage, tensor.type, part.rows, columns, nullptr};
            fill(wide, tensor.data);
            quantize(wide, matrices, first_row);
            first_row += part.rows;
        }
    }
    CHECK(cudaDeviceSynchronize());
    return matrices;
}
