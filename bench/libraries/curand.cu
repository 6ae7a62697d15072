// Fills 2^27 floats with each of cuRAND's generators.
#include "timing.cuh"

#include <curand.h>
#include <string>

int main(int argc, char **)
{
    const struct {
        std::string name;
        curandRngType_t type;
    } kinds[] = {
        {"XORWOW", CURAND_RNG_PSEUDO_XORWOW},     {"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
        {"MRG32k3a", CURAND_RNG_PSEUDO_MRG32K3A}, {"MT19937", CURAND_RNG_PSEUDO_MT19937},
        {"MTGP32", CURAND_RNG_PSEUDO_MTGP32},     {"Sobol32", CURAND_RNG_QUASI_SOBOL32}};
    size_t count = size_t(1) << (argc > 1 ? 22 : 27);
    float *out;
    CHECK(cudaMalloc(&out, count * sizeof *out));
    for (const auto &kind : kinds) {
        curandGenerator_t generator;
        CHECK(curandCreateGenerator(&generator, kind.type));
        time_case(("uniform, " + kind.name).c_str(),
                  [&] { return curandGenerateUniform(generator, out, count); });
        time_case(("normal, " + kind.name).c_str(),
                  [&] { return curandGenerateNormal(generator, out, count, 0, 1); });
        CHECK(curandDestroyGenerator(generator));
    }
}
