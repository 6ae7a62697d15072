// Checks half, half2, bfloat16 and fp8 arithmetic and conversions bit for bit.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)
static void check(cudaError_t status, int line)
{
    if (status == cudaSuccess)
        return;
    std::printf("error at line %d: %s\n", line, cudaGetErrorName(status));
    std::exit(1);
}

template <class T> struct Buffer {
    T *data;
    size_t count;
    explicit Buffer(size_t zeros) : Buffer(std::vector<T>(zeros)) {}
    explicit Buffer(const std::vector<T> &host) : count(host.size())
    {
        CHECK(cudaMalloc(&data, count * sizeof(T)));
        CHECK(cudaMemcpy(data, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    }
    ~Buffer() { CHECK(cudaFree(data)); }
    std::vector<T> read() const
    {
        std::vector<T> host(count);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(host.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
};

// Splits `values` into one row per label and prints three samples and a checksum of each row.
template <class T> void report(std::vector<const char *> labels, const std::vector<T> &values)
{
    size_t width = values.size() / labels.size();
    for (size_t r = 0; r < labels.size(); ++r) {
        const T *row = &values[r * width];
        unsigned hash = 2166136261u;
        for (size_t i = 0; i < width * sizeof(T); ++i)
            hash = (hash ^ reinterpret_cast<const unsigned char *>(row)[i]) * 16777619u;
        std::printf("%s:", labels[r]);
        for (T sample : {row[width / 7], row[width * 3 / 5], row[width - 1]})
            std::printf(" %llx", (unsigned long long)sample);
        std::printf(" checksum %08x\n", hash);
    }
}

constexpr int Side = 40, Count = Side * Side;
using E4M3 = __nv_fp8_e4m3;
using E5M2 = __nv_fp8_e5m2;

// Results are widened to float, which is exact, and all NaNs are stored alike.
__device__ uint64_t bits(float x)
{
    return isnan(x) ? ~0u : __float_as_uint(x);
}
__device__ uint64_t bits(float2 x)
{
    return bits(x.x) << 32 | bits(x.y);
}
__device__ uint64_t bits(half x)
{
    return bits(__half2float(x));
}
__device__ uint64_t bits(half2 x)
{
    return bits(__half22float2(x));
}
__device__ uint64_t bits(nv_bfloat16 x)
{
    return bits(__bfloat162float(x));
}
__device__ uint64_t bits(nv_bfloat162 x)
{
    return bits(__bfloat1622float2(x));
}
__device__ uint64_t bits(int x)
{
    return unsigned(x);
}

// x and y are floats; a, b, c halves; p, q, r bfloat16s; a2, b2, p2, q2 pairs of those.
#define EXPRESSIONS(X)                                                                             \
    X(__float2half_rn(x))                                                                          \
    X(__float2half_rz(x)) X(__float2half_ru(x)) X(__float2half_rd(x)) X(                           \
        __double2half(x * 1.0000001)) X(__int2half_rn(n)) X(__half2int_rn(a)) X(__half2int_rd(a))  \
        X(a + b) X(a - b) X(a *b) X(a / b) X(__hfma(a, b, c)) X(__hadd_sat(__habs(a), __habs(b)))  \
            X(__hmax(a, b)) X(__hmin_nan(a, b)) X(hsqrt(__habs(a))) X(hrint(a)) X(hfloor(a))       \
                X((a < b) + 2 * (a == b) + 4 * __hgeu(a, b) + 8 * __hisnan(a)) X(a2 + b2)          \
                    X(a2 *b2) X(__hfma2(a2, b2, a2)) X(__hneg2(a2)) X(__hlt2(a2, b2))              \
                        X(int(__hbge2(a2, b2))) X(__lowhigh2highlow(a2)) X(__highs2half2(a2, b2))  \
                            X(__shfl_xor_sync(0xffffffffu, a2, 5)) X(__float2bfloat16_rn(x))       \
                                X(__float2bfloat16_rz(x)) X(__float2bfloat16_ru(x))                \
                                    X(__int2bfloat16_rn(n)) X(p + q) X(p *q) X(__hfma(p, q, r)) X( \
                                        __hmin(p, q)) X(int(p < q)) X(__hsub2(p2, q2))             \
                                        X(__hfma2(p2, q2, p2)) X(float(E4M3(x))) X(float(E5M2(x))) \
                                            X(float(E4M3(a * b))) X(float(E5M2(p * q)))            \
                                                X(float2(__nv_fp8x2_e4m3(make_float2(x, y))))      \
                                                    X(int(__nv_cvt_float_to_fp8(                   \
                                                        isnan(x) ? 1 : x, __NV_NOSAT, __NV_E5M2)))
#define STORE(...) *out = bits(__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,

__global__ void run(const float *in, uint64_t *out)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x, i = k % Side, j = k / Side, n = (k - 700) * 83;
    float x = in[i], y = in[j], z = in[(i * 3 + j * 7) % Side];
    half a = x, b = y, c = z;
    nv_bfloat16 p = x, q = y, r = z;
    half2 a2 = __floats2half2_rn(x, z), b2 = __halves2half2(b, a);
    nv_bfloat162 p2 = __floats2bfloat162_rn(x, z), q2 = __halves2bfloat162(q, p);
    out += k;
    EXPRESSIONS(STORE)
}

__global__ void decodeAll(unsigned *halves, unsigned *eights)
{
    int code = blockIdx.x * 256 + threadIdx.x;
    halves[code] = bits(__ushort_as_half(code));
    if (code >= 256)
        return;
    E4M3 narrow;
    E5M2 wide;
    narrow.__x = wide.__x = code;
    eights[code] = bits(float(narrow));
    eights[256 + code] = bits(float(wide));
}

int main()
{
    std::vector<float> values = {0.0f,     -0.0f,     1.0f,       -2.5f,        0.1f,
                                 INFINITY, -INFINITY, NAN,        65504.0f,     65520.0f,
                                 0x1p-24f, -0x1p-25f, 0x1.8p-15f, 1 + 0x1p-11f, 1 + 0x3p-8f,
                                 464.0f,   0x3p-10f,  3e38f,      0x1.4p-30f};
    for (unsigned i = 1; values.size() < Side; ++i)
        values.push_back(std::ldexp(float(int(i * 2654435761u)), int(i % 11) - 35));
    std::vector<const char *> labels = {EXPRESSIONS(LABEL)};
    Buffer<float> in(values);
    Buffer<uint64_t> out(labels.size() * Count);
    run<<<Count / 64, 64>>>(in.data, out.data);
    report(labels, out.read());

    Buffer<unsigned> halves(65536), eights(512);
    decodeAll<<<256, 256>>>(halves.data, eights.data);
    report({"every half"}, halves.read());
    report({"every e4m3", "every e5m2"}, eights.read());
}
