// Every SIMD-in-word, three-way and bit intrinsic, as a checksum over edge and seeded operands.
#include <cstdio>

constexpr int Count = 4096;

#define TWO(X, name) X(__v##name##2(a, b)) X(__v##name##4(a, b))
#define ONE(X, name) X(__v##name##2(a)) X(__v##name##4(a))
#define SIGNS(X, name) TWO(X, name##s) TWO(X, name##u)
#define TESTS(X, name) \
    TWO(X, name##eq)   \
    TWO(X, name##ne) SIGNS(X, name##ge) SIGNS(X, name##gt) SIGNS(X, name##le) SIGNS(X, name##lt)
#define THREE(X, name)       \
    X(name##_s32(a, b, c))   \
    X(name##_u32(a, b, c))   \
    X(name##_s16x2(a, b, c)) \
    X(name##_u16x2(a, b, c)) X(name##_s32_relu(a, b, c)) X(name##_s16x2_relu(a, b, c))
#define EXTREMES(X, op)            \
    THREE(X, __vi##op##3)          \
    THREE(X, __viadd##op)          \
    X(__vi##op##_s32_relu(a, b))   \
    X(__vi##op##_s16x2_relu(a, b)) \
    X(__vib##op##_s32(a, b, &p))   \
    X(p)                           \
    X(__vib##op##_u32(a, b, &p))   \
    X(p)                           \
    X(__vib##op##_s16x2(a, b, &p, &q)) X(2 * p + q) X(__vib##op##_u16x2(a, b, &p, &q)) X(2 * p + q)
// Each is printed as it is written.
// clang-format off
#define EXPRESSIONS(X) \
    \
    ONE(X, abs) ONE(X, absss) ONE(X, neg) ONE(X, negss) TWO(X, add) TWO(X, addss) TWO(X, addus) TWO(X, sub) TWO(X, subss) TWO(X, subus) SIGNS(X, absdiff) SIGNS(X, avg) TWO(X, haddu) SIGNS(X, max) SIGNS(X, min) SIGNS(X, sad) TESTS(X, cmp) TESTS(X, set) EXTREMES(X, max) EXTREMES(X, min) \
    X(__fns(a, b % 32, int(c % 21) - 10)) X(__byte_perm(a, b, c)) X(__mul24(a, b)) \
    X(__umul24(a, b)) X(__sad(a, b, c)) X(__usad(a, b, c)) X(__rhadd(a, b)) X(__uhadd(a, b)) \
    X(__funnelshift_lc(a, b, c % 40)) X(__funnelshift_rc(a, b, c % 40)) \
    X(__dp4a(int(a), int(b), int(c))) X(__dp4a(a, b, c)) X(__dp2a_lo(int(a), int(b), int(c))) \
    X(__dp2a_hi(a, b, c)) X(__mul64hi(wide, ~wide * c) >> c % 33) \
    X(__umul64hi(wide, ~wide * c) >> c % 33)
// clang-format on

__device__ unsigned operand(unsigned seed)
{
    seed = (seed ^ seed >> 7) * 0x9e3779b1u;
    seed = (seed ^ seed >> 15) * 0x85ebca6bu;
    if (seed >> 31)
        return seed * 0xc2b2ae35u;
    unsigned value = 0;
    for (int i = 0; i < 4; i++)
        value = value << 8 | (0xff807f00u >> (seed >> (8 + 2 * i) & 3) * 8 & 0xff);
    return value;
}

__global__ void evaluate(unsigned *sums)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = operand(3 * i), b = operand(3 * i + 1), c = operand(3 * i + 2);
    unsigned long long wide = (unsigned long long)a << 32 | b;
    bool p, q;
#define ADD(...) atomicAdd(sums++, unsigned(__VA_ARGS__) * (2 * i + 1));
    EXPRESSIONS(ADD)
}

int main()
{
#define LABEL(...) #__VA_ARGS__,
    const char *labels[] = {EXPRESSIONS(LABEL)};
    unsigned *sums, host[sizeof labels / sizeof *labels];
    cudaMalloc(&sums, sizeof host);
    cudaMemset(sums, 0, sizeof host);
    evaluate<<<Count / 128, 128>>>(sums);
    printf("%s\n", cudaGetErrorName(cudaMemcpy(host, sums, sizeof host, cudaMemcpyDeviceToHost)));
    for (size_t i = 0; i < sizeof host / sizeof *host; i++)
        printf("%s %08x\n", labels[i], host[i]);
}
