// Runs PTX's arithmetic on edge and seeded random operands, and prints a checksum for each
// instruction. The expected ones come from an H100. With any argument it prints every result.
// nvcc: -O2 -std=c++17 -arch=sm_90
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

// The sources are a, b and c (32 bits), x, y and z (their low halves), A, B and C (64 bits), i and
// j (below 80) and the predicate t. The results are r (32 bits), h (16), R (64) and the predicates
// p, q.
// clang-format off
#define ON_INTEGERS(X) \
    X(Bits, "sub.sat.s32 r, a, b; add.s16 h, x, y; sub.u64 R, A, B;") \
    X(Bits, "add.s16x2 r, a, b;") X(Bits, "min.u16x2 r, a, b;") X(Bits, "max.relu.s16x2 r, a, b;") \
    X(Bits, "min.relu.s32 r, a, b; max.u16 h, x, y; min.s64 R, A, B;") \
    X(Bits, "mul.wide.s16 r, x, y; mul.hi.s16 h, x, y; mul.hi.s64 R, A, B;") \
    X(Bits, "mad24.hi.s32 r, a, b, c;") X(Bits, "mad24.hi.sat.s32 r, a, b, c;") \
    X(Bits, "mad24.lo.u32 r, a, b, c;") \
    X(Bits, "add.u32 i, i, 1; div.s32 r, a, i; cvt.u64.u32 B, i; rem.s64 R, A, B;") \
    X(Bits, "abs.s32 r, a; neg.s16 h, x; sad.s64 R, A, B, C;") X(Bits, "dp4a.u32.s32 r, a, b, c;") \
    X(Bits, "dp2a.lo.s32.u32 r, a, b, c;") X(Bits, "add.cc.u32 r, a, b; subc.u32 r, c, 0;") \
    X(Bits, "sub.cc.u32 r, a, b; addc.u32 r, c, 0;") \
    X(Bits, "sub.cc.s64 R, A, B; subc.cc.s64 R, B, C; subc.u32 r, 0, 0;") \
    X(Bits, "mad.lo.cc.u64 R, A, B, C; madc.hi.cc.s64 R, A, B, C; addc.u32 r, 0, 0;") \
    X(Bits, "cnot.b32 r, a; not.b16 h, x; brev.b64 R, A;") X(Bits, "popc.b64 r, A;") \
    X(Bits, "clz.b64 r, A;") X(Bits, "bfind.s64 r, A;") X(Bits, "bfind.shiftamt.s32 r, a;") \
    X(Bits, "lop3.b32 r, a, b, c, (0xf0 & 0xcc) | ~0xaa & 255;") \
    X(Bits, "lop3.and.b32 r|p, a, b, c, 0x80, t;") \
    X(Bits, "shl.b16 h, x, i; shl.b64 R, A, i; shr.b32 r, a, b;") \
    X(Bits, "shr.s16 h, x, i; shr.s64 R, A, i; shr.s32 r, a, b;") \
    X(Bits, "bfe.s32 r, a, i, j; bfe.s64 R, A, i, j;") \
    X(Bits, "bfe.u32 r, a, b, c; bfe.u64 R, A, i, j;") \
    X(Bits, "bfi.b32 r, a, b, i, j; bfi.b64 R, A, B, i, j;") X(Bits, "bmsk.wrap.b32 r, i, j;") \
    X(Bits, "bmsk.clamp.b32 r, i, j;") X(Bits, "szext.wrap.s32 r, a, i;") \
    X(Bits, "szext.clamp.s32 r, a, i;") X(Bits, "szext.clamp.u32 r, a, i;") \
    X(Bits, "prmt.b32.ecr r, a, b, c;") X(Bits, "prmt.b32.rc16 r, a, b, c;") \
    X(Bits, "prmt.b32.b4e r, a, b, c;") X(Bits, "prmt.b32.f4e r, a, b, c;") \
    X(Bits, "prmt.b32.ecl r, a, b, c;") \
    X(Bits, "and.b32 i, i, 31; and.b32 j, j, 7; sub.s32 j, j, 3; fns.b32 r, a, i, j;") \
    X(Bits, "setp.le.xor.s64 p|q, A, B, !t;") X(Bits, "set.hs.or.u32.u16 r, x, y, t;") \
    X(Bits, "set.lt.f32.s32 r, a, b; slct.b64.s32 R, A, B, c;") \
    X(Bits, "cvt.sat.u16.s64 h, A; cvt.sat.s32.u64 r, A; cvt.sat.u64.s32 R, a;") \
    X(Bits, "cvt.sat.s16.u16 h, x; cvt.s8.s32 r, a; cvt.u64.s16 R, x;") \
    X(Bits, "cvt.pack.sat.u16.s32 r, a, b;") X(Bits, "cvt.pack.sat.s8.s32.b32 r, a, b, c;") \
    X(Bits, "cvt.pack.sat.u4.s32.b32 r, a, b, c;") X(Bits, "cvt.pack.sat.s2.s32.b32 r, a, b, c;") \
    X(Bits, "cvt.rp.f32.s64 r, A; cvt.rm.f64.u64 R, A; cvt.rz.f16.s32 h, a;") \
    X(Bits, "cvt.rn.f32.u64 r, A; cvt.rz.f64.s32 R, a; cvt.rn.bf16.s64 h, A;") \
    X(Bits, "cvt.rn.sat.f32.s32 r, a; cvt.rp.f16.u16 h, x;") \
    X(Bits, "mov.b64 R, {x, y, z, x}; mov.b64 {_, r}, A;") X(Half, "cvt.rn.f16x2.e4m3x2 r, x;") \
    X(Half, "cvt.rn.relu.f16x2.e5m2x2 r, x;") X(Bits, "vadd.s32.u32.s32.sat r, a.b1, b.h1;") \
    X(Bits, "vsub.u32.s32.s32.sat r, a, b;") X(Bits, "vabsdiff.s32.s32.s32.add r, a.h0, b.b3, c;") \
    X(Bits, "vmin.s32.s32.u32.max r, a.h1, b.b0, c;") \
    X(Bits, "vmax.u32.u32.u32 r.b2, a.b0, b.b1, c;") \
    X(Bits, "vshl.u32.u32.u32.clamp.add r, a, i, c;") X(Bits, "vshr.s32.s32.u32.wrap r, a, i;") \
    X(Bits, "vset.s32.u32.lt.add r, a, b.h0, c;") \
    X(Bits, "vmad.s32.s32.s32.sat r, -a.h0, b.h1, c;") \
    X(Bits, "vmad.u32.u32.u32.po r, a.b1, b.b2, c;") \
    X(Bits, "vabsdiff4.u32.u32.u32.add r, a, b, c;") X(Bits, "vadd4.s32.s32.s32.sat r, a, b, c;") \
    X(Bits, "vsub4.u32.u32.s32.sat r.b20, a.b0145, b.b7711, c;") \
    X(Bits, "vavrg4.s32.s32.s32 r, a, b, c;") X(Bits, "vset4.s32.s32.ge r, a, b, c;") \
    X(Bits, "vmin2.s32.s32.s32 r.h1, a.h02, b, c;") \
    X(Bits, "vmax2.u32.u32.u32.add r, a, b.h31, c;") X(Bits, "vset2.u32.u32.ne.add r, a, b, c;")
