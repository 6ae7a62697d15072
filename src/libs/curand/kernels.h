/* What the API asks of the kernels. With `on_host`, the same code runs as a loop on host memory. */
#ifndef CUPEL_LIBS_CURAND_KERNELS_H
#define CUPEL_LIBS_CURAND_KERNELS_H

#include <cuda_runtime_api.h>

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ENGINE_XORWOW,
    ENGINE_MRG32K3A,
    ENGINE_PHILOX,
    ENGINE_MT19937,
    ENGINE_MTGP32,
    ENGINE_SOBOL32,
    ENGINE_SOBOL64
} Engine;

typedef enum {
    OUTPUT_BITS,
    OUTPUT_UNIFORM,
    OUTPUT_UNIFORM_DOUBLE,
    OUTPUT_NORMAL,
    OUTPUT_NORMAL_DOUBLE,
    OUTPUT_LOG_NORMAL,
    OUTPUT_LOG_NORMAL_DOUBLE,
    OUTPUT_POISSON
} Output;

/* A pseudorandom generator is many streams that take turns. A turn yields a group of numbers, whose
 * size depends on the engine and the output. A quasirandom one has a stream for each dimension,
 * whose state is its direction vectors and then its scramble constant. */
typedef struct {
    Engine engine;
    bool on_host;
    cudaStream_t queue;
    void *states;
    uint32_t count;
    /* The numbers so far, as if each turn had yielded a group of plain bits; or the points so far.
     */
    uint64_t offset;
} Streams;

typedef struct {
    Output output;
    void *out;
    size_t count;
    double mean, deviation;
} Request;

size_t streams_state_size(Engine engine);

/* Puts pseudorandom streams at their offset. Unless `separately`, they are sequences of one seed.
 */
cudaError_t streams_seed(const Streams *streams, uint64_t seed, bool separately);

/* The caller advances the offset. */
cudaError_t streams_generate(const Streams *streams, const Request *request);
cudaError_t streams_generate_quasi(const Streams *streams, const Request *request);

#ifdef __cplusplus
}
#endif

#endif
