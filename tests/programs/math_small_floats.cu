// Every conversion and operation of the 16-, 8-, 6- and 4-bit headers, as checksums of their bits.
// What both sides have is run on both. No bfloat16 is subnormal, since Metal flushes those.
// nvcc: -O2 -std=c++17 -arch=sm_89 -w
#include <cstdint>
#include <cstdio>
#include <cuda_fp4.h>
#include <vector>

constexpr int Side = 48, Count = Side * Side;

// All NaNs are stored alike.
__host__ __device__ uint64_t bits(float x)
{
    uint32_t word;
    memcpy(&word, &x, sizeof word);
    return x != x ? ~0u : word;
}
__host__ __device__ uint64_t bits(float2 x)
{
    return bits(x.x) << 32 | bits(x.y);
}
__host__ __device__ uint64_t bits(float4 x)
{
    return bits(make_float2(x.x, x.y)) * 31 + bits(make_float2(x.z, x.w));
}
__host__ __device__ uint64_t bits(half x)
{
    return bits(__half2float(x));
}
__host__ __device__ uint64_t bits(half2 x)
{
    return bits(__half22float2(x));
}
__host__ __device__ uint64_t bits(nv_bfloat16 x)
{
    return bits(__bfloat162float(x));
}
__host__ __device__ uint64_t bits(nv_bfloat162 x)
{
    return bits(__bfloat1622float2(x));
}
template <class Integer> __host__ __device__ uint64_t bits(Integer x)
{
    return uint64_t(x);
}
template <class T> __host__ __device__ uint64_t mix(T x)
{
    return bits(x);
}
template <class T, class... Rest> __host__ __device__ uint64_t mix(T x, Rest... rest)
{
    uint64_t others = mix(rest...) * 0x9e3779b97f4a7c15u;
    return (others ^ others >> 29) + bits(x);
}