// clang-format on
#define ON_FLOATS(X)                                                             \
    X(Float, "add.rz.f32 r, a, b;")                                              \
    X(Float, "sub.rm.f32 r, a, b;")                                              \
    X(Float, "mul.rp.sat.f32 r, a, b;")                                          \
    X(Float, "fma.rn.f32 r, a, b, c;")                                           \
    X(Float, "mad.rz.f32 r, a, b, c;")                                           \
    X(Float, "div.rn.f32 r, a, b;")                                              \
    X(Float, "div.rm.f32 r, a, b;")                                              \
    X(Float, "rcp.rn.f32 r, a;")                                                 \
    X(Float, "sqrt.rp.f32 r, a;")                                                \
    X(Float, "add.sat.f32 r, a, b;")                                             \
    X(Float, "copysign.f32 r, a, b;")                                            \
    X(Float, "neg.f32 r, a;")                                                    \
    X(Float, "min.f32 r, a, b;")                                                 \
    X(Float, "max.NaN.f32 r, a, b;")                                             \
    X(Float, "max.xorsign.abs.f32 r, a, b;")                                     \
    X(Bits, "setp.equ.f32 p|q, a, b; set.num.s32.f32 r, a, b;")                  \
    X(Bits, "slct.b32.f32 r, b, c, a;")                                          \
    X(Bits, "cvt.rpi.s64.f32 R, a; cvt.rzi.u32.f32 r, a; cvt.rni.u16.f32 h, a;") \
    X(Bits, "cvt.rni.u64.f32 R, a; cvt.rmi.s8.f32 r, a;")                        \
    X(Double, "cvt.f64.f32 R, a;")                                               \
    X(Float, "cvt.rzi.sat.f32.f32 r, a;")                                        \
    X(Float, "cvt.rna.tf32.f32 r, a;")                                           \
    X(Float, "cvt.rz.relu.tf32.f32 r, a;")                                       \
    X(Float, "cvt.rna.satfinite.tf32.f32 r, a;")                                 \
    X(Half, "cvt.rz.relu.satfinite.f16x2.f32 r, a, b;")                          \
    X(Half, "cvt.rn.satfinite.f16.f32 h, a;")                                    \
    X(Bfloat, "cvt.rn.satfinite.bf16x2.f32 r, a, b;")                            \
    X(Bfloat, "cvt.rm.bf16.f32 h, a;")                                           \
    X(Bits, "cvt.rn.satfinite.e4m3x2.f32 h, a, b;")                              \
    X(Bits, "cvt.rn.satfinite.relu.e5m2x2.f32 h, a, b;")

