// -use_fast_math swaps functions for intrinsics, which stay close and keep their special values.
// nvcc: -use_fast_math
// tolerance: 1e-4
#include <cstdio>

// clang-format off
#define EXPRESSIONS(X) \
    X(expf(x)) X(std::exp(x)) X(exp2f(x)) X(exp10f(x)) X(__expf(x)) X(logf(p)) X(log2f(p)) X(log10f(p)) \
    X(powf(p, x)) X(sinf(x * 9)) X(cosf(x * 9)) X(tanf(x)) X(tanhf(x * 50)) X(erff(x)) X(expm1f(x)) X(log1pf(p)) \
    X(x / p) X(sqrtf(p)) X(rsqrtf(p)) X(expf(x * 1e6f) > 1) X(isnan(logf(x))) X(isnan(powf(x, p)))
#define STORE(...) *out = (__VA_ARGS__), out += Points;
#define LABEL(...) #__VA_ARGS__,
// clang-format on

constexpr int Points = 4;

__global__ void evaluate(float *out)
{
    float x = threadIdx.x * 1.25f - 2.125f, p = fabsf(x);
    out += threadIdx.x;
    EXPRESSIONS(STORE)
}

int main()
{
    const char *labels[] = {EXPRESSIONS(LABEL)};
    float results[sizeof labels / sizeof *labels][Points], *out;
    cudaMalloc(&out, sizeof results);
    evaluate<<<1, Points>>>(out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    for (size_t row = 0; row < sizeof labels / sizeof *labels; row++) {
        printf("%s:", labels[row]);
        for (float result : results[row])
            printf(" %.6e", result);
        printf("\n");
    }
    printf("status: %s\n", cudaGetErrorName(cudaFree(out)));
}
