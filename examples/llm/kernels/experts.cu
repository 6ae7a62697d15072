// A mixture of experts whose weights have four bits, multiplied on the tensor cores.
//
// A weight is (level - 8) * scale, as a half. A word holds eight levels, the even ones in its low
// half and the odd ones in its high half, so that one mask gives two neighbours as a pair of
// halves.
#include "common.cuh"

namespace
{

constexpr int wide_block = 256;
constexpr int tiles = 4, tile_rows = 8; // a block takes two tiles from each half of a matrix
constexpr int block_pairs = tiles * tile_rows / 2;

// A thread takes a group. The weight that is farthest from zero gets level 0.
template <typename T>
__global__ void quantize_groups(const T *weights, size_t count, uint4 *groups, half *scales)
{
    size_t group = size_t(blockIdx.x) * wide_block + threadIdx.x;
    if (group >= count)
        return;
    weights += group * int4_group;
    float extreme = 0;
    for (int i = 0; i < int4_group; i++)
        if (fabsf(float(weights[i])) > fabsf(extreme))
            extreme = float(weights[i]);
    scales[group] = __float2half(extreme / -8);
    float scale = __half2float(scales[group]);

    auto *words = reinterpret_cast<uint32_t *>(groups + group);
#pragma unroll 1
    for (int word = 0; word < 4; word++) {
        uint32_t levels = 0;
        for (int i = 0; i < 8; i++) {
            float steps = scale != 0 ? rintf(float(weights[8 * word + i]) / scale) : 0;
            levels |= uint32_t(fminf(fmaxf(steps, -8), 7) + 8) << (i / 2 * 4 + i % 2 * 16);
        }
        words[word] = levels;
    }
}

// A thread counts the experts that score above its own, and so finds its place.
__global__ void choose_experts(const float *__restrict__ scores, int count, int chosen,
                               int *__restrict__ choices)
{
    int expert = blockIdx.x * lanes + threadIdx.x, token = blockIdx.y, place = 0;
    if (expert >= count)
        return;
    scores += token * (count + 1);
    float own = scores[expert];
#pragma unroll 16
    for (int other = 0; other < count; other++)
        place += other < expert ? scores[other] >= own : scores[other] > own;
    if (place < chosen)
        choices[token * chosen + place] = expert;
}

// The half whose bits are 0x6400 + n is 1024 + n.
__device__ uint32_t two_weights(uint32_t levels, half2 scale)
{
    uint32_t bits = (levels & 0x000f000f) | 0x64006400;
    half2 pair;
    memcpy(static_cast<void *>(&pair), &bits, sizeof bits);
    pair = __hmul2(__hsub2(pair, __float2half2_rn(1024 + 8)), scale);
    memcpy(&bits, &pair, sizeof bits);
    return bits;
}

// There is one input and A has 16 rows, so the input keeps a float's precision at no cost: its
// nearest halves are the upper eight rows, and what they lack the lower eight.
__device__ void multiply_add(float (&sums)[4], uint4 a, uint32_t levels, half2 scale)
{
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(two_weights(levels, scale)),
          "r"(two_weights(levels >> 4, scale)));
}

