// Checks inline PTX for integer arithmetic, bit manipulation and carry chains on awkward operands.
#include <cstdint>
#include <cstdio>

// %0 is the result; %1, %2 and %3 are a, b and c; %4 is a bit position and %5 a length.
#define INSTRUCTIONS(X)                  \
    X("add.sat.s32 %0, %1, %2;")         \
    X("mul.hi.u32 %0, %1, %2;")          \
    X("mul.hi.s32 %0, %1, %2;")          \
    X("mad.hi.s32 %0, %1, %2, %3;")      \
    X("mul24.lo.s32 %0, %1, %2;")        \
    X("mul24.hi.u32 %0, %1, %2;")        \
    X("sad.s32 %0, %1, %2, %3;")         \
    X("dp4a.s32.u32 %0, %1, %2, %3;")    \
    X("dp2a.hi.s32.s32 %0, %1, %2, %3;") \
    X("lop3.b32 %0, %1, %2, %3, 0x96;")  \
    X("lop3.b32 %0, %1, %2, %3, 0xca;")  \
    X("lop3.b32 %0, %1, %2, %3, 0x1b;")  \
    X("prmt.b32 %0, %1, %2, %3;")        \
    X("prmt.b32 %0, %1, %2, 0xb8f4;")    \
    X("prmt.b32.f4e %0, %1, %2, %3;")    \
    X("prmt.b32.b4e %0, %1, %2, %3;")    \
    X("prmt.b32.rc8 %0, %1, %2, %3;")    \
    X("prmt.b32.ecl %0, %1, %2, %3;")    \
    X("bfe.u32 %0, %1, %4, %5;")         \
    X("bfe.s32 %0, %1, %4, %5;")         \
    X("bfi.b32 %0, %1, %2, %4, %5;")     \
    X("bmsk.clamp.b32 %0, %4, %5;")      \
    X("shf.l.wrap.b32 %0, %1, %2, %4;")  \
    X("shf.l.clamp.b32 %0, %1, %2, %4;") \
    X("shf.r.wrap.b32 %0, %1, %2, %4;")  \
    X("shf.r.clamp.b32 %0, %1, %2, %4;") \
    X("shl.b32 %0, %1, %4;")             \
    X("shr.u32 %0, %1, %4;")             \
    X("shr.s32 %0, %1, %4;")             \
    X("bfind.u32 %0, %3;")               \
    X("bfind.s32 %0, %1;")               \
    X("bfind.shiftamt.u32 %0, %3;")      \
    X("clz.b32 %0, %3;")                 \
    X("brev.b32 %0, %1;")

#define TEXT(text) text,
static const char *const kTexts[] = {INSTRUCTIONS(TEXT)};
constexpr int kRows = sizeof kTexts / sizeof *kTexts, kInputs = 5;

struct Input {
    uint32_t a, b, c, position, length;
};

__device__ Input inputs[kInputs] = {{0x12345678, 0x9abcdef0, 0x00007531, 4, 8},
                                    {0xffffffff, 0xffffffff, 0xffffffff, 0, 32},
                                    {0x80000000, 0x80c0ff01, 0x0000c8a2, 28, 8},
                                    {0x7fffff80, 0x00800001, 0x00000000, 32, 0},
                                    {0xdeadbeef, 0x0badf00d, 0x40302010, 44, 5}};
__device__ uint32_t results[kRows][kInputs], chains[3][4];
__device__ uint64_t wide[4];

__global__ void single()
{
    const Input in = inputs[threadIdx.x];
    int row = 0;
#define RUN(text)                           \
    asm(text                                \
        : "=r"(results[row++][threadIdx.x]) \
        : "r"(in.a), "r"(in.b), "r"(in.c), "r"(in.position), "r"(in.length));
    INSTRUCTIONS(RUN)
}

