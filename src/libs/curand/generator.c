/* cuRAND's generators: their options, their memory, and the checks on each request. */
#include "libs/common/library.h"
#include "libs/curand/kernels.h"
#include "libs/curand/sobol.h"

#include <curand.h>

#include <stdlib.h>

/* The largest mean that cuRAND takes for a Poisson distribution. */
#define MAX_LAMBDA 4e5

enum {
    SCRAMBLED = 1 << 0,
    SKIPS = 1 << 1,          /* it takes an offset */
    PAIRED_NORMALS = 1 << 2, /* a turn yields two normal variates, and moves the offset by one */
};

typedef struct {
    curandRngType_t type;
    Engine engine;
    /* How many streams take turns is part of which numbers come out. */
    uint32_t streams, legacy_streams;
    unsigned traits;
} Kind;

static const Kind kinds[] = {
    {CURAND_RNG_PSEUDO_DEFAULT, ENGINE_XORWOW, 4096, 4096, SKIPS | PAIRED_NORMALS},
    {CURAND_RNG_PSEUDO_XORWOW, ENGINE_XORWOW, 4096, 4096, SKIPS | PAIRED_NORMALS},
    {CURAND_RNG_PSEUDO_MRG32K3A, ENGINE_MRG32K3A, 81920, 4096, SKIPS | PAIRED_NORMALS},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10, ENGINE_PHILOX, 65536, 65536, SKIPS},
    {CURAND_RNG_PSEUDO_MT19937, ENGINE_MT19937, 8192, 8192, 0},
    {CURAND_RNG_PSEUDO_MTGP32, ENGINE_MTGP32, 8192, 8192, 0},
    {CURAND_RNG_QUASI_DEFAULT, ENGINE_SOBOL32, 1, 1, SKIPS},
    {CURAND_RNG_QUASI_SOBOL32, ENGINE_SOBOL32, 1, 1, SKIPS},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, ENGINE_SOBOL32, 1, 1, SKIPS | SCRAMBLED},
    {CURAND_RNG_QUASI_SOBOL64, ENGINE_SOBOL64, 1, 1, SKIPS},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, ENGINE_SOBOL64, 1, 1, SKIPS | SCRAMBLED},
};

/* Memory is allocated along with the options, so that generating can be captured in a graph. */
typedef struct curandGenerator_st {
    const Kind *kind;
    Streams streams;
    uint64_t seed;
    bool seeds_separately;
    bool seeded; /* the states agree with the seed and the offset */
} Generator;

static bool is_quasi(const Generator *generator)
{
    return generator->kind->type >= CURAND_RNG_QUASI_DEFAULT;
}

static void *allocate(const Streams *streams, size_t size)
{
    void *memory = NULL;
    return streams->on_host                           ? malloc(size)
           : cudaMalloc(&memory, size) == cudaSuccess ? memory
                                                      : NULL;
}

static void release_states(const Streams *streams)
{
    if (streams->on_host)
        free(streams->states);
    else if (streams->states)
        cudaFree(streams->states);
}

/* Replaces the states with those of this many dimensions. On failure nothing changes. */
static curandStatus_t load_dimensions(Generator *generator, unsigned count)
{
    Streams loaded = generator->streams;
    size_t word_size = loaded.engine == ENGINE_SOBOL64 ? sizeof(uint64_t) : sizeof(uint32_t);
    size_t size = count * (8 * word_size + 1) * word_size;
    void *words = malloc(size);
    loaded.count = count;
    loaded.states = loaded.on_host ? words : allocate(&loaded, size);

    curandStatus_t status = CURAND_STATUS_SUCCESS;
    if (!words || !loaded.states)
        status = CURAND_STATUS_ALLOCATION_FAILED;
    else if (!sobol_fill(words, word_size, count, generator->kind->traits & SCRAMBLED, true) ||
             (!loaded.on_host &&
              (cudaMemcpyAsync(loaded.states, words, size, cudaMemcpyHostToDevice, loaded.queue) !=
                   cudaSuccess ||
               cudaStreamSynchronize(loaded.queue) != cudaSuccess)))
        status = CURAND_STATUS_INITIALIZATION_FAILED;
    if (!loaded.on_host)
        free(words);
    release_states(status == CURAND_STATUS_SUCCESS ? &generator->streams : &loaded);
    if (status == CURAND_STATUS_SUCCESS)
        generator->streams = loaded;
    return status;
}