// A block multiplies 32 rows of one chosen expert, and its warps share out the columns. The order
// of a sum is free, so each of the four lanes that hold a row takes a whole group at a time.
template <bool GateUp, typename Result>
__global__ void multiply_experts(Int4Matrices matrices, const int *__restrict__ choices,
                                 const uint4 *__restrict__ input, Result *__restrict__ output)
{
    __shared__ float partial[warps][tiles * tile_rows];
    int token = blockIdx.z, slot = token * gridDim.y + blockIdx.y;
    int row_in_tile = threadIdx.x / 4, quarter = threadIdx.x % 4;
    int width = matrices.columns / int4_group, pairs = matrices.rows / 2;
    size_t first_row = size_t(choices[slot]) * matrices.rows + blockIdx.x * block_pairs;
    input += (GateUp ? token : slot) * 2 * 4 * width;

    float sums[tiles][4] = {};
    for (int start = 4 * threadIdx.y; start < width; start += 4 * warps) {
        int group = start + quarter;
        uint32_t words[tiles][4];
        half2 scales[tiles];
#pragma unroll
        for (int tile = 0; tile < tiles; tile++) {
            size_t row = first_row + tile / 2 * pairs + tile % 2 * tile_rows + row_in_tile;
            uint4 levels = matrices.groups[row * width + group];
            words[tile][0] = levels.x, words[tile][1] = levels.y;
            words[tile][2] = levels.z, words[tile][3] = levels.w;
            scales[tile] = __half2half2(__ushort_as_half(matrices.scales[row * width + group]));
        }
#pragma unroll
        for (int word = 0; word < 4; word++) {
            uint4 near = input[4 * group + word], rest = input[4 * (width + group) + word];
#pragma unroll
            for (int tile = 0; tile < tiles; tile++) {
                uint32_t levels = words[tile][word];
                multiply_add(sums[tile], {near.x, rest.x, near.y, rest.y}, levels, scales[tile]);
                multiply_add(sums[tile], {near.z, rest.z, near.w, rest.w}, levels >> 8,
                             scales[tile]);
            }
        }
    }
    if (row_in_tile == 0)
#pragma unroll
        for (int i = 0; i < 2 * tiles; i++)
            partial[threadIdx.y][i / 2 * tile_rows + 2 * quarter + i % 2] =
                sums[i / 2][i % 2] + sums[i / 2][i % 2 + 2];
    __syncthreads();

    if (threadIdx.y != 0 || threadIdx.x >= block_pairs)
        return;
    float first = 0, second = 0;
    for (auto &of_warp : partial)
        first += of_warp[threadIdx.x], second += of_warp[threadIdx.x + block_pairs];
    int row = blockIdx.x * block_pairs + threadIdx.x;
    if constexpr (GateUp) {
        store_as_halves(silu(first) * second, output + 2 * slot * pairs + row, pairs);
    } else {
        output[slot * matrices.rows + row] = first;
        output[slot * matrices.rows + row + pairs] = second;
    }
}

// The chosen experts are weighed by the softmax of their scores. The first has the highest.
__global__ void add_experts(Experts experts, const float *scores, const float *shared,
                            float *hidden)
{
    int size = experts.down.rows, i = blockIdx.x * wide_block + threadIdx.x, token = blockIdx.y;
    if (i >= size)
        return;
    scores += token * (experts.count + 1);
    const int *choices = experts.choices + token * experts.chosen;
    float sum = 0, total = 0;
#pragma unroll 4
    for (int place = 0; place < experts.chosen; place++) {
        float weight = expf(scores[choices[place]] - scores[choices[0]]);
        sum += weight * experts.outputs[(token * experts.chosen + place) * size + i];
        total += weight;
    }
    i += token * size;
    hidden[i] += sum / total + sigmoid(scores[experts.count]) * shared[i];
}

} // namespace

void quantize(const Matrix &source, const Int4Matrices &target, size_t first_row)
{
    size_t width = source.columns / int4_group, count = source.rows * width;
    with_type(source.type, [&](auto number) {
        quantize_groups<<<blocks_for(count, wide_block), wide_block>>>(
            static_cast<decltype(number) *>(source.data), count, target.groups + first_row * width,
            reinterpret_cast<half *>(target.scales) + first_row * width);
    });
}

void mix_experts(Pass pass, const Experts &experts, const uint16_t *input, const float *scores,
                 const float *shared, float *hidden)
{
    dim3 candidates(blocks_for(experts.count, lanes), pass.count);
    dim3 up(experts.gate_up.rows / (2 * block_pairs), experts.chosen, pass.count);
    dim3 down(experts.down.rows / (2 * block_pairs), experts.chosen, pass.count);
    dim3 elements(blocks_for(experts.down.rows, wide_block), pass.count);
    choose_experts<<<candidates, lanes, 0, pass.stream>>>(scores, experts.count, experts.chosen,
                                                          experts.choices);
    multiply_experts<true><<<up, WARPS_BLOCK, 0, pass.stream>>>(
        experts.gate_up, experts.choices, reinterpret_cast<const uint4 *>(input),
        reinterpret_cast<half *>(experts.middle));
    multiply_experts<false><<<down, WARPS_BLOCK, 0, pass.stream>>>(
        experts.down, experts.choices, reinterpret_cast<const uint4 *>(experts.middle),
        experts.outputs);
    add_experts<<<elements, wide_block, 0, pass.stream>>>(experts, scores, shared, hidden);
    CHECK(cudaGetLastError());
}
