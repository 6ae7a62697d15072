// Runs the rarer matrix instructions on seeded operands whose sums are exact, and prints a checksum
// of every lane's result. The expected ones come from an H100. With any argument it prints them
// all. nvcc: -O2 -std=c++17 -arch=sm_90
#include <cstdint>
#include <cstdio>
#include <cstring>

// The registers a0.., b0.. and d0.. are 32 bits wide; A0.., B0.. and D0.. are doubles, and e is the
// metadata of a sparse A.
#define A1 "{a0}"
#define A2 "{a0, a1}"
#define A4 "{a0, a1, a2, a3}"
#define B1 "{b0}"
#define B2 "{b0, b1}"
#define B4 "{b0, b1, b2, b3}"
#define D2 "{d0, d1}"
#define D4 "{d0, d1, d2, d3}"
#define D8 "{d0, d1, d2, d3, d4, d5, d6, d7}"
#define DENSE(form, d, a, b) "mma.sync.aligned." form " " d ", " a ", " b ", " d ";"
#define SPARSE(form, d, a, b, selector) \
    "mma.sp::ordered_metadata.sync.aligned." form " " d ", " a ", " b ", " d ", e, " #selector ";"

#define INSTRUCTIONS(X)                                                                 \
    X(Half, Float, DENSE("m8n8k4.row.col.f32.f16.f16.f32", D8, A2, B2))                 \
    X(Half, Float, DENSE("m8n8k4.col.row.f32.f16.f16.f32", D8, A2, B2))                 \
    X(Half, Half, DENSE("m8n8k4.row.row.f16.f16.f16.f16", D4, A2, B2))                  \
    X(Half, Half, DENSE("m8n8k4.col.col.f16.f16.f16.f16", D4, A2, B2))                  \
    X(Bits, Bits, DENSE("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1))         \
    X(Bits, Bits, DENSE("m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4, A4, B2))        \
    X(Bits, Bits, DENSE("m16n8k64.row.col.satfinite.s32.s4.u4.s32", D4, A4, B2))        \
    X(Bits, Bits, DENSE("m8n8k4.row.col.f64.f64.f64.f64", "{D0, D1}", "{A0}", "{B0}"))  \
    X(Bits, Bits,                                                                       \
      DENSE("m16n8k8.row.col.f64.f64.f64.f64", "{D0, D1, D2, D3}", "{A0, A1, A2, A3}",  \
            "{B0, B1}"))                                                                \
    X(Half, Float, SPARSE("m16n8k16.row.col.f32.f16.f16.f32", D4, A2, B2, 3))           \
    X(Half, Half, SPARSE("m16n8k32.row.col.f16.f16.f16.f16", D2, A4, B4, 1))            \
    X(Float, Float, SPARSE("m16n8k8.row.col.f32.tf32.tf32.f32", D4, A2, B2, 2))         \
    X(Float, Float, SPARSE("m16n8k16.row.col.f32.tf32.tf32.f32", D4, A4, B4, 0))        \
    X(Bits, Bits, SPARSE("m16n8k32.row.col.s32.s8.u8.s32", D4, A2, B2, 1))              \
    X(Bits, Bits, SPARSE("m16n8k64.row.col.s32.s8.s8.s32", D4, A4, B4, 0))              \
    X(Bits, Bits, SPARSE("m16n8k64.row.col.s32.u4.s4.s32", D4, A2, B2, 1))              \
    X(Bits, Bits, SPARSE("m16n8k128.row.col.s32.s4.s4.s32", D4, A4, B4, 0))             \
    X(Bits, Bits, "movmatrix.sync.aligned.m8n8.trans.b16 d0, a0;")                      \
    X(Bits, Bits,                                                                       \
      "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [row], " A4 "; bar.warp.sync -1;" \
      "ld.shared.v4.b32 " D4 ", [row]; bar.warp.sync -1;")                              \
    X(Bits, Bits,                                                                       \
      "stmatrix.sync.aligned.m8n8.x2.shared.b16 [row], " B2 "; bar.warp.sync -1;"       \
      "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 " D4 ", [row];")

enum Format { Bits, Half, Float };

#define AS_ROW(operands, sums, text) {operands, sums, text},
static const struct {
    Format operands, sums;
    const char *text;
} rows[] = {INSTRUCTIONS(AS_ROW)};
constexpr int Rows = sizeof rows / sizeof *rows;

