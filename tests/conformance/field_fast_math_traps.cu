// By default NaN, infinity, negative zero and the order of additions survive, though a fast-math
// back end would lose them.
#include <cmath>
#include <cstdio>

struct Inputs {
    float nan, inf, zero, one, large, two_to_24;
};

#define EXPRESSIONS(X)               \
    X(nan == nan)                    \
    X(isnan(inf - inf))              \
    X(isfinite(inf))                 \
    X(!(nan < one) && !(nan >= one)) \
    X(nan * 0.f)                     \
    X(inf * 0.f)                     \
    X(inf / inf)                     \
    X(nan < one ? nan : one)         \
    X(one < nan ? one : nan)         \
    X(fminf(one, nan))               \
    X(fmaxf(-inf, -large))           \
    X(one / -zero)                   \
    X(-zero + 0.f)                   \
    X(sqrtf(-zero))                  \
    X(sqrtf(-one))                   \
    X((two_to_24 + one) - two_to_24) \
    X(tanhf(large))                  \
    X(tanhf(-inf))                   \
    X(expf(-inf))                    \
    X(one / (one + expf(large)))     \
    X(logf(zero))                    \
    X(powf(-one, large + one))       \
    X(powf(zero, zero))              \
    X(atan2f(zero, zero))            \
    X(rintf(-one / 4))               \
    X(__saturatef(nan))

__global__ void evaluate(Inputs in, float *out)
{
    auto [nan, inf, zero, one, large, two_to_24] = in;
#define STORE(expression) *out++ = float(expression);
    EXPRESSIONS(STORE)
}

// The sign and payload of a NaN are not specified, so they are not printed.
static void show(const char *label, float value)
{
    if (std::isnan(value))
        printf("%s: NaN\n", label);
    else
        printf("%s: %g\n", label, value);
}

int main()
{
    float *out, host[32];
    cudaMalloc(&out, sizeof host);
    cudaMemset(out, 0, sizeof host);
    evaluate<<<1, 1>>>({NAN, INFINITY, 0.f, 1.f, 200.f, 16777216.f}, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    const float *next = host;
#define SHOW(expression) show(#expression, *next++);
    EXPRESSIONS(SHOW)
    printf("status: %s\n", cudaGetErrorName(cudaFree(out)));
}
