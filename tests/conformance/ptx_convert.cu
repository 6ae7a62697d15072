// Checks the rounding modes and saturation of inline PTX cvt between integers, halves, floats and
// doubles.
#include <cmath>
#include <cstdint>
#include <cstdio>

// %0 is a 32-bit result. %1 is a float for integer results, %2 a float for narrower floats,
// %3 an int and %4 a double; h and d are 16-bit and 64-bit scratch registers.
#define INSTRUCTIONS(X)                                \
    X("cvt.rni.s32.f32 %0, %1;")                       \
    X("cvt.rzi.s32.f32 %0, %1;")                       \
    X("cvt.rmi.s32.f32 %0, %1;")                       \
    X("cvt.rpi.s32.f32 %0, %1;")                       \
    X("cvt.rni.u32.f32 %0, %1;")                       \
    X("cvt.rni.sat.u8.f32 %0, %1;")                    \
    X("cvt.rzi.sat.s8.f32 %0, %1;")                    \
    X("cvt.rmi.s16.f32 h, %1; cvt.s32.s16 %0, h;")     \
    X("cvt.sat.f32.f32 %0, %1;")                       \
    X("cvt.rni.f32.f32 %0, %2;")                       \
    X("cvt.rmi.f32.f32 %0, %2;")                       \
    X("cvt.rpi.f32.f32 %0, %2;")                       \
    X("cvt.rn.f16.f32 h, %2; cvt.u32.u16 %0, h;")      \
    X("cvt.rz.f16.f32 h, %2; cvt.u32.u16 %0, h;")      \
    X("cvt.rm.f16.f32 h, %2; cvt.u32.u16 %0, h;")      \
    X("cvt.rp.f16.f32 h, %2; cvt.u32.u16 %0, h;")      \
    X("cvt.rn.sat.f16.f32 h, %2; cvt.u32.u16 %0, h;")  \
    X("cvt.rn.relu.f16.f32 h, %2; cvt.u32.u16 %0, h;") \
    X("cvt.rn.f16.f32 h, %2; cvt.f32.f16 %0, h;")      \
    X("cvt.rn.bf16.f32 h, %2; cvt.u32.u16 %0, h;")     \
    X("cvt.rz.bf16.f32 h, %2; cvt.u32.u16 %0, h;")     \
    X("cvt.rn.f16x2.f32 %0, %2, 0f3F800000;")          \
    X("cvt.rn.bf16x2.f32 %0, 0fC0000000, %2;")         \
    X("cvt.rn.f32.s32 %0, %3;")                        \
    X("cvt.rz.f32.s32 %0, %3;")                        \
    X("cvt.rm.f32.s32 %0, %3;")                        \
    X("cvt.rp.f32.s32 %0, %3;")                        \
    X("cvt.rn.f32.u32 %0, %3;")                        \
    X("cvt.s64.s32 d, %3; cvt.rz.f32.u64 %0, d;")      \
    X("cvt.rn.f16.s32 h, %3; cvt.u32.u16 %0, h;")      \
    X("cvt.s32.s8 %0, %3;")                            \
    X("cvt.u32.u16 %0, %3;")                           \
    X("cvt.sat.s8.s32 %0, %3;")                        \
    X("cvt.sat.u8.s32 %0, %3;")                        \
    X("cvt.sat.u32.s32 %0, %3;")                       \
    X("cvt.sat.s32.u32 %0, %3;")                       \
    X("cvt.pack.sat.s16.s32 %0, %3, -5;")              \
    X("cvt.rn.f32.f64 %0, %4;")                        \
    X("cvt.rz.f32.f64 %0, %4;")                        \
    X("cvt.rm.f32.f64 %0, %4;")                        \
    X("cvt.rp.f32.f64 %0, %4;")                        \
    X("cvt.rni.s32.f64 %0, %4;")                       \
    X("cvt.rmi.s64.f64 d, %4; cvt.sat.s32.s64 %0, d;")

#define TEXT(text) text,
static const char *const kTexts[] = {INSTRUCTIONS(TEXT)};
constexpr int kRows = sizeof kTexts / sizeof *kTexts, kInputs = 8;

struct Input {
    float toInteger, toNarrow;
    int integer;
    double wide;
};

__global__ void convert(const Input *inputs, uint32_t *results)
{
    const Input in = inputs[threadIdx.x];
    int row = 0;
#define RUN(text)                                      \
    asm("{ .reg .b16 h; .reg .b64 d; " text " }"       \
        : "=r"(results[row++ * kInputs + threadIdx.x]) \
        : "f"(in.toInteger), "f"(in.toNarrow), "r"(in.integer), "d"(in.wide));
    INSTRUCTIONS(RUN)
}

int main()
{
    const Input inputs[kInputs] = {
        {0.5f, 0x1.002p0f, 16777217, 0x1.000001p0}, // Ties that round down to even.
        {1.5f, 0x1.006p0f, 16777219, 0x1.000003p0}, // Ties that round up to even.
        {-2.5f, -0.3f, -16777219, -0.1},
        {-0.7f, 2.5f, -129, -2.5},
        {300.7f, 65520.0f, 200, 2147483647.5},
        {3e9f, -1e6f, INT32_MAX, 1e300},
        {-INFINITY, 1e-7f, INT32_MIN, -1e300},
        {NAN, 0x1.03p0f, -1, 1e-60},
    };
    uint32_t results[kRows][kInputs], *deviceResults;
    Input *deviceInputs;
    cudaMalloc(&deviceInputs, sizeof inputs);
    cudaMalloc(&deviceResults, sizeof results);
    cudaMemcpy(deviceInputs, inputs, sizeof inputs, cudaMemcpyHostToDevice);
    convert<<<1, kInputs>>>(deviceInputs, deviceResults);
    cudaMemcpy(results, deviceResults, sizeof results, cudaMemcpyDeviceToHost);
    for (int row = 0; row < kRows; ++row) {
        printf("%-46s", kTexts[row]);
        for (uint32_t bits : results[row])
            printf(" %08x", bits);
        printf("\n");
    }
    return cudaGetLastError() != cudaSuccess;
}
