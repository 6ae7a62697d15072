// Uses each part of the device, and prints "right", "wrong" or the first CUDA error.
#include <cstdio>
#include <cstdlib>

struct Large {
    int values[1500];
};

__global__ void add(int *sums, const int *pinned, Large large)
{
    sums[threadIdx.x] += pinned[threadIdx.x] + large.values[1499];
}

static void must(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    printf("%s\n", cudaGetErrorName(error));
    exit(0);
}

int main()
{
    constexpr int count = 1 << 15;
    static Large large;
    large.values[1499] = 100;
    int *sums, *copy, *pinned;
    cudaStream_t stream;
    cudaEvent_t start, stop;
    must(cudaMalloc(&sums, count * sizeof(int)));
    must(cudaMalloc(&copy, count * sizeof(int)));
    must(cudaMallocHost(&pinned, count * sizeof(int)));
    must(cudaStreamCreate(&stream));
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    pinned[1] = 20;

    must(cudaEventRecord(start, stream));
    must(cudaMemsetAsync(sums, 0, count * sizeof(int), stream));
    add<<<1, 2, 0, stream>>>(sums, pinned, large);
    must(cudaGetLastError());
    must(cudaMemsetAsync(sums, 3, 1, stream));
    must(cudaMemcpyAsync(copy, sums, count * sizeof(int), cudaMemcpyDeviceToDevice, stream));
    must(cudaEventRecord(stop, stream));
    must(cudaStreamSynchronize(stream));

    int results[2];
    float milliseconds;
    must(cudaEventElapsedTime(&milliseconds, start, stop));
    must(cudaMemcpy(results, copy, sizeof results, cudaMemcpyDeviceToHost));
    must(cudaStreamDestroy(stream));
    must(cudaFreeHost(pinned));
    must(cudaFree(sums));
    puts(results[0] == 3 && results[1] == 120 && milliseconds >= 0 ? "right" : "wrong");
}
