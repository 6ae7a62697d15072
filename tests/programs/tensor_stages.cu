// Three-stage pipelines of over 32 KB. Some need only the stage in use, and in others that would
// give another result. All must agree with the host.
#include <cstdio>
#include <cuda_pipeline.h>
#include <cupel/tile.cuh>

constexpr int Rows = 64, Step = 16, Stride = 56, Stages = 3, Steps = 7, Depth = Step * Steps;
constexpr int Threads = 128, Chunks = Rows * Step / 8;
static_assert(Chunks % Threads == 0);
using Panel = half[Rows][Stride];

enum Twist {
    NONE,
    ZERO_FILL,
    SKIPS_A_COPY,
    CLEARS_SOURCE,
    PATCHES_STAGE,
    WARPS_DIFFER,
    EXITS_EARLY
};

// Where a step's operands come from.
__host__ __device__ int source_step(Twist twist, int step, int warp)
{
    return twist == SKIPS_A_COPY && step == 4                      ? 1
           : twist == WARPS_DIFFER && warp % 2 && step < Steps - 1 ? step + 1
                                                                   : step;
}

template <Twist twist>
__device__ void multiply(Panel *left, Panel *right, half *a, half *b, float *c, int steps)
{
    auto chunk = [](half *matrix, int step, int i) {
        return matrix + i / 2 * Depth + step * Step + i % 2 * 8;
    };
    auto fetch = [&](int step) {
        if (step >= steps || (twist == SKIPS_A_COPY && step == 4))
            return;
        for (int pass = 0; pass < Chunks / Threads; pass++) {
            unsigned i = threadIdx.x + pass * Threads, stage = unsigned(step) % Stages;
            __pipeline_memcpy_async(&left[stage][i / 2][i % 2 * 8], chunk(a, step, i), 16,
                                    twist == ZERO_FILL ? i % 2 * 6 : 0);
            __pipeline_memcpy_async(&right[stage][i / 2][i % 2 * 8], chunk(b, step, i), 16);
        }
    };
    unsigned warp = threadIdx.x / 32;
    cupel::warp_tile<16, Rows, Step, half> tile;
    tile.zero();
    fetch(0), fetch(1);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        __pipeline_commit();
        __pipeline_wait_prior(0);
        for (int i = threadIdx.x; twist == CLEARS_SOURCE && i < Chunks; i += Threads)
            *(uint4 *)chunk(a, step, i) = {};
        if (twist == PATCHES_STAGE && threadIdx.x == 0)
            left[step % Stages][0][0] = 0;
        __syncthreads();
        fetch(step + 2);
        if (twist == EXITS_EARLY && warp == 3 && step == steps - 2) {
            __pipeline_wait_prior(0);
            return;
        }
        unsigned stage =
            unsigned(twist == WARPS_DIFFER ? source_step(twist, step, warp) : step) % Stages;
        tile.mma(left[stage][warp * 16], Stride, right[stage][0], Stride);
    }
    tile.foreach_c(
        [&](int row, int column, float &sum) { c[(warp * 16 + row) * Rows + column] = sum; });
}

#define KERNEL(name, twist)                                                \
    extern "C" __global__ void name(half *a, half *b, float *c, int steps) \
    {                                                                      \
        __shared__ __align__(16) Panel left[Stages], right[Stages];        \
        multiply<twist>(left, right, a, b, c, steps);                      \
    }
KERNEL(plain, NONE)
KERNEL(zero_fill, ZERO_FILL)
KERNEL(skips_a_copy, SKIPS_A_COPY)
KERNEL(clears_source, CLEARS_SOURCE)
KERNEL(warps_differ, WARPS_DIFFER)
KERNEL(exits_early, EXITS_EARLY)

template <Twist twist> __device__ void multiply_in_one_array(half *a, half *b, float *c, int steps)
{
    extern __shared__ __align__(16) Panel panels[];
    multiply<twist>(panels, panels + Stages, a, b, c, steps);
}
extern "C" __global__ void one_array(half *a, half *b, float *c, int steps)
{
    multiply_in_one_array<NONE>(a, b, c, steps);
}
extern "C" __global__ void patches_stage(half *a, half *b, float *c, int steps)
{
    multiply_in_one_array<PATCHES_STAGE>(a, b, c, steps);
}

static int element(int operand, int row, int k)
{
    return (row * 31 + k * k + operand * 5 * row) % 7 - 3;
}

static void check(const char *name, void (*kernel)(half *, half *, float *, int), Twist twist,
                  size_t shared = 0)
{
    half *operands;
    float *c;
    cudaMallocManaged(&operands, 2 * Rows * Depth * sizeof *operands);
    cudaMallocManaged(&c, Rows * Rows * sizeof *c);
    for (int i = 0; i < 2 * Rows * Depth; i++)
        operands[i] = element(i / Depth / Rows, i / Depth % Rows, i % Depth);
    kernel<<<1, Threads, shared>>>(operands, operands + Rows * Depth, c, Steps);
    int wrong = cudaDeviceSynchronize();
    for (int i = 0; i < (twist == EXITS_EARLY ? 48 : Rows) * Rows; i++) {
        int row = i / Rows, sum = 0;
        for (int k = 0; k < Depth; k++) {
            int from = source_step(twist, k / Step, row / 16) * Step + k % Step;
            bool is_zero = (twist == ZERO_FILL && k % 16 >= 13) ||
                           (twist == PATCHES_STAGE && row == 0 && k % Step == 0);
            sum += is_zero ? 0 : element(0, row, from) * element(1, i % Rows, from);
        }
        wrong += c[i] != sum;
    }
    printf("%s: %d wrong\n", name, wrong);
    cudaFree(operands), cudaFree(c);
}

int main()
{
    check("plain", plain, NONE);
    check("zero_fill", zero_fill, ZERO_FILL);
    check("skips_a_copy", skips_a_copy, SKIPS_A_COPY);
    check("one_array", one_array, NONE, 2 * Stages * sizeof(Panel));
    check("clears_source", clears_source, CLEARS_SOURCE);
    check("patches_stage", patches_stage, PATCHES_STAGE, 2 * Stages * sizeof(Panel));
    check("warps_differ", warps_differ, WARPS_DIFFER);
    check("exits_early", exits_early, EXITS_EARLY);
}
