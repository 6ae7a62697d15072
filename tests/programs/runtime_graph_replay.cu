// A graph that has been launched often enough to be recorded still follows every change.
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <unistd.h>

#define CHECK(call)                  \
    if (cudaError_t status = (call)) \
    printf("line %d: %s\n", __LINE__, cudaGetErrorName(status)), exit(1)

constexpr int launches = 5;

// The result depends on the order of the steps, and on each one's shape.
__device__ unsigned digest;

__global__ void step(unsigned number)
{
    extern __shared__ unsigned passed[];
    passed[threadIdx.x] = number + blockIdx.y;
    __syncthreads();
    if (threadIdx.x == 0 && blockIdx.y == gridDim.y - 1)
        digest = 31 * digest + passed[blockDim.x - 1];
}

// Its shared memory lies in the stream's pool, so it is not recorded.
__global__ void pooled_step(unsigned number)
{
    __shared__ volatile unsigned passed[9000];
    passed[8999 - number] = number;
    digest = 31 * digest + passed[8999 - number];
}

static cudaStream_t stream;
static unsigned expected;

static cudaGraph_t capture(unsigned first)
{
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (unsigned i = 0; i < 6; i++)
        if (i == 3)
            pooled_step<<<1, 1, 0, stream>>>(first + i);
        else
            step<<<dim3(1, i + 1), 64, 256, stream>>>(first);
    CHECK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

static void launch(cudaGraphExec_t executable, std::initializer_list<unsigned> numbers)
{
    for (int i = 0; i < launches; i++) {
        CHECK(cudaGraphLaunch(executable, stream));
        for (unsigned number : numbers)
            expected = 31 * expected + number;
    }
}

static void report(const char *name)
{
    unsigned actual;
    CHECK(cudaMemcpyFromSymbol(&actual, digest, sizeof actual));
    printf("%s: %s\n", name, actual == expected ? "right" : "wrong");
}

static cudaGraphNode_t second_node(cudaGraph_t graph)
{
    cudaGraphNode_t nodes[6];
    size_t count = 6;
    CHECK(cudaGraphGetNodes(graph, nodes, &count));
    return nodes[1];
}

static void change_nodes(cudaGraph_t graph, cudaGraphExec_t executable)
{
    cudaGraphNode_t node = second_node(graph);
    cudaKernelNodeParams parameters;
    unsigned number = 70;
    void *arguments[] = {&number};
    CHECK(cudaGraphKernelNodeGetParams(node, &parameters));
    parameters.kernelParams = arguments;
    CHECK(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
    launch(executable, {10, 71, 12, 13, 14, 15});
    report("new argument");

    CHECK(cudaGraphNodeSetEnabled(executable, node, 0));
    launch(executable, {10, 12, 13, 14, 15});
    CHECK(cudaGraphNodeSetEnabled(executable, node, 1));
    launch(executable, {10, 71, 12, 13, 14, 15});
    report("disabled and enabled");
}

static void change_child(cudaGraph_t first, cudaGraph_t second)
{
    cudaGraph_t parent;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    CHECK(cudaGraphCreate(&parent, 0));
    CHECK(cudaGraphAddChildGraphNode(&node, parent, nullptr, 0, first));
    CHECK(cudaGraphInstantiate(&executable, parent, 0));
    launch(executable, {10, 11, 12, 13, 14, 15});
    CHECK(cudaGraphExecChildGraphNodeSetParams(executable, node, second));
    launch(executable, {20, 21, 22, 23, 24, 25});
    report("child graph");
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(parent));
}

int main()
{
    CHECK(cudaStreamCreate(&stream));
    cudaGraph_t first = capture(10), second = capture(20);
    cudaGraphExec_t executable;
    CHECK(cudaGraphInstantiate(&executable, first, 0));
    launch(executable, {10, 11, 12, 13, 14, 15});
    report("unchanged");
    change_nodes(first, executable);
    change_child(first, second);

    CHECK(cudaLaunchHostFunc(stream, [](void *) { usleep(50000); }, nullptr));
    launch(executable, {10, 71, 12, 13, 14, 15});
    cudaGraphExecUpdateResultInfo result;
    CHECK(cudaGraphExecUpdate(executable, second, &result));
    launch(executable, {20, 21, 22, 23, 24, 25});
    CHECK(cudaGraphExecDestroy(executable));
    report("updated and destroyed while waiting");
    CHECK(cudaGraphDestroy(first));
    CHECK(cudaGraphDestroy(second));
    CHECK(cudaStreamDestroy(stream));
}
