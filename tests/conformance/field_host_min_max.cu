// Unqualified min and max work in host code for wide, mixed and floating types, with the same
// results as in a kernel.
#include <cstdio>
#include <type_traits>

struct Inputs {
    int negative;
    unsigned small;
    long long wide;
    size_t bytes;
    float fraction, not_a_number;
};

struct Results {
    long long wide_max, wide_min;
    size_t bytes_min;
    unsigned mixed_min, mixed_max, named_umin;
    float float_min, beside_nan;
};

__host__ __device__ Results evaluate(Inputs in)
{
    Results r;
    r.wide_max = max(in.wide, 7LL);
    r.wide_min = llmin(-in.wide, 7LL);
    r.bytes_min = min(in.bytes, in.bytes + 9);
    r.mixed_min = min(in.negative, in.small);
    r.mixed_max = max(in.small, in.negative);
    r.named_umin = umin(in.small, 0x80000000u);
    r.float_min = min(in.fraction, 0.875f);
    r.beside_nan = max(in.not_a_number, in.fraction);
    return r;
}

__global__ void evaluate_on_device(Inputs in, Results *out)
{
    *out = evaluate(in);
}

static void show(const char *where, const Results &r)
{
    printf("%s 64-bit: %lld %lld %zu\n", where, r.wide_max, r.wide_min, r.bytes_min);
    printf("%s unsigned: %u %u %u\n", where, r.mixed_min, r.mixed_max, r.named_umin);
    printf("%s float: %.3f %.3f\n", where, r.float_min, r.beside_nan);
}

int main()
{
    Inputs in = {-4, 6, 5000000000LL, size_t(3) << 33, 0.625f, nanf("")};
    show("host", evaluate(in));

    Results *out, host;
    cudaMalloc(&out, sizeof host);
    evaluate_on_device<<<min(1, 65535), max(1u, in.small / 8)>>>(in, out);
    cudaMemcpy(&host, out, sizeof host, cudaMemcpyDeviceToHost);
    show("device", host);

    printf("host max(float, double): %.3f\n", max(in.fraction, 0.75));
    printf("min(int, unsigned) is unsigned: %d\n", std::is_same_v<decltype(min(1, 1u)), unsigned>);
    printf("min(short, short) is int: %d\n",
           std::is_same_v<decltype(min(short(1), short(1))), int>);
    printf("max(float, float) is float: %d\n", std::is_same_v<decltype(max(1.f, 1.f)), float>);
    printf("status: %s\n", cudaGetErrorName(cudaFree(out)));
}