struct alignas(16) Lane {
    uint32_t a[4], b[4], d[8];
    double A[4], B[2], D[4];
    uint32_t metadata;
};

__global__ void run(Lane *lanes)
{
    __shared__ uint4 tile[32];
    Lane *lane = lanes + threadIdx.x;
    unsigned row = __cvta_generic_to_shared(&tile[threadIdx.x ^ 5]);
#define RUN(operands, sums, text)                                                              \
    asm volatile(                                                                              \
        "{ .reg .b32 a<4>, b<4>, d<8>, e, row; .reg .f64 A<4>, B<2>, D<4>; mov.b32 row, %1;"   \
        "ld.v4.b32 " A4 ", [%0]; ld.v4.b32 " B4 ", [%0+16]; ld.v4.b32 " D4 ", [%0+32];"        \
        "ld.v4.b32 {d4, d5, d6, d7}, [%0+48]; ld.v2.f64 {A0, A1}, [%0+64];"                    \
        "ld.v2.f64 {A2, A3}, [%0+80]; ld.v2.f64 {B0, B1}, [%0+96];"                            \
        "ld.v2.f64 {D0, D1}, [%0+112]; ld.v2.f64 {D2, D3}, [%0+128]; ld.b32 e, [%0+144];" text \
        "st.v4.b32 [%0+32], " D4 "; st.v4.b32 [%0+48], {d4, d5, d6, d7};"                      \
        "st.v2.f64 [%0+112], {D0, D1}; st.v2.f64 [%0+128], {D2, D3}; }"                        \
        :                                                                                      \
        : "l"(lane), "r"(row)                                                                  \
        : "memory");                                                                           \
    lane += 32;
    INSTRUCTIONS(RUN)
}

static uint32_t next_random()
{
    static uint64_t seed;
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return seed >> 32;
}

// Small positive integers, so that no sum is rounded or is a zero of either sign.
static uint32_t random_word(Format format)
{
    static const uint32_t halves[] = {0x3c00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600, 0x4700};
    if (format == Half) {
        uint32_t low = halves[next_random() % 7];
        return low | halves[next_random() % 7] << 16;
    }
    uint32_t bits = next_random();
    float value = 1 + bits % 100;
    if (format == Float)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Each four bits are two rising indices. A tf32 takes two neighbouring ones.
static uint32_t random_metadata(Format format)
{
    static const uint32_t pairs[] = {0x4, 0xe, 0x8, 0xc, 0x9, 0xd};
    uint32_t metadata = 0;
    for (int i = 0; i < 8; i++)
        metadata = metadata << 4 | pairs[next_random() % (format == Float ? 2 : 6)];
    return metadata;
}

int main(int argc, char **)
{
    bool verbose = argc > 1;
    Lane *lanes;
    cudaMallocManaged(&lanes, Rows * 32 * sizeof *lanes);
    for (int i = 0; i < Rows * 32; i++) {
        Lane &lane = lanes[i];
        for (uint32_t &word : lane.a)
            word = random_word(rows[i / 32].operands);
        for (uint32_t &word : lane.b)
            word = random_word(rows[i / 32].operands);
        for (uint32_t &word : lane.d)
            word = random_word(rows[i / 32].sums);
        for (double &value : lane.A)
            value = next_random() % 1000;
        for (double &value : lane.B)
            value = next_random() % 1000;
        for (double &value : lane.D)
            value = next_random();
        lane.metadata = random_metadata(rows[i / 32].operands);
    }
    run<<<1, 32>>>(lanes);
    if (cudaError_t status = cudaDeviceSynchronize())
        printf("%s\n", cudaGetErrorName(status));
    for (int row = 0; row < Rows; row++) {
        uint64_t sum = 0;
        for (const Lane *lane = &lanes[32 * row]; lane < &lanes[32 * row + 32]; lane++) {
            for (uint32_t word : lane->d)
                sum = sum * 1000003 + word;
            for (double value : lane->D)
                sum = sum * 1000003 + uint64_t(value);
            if (verbose)
                printf("  %08x %08x %08x %08x %.0f\n", lane->d[0], lane->d[1], lane->d[2],
                       lane->d[3], lane->D[0]);
        }
        printf("%016llx %.*s\n", (unsigned long long)sum, int(strcspn(rows[row].text, " ")),
               rows[row].text);
    }
}
