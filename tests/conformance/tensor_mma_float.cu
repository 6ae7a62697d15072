// Checks each lane's result registers for the f16, bf16 and tf32 shapes of mma.sync.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call) check((call), #call)
static void check(int status, const char *call)
{
    if (status == 0)
        return;
    printf("error %d from %s\n", status, call);
    exit(1);
}

template <class T> static T *upload(const std::vector<T> &host)
{
    T *device;
    CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
    CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
}

template <class T> static std::vector<T> download(const T *device, size_t count)
{
    std::vector<T> host(count);
    CHECK(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
}

// Reproducible integers in [-limit, limit], times `unit`.
template <class T>
static std::vector<T> pattern(size_t count, uint32_t seed, int limit, float unit = 1)
{
    std::vector<T> values(count);
    for (T &value : values) {
        seed = seed * 1664525u + 1013904223u;
        value = T(unit * (int(seed >> 16) % (2 * limit + 1) - limit));
    }
    return values;
}

enum Form { F16_K16, F16_K8, F16_K16_HALF, F16_K8_HALF, BF16_K16, BF16_K8, TF32_K8, TF32_K4 };

#define MMA_WIDE(form)                                                                        \
    asm("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%10,%11,%12,%13};" \
        : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)                                          \
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y), "f"(c.x), "f"(c.y),     \
          "f"(c.z), "f"(c.w))
#define MMA_NARROW(form)                                                          \
    asm("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5}, {%6}, {%7,%8,%9,%10};" \
        : "=f"(d.x), "=f"(d.y), "=f"(d.z), "=f"(d.w)                              \
        : "r"(a.x), "r"(a.y), "r"(b.x), "f"(c.x), "f"(c.y), "f"(c.z), "f"(c.w))

// Every lane takes its operand registers straight from memory, so the results expose the fragment
// layouts.
template <Form form>
__global__ void multiply(const uint4 *as, const uint2 *bs, float4 *accumulators)
{
    const uint4 a = as[threadIdx.x];
    const uint2 b = bs[threadIdx.x];
    const float4 c = accumulators[threadIdx.x];
    float4 d;
    if constexpr (form == F16_K16)
        MMA_WIDE("m16n8k16.row.col.f32.f16.f16.f32");
    if constexpr (form == F16_K8)
        MMA_NARROW("m16n8k8.row.col.f32.f16.f16.f32");
    if constexpr (form == BF16_K16)
        MMA_WIDE("m16n8k16.row.col.f32.bf16.bf16.f32");
    if constexpr (form == BF16_K8)
        MMA_NARROW("m16n8k8.row.col.f32.bf16.bf16.f32");
    if constexpr (form == TF32_K8)
        MMA_WIDE("m16n8k8.row.col.f32.tf32.tf32.f32");
    if constexpr (form == TF32_K4)
        MMA_NARROW("m16n8k4.row.col.f32.tf32.tf32.f32");
    if constexpr (form == F16_K16_HALF || form == F16_K8_HALF) {
        half2 pairs[2] = {__floats2half2_rn(c.x, c.y), __floats2half2_rn(c.z, c.w)};
        uint32_t r[2];
        memcpy(r, pairs, sizeof r);
        if constexpr (form == F16_K16_HALF)
            asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, "
                "{%6,%7}, {%0,%1};"
                : "+r"(r[0]), "+r"(r[1])
                : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
        else
            asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3}, {%4}, {%0,%1};"
                : "+r"(r[0]), "+r"(r[1])
                : "r"(a.x), "r"(a.y), "r"(b.x));
        memcpy(pairs, r, sizeof r);
        d = {__low2float(pairs[0]), __high2float(pairs[0]), __low2float(pairs[1]),
             __high2float(pairs[1])};
    }
    accumulators[threadIdx.x] = d;
}

// A (four registers a lane) and B (two) as elements of type T; C and the printed results are in
// multiples of `unit`.
template <Form form, class T>
static void run(const char *label, const std::vector<T> &a, const std::vector<T> &b, float unit = 1)
{
    float *accumulators = upload(pattern<float>(128, 3, 9, unit));
    multiply<form>
        <<<1, 32>>>((const uint4 *)upload(a), (const uint2 *)upload(b), (float4 *)accumulators);
    CHECK(cudaGetLastError());
    const auto d = download(accumulators, 128);
    double checksum = 0;
    int nans = 0, infinities = 0;
    for (int i = 0; i < 128; ++i) {
        if (std::isnan(d[i]))
            ++nans;
        else if (std::isinf(d[i]))
            ++infinities;
        else
            checksum += double(d[i]) / unit * (i + 1);
    }
    printf("%s: checksum %.15g, %d NaN, %d infinite\n", label, checksum, nans, infinities);
    for (int lane : {0, 13, 18, 31}) {
        printf("  lane %d:", lane);
        for (int i = 4 * lane; i < 4 * lane + 4; ++i)
            std::isnan(d[i]) ? printf(" NaN") : printf(" %.9g", double(d[i]) / unit + 0.0);
    }
    printf("\n");
}

template <Form form, class T>
static void run_scaled(const char *label, float a_unit = 1, float b_unit = 1)
{
    run<form>(label, pattern<T>(512 / sizeof(T), 1, 7, a_unit),
              pattern<T>(256 / sizeof(T), 2, 5, b_unit), a_unit * b_unit);
}

int main()
{
    run_scaled<F16_K16, half>("m16n8k16 f16 into f32");
    run_scaled<F16_K8, half>("m16n8k8 f16 into f32");
    run_scaled<F16_K16_HALF, half>("m16n8k16 f16 into f16");
    run_scaled<F16_K8_HALF, half>("m16n8k8 f16 into f16");
    run_scaled<BF16_K16, nv_bfloat16>("m16n8k16 bf16");
    run_scaled<BF16_K8, nv_bfloat16>("m16n8k8 bf16");
    run_scaled<TF32_K8, float>("m16n8k8 tf32");
    run_scaled<TF32_K4, float>("m16n8k4 tf32");

    run_scaled<F16_K16, half>("f16 products beyond the f16 range", 0x1p12f, 0x1p12f);
    run_scaled<F16_K16, half>("f16 subnormal inputs", 0x1p-24f, 0x1p-20f);
    run_scaled<F16_K16_HALF, half>("f16 subnormal results", 0x1p-12f, 0x1p-12f);
    run_scaled<BF16_K16, nv_bfloat16>("bf16 beyond the f16 range", 0x1p70f, 0x1p-40f);
    run_scaled<TF32_K8, float>("tf32 beyond the f16 range", 0x1p70f, 0x1p-40f);
    run<F16_K16>("f16 with 11 significant bits", pattern<half>(256, 4, 2047),
                 pattern<half>(128, 5, 63));

    // Kernels often pass f32 bits as tf32 without converting; the low 13 bits are then ignored, not
    // rounded.
    run<TF32_K8>("tf32 with low bits set", pattern<float>(128, 6, 16000), pattern<float>(64, 7, 3));

    auto special = pattern<half>(256, 1, 7);
    special[0] = half(INFINITY);     // row 0
    special[13 * 8 + 2] = half(NAN); // row 11
    run<F16_K16>("f16 infinity and NaN stay in their rows", special, pattern<half>(128, 2, 2));
}
