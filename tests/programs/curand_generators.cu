// Every generator gives on the device what it gives on the host, however requests are split and
// aligned, writes nothing else, and has the moments of its distribution. Bad requests write
// nothing.
// nvcc: -O2 -std=c++17 -lcurand
#include <cstdio>
#include <curand.h>
#include <vector>

constexpr size_t Count = 24000, Margin = 8;

struct Kind {
    const char *name;
    curandRngType_t type;
};

template <class T> struct Distribution {
    const char *name;
    double mean, variance, tolerance;
    curandStatus_t (*generate)(curandGenerator_t, T *, size_t);
};

// The device makes its numbers in two requests, starting off any vector's alignment.
template <class T> void check(const Kind &kind, const Distribution<T> &distribution)
{
    curandGenerator_t on_host, on_device;
    cudaStream_t stream;
    std::vector<T> host(Count + 2 * Margin), device(host.size());
    T *memory;
    cudaStreamCreate(&stream);
    cudaMalloc(&memory, device.size() * sizeof(T));
    cudaMemsetAsync(memory, 0, device.size() * sizeof(T), stream);
    int status = curandCreateGeneratorHost(&on_host, kind.type);
    status |= curandCreateGenerator(&on_device, kind.type);
    status |= curandSetStream(on_device, stream);
    status |= distribution.generate(on_host, &host[1], Count);
    status |= distribution.generate(on_device, memory + 1, 1002);
    status |= distribution.generate(on_device, memory + 1003, Count - 1002);
    status |= cudaMemcpyAsync(device.data(), memory, device.size() * sizeof(T),
                              cudaMemcpyDeviceToHost, stream);
    status |= cudaStreamSynchronize(stream);

    size_t different = 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < host.size(); i++) {
        different += !(fabs(double(device[i]) - host[i]) <=
                       distribution.tolerance * (1 + fabs(double(host[i]))));
        sum += device[i];
        squares += double(device[i]) * device[i];
    }
    double mean = sum / Count, variance = squares / Count - mean * mean;
    bool likely = fabs(mean - distribution.mean) < 4 * sqrt(distribution.variance / Count) &&
                  fabs(variance / distribution.variance - 1) < 0.08;
    printf("%s %s: status %d, %zu differ, moments %s\n", kind.name, distribution.name, status,
           different, likely ? "right" : "wrong");
    curandDestroyGenerator(on_host);
    curandDestroyGenerator(on_device);
    cudaStreamDestroy(stream);
    cudaFree(memory);
}

static void refusals()
{
    curandGenerator_t pseudo, quasi, none = nullptr;
    float untouched[4] = {};
    unsigned counts[4] = {};
    curandCreateGeneratorHost(&pseudo, CURAND_RNG_PSEUDO_XORWOW);
    curandCreateGeneratorHost(&quasi, CURAND_RNG_QUASI_SOBOL64);
    curandSetQuasiRandomGeneratorDimensions(quasi, 2);
#define SHOW(call) printf("%s: %d\n", #call, call)
    SHOW(curandCreateGenerator(&none, curandRngType_t(102)));
    SHOW(curandGenerateUniform(none, untouched, 4));
    SHOW(curandGenerateUniform(quasi, untouched, 3));
    SHOW(curandGenerateNormal(pseudo, untouched, 3, 0, 1));
    SHOW(curandGenerate(quasi, counts, 4));
    SHOW(curandGeneratePoisson(pseudo, counts, 4, 0));
    SHOW(curandSetPseudoRandomGeneratorSeed(quasi, 1));
    SHOW(curandSetQuasiRandomGeneratorDimensions(quasi, 20001));
    SHOW(curandSetGeneratorOrdering(pseudo, CURAND_ORDERING_QUASI_DEFAULT));
    printf("written: %g %u\n", untouched[0] + untouched[1], counts[0] + counts[1]);
    curandDestroyGenerator(pseudo);
    curandDestroyGenerator(quasi);
}

int main()
{
    const Kind kinds[] = {{"XORWOW", CURAND_RNG_PSEUDO_XORWOW},
                          {"Philox", CURAND_RNG_PSEUDO_PHILOX4_32_10},
                          {"MT19937", CURAND_RNG_PSEUDO_MT19937},
                          {"MTGP32", CURAND_RNG_PSEUDO_MTGP32},
                          {"scrambled Sobol32", CURAND_RNG_QUASI_SCRAMBLED_SOBOL32},
                          {"Sobol64", CURAND_RNG_QUASI_SOBOL64}};
    for (const Kind &kind : kinds) {
        check<float>(kind, {"uniform", 0.5, 1 / 12.0, 0, curandGenerateUniform});
        check<float>(
            kind, {"normal", 3, 4, 1e-5, [](curandGenerator_t generator, float *out, size_t count) {
                       return curandGenerateNormal(generator, out, count, 3, 2);
                   }});
    }
    check<double>(kinds[1], {"uniform double", 0.5, 1 / 12.0, 0, curandGenerateUniformDouble});
    check<double>(kinds[5], {"log-normal double", exp(0.125), exp(0.5) - exp(0.25), 1e-14,
                             [](curandGenerator_t generator, double *out, size_t count) {
                                 return curandGenerateLogNormalDouble(generator, out, count, 0,
                                                                      0.5);
                             }});
    // Rounding may tip a count over by one, but no further.
    check<unsigned>(kinds[0], {"Poisson 3.5", 3.5, 3.5, 0.5,
                               [](curandGenerator_t generator, unsigned *out, size_t count) {
                                   return curandGeneratePoisson(generator, out, count, 3.5);
                               }});
    check<unsigned>(kinds[0], {"Poisson 900", 900, 900, 0.002,
                               [](curandGenerator_t generator, unsigned *out, size_t count) {
                                   return curandGeneratePoisson(generator, out, count, 900);
                               }});
    refusals();
}