// clang-format off
#define MODES(function, x) mix(function##_rn(x), function##_rz(x), function##_ru(x), function##_rd(x))
#define INTEGER(X, T, name) X(mix(__##T##2##name##_rz(a), __##name##2##T##_rn(n)))
#define INTEGER_MODES(X, T, name) X(MODES(__##T##2##name, a)) X(MODES(__##name##2##T, n))
#define TESTS(X, name) X(mix(__h##name(a, b), __h##name##2(a2, b2), __hb##name##2(a2, b2), __h##name##2_mask(a2, b2)))
#define TWO(X, name, suffix) X(mix(name##suffix(a, b), name##2##suffix(a2, b2)))
#define OPERATION(X, name) TWO(X, name, ) TWO(X, name, _rn) TWO(X, name, _sat)
#define SIXTEEN_BITS(X, T) \
    X(MODES(__float2##T, x)) X(__double2##T(d)) INTEGER(X, T, short) INTEGER(X, T, ushort) \
    INTEGER(X, T, int) INTEGER(X, T, uint) INTEGER(X, T, ll) INTEGER(X, T, ull) \
    X(mix(__##T##2char_rz(a), __##T##2uchar_rz(a), (short)a, (unsigned)a, (long)a, bool(a))) \
    OPERATION(X, __hadd) OPERATION(X, __hsub) OPERATION(X, __hmul) X(mix(__hdiv(a, b), __h2div(a2, b2))) \
    TWO(X, __hmax, ) TWO(X, __hmin, ) \
    X(mix(__habs(a), __hneg(a), __habs2(a2), __hneg2(a2), __hisinf(a), __hisnan(a), __hisnan2(a2))) \
    TESTS(X, eq) TESTS(X, ne) TESTS(X, lt) TESTS(X, le) TESTS(X, gt) TESTS(X, ge) \
    TESTS(X, equ) TESTS(X, neu) TESTS(X, ltu) TESTS(X, leu) TESTS(X, gtu) TESTS(X, geu) \
    X(mix(a == b, a != b, a < b, a >= b, a2 == b2, a2 != b2, a2 <= b2, a2 > b2, -a, a2 / b2)) \
    X(mix(__lows2##T##2(a2, b2), __low2##T##2(a2), __high2##T##2(a2), __##T##2##T##2(a), __high2##T(a2)))
#define DEVICE_ONLY(X, T) \
    INTEGER_MODES(X, T, short) INTEGER_MODES(X, T, ushort) INTEGER_MODES(X, T, int) \
    INTEGER_MODES(X, T, uint) INTEGER_MODES(X, T, ll) INTEGER_MODES(X, T, ull) \
    TWO(X, __hmax, _nan) TWO(X, __hmin, _nan) \
    X(mix(__hfma(a, b, c), __hfma2(a2, b2, a2))) X(mix(__hfma_sat(a, b, c), __hfma2_sat(a2, b2, a2))) \
    X(mix(__hfma_relu(a, b, c), __hfma2_relu(a2, b2, a2))) X(__hcmadd(a2, b2, a2)) \
    X(mix(hceil(a), h2floor(a2), h2rint(a2), htrunc(a))) X(hrcp(a)) X(hsqrt(a)) X(hrsqrt(a)) \
    X(hlog(a)) X(hlog2(a)) X(hlog10(a)) X(hexp(m)) X(hexp2(m)) X(hexp10(m)) X(hsin(m)) X(hcos(m)) X(htanh(m))
#define SOURCES(to, ...) \
    mix(__nv_cvt_float_to_##to(x, __VA_ARGS__), __nv_cvt_double_to_##to(d, __VA_ARGS__), \
        __nv_cvt_bfloat16raw_to_##to(nv_bfloat16(x), __VA_ARGS__), __nv_cvt_float2_to_##to##x2(make_float2(x, y), __VA_ARGS__))
#define SATURATIONS(X, to, option) X(SOURCES(to, __NV_NOSAT, option)) X(SOURCES(to, __NV_SATFINITE, option))
#define ROUNDINGS(X, to, format) \
    X(SOURCES(to, format, cudaRoundNearest)) X(SOURCES(to, format, cudaRoundZero))
#define DECODE(X, from, format) X(mix(half(__nv_cvt_##from##_to_halfraw(k, format)), half2(__nv_cvt_##from##x2_to_halfraw2(k * 29, format))))
#define TYPES(X, size, format) \
    X(mix(__nv_##size##_##format(x).__x, __nv_##size##_##format(half(x)).__x, __nv_##size##_##format(n).__x)) \
    X(mix(__nv_##size##x2_##format(make_double2(d, -d)).__x, __nv_##size##x4_##format(make_float4(x, y, z, -x)).__x)) \
    X(float4(__nv_##size##x4_##format(make_float4(x, y, z, -x))))
#define PACKED(X, T) \
    SATURATIONS(X, fp8, __NV_E4M3) SATURATIONS(X, fp8, __NV_E5M2) SATURATIONS(X, e8m0, cudaRoundZero) \
    SATURATIONS(X, e8m0, cudaRoundPosInf) ROUNDINGS(X, fp6, __NV_E2M3) ROUNDINGS(X, fp6, __NV_E3M2) \
    ROUNDINGS(X, fp4, __NV_E2M1) DECODE(X, fp8, __NV_E4M3) DECODE(X, fp8, __NV_E5M2) DECODE(X, fp6, __NV_E2M3) \
    DECODE(X, fp6, __NV_E3M2) DECODE(X, fp4, __NV_E2M1) X(__nv_cvt_e8m0_to_bf16raw(k).x) \
    TYPES(X, fp8, e4m3) TYPES(X, fp8, e5m2) TYPES(X, fp8, e8m0) TYPES(X, fp6, e2m3) TYPES(X, fp6, e3m2) TYPES(X, fp4, e2m1) \
    X(mix(int(__nv_fp8_e4m3(x)), (unsigned char)__nv_fp8_e5m2(x), (long long)__nv_fp8_e5m2(x), bool(__nv_fp8_e4m3(x)))) \
    X(mix(half(nv_bfloat16(x)), nv_bfloat16(half(x))))

#define STORE(...) *out = bits(__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,
#define GROUP(name, where, LIST, T, Scalar, Pair) \
    struct name { \
        static std::vector<const char *> labels() { return {LIST(LABEL, T)}; } \
        static where void evaluate(const float *in, int k, uint64_t *out) \
        { \
            int i = k % Side, j = k / Side; \
            float x = in[i], y = in[j], z = in[(i * 3 + j * 7) % Side]; \
            double d = (x == x ? x : 7) * (1 + (j % 3 - 1) * 0x1p-40); \
            long long n = (long long)(k * 0x9e3779b97f4a7c15u) >> k % 64; \
            Scalar a = x, b = y, c = z, m = (k - Count / 2) / 256.0f; \
            Pair a2(a, c), b2(b, a); \
            LIST(STORE, T) \
        } \
    };
GROUP(Half, __host__ __device__, SIXTEEN_BITS, half, half, half2)
GROUP(Bfloat, __host__ __device__, SIXTEEN_BITS, bfloat16, nv_bfloat16, nv_bfloat162)
GROUP(Packed, __host__ __device__, PACKED, half, half, half2)
GROUP(DeviceHalf, __device__, DEVICE_ONLY, half, half, half2)
GROUP(DeviceBfloat, __device__, DEVICE_ONLY, bfloat16, nv_bfloat16, nv_bfloat162)
// clang-format on

template <class Group> __global__ void evaluate(const float *in, uint64_t *out)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    Group::evaluate(in, k, out + k);
}

static unsigned checksum(const uint64_t *row)
{
    uint64_t hash = 0;
    for (int k = 0; k < Count; k++)
        hash = mix(row[k], hash);
    return unsigned(hash ^ hash >> 32);
}

template <class Group, bool on_host>
void report(const char *title, const std::vector<float> &values)
{
    std::vector<const char *> labels = Group::labels();
    std::vector<uint64_t> host(labels.size() * Count), device(host.size());
    float *in;
    uint64_t *out;
    cudaMalloc(&in, Side * sizeof *in);
    cudaMalloc(&out, device.size() * sizeof *out);
    cudaMemcpy(in, values.data(), Side * sizeof *in, cudaMemcpyHostToDevice);
    evaluate<Group><<<Count / 64, 64>>>(in, out);
    cudaMemcpy(device.data(), out, device.size() * sizeof *out, cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);
    if constexpr (on_host)
        for (int k = 0; k < Count; k++)
            Group::evaluate(values.data(), k, &host[k]);

    for (size_t row = 0; row < labels.size(); row++) {
        printf("%s %.60s: device %08x", title, labels[row], checksum(&device[row * Count]));
        if (on_host)
            printf(" host %08x", checksum(&host[row * Count]));
        printf("\n");
    }
}

int main()
{
    std::vector<float> values = {0,         -0.0f,        1,      -2.5f, 0.1f,        INFINITY,
                                 -INFINITY, NAN,          65504,  65520, 0x1p-24f,    -0x1p-25f,
                                 0x3p-16f,  1 + 0x1p-11f, 464,    -480,  1 + 0x3p-8f, 0x3p-10f,
                                 3e20f,     0x5p-32f,     61440,  0.25f, 0.75f,       5,
                                 -7,        1.0625f,      -40000, 3e9f};
    for (unsigned i = 1; values.size() < Side; i++)
        values.push_back(ldexpf(float(int(i * 2654435761u)), int(i % 11) - 35));
    report<Half, true>("half", values);
    report<Bfloat, true>("bfloat16", values);
    report<Packed, true>("packed", values);
    report<DeviceHalf, false>("half", values);
    report<DeviceBfloat, false>("bfloat16", values);
    printf("status: %s\n", cudaGetErrorName(cudaGetLastError()));
}
