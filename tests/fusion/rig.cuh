// Runs some launches one by one and then as a graph, and compares all of one buffer.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call)                                                      \
    do {                                                                 \
        if (cudaError_t status = (call)) {                               \
            printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)); \
            exit(1);                                                     \
        }                                                                \
    } while (0)

enum { WORDS = 1 << 14 };

static float *memory;
static cudaStream_t stream;

static void start()
{
    CHECK(cudaMalloc(&memory, WORDS * sizeof *memory));
    CHECK(cudaStreamCreate(&stream));
}

template <class Work> static std::vector<float> result_of(Work work)
{
    std::vector<float> words(WORDS);
    for (int i = 0; i < WORDS; i++)
        words[i] = float(i * 7919 % 1009) / 331 - 1.5f;
    CHECK(cudaMemcpy(memory, words.data(), WORDS * sizeof *memory, cudaMemcpyHostToDevice));
    work();
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(words.data(), memory, WORDS * sizeof *memory, cudaMemcpyDeviceToHost));
    return words;
}

template <class Work> static cudaGraph_t captured(Work work)
{
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

template <class Work> static cudaGraphExec_t instantiated(Work work)
{
    cudaGraphExec_t executable;
    cudaGraph_t graph = captured(work);
    CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CHECK(cudaGraphDestroy(graph));
    return executable;
}

template <class Work> static void expect_same(cudaGraphExec_t executable, Work work)
{
    std::vector<float> alone = result_of(work);
    // The third launch is recorded, and fused afresh if the graph has changed.
    for (int launch = 0; launch < 3; launch++) {
        auto together = result_of([&] { CHECK(cudaGraphLaunch(executable, stream)); });
        if (memcmp(alone.data(), together.data(), WORDS * sizeof *memory)) {
            fprintf(stderr, "the graph gives other bits\n");
            exit(1);
        }
    }
}

template <class Work> static void compare(Work work)
{
    cudaGraphExec_t executable = instantiated(work);
    expect_same(executable, work);
    CHECK(cudaGraphExecDestroy(executable));
}
