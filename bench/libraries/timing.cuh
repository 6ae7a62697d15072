// What the benchmarks of the libraries share. Each prints a line for each case: its best time in
// seconds, and its name. Given any argument, it uses sizes that suit a CPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CHECK(call) check(call, #call)

inline void check(int status, const char *call)
{
    if (status == 0)
        return;
    fprintf(stderr, "status %d from %s\n", status, call);
    exit(1);
}

// The first run compiles the kernels, and is never the best.
template <class Call> void time_case(const char *name, Call call)
{
    constexpr int Runs = 4, CallsInRun = 3;
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    float best = INFINITY;
    for (int run = 0; run < Runs; run++) {
        float milliseconds;
        CHECK(cudaEventRecord(start));
        for (int i = 0; i < CallsInRun; i++)
            check(call(), name);
        CHECK(cudaEventRecord(end));
        CHECK(cudaEventSynchronize(end));
        CHECK(cudaEventElapsedTime(&milliseconds, start, end));
        best = std::min(best, milliseconds);
    }
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    printf("%.4e %s\n", best * 1e-3 / CallsInRun, name);
}
