// Usage: workload MODE. The programs that the scripts of this folder observe.
#include "check.h"

#include <errno.h>
#include <initializer_list>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern "C" __global__ void add_one(int *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

extern "C" __global__ void copy_word(int *to, const int *from)
{
    *to = *from;
}

static long peak_kilobytes()
{
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    return usage.ru_maxrss;
}

static int first_word(const int *values)
{
    int word;
    CHECK(cudaMemcpy(&word, values, sizeof word, cudaMemcpyDeviceToHost));
    return word;
}

static int *zeroed(size_t size)
{
    int *values;
    CHECK(cudaMalloc(&values, size));
    CHECK(cudaMemset(values, 0, size));
    return values;
}

static void launch()
{
    int *values = zeroed(1024);
    add_one<<<2, 128>>>(values);
    add_one<<<2, 128>>>(values);
    printf("%d", first_word(values + 255));
    bool childless = waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD;
    puts(childless ? " alone" : " with a compiler");
}

static void peak()
{
    const size_t size = 96 << 20;
    int *host = (int *)calloc(1, size), *values = zeroed(size);
    CHECK(cudaMemcpyAsync(values, host, size, cudaMemcpyHostToDevice));
    add_one<<<size / sizeof(int) / 128, 128>>>(values);
    CHECK(cudaMemcpyAsync(host, values, size, cudaMemcpyDeviceToHost));
    CHECK(cudaDeviceSynchronize());
    REQUIRE(host[0] == 1 && host[size / sizeof(int) - 1] == 1);
    printf("%ld\n", peak_kilobytes() / 1024 - long(2 * size >> 20));
}

// Prints by how many kilobytes the last nine tenths of the rounds raise the peak.
template <class Round> static void repeat(int rounds, Round round)
{
    long before = 0;
    for (int i = 0; i < rounds; i++) {
        if (i == rounds / 10)
            before = peak_kilobytes();
        round(i);
    }
    CHECK(cudaDeviceSynchronize());
    printf("%ld\n", peak_kilobytes() - before);
}

static void launches()
{
    const int rounds = 1000000;
    int *values = zeroed(512);
    repeat(rounds, [&](int) { add_one<<<1, 128>>>(values); });
    REQUIRE(first_word(values) == rounds);
}

static void allocations()
{
    void *blocks[64] = {}, *ordered;
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    repeat(1000000, [&](int i) {
        unsigned random = i * 2654435761u;
        void *&block = blocks[random >> 26];
        CHECK(cudaFree(block));
        CHECK(cudaMalloc(&block, 1 + random % 50000));
        CHECK(cudaMallocAsync(&ordered, 1 + random % 5000, stream));
        CHECK(cudaFreeAsync(ordered, stream));
    });
}

static void graphs()
{
    const int rounds = 50000;
    int *values = zeroed(512);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    repeat(rounds, [&](int) {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaEvent_t event;
        void *scratch;
        CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        CHECK(cudaMallocAsync(&scratch, 1000, stream));
        add_one<<<1, 128, 0, stream>>>(values);
        CHECK(cudaFreeAsync(scratch, stream));
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudaGraphInstantiate(&executable, graph));
        CHECK(cudaGraphLaunch(executable, stream));
        CHECK(cudaEventRecord(event, stream));
        CHECK(cudaGraphExecDestroy(executable));
        CHECK(cudaGraphDestroy(graph));
        CHECK(cudaEventDestroy(event));
    });
    REQUIRE(first_word(values) == rounds);
}

static void refusals()
{
    int *values = zeroed(512);
    void *memory;
    auto refused = [](cudaError_t expected) {
        return cudaGetLastError() == expected && cudaGetLastError() == cudaSuccess;
    };
    add_one<<<1, 1025>>>(values);
    REQUIRE(refused(cudaErrorInvalidValue));
    add_one<<<0, 32>>>(values);
    REQUIRE(refused(cudaErrorInvalidValue));
    add_one<<<dim3(1, 65536), 32>>>(values);
    REQUIRE(refused(cudaErrorInvalidValue));
    add_one<<<1, 32, 1 << 20>>>(values);
    REQUIRE(refused(cudaErrorInvalidValue));
    add_one<<<1, 32, 0, (cudaStream_t)values>>>(values);
    REQUIRE(refused(cudaErrorInvalidResourceHandle));
    for (size_t size : {size_t(1) << 50, ~size_t(0)}) {
        REQUIRE(cudaMalloc(&memory, size) == cudaErrorMemoryAllocation);
        REQUIRE(cudaMallocHost(&memory, size) == cudaErrorMemoryAllocation);
        REQUIRE(cudaMallocManaged(&memory, size) == cudaErrorMemoryAllocation);
        REQUIRE(cudaMallocAsync(&memory, size, 0) == cudaErrorMemoryAllocation);
        REQUIRE(refused(cudaErrorMemoryAllocation));
    }
    add_one<<<1, 128>>>(values);
    REQUIRE(first_word(values) == 1);
}

// Small blocks use up the device, and all come back.
static void exhaustion()
{
    static void *blocks[4096];
    size_t count = 0, available, total;
    CHECK(cudaMemGetInfo(&available, &total));
    while (count < 4096 && cudaMalloc(&blocks[count], total / 1000) == cudaSuccess)
        count++;
    REQUIRE(count > 700 && count <= 1000 && cudaGetLastError() == cudaErrorMemoryAllocation);
    while (count)
        CHECK(cudaFree(blocks[--count]));
    CHECK(cudaMalloc(&blocks[0], total - (1 << 20)));
}

static void wild_pointers()
{
    static int host_word;
    for (int kind = 0; kind < 12; kind++) {
        int *good = zeroed(512), *freed = zeroed(32 << 20), stack_word = 0;
        CHECK(cudaFree(freed));
        int *wild[] = {NULL,       (int *)0x1234567890000, good + (1 << 28), freed, &host_word,
                       &stack_word};
        if (kind % 2)
            copy_word<<<64, 64>>>(wild[kind / 2], good);
        else
            copy_word<<<64, 64>>>(good, wild[kind / 2]);
        REQUIRE(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
        REQUIRE(cudaMalloc(&freed, 4) == cudaErrorIllegalAddress);
        CHECK(cudaDeviceReset());
    }
    launch();
}

static void describe()
{
    int count;
    cudaDeviceProp device;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess)
        exit(puts(cudaGetErrorName(status)) >= 0);
    CHECK(cudaGetDeviceProperties(&device, count - 1));
    printf("%d sm_%d%d %zu %zu\n", count, device.major, device.minor, device.sharedMemPerBlockOptin,
           device.totalGlobalMem >> 20);
}

int main(int, char **arguments)
{
#define MODE(name)  \
    {               \
        #name, name \
    }
    const struct {
        const char *name;
        void (*run)();
    } modes[] = {MODE(launch),      MODE(peak),          MODE(launches),
                 MODE(allocations), MODE(graphs),        MODE(refusals),
                 MODE(exhaustion),  MODE(wild_pointers), MODE(describe)};
    for (auto mode : modes)
        if (arguments[1] && !strcmp(arguments[1], mode.name))
            return mode.run(), 0;
    return 2;
}
