// Embedding, normalisation, and products with dense matrices.
#include "common.cuh"

namespace
{

constexpr int wide_block = 256;

template <typename T> struct alignas(16) Eight {
    T elements[8];
};

template <typename T>
__global__ void embed_tokens(const Step *step, const T *table, int size, float *output)
{
    int i = blockIdx.x * wide_block + threadIdx.x, token = blockIdx.y;
    if (i < size)
        output[token * size + i] = float(table[size_t(step->tokens[token]) * size + i]);
}

// A block takes a token.
__global__ void normalize_rows(const float *__restrict__ input, const float *__restrict__ weight,
                               int size, float epsilon, float *__restrict__ output,
                               half *__restrict__ halves)
{
    __shared__ float squares[wide_block / lanes];
    int start = blockIdx.x * size;
    float sum = 0;
#pragma unroll 4
    for (int i = threadIdx.x; i < size; i += wide_block)
        sum += input[start + i] * input[start + i];
    sum = warp_sum(sum);
    if (threadIdx.x % lanes == 0)
        squares[threadIdx.x / lanes] = sum;
    __syncthreads();

    sum = 0;
    for (float each : squares)
        sum += each;
    float scale = rsqrtf(sum / size + epsilon);
#pragma unroll 4
    for (int i = threadIdx.x; i < size; i += wide_block) {
        float value = input[start + i] * scale * weight[i];
        output[start + i] = value;
        if (halves)
            store_as_halves(value, halves + 2 * start + i, size);
    }
}

// A warp takes a row from each half of the matrix, and reads them once for all tokens.
template <typename T, int Tokens>
__global__ void project_rows(Matrix matrix, const float *__restrict__ input,
                             float *__restrict__ output, int count, Output how)
{
    int pairs = (matrix.rows + 1) / 2, width = matrix.columns / 8;
    int upper = blockIdx.x * warps + threadIdx.y, lower = min(upper + pairs, matrix.rows - 1);
    if (upper >= pairs)
        return;
    auto *weights = static_cast<const Eight<T> *>(matrix.data);
    auto *inputs = reinterpret_cast<const Eight<float> *>(input);
    float2 sums[Tokens] = {};
#pragma unroll(Tokens == 1 ? 4 : 1)
    for (int k = threadIdx.x; k < width; k += lanes) {
        Eight<T> above = weights[size_t(upper) * width + k];
        Eight<T> below = weights[size_t(lower) * width + k];
#pragma unroll
        for (int token = 0; token < Tokens; token++) {
            Eight<float> x = inputs[token * width + k];
#pragma unroll
            for (int i = 0; i < 8; i++) {
                sums[token].x += float(above.elements[i]) * x.elements[i];
                sums[token].y += float(below.elements[i]) * x.elements[i];
            }
        }
    }

    // Lane n writes token n.
    int lane = threadIdx.x;
    float first = 0, second = 0;
#pragma unroll
    for (int token = 0; token < Tokens; token++) {
        float x = warp_sum(sums[token].x), y = warp_sum(sums[token].y);
        if (token == lane)
            first = x, second = y;
    }
    if (lane >= count)
        return;
    if (matrix.bias)
        first += matrix.bias[upper], second += matrix.bias[lower];
    if (how == Output::swiglu) {
        output[lane * pairs + upper] = silu(first) * second;
        return;
    }
    float *row = output + lane * matrix.rows;
    if (how == Output::add)
        first += row[upper], second += row[lower];
    row[upper] = first;
    if (upper + pairs < matrix.rows)
        row[lower] = second;
}

__global__ void fill_at_random(__nv_bfloat16 *weights, size_t count, float bound, uint32_t seed)
{
    size_t i = size_t(blockIdx.x) * wide_block + threadIdx.x;
    uint32_t bits = uint32_t(i);
    for (int round = 0; round < 3; round++) {
        bits = (bits + seed) * 0x9e3779b1u;
        bits ^= bits >> 15;
    }
    if (i < count)
        weights[i] = __float2bfloat16(float(int32_t(bits)) * 0x1p-31f * bound);
}

} // namespace

void embed(Pass pass, const Matrix &table, float *output)
{
    dim3 grid(blocks_for(table.columns, wide_block), pass.count);
    with_type(table.type, [&](auto number) {
        embed_tokens<<<grid, wide_block, 0, pass.stream>>>(
            pass.step, static_cast<decltype(number) *>(table.data), table.columns, output);
    });
}

void normalize(Pass pass, const float *input, const float *weight, int size, float epsilon,
               float *output, uint16_t *halves)
{
    normalize_rows<<<pass.count, wide_block, 0, pass.stream>>>(input, weight, size, epsilon, output,
                                                               reinterpret_cast<half *>(halves));
    CHECK(cudaGetLastError());
}

void project(Pass pass, const Matrix &matrix, const float *input, float *output, Output how)
{
    with_type(matrix.type, [&](auto number) {
        using T = decltype(number);
        auto kernel = pass.count == 1 ? project_rows<T, 1> : project_rows<T, max_batch>;
        kernel<<<blocks_for(matrix.rows, 2 * warps), WARPS_BLOCK, 0, pass.stream>>>(
            matrix, input, output, pass.count, how);
    });
}

void randomize(const Matrix &matrix, uint32_t seed)
{
    size_t count = size_t(matrix.rows) * matrix.columns;
    fill_at_random<<<blocks_for(count, wide_block), wide_block>>>(
        static_cast<__nv_bfloat16 *>(matrix.data), count, sqrtf(3.f / matrix.columns), seed);
    CHECK(cudaGetLastError());
}