#define ON_SUBNORMALS(X)                                           \
    X(Bits, "testp.normal.f32 p, a; testp.subnormal.f32 q, a;")    \
    X(Bits, "testp.infinite.f32 p, a; testp.notanumber.f32 q, a;") \
    X(Bits, "setp.gt.ftz.f32 p, a, b; cvt.rpi.ftz.s32.f32 r, a;")  \
    X(Float, "mul.ftz.f32 r, a, b;") X(Double, "cvt.ftz.f64.f32 R, a;")

#define ON_DOUBLES(X)                                      \
    X(Double, "add.rp.f64 R, A, B;")                       \
    X(Double, "mul.rn.f64 R, A, B;")                       \
    X(Double, "fma.rm.f64 R, A, B, C;")                    \
    X(Double, "div.rz.f64 R, A, B;")                       \
    X(Double, "sqrt.rn.f64 R, A;")                         \
    X(Double, "max.f64 R, A, B;")                          \
    X(Double, "cvt.rni.f64.f64 R, A;")                     \
    X(Double, "cvt.sat.f64.f64 R, A;")                     \
    X(Float, "cvt.rp.f32.f64 r, A;")                       \
    X(Half, "cvt.rn.f16.f64 h, A;")                        \
    X(Bits, "cvt.rzi.u64.f64 R, A; cvt.rpi.s32.f64 r, A;") \
    X(Bits, "cvt.rni.s16.f64 h, A;")                       \
    X(Bits, "cvt.rni.u16.f64 h, A;")                       \
    X(Bits, "cvt.rni.u32.f64 r, A;") X(Bits, "setp.leu.f64 p, A, B; testp.normal.f64 q, A;")

#define ON_HALVES(X)                                                             \
    X(Half, "add.f16x2 r, a, b; mul.sat.f16 h, x, y;")                           \
    X(Half, "sub.ftz.f16x2 r, a, b; neg.f16 h, x;")                              \
    X(Half, "fma.rn.f16x2 r, a, b, c;")                                          \
    X(Half, "fma.rn.relu.f16x2 r, a, b, c;")                                     \
    X(Half, "min.f16x2 r, a, b; abs.ftz.f16 h, x;")                              \
    X(Half, "max.NaN.xorsign.abs.f16x2 r, a, b;")                                \
    X(Bits, "setp.lt.or.f16x2 p|q, a, b, t; set.geu.f16x2.f16x2 r, a, b;")       \
    X(Bits, "set.eq.u32.f16x2 r, a, b; set.gt.ftz.f16.f16 h, x, y;")             \
    X(Bits, "cvt.rni.s32.f16 r, x; cvt.rmi.u64.f16 R, x; cvt.rzi.s16.f16 h, x;") \
    X(Half, "cvt.rpi.f16.f16 h, x;")                                             \
    X(Double, "cvt.f64.f16 R, x;")                                               \
    X(Bfloat, "cvt.rn.bf16.f16 h, x;") X(Bits, "cvt.rn.satfinite.e4m3x2.f16x2 h, a;")

