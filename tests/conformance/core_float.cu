// Checks that float arithmetic is correctly rounded and that common float math is accurate.
// tolerance: 1e-5
#include <cmath>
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

constexpr int Side = 32, Count = Side * Side, Points = 5;

// Each has one right answer, compared as bits; no operand or result is subnormal.
#define EXACT(X)                                                                                 \
    X(a + b)                                                                                     \
    X(a - b) X(a *b) X(a / b) X(1.0f / a) X(sqrtf(fabsf(a))) X(fmaf(a, b, -a))                   \
        X(__fadd_rn(__fmul_rn(a, b), -a)) X(fminf(a, b)) X(fmaxf(a, b)) X(floorf(a)) X(ceilf(a)) \
            X(truncf(a)) X(rintf(a)) X(roundf(a)) X(fmodf(a, b)) X(copysignf(a, b))              \
                X(ldexpf(a, 5)) X(__saturatef(fabsf(a))) X(float(int(a)))                        \
                    X(float(__float2int_rn(a))) X(a < b ? a : -b)
#define APPROXIMATE(X)                                                                        \
    X(expf(x))                                                                                \
    X(exp2f(x)) X(expm1f(x)) X(logf(p)) X(log2f(p)) X(log10f(p)) X(log1pf(p)) X(sinf(x))      \
        X(cosf(x)) X(tanf(x)) X(atanf(x)) X(atan2f(x, 1 - p)) X(asinf(x / 4)) X(acosf(x / 4)) \
            X(tanhf(x)) X(erff(x)) X(powf(p, x)) X(powf(x, 3.0f)) X(rsqrtf(p)) X(__expf(x))   \
                X(__logf(p)) X(__sinf(x)) X(__fdividef(x, p)) X(x * x * 0.3f + x * p - 1)
#define STORE_BITS(...) *out = __float_as_uint(__VA_ARGS__), out += Count;
#define STORE(...) *out = (__VA_ARGS__), out += Points;
#define LABEL(...) #__VA_ARGS__,

__global__ void exact(const float *in, unsigned *out)
{
    float a = in[threadIdx.x], b = in[blockIdx.x];
    out += blockIdx.x * Side + threadIdx.x;
    EXACT(STORE_BITS)
}

__global__ void approximate(const float *in, float *out)
{
    float x = in[threadIdx.x], p = fabsf(x);
    out += threadIdx.x;
    APPROXIMATE(STORE)
}

__global__ void special(float zero, float one, int *out)
{
    float inf = one / zero, nan = inf - inf;
    bool facts[] = {bool(isinf(inf)),
                    bool(isnan(nan)),
                    bool(isfinite(inf)),
                    nan == nan,
                    nan != nan,
                    nan < one,
                    !(nan >= one),
                    bool(signbit(-zero)),
                    -zero == zero,
                    one / -zero < 0,
                    fmaxf(nan, one) == one,
                    expf(-inf) == 0,
                    tanhf(100 * one) == 1,
                    (one + 1e8f) - 1e8f == one};
    out[threadIdx.x] = facts[threadIdx.x];
}

int main()
{
    std::vector<float> values = {0.5f, -0.5f, 1.5f, 2.5f, -3.5f, 0.49999997f, 8388607.5f, 1e-6f};
    for (unsigned i = 1; values.size() < Side; ++i)
        values.push_back(std::ldexp(float(int(i * 2654435761u)), int(i % 12) - 33));
    std::vector<const char *> labels = {EXACT(LABEL)};
    Buffer<float> in(values);
    Buffer<unsigned> bits(labels.size() * Count);
    exact<<<Side, Side>>>(in.data, bits.data);
    report(labels, bits.read());

    labels = {APPROXIMATE(LABEL)};
    Buffer<float> points({-2.75f, -0.4f, 0.01f, 1.3f, 3.1f}), out(labels.size() * Points);
    approximate<<<1, Points>>>(points.data, out.data);
    std::vector<float> results = out.read();
    for (size_t r = 0; r < labels.size(); ++r) {
        std::printf("%s:", labels[r]);
        for (int i = 0; i < Points; ++i)
            std::printf(" %.7e", results[r * Points + i]);
        std::printf("\n");
    }

    Buffer<int> facts(14);
    special<<<1, 14>>>(0.0f, 1.0f, facts.data);
    std::printf("infinities, NaNs and zeros:");
    for (int fact : facts.read())
        std::printf(" %d", fact);
    std::printf("\n");
}
