/* What the two hosts share: the workloads, their inputs, and how a result is timed and printed.
 * Every kernel takes (a, b, out, n). */
#ifndef CUPEL_BENCH_TWINS_WORKLOADS_H
#define CUPEL_BENCH_TWINS_WORKLOADS_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WORKLOAD_COUNT = 4, TIMED_RUNS = 5 };

typedef struct {
    const char *name;
    uint32_t n;
    size_t elements; /* of each buffer */
    uint32_t groups[2], threads[2];
    int launches; /* in one timed run */
} Workload;

/* Large ones fit a GPU. */
static inline Workload describe_workload(int index, int large)
{
    uint32_t n = large ? 1 << 26 : 1 << 23, side = large ? 4096 : 512;
    int launches = large ? 20 : 2;
    Workload workloads[WORKLOAD_COUNT] = {
        {"vector_add", n, n, {n / 256, 1}, {256, 1}, launches},
        {"saxpy", n, n, {n / 256, 1}, {256, 1}, launches},
        {"reduce", n, n, {n / 4096, 1}, {256, 1}, launches},
        {"sgemm", side, (size_t)side * side, {side / 64, side / 64}, {16, 16}, launches}};
    return workloads[index];
}

/* Small whole numbers, whose sums are exact in any order. */
static inline float *make_input(const Workload *workload, uint32_t seed)
{
    float *values = (float *)malloc(workload->elements * sizeof(float));
    if (!values)
        abort();
    for (size_t i = 0; i < workload->elements; i++) {
        seed = seed * 1664525 + 1013904223;
        values[i] = (float)(seed >> 29);
    }
    return values;
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Prints the name, the seconds of one launch, and a checksum. */
static inline void report(const Workload *workload, double seconds, const float *out)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < workload->elements; i++)
        sum = sum * 31 + (uint64_t)(out[i] * 2);
    printf("%s %.9f %llx\n", workload->name, seconds / workload->launches, (unsigned long long)sum);
}

#endif
