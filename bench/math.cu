// The cost of each operation in float and in double, which cupel emulates.
//
//     math [log2 of the number of threads, 20 by default]
//
// Prints billions of operations a second for each type, and how many times dearer double is. Build
// the same source with another nvcc to compare against its library and its hardware doubles.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

constexpr int Chains = 4, Steps = 256, BlockSize = 256;

static void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "math: %s\n", cudaGetErrorString(status));
    exit(1);
}

// Each feeds on its own result, which stays moderate and differs from lane to lane.
// clang-format off
#define OPERATIONS(X) \
    X(add, x + y) X(multiply, x * y) X(fma, fma(x, y, y)) X(divide, y / x) X(sqrt, sqrt(x + y)) \
    X(rsqrt, rsqrt(x + y)) X(exp, exp(-x * y)) X(log, log(x + y)) X(sin, sin(x + y)) \
    X(tanh, tanh(x * y)) X(erf, erf(x * y)) X(pow, pow(y, -x))
#define DEFINE(name, expression) \
    struct Operation_##name { \
        template <class T> static __device__ T apply(T x, T y) { return expression; } \
    };
OPERATIONS(DEFINE)
// clang-format on

template <class Operation, class T> __global__ void iterate(T *out, int steps)
{
    T y = 1 + T(threadIdx.x + 1) / 1024, x[Chains];
    for (int i = 0; i < Chains; i++)
        x[i] = y + T(i);
    for (int step = 0; step < steps; step++)
#pragma unroll
        for (int i = 0; i < Chains; i++)
            x[i] = Operation::apply(x[i], y);
    out[blockIdx.x * BlockSize + threadIdx.x] = x[0] + x[1] + x[2] + x[3];
}

// Limited by memory, as much double code is.
template <class T> __global__ void axpy(T a, T *values, int count)
{
    int i = blockIdx.x * BlockSize + threadIdx.x;
    values[i] = fma(a, values[count + i], values[i]);
}

template <class T> __global__ void fill(T *values)
{
    values[blockIdx.x * BlockSize + threadIdx.x] = 1 + T(threadIdx.x) / 7;
}

// The first launch compiles the kernel, and is never the best.
template <class Launch> static double billions_a_second(double operations, Launch launch)
{
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    float best = INFINITY;
    for (int run = 0; run < 4; run++) {
        float milliseconds;
        check(cudaEventRecord(start));
        launch();
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaGetLastError());
        check(cudaEventElapsedTime(&milliseconds, start, end));
        best = std::min(best, milliseconds);
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return operations / best * 1e-6;
}

template <class Operation, class T> static double operation_rate(void *memory, int threads)
{
    return billions_a_second(double(threads) * Chains * Steps, [&] {
        iterate<Operation><<<threads / BlockSize, BlockSize>>>(static_cast<T *>(memory), Steps);
    });
}

template <class T> static double axpy_rate(void *memory, int count)
{
    T *values = static_cast<T *>(memory);
    fill<<<2 * count / BlockSize, BlockSize>>>(values);
    return billions_a_second(
        count, [&] { axpy<<<count / BlockSize, BlockSize>>>(T(0.3), values, count); });
}

static void report(const char *name, double in_float, double in_double)
{
    printf("%-9s %10.2f %10.2f %8.1f\n", name, in_float, in_double, in_float / in_double);
}

int main(int argc, char **argv)
{
    int threads = 1 << std::clamp(argc > 1 ? atoi(argv[1]) : 20, 8, 22), elements = 64 * threads;
    void *memory;
    check(cudaMalloc(&memory, 2 * sizeof(double) * elements));
    printf("%-9s %10s %10s %8s\n", "", "float", "double", "ratio");
#define REPORT(name, expression)                                            \
    report(#name, operation_rate<Operation_##name, float>(memory, threads), \
           operation_rate<Operation_##name, double>(memory, threads));
    OPERATIONS(REPORT)
    report("axpy", axpy_rate<float>(memory, elements), axpy_rate<double>(memory, elements));
    check(cudaFree(memory));
}