#define ON_BFLOATS(X)                                                   \
    X(Bfloat, "add.bf16x2 r, a, b; mul.bf16 h, x, y;")                  \
    X(Bfloat, "fma.rn.bf16x2 r, a, b, c;")                              \
    X(Bfloat, "fma.rn.relu.bf16 h, x, y, z; neg.bf16x2 r, a;")          \
    X(Bfloat, "max.bf16x2 r, a, b; abs.bf16 h, x;")                     \
    X(Bits, "setp.gtu.bf16x2 p|q, a, b; set.le.bf16x2.bf16x2 r, a, b;") \
    X(Float, "cvt.f32.bf16 r, x;")                                      \
    X(Bits, "cvt.rni.s32.bf16 r, x;") X(Half, "cvt.rn.f16.bf16 h, x;")

constexpr int Threads = 256;

struct Sources {
    uint32_t a, b, c, i, j;
    uint64_t A, B, C;
};

struct Results {
    uint64_t R;
    uint32_t r;
    uint16_t h, predicates;
};

// How to read the results: NaNs are all alike, and subnormals that Metal flushes count as zero.
enum Format { Bits, Half, Bfloat, Float, Double };

struct Row {
    Format format;
    const char *text;
};

#define RUN(format, text)                                                                          \
    asm("{ .reg .b16 x, y, z, h; .reg .b32 a, b, c, i, j, r; .reg .b64 A, B, C, R;"                \
        "  .reg .pred p, q, t;"                                                                    \
        "  mov.b32 a, %4; mov.b32 b, %5; mov.b32 c, %6; mov.b32 i, %7; mov.b32 j, %8;"             \
        "  mov.b64 A, %9; mov.b64 B, %10; mov.b64 C, %11; setp.lt.u32 t, j, 40;"                   \
        "  cvt.u16.u32 x, a; cvt.u16.u32 y, b; cvt.u16.u32 z, c;"                                  \
        "  mov.b16 h, 0; mov.b32 r, 0; mov.b64 R, 0; mov.pred p, 0; mov.pred q, 0;" text           \
        "  mov.b64 %0, R; mov.b32 %1, r; mov.b16 %2, h; selp.b16 h, 1, 0, p;"                      \
        "  @q or.b16 h, h, 2; mov.b16 %3, h; }"                                                    \
        : "=l"(out->R), "=r"(out->r), "=h"(out->h), "=h"(out->predicates)                          \
        : "r"(in.a), "r"(in.b), "r"(in.c), "r"(in.i), "r"(in.j), "l"(in.A), "l"(in.B), "l"(in.C)); \
    out += Threads;
#define AS_ROW(format, text) {format, text},
#define GROUP(name, LIST)                                      \
    __global__ void name(const Sources *sources, Results *out) \
    {                                                          \
        const Sources in = sources[threadIdx.x];               \
        out += threadIdx.x;                                    \
        LIST(RUN)                                              \
    }                                                          \
    const std::vector<Row> name##_rows = {LIST(AS_ROW)};

GROUP(integers, ON_INTEGERS)
GROUP(floats, ON_FLOATS)
GROUP(subnormals, ON_SUBNORMALS)
GROUP(doubles, ON_DOUBLES)
GROUP(halves, ON_HALVES)
GROUP(bfloats, ON_BFLOATS)

