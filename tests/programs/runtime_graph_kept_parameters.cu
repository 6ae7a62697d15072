// The parameters that a kernel node gave out stay valid while they are set again and again.
#include <cstdio>

__global__ void put(int *place, int first, int second)
{
    *place = first * 100 + second;
}

int main()
{
    int *place, second = 0;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaKernelNodeParams parameters;
    size_t count = 1;
    cudaMallocManaged(&place, sizeof *place);
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    put<<<1, 1, 0, stream>>>(place, 7, 0);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphGetNodes(graph, &node, &count);
    cudaGraphKernelNodeGetParams(node, &parameters);
    while (++second < 5) {
        cudaGraphExec_t executable;
        parameters.kernelParams[2] = &second;
        cudaGraphKernelNodeSetParams(node, &parameters);
        cudaGraphInstantiate(&executable, graph);
        cudaGraphLaunch(executable, stream);
        cudaStreamSynchronize(stream);
        cudaGraphExecDestroy(executable);
        printf("%d\n", *place);
    }
}
