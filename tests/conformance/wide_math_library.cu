// Checks the double and float math library at ordinary points and at special values.
// tolerance: 1e-13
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

constexpr int Points = 4;

// x is any point, p is positive and u lies strictly between 0 and 1. F(exp) is exp or expf.
#define ORDINARY(X, F)                                                                           \
    X(F(exp)(x))                                                                                 \
    X(F(exp2)(x)) X(F(exp10)(x)) X(F(expm1)(u / 4096) * 4096) X(F(log)(p)) X(F(log2)(p))         \
        X(F(log10)(p)) X(F(log1p)(u / 4096) * 4096) X(F(pow)(p, x)) X(F(cbrt)(x)) X(F(rsqrt)(p)) \
            X(F(rcbrt)(x)) X(F(hypot)(x, u)) X(F(norm3d)(x, p, u)) X(F(sin)(x)) X(F(cos)(x))     \
                X(F(tan)(x)) X(F(sin)(x * 0x1p70f)) X(F(cos)(x * 0x1p20f)) X(F(sinpi)(x))        \
                    X(F(cospi)(x)) X(F(asin)(u)) X(F(acos)(-u)) X(F(atan)(x))                    \
                        X(F(atan2)(x, u - p)) X(F(sinh)(x)) X(F(cosh)(x)) X(F(tanh)(x))          \
                            X(F(asinh)(x)) X(F(acosh)(1 + p)) X(F(atanh)(u)) X(F(erf)(x))        \
                                X(F(erfc)(x)) X(F(erfcx)(p)) X(F(erfinv)(u)) X(F(erfcinv)(u))    \
                                    X(F(normcdf)(x)) X(F(normcdfinv)(u)) X(F(tgamma)(x))         \
                                        X(F(lgamma)(p)) X(F(j0)(x)) X(F(j1)(x)) X(F(y0)(p))      \
                                            X(F(cyl_bessel_i0)(x)) X(F(frexp)(x, &n)) X(n)       \
                                                X(F(logb)(x))

// The arguments are zero (z), one (o), infinity (i) and NaN (q); each line has Points results.
#define SPECIAL(X, F)                                                             \
    X(F(exp)(-i), F(exp)(i), F(exp)(1000 * o), F(expm1)(-z))                      \
    X(F(log)(z), F(log)(-o), F(log)(i), F(log1p)(-o))                             \
    X(F(pow)(q, z), F(pow)(o, q), F(pow)(-o, i), F(pow)(-2 * o, o / 2))           \
    X(F(pow)(-z, -3 * o), F(pow)(-z, 3 * o), F(pow)(-i, 2 * o), F(pow)(o / 2, i)) \
    X(F(sin)(-z), F(cos)(i), F(tan)(-z), F(asin)(2 * o))                          \
    X(F(atan2)(-z, o), F(tanh)(-i), F(atanh)(o), F(acosh)(z))                     \
    X(F(sqrt)(-z), F(rsqrt)(z), F(cbrt)(-i), F(hypot)(i, q))                      \
    X(F(erf)(-i), F(erfc)(i), F(erfinv)(-o), F(normcdfinv)(z))                    \
    X(F(tgamma)(-z), F(tgamma)(-o), F(lgamma)(-2 * o), F(lgamma)(o))              \
    X(F(fmin)(q, o), F(fmax)(-i, q), F(fmod)(o, z), F(fdim)(o, i))

#define DOUBLE(name) name
#define FLOAT(name) name##f
#define STORE(...) *out = (__VA_ARGS__), out += Points;
#define STORE_ALL(...)            \
    for (T value : {__VA_ARGS__}) \
        *out++ = value;
#define TEXT(...) #__VA_ARGS__
#define LABEL(...) TEXT(__VA_ARGS__),

template <class T> __global__ void ordinary(const float *in, T *out)
{
    T x = in[threadIdx.x], p = fabs(x), u = p / 8;
    int n;
    out += threadIdx.x;
    if constexpr (sizeof(T) == 8) {
        ORDINARY(STORE, DOUBLE)
    } else {
        ORDINARY(STORE, FLOAT)
    }
}

template <class T> __global__ void special(T z, T o, T i, T q, T *out)
{
    if constexpr (sizeof(T) == 8) {
        SPECIAL(STORE_ALL, DOUBLE)
    } else {
        SPECIAL(STORE_ALL, FLOAT)
    }
}

template <class T> void printSpecial(const char *type, const T *values)
{
    std::printf(" %s", type);
    for (int k = 0; k < Points; ++k)
        std::isnan(values[k]) ? std::printf(" nan") : std::printf(" %.17g", double(values[k]));
}

int main()
{
    // A float result is counted if it is close to the double result printed beside it.
    std::vector<const char *> labels = {ORDINARY(LABEL, DOUBLE)};
    Buffer<float> points({-2.71875f, -0.40625f, 0.09375f, 6.59375f}),
        floats(labels.size() * Points);
    Buffer<double> doubles(labels.size() * Points);
    ordinary<<<1, Points>>>(points.data, doubles.data);
    ordinary<<<1, Points>>>(points.data, floats.data);
    std::vector<double> wide = doubles.read();
    std::vector<float> narrow = floats.read();
    for (size_t r = 0; r < labels.size(); ++r) {
        int close = 0;
        std::printf("%s:", labels[r]);
        for (size_t k = r * Points; k < (r + 1) * Points; ++k) {
            std::printf(" %.15e", wide[k]);
            close += std::fabs(narrow[k] - wide[k]) <= 3e-6 * std::fmax(1.0, std::fabs(wide[k]));
        }
        std::printf("; close in float: %d\n", close);
    }

    labels = {SPECIAL(LABEL, DOUBLE)};
    special<double><<<1, 1>>>(0, 1, INFINITY, NAN, doubles.data);
    special<float><<<1, 1>>>(0, 1, INFINITY, NAN, floats.data);
    wide = doubles.read();
    narrow = floats.read();
    for (size_t r = 0; r < labels.size(); ++r) {
        std::printf("%s:", labels[r]);
        printSpecial("double", &wide[r * Points]);
        printSpecial("float", &narrow[r * Points]);
        std::printf("\n");
    }
}
