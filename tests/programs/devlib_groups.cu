// Cooperative groups: dynamic, sparse and multi-warp groups, and collectives on structures.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>

namespace cg = cooperative_groups;
constexpr int Threads = 256;

struct Triple {
    int first, second;
    short third;
};

__device__ int sum_through_memory(cg::thread_group group, int *cells, int value)
{
    for (unsigned step = group.size() / 2; step; step /= 2) {
        cells[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < step)
            value += cells[group.thread_rank() + step];
        cg::sync(group);
    }
    return value;
}

__device__ int successor(int x)
{
    return x + 1;
}

#define EXPRESSIONS(X)                                                                 \
    X(sum_through_memory(block, cells, v))                                             \
    X(sum_through_memory(cg::tiled_partition(block, 16), cells + rank / 16 * 16, v))   \
    X(cg::this_thread().size() + block.dim_threads().y + cg::this_grid().num_blocks()) \
    X(wide.meta_group_size() * 10 + wide.meta_group_rank())                            \
    X(wide.shfl(v, 77))                                                                \
    X(wide.any(v > 1005) + 2 * wide.all(v > 6))                                        \
    X(cg::reduce(wide, v * 0.5, cg::plus<double>()))                                   \
    X(cg::inclusive_scan(wide, v))                                                     \
    X(cg::exclusive_scan(wide, v, cg::greater<int>()))                                 \
    X(cg::reduce(cg::tiled_partition<64>(wide), v, cg::less<int>()))                   \
    X(tile.shfl_up(Triple{v, -v, short(rank)}, 3).third)                               \
    X(tile.match_all(rank / 24, same) + same)                                          \
    X(tile.match_any(v % 3 * 0.5))                                                     \
    X(cg::reduce(tile, v, [](int a, int b) { return a | b; }))                         \
    X(sparse.shfl_down(v, 2))                                                          \
    X(sparse.shfl_up(v, 1))                                                            \
    X(sparse.ballot(v % 2))                                                            \
    X(sparse.match_any(v % 4))                                                         \
    X(sparse.meta_group_size() * 10 + sparse.meta_group_rank())                        \
    X(cg::exclusive_scan(sparse, v))                                                   \
    X(part.size() * 100 + part.meta_group_rank() * 10 + part.thread_rank())            \
    X(cg::reduce(part, v, cg::bit_and<int>()))                                         \
    X(cg::invoke_one_broadcast(tile, successor, rank / 16))

__global__ void evaluate(const int *in, unsigned *sums)
{
    __shared__ int cells[Threads];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, cells, block.size(), in, block.size() + 1);
    cg::wait_prior<0>(block);
    int rank = block.thread_rank(), v = cells[rank], same;
    block.sync();
    cg::thread_block_tile<128> wide = cg::tiled_partition<128>(block);
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
    cg::coalesced_group sparse = cg::binary_partition(cg::tiled_partition<32>(block), v % 3 == 0);
    cg::coalesced_group part = cg::tiled_partition(sparse, 4);
#define ADD(...) atomicAdd(sums++, unsigned(__VA_ARGS__) * (2 * rank + 1)), block.sync();
    EXPRESSIONS(ADD)
}

int main()
{
#define LABEL(...) #__VA_ARGS__,
    const char *labels[] = {EXPRESSIONS(LABEL)};
    int values[Threads], *in;
    for (int i = 0; i < Threads; i++)
        values[i] = (i * i * 31 + i * 17 + 5) % 1009;
    unsigned *sums, host[sizeof labels / sizeof *labels];
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&sums, sizeof host);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(sums, 0, sizeof host);
    evaluate<<<1, dim3(16, 8, 2)>>>(in, sums);
    printf("%s\n", cudaGetErrorName(cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost)));
    for (size_t i = 0; i < sizeof host / sizeof *host; i++)
        printf("%s %08x\n", labels[i], host[i]);
}
