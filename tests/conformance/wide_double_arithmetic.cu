// Checks double and float arithmetic bit for bit in every rounding mode, double subnormals
// included.
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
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

constexpr int Side = 48, Count = Side * Side;

// The sign and payload of a NaN are unspecified, so all NaNs are stored alike.
__device__ uint64_t bits(double x)
{
    return isnan(x) ? ~0ull : __double_as_longlong(x);
}
__device__ uint64_t bits(float x)
{
    return isnan(x) ? ~0u : __float_as_uint(x);
}
__device__ uint64_t bits(long long x)
{
    return x;
}

// a, b and c are doubles, f and g floats, n an integer, and `bounded` fits in a long long.
#define MODES(X, function, ...) \
    X(function##_rz(__VA_ARGS__)) X(function##_ru(__VA_ARGS__)) X(function##_rd(__VA_ARGS__))
#define EXPRESSIONS(X)                                                                            \
    X(a + b)                                                                                      \
    X(a - b) X(a *b) X(a / b) X(1 / a) X(sqrt(a)) X(fma(a, b, c)) X(fma(a, b, -__dmul_rn(a, b)))  \
        MODES(X, __dadd, a, b) MODES(X, __dmul, a, b) MODES(X, __ddiv, a, b) MODES(X, __dsqrt, a) \
            MODES(X, __fma, a, b, c) X(float(a)) MODES(X, __double2float, a) X(double(f))         \
                X(double(n)) X(double(uint64_t(n))) X(__ll2double_rd(n)) X((long long)bounded)    \
                    X(__double2ll_rn(bounded)) X(__double2ll_ru(bounded)) X(floor(a)) X(rint(a))  \
                        X(round(a)) X(fmod(a, b)) X(remainder(a, b)) X(nextafter(a, b))           \
                            X(scalbn(a, -1030)) X(1ll * (a < b) + 2 * (a == b) + 4 * (a >= b))    \
                                X(f + g) X(f *g) X(f / g) X(sqrtf(f)) X(fmaf(f, g, f))            \
                                    X(__fadd_rd(f, g)) X(__fmul_ru(f, g)) X(__fdiv_rz(f, g))      \
                                        X(__fsqrt_ru(f)) X(__fmaf_rd(f, g, f)) X(__ll2float_rz(n))
#define STORE(...) *out = bits(__VA_ARGS__), out += Count;
#define LABEL(...) #__VA_ARGS__,

// Apple GPUs flush float subnormals, so float operands stay where no result can be one.
__device__ float moderate(double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    return copysign(fmin(fmax(fabs(x), 0x1.234p-40), 0x1.abcp+80), x);
}

__global__ void run(const double *in, uint64_t *out)
{
    int i = threadIdx.x, j = blockIdx.x;
    double a = in[i], b = in[j], c = in[(i * 5 + j * 7) % Side], bounded = fabs(a) < 9e18 ? a : 0;
    float f = moderate(a), g = moderate(b);
    long long n = __double_as_longlong(a) ^ __double_as_longlong(b) >> 7;
    out += j * Side + i;
    EXPRESSIONS(STORE)
}

// Compensated summation only works if nothing is reassociated or computed in lower precision.
__global__ void harmonic(int terms, double *out)
{
    double plain = 0, sum = 0, lost = 0;
    for (int k = 1; k <= terms; ++k) {
        double term = 1.0 / k, corrected = term - lost, next = sum + corrected;
        lost = (next - sum) - corrected;
        sum = next;
        plain += term;
    }
    out[0] = plain, out[1] = sum;
}

int main()
{
    std::vector<double> values = {0.0,
                                  -0.0,
                                  1.0,
                                  -1.0,
                                  0.5,
                                  -2.5,
                                  0.1,
                                  INFINITY,
                                  -INFINITY,
                                  NAN,
                                  DBL_MAX,
                                  DBL_MIN,
                                  0x1p-1074,
                                  -0x1.8p-1073,
                                  0x1.23456789p-1030,
                                  0x1p-53,
                                  1 + 0x1p-52,
                                  1 - 0x1p-53,
                                  0x1p52 - 0.5,
                                  1 + 0x1p-24,
                                  0x1p-149,
                                  -0x1.8p-149,
                                  0x1.234p-130,
                                  FLT_MIN,
                                  FLT_MAX,
                                  0x1.5555555555555p-520,
                                  -0x1.bcdef01234567p+511};
    for (uint64_t state = 1; values.size() < Side;) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        values.push_back(std::ldexp(double(int64_t(state)), int(state >> 40 & 63) - 90));
    }
    std::vector<const char *> labels = {EXPRESSIONS(LABEL)};
    Buffer<double> in(values), sums(2);
    Buffer<uint64_t> out(labels.size() * Count);
    run<<<Side, Side>>>(in.data, out.data);
    report(labels, out.read());
    harmonic<<<1, 1>>>(5000, sums.data);
    std::vector<double> sum = sums.read();
    std::printf("harmonic sum: plain %.17g, compensated %.17g\n", sum[0], sum[1]);
}