static curandStatus_t allocate_states(Generator *generator)
{
    if (is_quasi(generator))
        return load_dimensions(generator, 1);
    Streams *streams = &generator->streams;
    streams->states = allocate(streams, streams->count * streams_state_size(streams->engine));
    return streams->states ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

static const Kind *find_kind(curandRngType_t type)
{
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (kinds[i].type == type)
            return &kinds[i];
    return NULL;
}

static curandStatus_t create(curandGenerator_t *out, curandRngType_t type, bool on_host)
{
    const Kind *kind = find_kind(type);
    if (!out || !kind)
        return out ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_INITIALIZATION_FAILED;
    Generator *generator = malloc(sizeof *generator);
    if (!generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    *generator = (Generator){kind, .streams = {kind->engine, on_host, .count = kind->streams}};

    curandStatus_t status = allocate_states(generator);
    if (status == CURAND_STATUS_SUCCESS)
        *out = generator;
    else
        free(generator);
    return status;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    release_states(&generator->streams);
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    generator->streams.queue = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (is_quasi(generator))
        return CURAND_STATUS_TYPE_ERROR;
    generator->seed = seed;
    generator->seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!(generator->kind->traits & SKIPS))
        return CURAND_STATUS_TYPE_ERROR;
    generator->streams.offset = offset;
    generator->seeded = false;
    return CURAND_STATUS_SUCCESS;
}

static bool has_ordering(const Generator *generator, curandOrdering_t ordering)
{
    if (is_quasi(generator))
        return ordering == CURAND_ORDERING_QUASI_DEFAULT;
    switch (ordering) {
    case CURAND_ORDERING_PSEUDO_BEST:
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY: return true;
    case CURAND_ORDERING_PSEUDO_SEEDED: return generator->kind->engine == ENGINE_XORWOW;
    case CURAND_ORDERING_PSEUDO_DYNAMIC: return !generator->streams.on_host;
    default: return false;
    }
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!has_ordering(generator, ordering))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (is_quasi(generator))
        return CURAND_STATUS_SUCCESS;
    const Kind *kind = generator->kind;
    generator->streams.count =
        ordering == CURAND_ORDERING_PSEUDO_LEGACY ? kind->legacy_streams : kind->streams;
    generator->seeds_separately = ordering == CURAND_ORDERING_PSEUDO_SEEDED;
    generator->seeded = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int count)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_quasi(generator))
        return CURAND_STATUS_TYPE_ERROR;
    if (count < 1 || count > SOBOL_DIMENSIONS)
        return CURAND_STATUS_OUT_OF_RANGE;
    return load_dimensions(generator, count);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (generator->seeded || is_quasi(generator))
        return CURAND_STATUS_SUCCESS;
    if (!(generator->kind->traits & SKIPS))
        generator->streams.offset = 0;
    if (streams_seed(&generator->streams, generator->seed, generator->seeds_separately) !=
        cudaSuccess)
        return CURAND_STATUS_LAUNCH_FAILURE;
    generator->seeded = true;
    return CURAND_STATUS_SUCCESS;
}

/* How many numbers of this kind move the offset by one. */
static size_t numbers_per_step(const Generator *generator, Output output)
{
    bool normal = output >= OUTPUT_NORMAL && output <= OUTPUT_LOG_NORMAL_DOUBLE;
    if (is_quasi(generator))
        return generator->streams.count;
    return normal && generator->kind->traits & PAIRED_NORMALS ? 2 : 1;
}

static curandStatus_t generate(Generator *generator, Request request)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    size_t step = numbers_per_step(generator, request.output);
    if (request.count % step != 0)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (request.count == 0)
        return CURAND_STATUS_SUCCESS;
    if (!request.out)
        return CURAND_STATUS_OUT_OF_RANGE;
    curandStatus_t status = curandGenerateSeeds(generator);
    if (status != CURAND_STATUS_SUCCESS)
        return status;

    Streams *streams = &generator->streams;
    if ((is_quasi(generator) ? streams_generate_quasi : streams_generate)(streams, &request) !=
        cudaSuccess)
        return CURAND_STATUS_LAUNCH_FAILURE;
    streams->offset += request.count / step;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *out, size_t count)
{
    if (generator && generator->kind->engine == ENGINE_SOBOL64)
        return CURAND_STATUS_TYPE_ERROR;
    return generate(generator, (Request){OUTPUT_BITS, out, count, 0, 0});
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
                                      size_t count)
{
    if (generator && generator->kind->engine != ENGINE_SOBOL64)
        return CURAND_STATUS_TYPE_ERROR;
    return generate(generator, (Request){OUTPUT_BITS, out, count, 0, 0});
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count)
{
    return generate(generator, (Request){OUTPUT_UNIFORM, out, count, 0, 0});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t count)
{
    return generate(generator, (Request){OUTPUT_UNIFORM_DOUBLE, out, count, 0, 0});
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *out, size_t count,
                                    float mean, float deviation)
{
    return generate(generator, (Request){OUTPUT_NORMAL, out, count, mean, deviation});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                          double mean, double deviation)
{
    return generate(generator, (Request){OUTPUT_NORMAL_DOUBLE, out, count, mean, deviation});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t count,
                                       float mean, float deviation)
{
    return generate(generator, (Request){OUTPUT_LOG_NORMAL, out, count, mean, deviation});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *out, size_t count,
                                             double mean, double deviation)
{
    return generate(generator, (Request){OUTPUT_LOG_NORMAL_DOUBLE, out, count, mean, deviation});
}

static bool is_poisson_mean(double lambda)
{
    return lambda > 0 && lambda <= MAX_LAMBDA;
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *out, size_t count,
                                     double lambda)
{
    if (generator && !is_poisson_mean(lambda))
        return CURAND_STATUS_OUT_OF_RANGE;
    return generate(generator, (Request){OUTPUT_POISSON, out, count, lambda, 0});
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
                                               curandDiscreteDistribution_t *distribution)
{
    if (!distribution)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_poisson_mean(lambda))
        return CURAND_STATUS_OUT_OF_RANGE;
    struct curandDiscreteDistribution_st contents = {lambda};
    void *memory;
    if (cudaMalloc(&memory, sizeof contents) != cudaSuccess)
        return CURAND_STATUS_ALLOCATION_FAILED;
    if (cudaMemcpy(memory, &contents, sizeof contents, cudaMemcpyHostToDevice) != cudaSuccess) {
        cudaFree(memory);
        return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    *distribution = memory;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
    return distribution && cudaFree(distribution) == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                                 : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGetVersion(int *version)
{
    if (!version)
        return CURAND_STATUS_OUT_OF_RANGE;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value)
{
    return library_version_part(type, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH, value)
               ? CURAND_STATUS_SUCCESS
               : CURAND_STATUS_OUT_OF_RANGE;
}
