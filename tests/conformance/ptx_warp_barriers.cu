// Checks inline PTX shuffles, votes, warp reductions and named barriers that join only some warps
// of a block.
#include <cstdio>

// %0 is the result, %1 the lane's value and %2 its number; p and q are scratch predicates.
#define INSTRUCTIONS(X)                                                                      \
    X("up 3", "shfl.sync.up.b32 %0, %1, 3, 0, -1;")                                          \
    X("down 5, in range", "shfl.sync.down.b32 %0|p, %1, 5, 31, -1; @!p mov.b32 %0, -1;")     \
    X("up 2 in eights", "shfl.sync.up.b32 %0|p, %1, 2, 0x1800, -1; @!p mov.b32 %0, -1;")     \
    X("down 1 in fours", "shfl.sync.down.b32 %0, %1, 1, 0x1c1f, -1;")                        \
    X("butterfly 9", "shfl.sync.bfly.b32 %0, %1, 9, 31, -1;")                                \
    X("index 21 in sixteens", "shfl.sync.idx.b32 %0, %1, 21, 0x101f, -1;")                   \
    X("index by value", "shfl.sync.idx.b32 %0, %2, %1, 31, -1;")                             \
    X("all", "setp.lt.s32 p, %1, 40; vote.sync.all.pred q, p, -1; selp.b32 %0, 1, 0, q;")    \
    X("any", "setp.lt.s32 p, %1, 40; vote.sync.any.pred q, !p, -1; selp.b32 %0, 1, 0, q;")   \
    X("uniform", "setp.lt.s32 p, %1, 0; vote.sync.uni.pred q, p, -1; selp.b32 %0, 1, 0, q;") \
    X("ballot", "setp.gt.s32 p, %1, 20; vote.sync.ballot.b32 %0, p, -1;")                    \
    X("match", "rem.u32 %0, %1, 3; match.any.sync.b32 %0, %0, -1;")                          \
    X("sum", "redux.sync.add.s32 %0, %1, -1;")                                               \
    X("lower lanes", "mov.u32 %0, %%lanemask_lt;")

#define LABEL(label, text) label,
static const char *const kLabels[] = {INSTRUCTIONS(LABEL) "maximum in halves", "scan"};
constexpr int kRows = sizeof kLabels / sizeof *kLabels, kRounds = 4;

__device__ int results[kRows][32], consumed[kRounds], reductions[4];

__global__ void warpOperations()
{
    const int lane = threadIdx.x, value = lane * 7 % 41 + 1;
    int row = 0, result;
#define RUN(label, text)                                                                  \
    asm volatile("{ .reg .pred p, q; " text " }" : "=r"(result) : "r"(value), "r"(lane)); \
    results[row++][lane] = result;
    INSTRUCTIONS(RUN)

    if (lane < 16)
        asm volatile("redux.sync.max.s32 %0, %1, 0x0000ffff;" : "=r"(result) : "r"(value));
    else
        asm volatile("redux.sync.max.s32 %0, %1, 0xffff0000;" : "=r"(result) : "r"(-value));
    results[row++][lane] = result;

    result = value;
    for (int step = 1; step < 32; step *= 2)
        asm volatile("{ .reg .pred p; .reg .b32 t; shfl.sync.up.b32 t|p, %0, %1, 0, -1; @p add.s32 "
                     "%0, %0, t; }"
                     : "+r"(result)
                     : "r"(step));
    results[row][lane] = result;
}

__device__ void wait(int barrier, int threads)
{
    asm volatile("bar.sync %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

__device__ void arrive(int barrier, int threads)
{
    asm volatile("bar.arrive %0, %1;" : : "r"(barrier), "r"(threads) : "memory");
}

// Warp 0 produces for warp 1 while warps 2 and 3 use a barrier of their own; then all four meet.
__global__ void namedBarriers()
{
    constexpr int kFull = 1, kEmpty = 2;
    __shared__ int buffer[32];
    const int t = threadIdx.x, warp = t / 32, lane = t % 32;
    if (warp == 0) {
        for (int round = 0; round < kRounds; ++round) {
            buffer[lane] = (round + 1) * lane + round;
            arrive(kFull, 64);
            wait(kEmpty, 64);
        }
    } else if (warp == 1) {
        for (int round = 0; round < kRounds; ++round) {
            wait(kFull, 64);
            atomicAdd(&consumed[round], buffer[31 - lane] * lane);
            arrive(kEmpty, 64);
        }
    } else {
        int count;
        asm volatile("{ .reg .pred p; setp.eq.s32 p, %1, 0; bar.red.popc.u32 %0, 15, 64, p; }"
                     : "=r"(count)
                     : "r"(t % 5)
                     : "memory");
        if (t == 127)
            reductions[0] = count;
    }
    asm volatile("barrier.sync 0;" : : : "memory");
    int count, all, any;
    asm volatile("{ .reg .pred p, q; setp.ne.s32 p, %3, 77;\n"
                 "  barrier.red.popc.u32 %0, 0, p;\n"
                 "  barrier.red.and.pred q, 0, p; selp.s32 %1, 1, 0, q;\n"
                 "  barrier.red.or.pred q, 0, !p; selp.s32 %2, 1, 0, q; }"
                 : "=r"(count), "=r"(all), "=r"(any)
                 : "r"(t)
                 : "memory");
    if (t == 0)
        reductions[1] = count, reductions[2] = all, reductions[3] = any;
}

int main()
{
    int table[kRows][32], sums[kRounds], reduced[4];
    warpOperations<<<1, 32>>>();
    namedBarriers<<<1, 128>>>();
    cudaMemcpyFromSymbol(table, results, sizeof table);
    cudaMemcpyFromSymbol(sums, consumed, sizeof sums);
    cudaMemcpyFromSymbol(reduced, reductions, sizeof reduced);
    for (int row = 0; row < kRows; ++row) {
        unsigned checksum = 0;
        for (int value : table[row])
            checksum = checksum * 31 + value;
        printf("%s:", kLabels[row]);
        for (int lane : {0, 1, 3, 8, 15, 16, 26, 27, 31})
            printf(" %x", table[row][lane]);
        printf(", all lanes %08x\n", checksum);
    }
    printf("consumed: %d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);
    printf("count in two warps: %d\n", reduced[0]);
    printf("whole block: count %d, all %d, any %d\n", reduced[1], reduced[2], reduced[3]);
    return cudaGetLastError() != cudaSuccess;
}
