// The speed of cuRAND's generators. Link with -lcurand.
//
//     curand [log2 of the count, 26 by default]
//
// Prints billions of uniform and of normal floats a second, so that the same source can be compared
// against another toolkit's library.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <curand.h>

static void check(int status)
{
    if (status == 0)
        return;
    fprintf(stderr, "curand: status %d\n", status);
    exit(1);
}

// The first call seeds the generator and compiles its kernels, and is never the best.
template <class Call> static double billions_a_second(size_t count, Call call)
{
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    float best = INFINITY;
    for (int run = 0; run < 5; run++) {
        float milliseconds;
        check(cudaEventRecord(start));
        check(call());
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaEventElapsedTime(&milliseconds, start, end));
        best = std::min(best, milliseconds);
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    return count * 1e-6 / best;
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        curandRngType_t type;
    } kinds[] = {
        {"xorwow", CURAND_RNG_PSEUDO_XORWOW},     {"philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
        {"mrg32k3a", CURAND_RNG_PSEUDO_MRG32K3A}, {"mt19937", CURAND_RNG_PSEUDO_MT19937},
        {"mtgp32", CURAND_RNG_PSEUDO_MTGP32},     {"sobol32", CURAND_RNG_QUASI_SOBOL32}};
    size_t count = size_t(1) << std::clamp(argc > 1 ? atoi(argv[1]) : 26, 1, 30);
    float *out;
    check(cudaMalloc(&out, count * sizeof *out));
    printf("%-9s %8s %8s\n", "", "uniform", "normal");
    for (auto kind : kinds) {
        curandGenerator_t generator;
        check(curandCreateGenerator(&generator, kind.type));
        double uniform =
            billions_a_second(count, [&] { return curandGenerateUniform(generator, out, count); });
        double normal = billions_a_second(
            count, [&] { return curandGenerateNormal(generator, out, count, 0, 1); });
        printf("%-9s %8.2f %8.2f\n", kind.name, uniform, normal);
        check(curandDestroyGenerator(generator));
    }
    check(cudaFree(out));
}
