// Times a graph of four element-wise kernels. For each layout of its arrays and each size, it
// prints the microseconds of one launch of the graph and a hash of all arrays. bench/fusion
// compares runs.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define EACH(name, result)                                    \
    __global__ void name(float *to, const float *from, int n) \
    {                                                         \
        int i = blockIdx.x * blockDim.x + threadIdx.x;        \
        if (i < n)                                            \
            to[i] = result;                                   \
    }

EACH(fill, i % 1009 / 331.f - 1.5f)
EACH(scale, from[i] * 1.1f)
EACH(shift, from[i] + 0.3f)
EACH(rectify, from[i] > 0 ? from[i] : 0.1f * from[i])
EACH(polish, from[i] * (1.5f - 0.25f * from[i]))

enum { BLOCK = 256, ARRAYS = 5, ROUNDS = 7 };

static double microseconds(cudaGraphExec_t graph, cudaStream_t stream, int launches)
{
    double best = 1e30;
    for (int round = 0; round < ROUNDS; round++) {
        cudaStreamSynchronize(stream);
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++)
            cudaGraphLaunch(graph, stream);
        cudaStreamSynchronize(stream);
        std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        best = taken.count() < best ? taken.count() : best;
    }
    return best / launches;
}

// Kernel k reads array order[k], and writes array order[k + 1].
static void measure(const char *layout, const int (&order)[5], int n)
{
    float *memory;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaMalloc(&memory, sizeof(float) * ARRAYS * n);
    cudaStreamCreate(&stream);
    fill<<<(ARRAYS * n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(memory, memory, ARRAYS * n);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    const int *array = order;
    for (auto kernel : {scale, shift, rectify, polish}) {
        kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(memory + size_t(n) * array[1],
                                                              memory + size_t(n) * array[0], n);
        array++;
    }
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);

    cudaGraphLaunch(executable, stream);
    std::vector<unsigned> words(size_t(ARRAYS) * n);
    cudaMemcpy(words.data(), memory, sizeof(float) * words.size(), cudaMemcpyDeviceToHost);
    unsigned long long hash = 0;
    for (unsigned word : words)
        hash = (hash ^ word) * 0x100000001b3;
    double time = microseconds(executable, stream, n > 1 << 20 ? 10 : 200);
    if (cudaError_t status = cudaGetLastError())
        exit(fprintf(stderr, "%s\n", cudaGetErrorString(status)) != 0);
    printf("%s %d %.2f %016llx\n", layout, n, time, hash);
    cudaFree(memory);
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        measure("in-place", {0, 0, 0, 0, 0}, atoi(arguments[i]));
        measure("two-arrays", {0, 1, 0, 1, 0}, atoi(arguments[i]));
        measure("five-arrays", {0, 1, 2, 3, 4}, atoi(arguments[i]));
    }
}
