// A mixture-of-experts layer. Each block gathers up to 32 tokens of one expert by their indices,
// multiplies them by that expert's weights, and scatters the results, scaled by each token's gate.
#include <cstdio>
#include <cupel/tile.cuh>
#include <vector>

constexpr int Tokens = 150, Experts = 5, Inputs = 96, Outputs = 128;
constexpr int TileRows = 32, TileDepth = 32, Stride = TileDepth + 8;

struct Tile {
    int expert, count, tokens[TileRows];
};

__global__ void experts(const Tile *tiles, const half *x, const half *weights, const float *gates,
                        float *y)
{
    __shared__ __align__(16) half gathered[TileRows][Stride];
    const Tile &tile = tiles[blockIdx.x];
    int row = threadIdx.x / 4, piece = threadIdx.x % 4 * 8, left = threadIdx.x / 32 * 32;
    weights += (tile.expert * Outputs + left) * Inputs;
    cupel::warp_tile<TileRows, 32, TileDepth, half> sums;
    sums.zero();
    for (int k = 0; k < Inputs; k += TileDepth) {
        __syncthreads();
        *(uint4 *)&gathered[row][piece] =
            row < tile.count ? *(const uint4 *)&x[tile.tokens[row] * Inputs + k + piece] : uint4{};
        __syncthreads();
        sums.mma(gathered[0], Stride, weights + k, Inputs);
    }
    sums.foreach_c([&](int i, int j, float &sum) {
        if (i < tile.count)
            y[tile.tokens[i] * Outputs + left + j] = sum * gates[tile.tokens[i]];
    });
}

template <class T, class Make> static T *generate(int count, Make make)
{
    T *values;
    cudaMallocManaged(&values, count * sizeof(T));
    for (int i = 0; i < count; i++)
        values[i] = make(i);
    return values;
}

static int expert_of(int token)
{
    return token * token % 7 % Experts;
}

int main()
{
    std::vector<Tile> tiles;
    for (int expert = 0; expert < Experts; expert++) {
        for (int token = 0; token < Tokens; token++) {
            if (expert_of(token) != expert)
                continue;
            if (tiles.empty() || tiles.back().expert != expert || tiles.back().count == TileRows)
                tiles.push_back({expert});
            tiles.back().tokens[tiles.back().count++] = token;
        }
    }
    half *x = generate<half>(Tokens * Inputs, [](int i) { return i * i % 17 - 8; });
    half *weights = generate<half>(Experts * Outputs * Inputs, [](int i) { return i % 23 - 11; });
    float *gates = generate<float>(Tokens, [](int i) { return (i % 4 + 1) / 4.f; });
    float *y = generate<float>(Tokens * Outputs, [](int) { return -1; });
    experts<<<tiles.size(), 128>>>(generate<Tile>(tiles.size(), [&](int i) { return tiles[i]; }), x,
                                   weights, gates, y);
    cudaError_t status = cudaDeviceSynchronize();

    int wrong = 0;
    for (int i = 0; i < Tokens * Outputs; i++) {
        int token = i / Outputs, row = expert_of(token) * Outputs + i % Outputs;
        float sum = 0;
        for (int k = 0; k < Inputs; k++)
            sum += float(x[token * Inputs + k]) * float(weights[row * Inputs + k]);
        wrong += y[i] != sum * gates[token];
    }
    printf("%s, %d of %d wrong\n", cudaGetErrorName(status), wrong, Tokens * Outputs);
}
