// Chains of half2 arithmetic give the bits that the host computes one half at a time.
#include <cstdio>
#include <cuda_fp16.h>

constexpr int count = 256, chains = 4;

__managed__ __half2 inputs[count + 2], outputs[count][chains];

// The halves of a pair come from one word, from two, from the same half, and by unlike operations.
__global__ void compute()
{
    int i = threadIdx.x;
    __half2 a = inputs[i], b = inputs[i + 1], c = inputs[i + 2];
    outputs[i][0] = __hmul2_rn(__hsub2_rn(a, b), c);
    outputs[i][1] = __hfma2(__hadd2_rn(a, __floats2half2_rn(1, -2)), __lowhigh2highlow(b), c);
    outputs[i][2] = __hsub2_rn(__low2half2(a), __hmul2_rn(__highs2half2(b, c), a));
    outputs[i][3] = __hmul2_rn(__half2(__hadd_rn(a.x, c.x), __hsub_rn(a.y, c.y)), b);
}

static double rounded(double value)
{
    return __half2float(__double2half(value));
}

int main()
{
    unsigned seed = 1;
    auto next = [&] { return int(seed = 1664525 * seed + 1013904223) * 0x1p-28f; };
    for (__half2 &pair : inputs)
        pair = {__float2half(next()), __float2half(next())};
    compute<<<1, count>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));

    int right[chains] = {};
    for (int i = 0; i < count; i++) {
        for (int side = 0; side < 2; side++) {
            auto part = [&](__half2 pair) { return double(__half2float(side ? pair.y : pair.x)); };
            double a = part(inputs[i]), b = part(inputs[i + 1]), c = part(inputs[i + 2]);
            double other_b = __half2float(side ? inputs[i + 1].x : inputs[i + 1].y);
            double high = __half2float(inputs[i + 1 + side].y), low = __half2float(inputs[i].x);
            double expected[chains] = {rounded(a - b) * c,
                                       rounded(a + (side ? -2 : 1)) * other_b + c,
                                       low - rounded(high * a), rounded(side ? a - c : a + c) * b};
            for (int chain = 0; chain < chains; chain++)
                right[chain] += part(outputs[i][chain]) == rounded(expected[chain]);
        }
    }
    for (int chain = 0; chain < chains; chain++)
        printf("chain %d: %d of %d\n", chain, right[chain], 2 * count);
}
