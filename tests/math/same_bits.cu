// A kernel gets the very bits that the math library gives natively, where accuracy.c judges it.
// Prints each function that differs.
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int Count = 512, MaxArity = 4;

// clang-format off
#define MPFR_1(name) 1
#define MPFR_2(name) 2
#define OWN_1 1
#define OWN_2 2
#define OWN_3 3
#define OWN_4 4
#define EACH_1(X) X(0)
#define EACH_2(X) X(0), X(1)
#define EACH_3(X) X(0), X(1), X(2)
#define EACH_4(X) X(0), X(1), X(2), X(3)
#define AS_FLOAT(i) float
#define AS_DOUBLE(i) double
#define ARGUMENT(i) x[i]
#define FUNCTION(name, arity, float_bound, double_bound, range, exception) USE(name, arity, range)
#define USE(...) ROW(__VA_ARGS__)

// On the host these names are the native build's.
#define ROW(name, arity, range) \
    extern "C" float __nv_##name##f(EACH_##arity(AS_FLOAT)); \
    extern "C" double __nv_##name(EACH_##arity(AS_DOUBLE)); \
    struct Call_##name { \
        static float on(const float *x) { return __nv_##name##f(EACH_##arity(ARGUMENT)); } \
        static double on(const double *x) { return __nv_##name(EACH_##arity(ARGUMENT)); } \
        template <class T> static __device__ T in_kernel(const T *x) { return name(EACH_##arity(ARGUMENT)); } \
    };
#include "functions.def"
#undef ROW

#define ROW(name, arity, range) +1
constexpr int Functions = 0
#include "functions.def"
    ;
#undef ROW

template <class T> __global__ void evaluate(const T *in, T *out)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
#define ROW(name, arity, range) out[k] = Call_##name::in_kernel(in + k * MaxArity), k += Count;
#include "functions.def"
#undef ROW
}

template <class T> struct Function {
    const char *name;
    double range;
    T (*natively)(const T *);
};

template <class T> const Function<T> functions[] = {
#define ROW(name, arity, range) {#name, range, Call_##name::on},
#include "functions.def"
};
// clang-format on

// Within the range, at every scale, and now and then special or far beyond.
static double argument(unsigned long long &state, double range)
{
    static const double special[] = {0, -0.0, 1, -1, 2, 0.5, INFINITY, -INFINITY, NAN, 3e9, -7e25};
    state = state * 6364136223846793005u + 1442695040888963407u;
    unsigned choice = unsigned(state >> 24) % 64;
    return choice < 11 ? special[choice]
                       : ldexp(double(state >> 32) * 0x1.4p-32 - 0.25, -int(choice % 12)) * range;
}

// Metal flushes float subnormals, which also disturbs the last bit of results near them.
static bool agree(float a, float b)
{
    return fabsf(b) < 0x1p-100f ? fabsf(a - b) < 0x1p-122f : a == b;
}
static bool agree(double a, double b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

template <class T> int count_differences(const char *suffix)
{
    std::vector<T> in(Functions * Count * MaxArity), out(Functions * Count);
    unsigned long long state = 1;
    for (size_t i = 0; i < in.size(); i++)
        in[i] = T(argument(state, functions<T>[i / (Count * MaxArity)].range));

    T *device_in, *device_out;
    cudaMalloc(&device_in, in.size() * sizeof(T));
    cudaMalloc(&device_out, out.size() * sizeof(T));
    cudaMemcpy(device_in, in.data(), in.size() * sizeof(T), cudaMemcpyHostToDevice);
    evaluate<<<Count / 64, 64>>>(device_in, device_out);
    cudaMemcpy(out.data(), device_out, out.size() * sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(device_in);
    cudaFree(device_out);

    int differences = 0;
    for (int f = 0; f < Functions; f++)
        for (int k = f * Count; k < (f + 1) * Count; k++) {
            const Function<T> &function = functions<T>[f];
            T native = function.natively(&in[k * MaxArity]);
            // rsqrtf is the one function that is the device's own.
            bool approximate = sizeof(T) == 4 && strcmp(function.name, "rsqrt") == 0;
            if (agree(out[k], native) || (isnan(out[k]) && isnan(native)) ||
                (approximate && fabs(out[k] / native - 1) < 0x1p-21))
                continue;
            printf("%s%s(%a, %a ...) is %a in a kernel, and %a natively\n", function.name, suffix,
                   double(in[k * MaxArity]), double(in[k * MaxArity + 1]), double(out[k]),
                   double(native));
            differences++;
            break;
        }
    return differences;
}

int main()
{
    int differences = count_differences<float>("f") + count_differences<double>("");
    cudaError_t status = cudaGetLastError();
    printf("%d functions differ; %s\n", differences, cudaGetErrorName(status));
    return differences != 0 || status != cudaSuccess;
}
