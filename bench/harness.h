// What the CUDA and OpenCL hosts share: inputs, timing and the printed line.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    const char *name;
    int n;
    size_t bytes;
    unsigned grid[2], block[2];
} Workload;

typedef struct {
    float *a, *b, *out;
    unsigned *bits;
} HostBuffers;

static HostBuffers make_inputs(size_t bytes)
{
    HostBuffers h = {(float *)malloc(bytes), (float *)malloc(bytes), (float *)calloc(bytes, 1),
                     (unsigned *)malloc(bytes)};
    unsigned long long state = 1;
    for (size_t i = 0; i < bytes / 4; i++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        h.bits[i] = (unsigned)(state >> 32);
        h.a[i] = (float)(state >> 48) / 65536;
        h.b[i] = (float)(state >> 28 & 0xffff) / 65536;
    }
    return h;
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

// Prints "name seconds checksum" and frees the host buffers.
static void report(const Workload *w, double seconds, HostBuffers h)
{
    double sum = 0;
    for (size_t i = 0; i < w->bytes / 4; i++)
        sum += (double)h.out[i] * (double)(i % 251 + 1);
    printf("%s %.9f %.9e\n", w->name, seconds, sum);
    free(h.a), free(h.b), free(h.out), free(h.bits);
}

#define TIMED_RUNS 5
#define DESCRIBE(kernel, cpu_n, gpu_n, elements, gx, gy, bx, by) \
    int n = large ? (gpu_n) : (cpu_n);                           \
    Workload w = {#kernel, n, (size_t)(elements) * 4, {(unsigned)(gx), (unsigned)(gy)}, {bx, by}};