__global__ void carry(uint4 x, uint4 y, uint64_t p, uint64_t q)
{
    uint4 sum = x;
    asm("add.cc.u32 %0, %0, %4; addc.cc.u32 %1, %1, %5; addc.cc.u32 %2, %2, %6; addc.u32 %3, %3, "
        "%7;"
        : "+r"(sum.x), "+r"(sum.y), "+r"(sum.z), "+r"(sum.w)
        : "r"(y.x), "r"(y.y), "r"(y.z), "r"(y.w));
    chains[0][0] = sum.x, chains[0][1] = sum.y, chains[0][2] = sum.z, chains[0][3] = sum.w;

    // Big-number libraries pass the flag from one volatile statement to the next.
    uint32_t d[4];
    asm volatile("sub.cc.u32 %0, %1, %2;" : "=r"(d[0]) : "r"(y.x), "r"(x.x));
    asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(d[1]) : "r"(y.y), "r"(x.y));
    asm volatile("subc.cc.u32 %0, %1, %2;" : "=r"(d[2]) : "r"(y.z), "r"(x.z));
    asm volatile("subc.u32 %0, %1, %2;" : "=r"(d[3]) : "r"(y.w), "r"(x.w));
    for (int i = 0; i < 4; ++i)
        chains[1][i] = d[i];

    asm("{ .reg .u32 r<4>;\n"
        "  mul.lo.u32 r0, %4, %6;         mul.hi.u32 r1, %4, %6;\n"
        "  mad.lo.cc.u32 r1, %5, %6, r1;  madc.hi.u32 r2, %5, %6, 0;\n"
        "  mad.lo.cc.u32 r1, %4, %7, r1;  madc.hi.cc.u32 r2, %4, %7, r2;  addc.u32 r3, 0, 0;\n"
        "  mad.lo.cc.u32 r2, %5, %7, r2;  madc.hi.u32 r3, %5, %7, r3;\n"
        "  mov.u32 %0, r0; mov.u32 %1, r1; mov.u32 %2, r2; mov.u32 %3, r3; }"
        : "=r"(chains[2][0]), "=r"(chains[2][1]), "=r"(chains[2][2]), "=r"(chains[2][3])
        : "r"(uint32_t(p)), "r"(uint32_t(p >> 32)), "r"(uint32_t(q)), "r"(uint32_t(q >> 32)));

    asm("mul.hi.u64 %0, %1, %2;" : "=l"(wide[0]) : "l"(p), "l"(q));
    asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(wide[1]) : "r"(x.z), "r"(y.z), "l"(q));
    asm("add.cc.u64 %0, %2, %3; addc.u64 %1, 0, 0;"
        : "=l"(wide[2]), "=l"(wide[3])
        : "l"(p), "l"(q));
}

int main()
{
    single<<<1, kInputs>>>();
    carry<<<1, 1>>>({0xffffffff, 0xffffffff, 0x80000000, 9}, {1, 0, 0x7fffffff, 5},
                    0xfedcba9876543210, 0xf0e1d2c3b4a59687);
    uint32_t table[kRows][kInputs], limbs[3][4];
    unsigned long long words[4];
    cudaMemcpyFromSymbol(table, results, sizeof table);
    cudaMemcpyFromSymbol(limbs, chains, sizeof limbs);
    cudaMemcpyFromSymbol(words, wide, sizeof words);
    for (int row = 0; row < kRows; ++row) {
        printf("%-33s", kTexts[row]);
        for (uint32_t value : table[row])
            printf(" %08x", value);
        printf("\n");
    }
    const char *labels[] = {"128-bit sum", "128-bit difference", "128-bit product"};
    for (int i = 0; i < 3; ++i)
        printf("%s: %08x %08x %08x %08x\n", labels[i], limbs[i][3], limbs[i][2], limbs[i][1],
               limbs[i][0]);
    printf("mul.hi.u64: %016llx\nmad.wide.s32: %016llx\n", words[0], words[1]);
    printf("add.cc.u64: %016llx carry %llu\n", words[2], words[3]);
    return cudaGetLastError() != cudaSuccess;
}