static uint64_t next_random()
{
    static uint64_t seed;
    uint64_t bits = seed += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static uint64_t random_integer(int bits)
{
    uint64_t value = next_random();
    uint64_t sign = uint64_t(1) << (bits - 1), edges[] = {0, 1, ~uint64_t(0), sign, sign - 1};
    switch (next_random() % 4) {
    case 0: return edges[value % 5];
    case 1: return uint64_t(int64_t(value) >> next_random() % 64);
    default: return value;
    }
}

// Mostly of moderate size, with zeros, infinities, NaNs, the greatest number and short fractions.
static uint64_t random_float(int exponent_bits, int fraction_bits, bool with_subnormals)
{
    uint64_t top = (1 << exponent_bits) - 1, all = (uint64_t(1) << fraction_bits) - 1;
    uint64_t spread = exponent_bits == 5 ? 14 : next_random() % 2 ? 10 : 36;
    uint64_t exponent = top / 2 - spread / 2 + next_random() % (spread * 3 / 2);
    uint64_t fraction = next_random() & all;
    switch (next_random() % 16) {
    case 0: exponent = fraction = 0; break;
    case 1: exponent = top, fraction = 0; break;
    case 2: exponent = top, fraction = all; break;
    case 3: exponent = top - 1, fraction = all; break;
    case 4:
    case 5: exponent = with_subnormals ? 0 : top / 2; break;
    case 6:
    case 7: fraction &= ~(all >> 2); break;
    }
    return (next_random() % 2 << exponent_bits | exponent) << fraction_bits | fraction;
}

static uint64_t normalise(uint64_t bits, int exponent_bits, int fraction_bits)
{
    uint64_t sign = uint64_t(1) << (exponent_bits + fraction_bits), least = uint64_t(1)
                                                                            << fraction_bits;
    uint64_t size = bits & (sign - 1);
    if (size > sign - least)
        return sign - 1;
    return exponent_bits == 8 && size < least ? bits & sign : bits & (sign | (sign - 1));
}

static Results normalise(Results results, Format format)
{
    if (format == Float)
        results.r = normalise(results.r, 8, 23);
    if (format == Double)
        results.R = normalise(results.R, 11, 52);
    if (format == Half || format == Bfloat) {
        int exponent = format == Half ? 5 : 8, fraction = 15 - exponent;
        results.h = normalise(results.h, exponent, fraction);
        results.r = normalise(results.r, exponent, fraction) |
                    normalise(results.r >> 16, exponent, fraction) << 16;
    }
    return results;
}

static bool verbose;

template <class Word, class Long>
static void run(void (*kernel)(const Sources *, Results *), const std::vector<Row> &rows, Word word,
                Long wide)
{
    Sources *sources;
    Results *results;
    cudaMallocManaged(&sources, Threads * sizeof *sources);
    cudaMallocManaged(&results, rows.size() * Threads * sizeof *results);
    for (int t = 0; t < Threads; t++)
        sources[t] = {uint32_t(word()),
                      uint32_t(word()),
                      uint32_t(word()),
                      uint32_t(next_random() % 80),
                      uint32_t(next_random() % 80),
                      wide(),
                      wide(),
                      wide()};
    kernel<<<1, Threads>>>(sources, results);
    if (cudaError_t status = cudaDeviceSynchronize())
        printf("%s\n", cudaGetErrorName(status));
    for (size_t row = 0; row < rows.size(); row++) {
        uint64_t sum = 0;
        for (int t = 0; t < Threads; t++) {
            Results out = normalise(results[row * Threads + t], rows[row].format);
            for (uint64_t part :
                 {out.R, uint64_t(out.r), uint64_t(out.h), uint64_t(out.predicates)})
                sum = (sum ^ sum >> 29 ^ part) * 0x100000001b3;
            const Sources &in = sources[t];
            if (verbose)
                printf("  %x %x %x %u %u %llx %llx: %llx %x %x %x\n", in.a, in.b, in.c, in.i, in.j,
                       (unsigned long long)in.A, (unsigned long long)in.B,
                       (unsigned long long)out.R, out.r, out.h, out.predicates);
        }
        printf("%016llx %s\n", (unsigned long long)sum, rows[row].text);
    }
    cudaFree(sources);
    cudaFree(results);
}

static uint64_t random_pair(int exponent_bits, bool with_subnormals)
{
    uint64_t low = random_float(exponent_bits, 15 - exponent_bits, with_subnormals);
    return low | random_float(exponent_bits, 15 - exponent_bits, with_subnormals) << 16;
}

int main(int argc, char **)
{
    verbose = argc > 1;
    auto none = [] { return uint64_t(0); };
    run(
        integers, integers_rows, [] { return random_integer(32); },
        [] { return random_integer(64); });
    run(floats, floats_rows, [] { return random_float(8, 23, false); }, none);
    run(subnormals, subnormals_rows, [] { return random_float(8, 23, true); }, none);
    run(doubles, doubles_rows, none, [] { return random_float(11, 52, true); });
    run(halves, halves_rows, [] { return random_pair(5, true); }, none);
    run(bfloats, bfloats_rows, [] { return random_pair(8, false); }, none);
}
