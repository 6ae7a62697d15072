// Every intrinsic with a named rounding mode, bit for bit; and none of them is ever contracted.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int Side = 32, Count = Side * Side;

__device__ uint64_t bits(double x)
{
    return isnan(x) ? ~0ull : __double_as_longlong(x);
}
__device__ uint64_t bits(float x)
{
    return isnan(x) ? ~0u : __float_as_uint(x);
}
template <class Integer> __device__ uint64_t bits(Integer x)
{
    return x;
}

// clang-format off
#define MODES(X, name, ...) X(name##_rn(__VA_ARGS__)) X(name##_rz(__VA_ARGS__)) X(name##_ru(__VA_ARGS__)) X(name##_rd(__VA_ARGS__))
#define ARITHMETIC(X, t, a, b) \
    MODES(X, __##t##add, a, b) MODES(X, __##t##sub, a, b) MODES(X, __##t##mul, a, b) MODES(X, __##t##div, a, b) \
    MODES(X, __##t##rcp, a) MODES(X, __##t##sqrt, a)
#define INTEGER(X, name) MODES(X, __float2##name, f) MODES(X, __double2##name, a) MODES(X, __##name##2float, n)
#define EXPRESSIONS(X) \
    ARITHMETIC(X, f, f, g) ARITHMETIC(X, d, a, b) MODES(X, __fmaf, f, g, -f) MODES(X, __fma, a, b, -a) \
    INTEGER(X, int) INTEGER(X, uint) INTEGER(X, ll) INTEGER(X, ull) MODES(X, __ll2double, n) MODES(X, __ull2double, n) \
    X(__fmul_rn(f, g) - f) X(__fadd_rn(f * g, -f)) X(__dmul_rn(a, b) - a) X(__dsub_rn(a * b, a)) \
    X(__frsqrt_rn(f)) X(__saturatef(f) + 1) X(llrintf(f)) X(llround(a)) X(ilogb(a)) X(ilogbf(f)) \
    X(__hiloint2double(__double2loint(a), __double2hiint(b)))
#define STORE(...) *out = bits(__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,
// clang-format on

__global__ void evaluate(const double *in, uint64_t *out)
{
    int k = blockIdx.x * Side + threadIdx.x;
    double a = in[threadIdx.x], b = in[blockIdx.x];
    float f = a, g = b;
    long long n = (long long)(k * 0x9e3779b97f4a7c15u) >> k % 64;
    out += k;
    EXPRESSIONS(STORE)
}

int main()
{
    std::vector<double> values = {0,   -0.0,    1,      -0.5,    2.5,    INFINITY, -INFINITY,
                                  NAN, -0x1p65, 0x1p31, -0x1p31, 0x1p32, 0x1p63,   0x1p64};
    for (uint64_t state = 1; values.size() < Side;) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        values.push_back(ldexp(double(int64_t(state)), int(state >> 40 & 63) - 80));
    }
    std::vector<const char *> labels = {EXPRESSIONS(LABEL)};
    std::vector<uint64_t> results(labels.size() * Count);
    double *in;
    uint64_t *out;
    cudaMalloc(&in, Side * sizeof *in);
    cudaMalloc(&out, results.size() * sizeof *out);
    cudaMemcpy(in, values.data(), Side * sizeof *in, cudaMemcpyHostToDevice);
    evaluate<<<Side, Side>>>(in, out);
    cudaMemcpy(results.data(), out, results.size() * sizeof *out, cudaMemcpyDeviceToHost);
    for (size_t row = 0; row < labels.size(); row++) {
        uint64_t hash = 0;
        for (int k = 0; k < Count; k++)
            hash = ((hash ^ hash >> 29) + results[row * Count + k]) * 0x9e3779b97f4a7c15u;
        printf("%s: %08x\n", labels[row], unsigned(hash >> 32));
    }
    printf("status: %s\n", cudaGetErrorName(cudaFree(in)));
    cudaFree(out);
}
