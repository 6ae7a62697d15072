// Usage: threads SECONDS. Sixteen threads launch, allocate and capture at once, and check the sums.
#include "check.h"

#include <chrono>
#include <random>
#include <thread>
#include <vector>

enum { THREADS = 16, WORDS = 64 };

__global__ void add(int *values, int amount)
{
    values[threadIdx.x] += amount;
}

struct Worker {
    cudaStream_t stream;
    int *values;
    int sum = 0;

    void launch(int amount)
    {
        add<<<1, WORDS, 0, stream>>>(values, amount);
        CHECK(cudaGetLastError());
        sum += amount;
    }

    void copy_through(int *other)
    {
        CHECK(cudaMemcpyAsync(other, values, sizeof(int[WORDS]), cudaMemcpyDefault, stream));
        add<<<1, WORDS, 0, stream>>>(other, 1);
        CHECK(cudaMemcpyAsync(values, other, sizeof(int[WORDS]), cudaMemcpyDefault, stream));
        sum++;
    }

    void allocate(size_t size, unsigned kind)
    {
        int *other;
        CHECK(kind == 0   ? cudaMallocAsync(&other, size, stream)
              : kind == 1 ? cudaMalloc(&other, size)
              : kind == 2 ? cudaMallocManaged(&other, size)
                          : cudaMallocHost(&other, size));
        copy_through(other);
        if (kind)
            CHECK(cudaStreamSynchronize(stream));
        CHECK(kind == 0   ? cudaFreeAsync(other, stream)
              : kind == 3 ? cudaFreeHost(other)
                          : cudaFree(other));
    }

    void capture()
    {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
        launch(2);
        launch(3);
        CHECK(cudaStreamEndCapture(stream, &graph));
        CHECK(cudaGraphInstantiate(&executable, graph, 0));
        CHECK(cudaGraphDestroy(graph));
        CHECK(cudaGraphLaunch(executable, stream));
        CHECK(cudaGraphExecDestroy(executable));
    }

    void verify()
    {
        int seen[WORDS];
        cudaEvent_t event;
        CHECK(cudaEventCreate(&event));
        CHECK(cudaMemcpyAsync(seen, values, sizeof seen, cudaMemcpyDeviceToHost, stream));
        CHECK(cudaEventRecord(event, stream));
        CHECK(cudaEventSynchronize(event));
        CHECK(cudaEventDestroy(event));
        for (int value : seen)
            REQUIRE(value == sum);
    }
};

static void work(unsigned seed, std::chrono::steady_clock::time_point end)
{
    std::mt19937 random(seed);
    Worker worker;
    CHECK(cudaStreamCreateWithFlags(&worker.stream, cudaStreamNonBlocking));
    CHECK(cudaMalloc(&worker.values, sizeof(int[WORDS])));
    CHECK(cudaMemsetAsync(worker.values, 0, sizeof(int[WORDS]), worker.stream));
    do {
        for (int step = 0; step < 8; step++) {
            switch (random() % 3) {
            case 0: worker.launch(int(random() % 9)); break;
            case 1: worker.allocate(sizeof(int[WORDS]) << random() % 12, random() % 4); break;
            default: worker.capture();
            }
        }
        worker.verify();
    } while (std::chrono::steady_clock::now() < end);
    CHECK(cudaFree(worker.values));
    CHECK(cudaStreamDestroy(worker.stream));
}

int main(int count, char **arguments)
{
    REQUIRE(count == 2);
    auto end = std::chrono::steady_clock::now() + std::chrono::seconds(atoi(arguments[1]));
    std::vector<std::thread> threads;
    for (unsigned seed = 0; seed < THREADS; seed++)
        threads.emplace_back(work, seed, end);
    for (std::thread &thread : threads)
        thread.join();
    puts("right");
}
