// Checks predicates, labels, branches and registers that are local to the braces of inline PTX.
#include <cmath>
#include <cstdio>

constexpr int kThreads = 8;
static const char *const kLabels[] = {"gcd with 36",    "gcd with 35",    "guarded update",
                                      "two predicates", "float compares", "nested scopes",
                                      "jump table",     "packed halves",  "immediate",
                                      "lane and size",  "after exit"};
constexpr int kRows = sizeof kLabels / sizeof *kLabels;

__device__ int integers[kThreads] = {1, 6, 7, 12, 27, 45, 70, 100};
__device__ float reals[kThreads] = {-1.0f, -0.0f, 0.0f, 1.0f, 2.5f, INFINITY, -INFINITY, NAN};
__device__ int results[kRows][kThreads];

// Inlined twice, so its labels and registers must stay inside the braces.
__device__ __forceinline__ int gcd(int a, int b)
{
    asm("{ .reg .pred done; .reg .u32 rest;\n"
        "again: setp.eq.u32 done, %1, 0;\n"
        "  @done bra finished;\n"
        "  rem.u32 rest, %0, %1;   // a comment inside the text\n"
        "  mov.u32 %0, %1; mov.u32 %1, rest;\n"
        "  bra again;\n"
        "finished: }"
        : "+r"(a), "+r"(b));
    return a;
}

template <int Shift> __device__ int shiftAndMark(int value)
{
    asm("shl.b32 %0, %0, %1; or.b32 %0, %0, %2;" : "+r"(value) : "n"(Shift), "n"((1 << Shift) - 3));
    return value;
}

__global__ void run()
{
    const int t = threadIdx.x, n = integers[t];
    results[0][t] = gcd(n, 36);
    results[1][t] = gcd(n, 35);

    int value = n;
    asm("{ .reg .pred odd; .reg .b32 bit;\n"
        "  and.b32 bit, %0, 1; setp.ne.b32 odd, bit, 0;\n"
        "  @odd mad.lo.s32 %0, %0, 3, 1;\n"
        "  @!odd shr.s32 %0, %0, 1; }"
        : "+r"(value));
    results[2][t] = value;

    asm("{ .reg .pred big, p, q, either; .reg .s32 sum;\n"
        "  setp.gt.s32 big, %1, 6;\n"
        "  setp.lt.and.s32 p|q, %1, 40, big;\n"
        "  xor.pred either, p, q; not.pred either, either;\n"
        "  selp.s32 sum, 1, 0, p; @q add.s32 sum, sum, 10; @either add.s32 sum, sum, 100;\n"
        "  mov.s32 %0, sum; }"
        : "=r"(results[3][t])
        : "r"(n));

    asm("{ .reg .pred p; .reg .b32 bits, mask;\n"
        "  slct.s32.f32 bits, 1, 0, %1;\n"
        "  setp.ne.f32 p, %1, 0f00000000;  @p or.b32 bits, bits, 2;\n"
        "  setp.ltu.f32 p, %1, 1.0;        @p or.b32 bits, bits, 4;\n"
        "  testp.finite.f32 p, %1;         @p or.b32 bits, bits, 8;\n"
        "  set.nan.u32.f32 mask, %1, %1;   and.b32 mask, mask, 16;\n"
        "  or.b32 %0, bits, mask; }"
        : "=r"(results[4][t])
        : "f"(reals[t]));

    asm("{ .reg .s32 x, total; mov.s32 x, %1;\n"
        "  { .reg .s32 x; mov.s32 x, 1000; mul.lo.s32 total, x, 2; }\n"
        "  { .reg .f32 x; cvt.rn.f32.s32 x, total; mul.f32 x, x, 1.5; cvt.rzi.s32.f32 total, x; }\n"
        "  add.s32 %0, total, x; }"
        : "=r"(results[5][t])
        : "r"(n));

    value = n;
    asm("{ table: .branchtargets negate, square, both;\n"
        "  brx.idx %1, table;\n"
        "square: mul.lo.s32 %0, %0, %0; bra end;\n"
        "both: mul.lo.s32 %0, %0, %0;\n"
        "negate: neg.s32 %0, %0;\n"
        "end: }"
        : "+r"(value)
        : "r"(t % 3));
    results[6][t] = value;

    asm("{ .reg .b16 low, high;\n"
        "  mov.b32 {low, high}, %1; add.u16 low, low, %2; mov.b32 %0, {high, low}; }"
        : "=r"(results[7][t])
        : "r"(n << 16 | 0xffff), "h"(short(t + 1)));

    results[8][t] = shiftAndMark<4>(n) + shiftAndMark<12>(t);

    asm("{ .reg .u32 %%lane, %%size;\n"
        "  mov.u32 %%lane, %%laneid; mov.u32 %%size, %%ntid.x; mad.lo.u32 %0, %%size, 100, %%lane; "
        "}"
        : "=r"(results[9][t]));

    results[10][t] = -1;
    asm volatile("{ .reg .pred leave; setp.gt.s32 leave, %0, 20; @leave exit; }"
                 :
                 : "r"(n)
                 : "memory");
    results[10][t] = n;
}

int main()
{
    int table[kRows][kThreads];
    run<<<1, kThreads>>>();
    cudaMemcpyFromSymbol(table, results, sizeof table);
    for (int row = 0; row < kRows; ++row) {
        printf("%s:", kLabels[row]);
        for (int value : table[row])
            printf(" %d", value);
        printf("\n");
    }
    return cudaGetLastError() != cudaSuccess;
}
