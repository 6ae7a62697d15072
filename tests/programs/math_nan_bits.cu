// Double arithmetic gives the very NaN that NVIDIA's hardware gives, and conversions to integers
// saturate as they do there.
#include <cstdio>

typedef unsigned long long Bits;
constexpr int Side = 8, Rows = 16;

__global__ void evaluate(const double *in, Bits *out)
{
    double a = in[threadIdx.x], b = in[blockIdx.x], c = in[(threadIdx.x + 3 * blockIdx.x) % Side];
    double reals[] = {__dadd_rz(a, b), __dmul_rn(a, b), a / b,    fma(a, b, c), fmin(a, b),
                      fmax(a, b),      sqrt(a),         floor(a), rint(a),      double(float(a))};
    Bits integers[] = {Bits(int(a)),
                       unsigned(a),
                       Bits((long long)a),
                       Bits(a),
                       Bits(__double2int_ru(a)),
                       __float2ull_rd(float(a))};
    out += blockIdx.x * Side + threadIdx.x;
    for (double real : reals)
        *out = __double_as_longlong(real), out += Side * Side;
    for (Bits integer : integers)
        *out = integer, out += Side * Side;
}

int main()
{
    // Of several NaN operands, the cpu device's own doubles would keep the processor's choice.
    setenv("CUPEL_EMULATE_FP64", "1", 1);
    const Bits values[Side] = {
        0x7ff8000000000123, 0xfff8000123000456, 0x7ff0000100000789, 0xbff0000000000000, 0,
        0x7ff0000000000000, 0xfff0000000000000, 0x43e8000000000000};
    const char *names[Rows] = {
        "add",  "mul",   "div", "fma",      "min",       "max",      "sqrt",   "floor",
        "rint", "float", "int", "unsigned", "long long", "uint64_t", "int up", "float to uint64_t"};
    double *in;
    Bits *out, results[Rows][Side][Side];
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    evaluate<<<Side, Side>>>(in, out);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);

    // Where both operands of a sum or product are NaN, compilers are free to swap them.
    for (int row = 0; row < Rows; row++)
        for (int b = 3; b < (row < 6 ? Side : 4); b++) {
            printf("%s:", names[row]);
            for (Bits result : results[row][b])
                printf(" %llx", result);
            printf("\n");
        }
    printf("status: %s\n", cudaGetErrorName(cudaFree(in)));
    cudaFree(out);
}
