/* Libraries, functions and pipelines. Each holds the one before it as its first part. */
#ifndef CUPEL_TESTS_STANDIN_PIPELINES_H
#define CUPEL_TESTS_STANDIN_PIPELINES_H

#include "standin/standin.h"

#include "device/cpu/executor.h"
#include "mslc/reflection.h"
#include "mslc/request.h"
#include "support/hash.h"

enum { MOST_THREADS = 1024, SIMD_WIDTH = 32, THREADGROUP_BYTES = 32768, MOST_CONSTANTS = 64 };

typedef struct {
    Object base;
    MslcSource source;
    MslcReflection reflection;
    bool fast_math;
    LIST(Id) modules; /* of a library from a file: one from source for each, which it holds */
} Library;

typedef struct {
    uint32_t values[MOST_CONSTANTS];
    uint64_t given; /* a bit for each */
} Constants;

typedef struct {
    Object base;
    const MslcKernelInfo *kernel;
    Constants constants;
    bool specialised;
} Function;

/* An MTLComputePipelineDescriptor. Its parts are the function and the array of archives. */
typedef struct {
    Object base;
    uint64_t max_threads;
    bool whole_simds;
} Recipe;

typedef struct {
    MTLSize threads;
    CpuKernel *kernel;
} ShapedKernel;

typedef struct {
    Object base;
    const MslcKernelInfo *kernel;
    uint64_t max_threads;
    bool whole_simds;
    LIST(ShapedKernel) shapes; /* the GPU's thread alone uses these, and the arena */
} Pipeline;

/* pipelines.c */

/* Checks the descriptor, and identifies the code that it asks for. */
Digest recipe_identity(Id recipe);
/* Native code is built for a threadgroup's shape, so at the first dispatch. Needs no lock. */
const CpuKernel *pipeline_kernel(Pipeline *pipeline, MTLSize threads, DeviceError *error);

/* archives.c */
bool archive_has(Id archive, Digest identity);

#endif
